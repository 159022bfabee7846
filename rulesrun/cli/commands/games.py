"""`rulesrun games`: the shipped games."""

from __future__ import annotations

import re
import shutil
import textwrap
from typing import Any

from rulesrun.cli.common import JsonOption, print_json, say
from rulesrun.loading import disk, shipped_games
from rulesrun_dsl import syntax as s
from rulesrun_dsl.merging.layers import Stack


def command(json: JsonOption = False) -> None:
    """List the shipped games."""
    games = [_outline(name) for name in shipped_games()]
    if json:
        print_json({"games": games})
        return
    rows = [("game", "players", "about")]
    for game in games:
        fewest, most = game["players"]["fewest"], game["players"]["most"]
        first_sentence = re.split(r"(?<=[.!?])\s", game["description"])[0]
        players = str(fewest) if fewest == most else f"{fewest} to {most}"
        rows.append((game["name"], players, f"{game['title']}. {first_sentence}".strip()))
    widths = [max(len(row[column]) for row in rows) + 2 for column in (0, 1)]
    width = max(shutil.get_terminal_size().columns, sum(widths) + 30)
    for name, players, about in rows:
        start = name.ljust(widths[0]) + players.ljust(widths[1])
        say(textwrap.fill(about, width, initial_indent=start, subsequent_indent=" " * len(start)))
    say("\n`rulesrun GAME` plays one; `rulesrun info GAME` shows its options and moves.")


def _outline(name: str) -> dict[str, Any]:
    """Parsing is enough for this, and much quicker than loading."""
    file, header = Stack(disk()).open(name)
    players = next(node for node in file.body if isinstance(node, s.Players))
    return {
        "name": name,
        "title": header.title.value,
        "description": " ".join(header.doc.split()),
        "players": {"fewest": players.fewest.value, "most": (players.most or players.fewest).value},
        "variants": [node.name.text for node in file.body if isinstance(node, s.Variant)],
        "file": file.source.name,
    }
