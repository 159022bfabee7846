"""`rulesrun info`: one game's players, options, variants and moves."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Iterator
from typing import Any

from rulesrun.cli.common import (
    GameArgument,
    JsonOption,
    PlayersOption,
    SetOption,
    VariantOption,
    load_game,
    print_json,
    say,
)
from rulesrun.testing.setups import first_file
from rulesrun_dsl.checker.declarations.options import allowed
from rulesrun_dsl.english import counted
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.program import Action, Option
from rulesrun_interpreter.game import Game

_WIDEST_TERM = 30


def command(
    name: GameArgument,
    players: PlayersOption = None,
    assignments: SetOption = None,
    variants: VariantOption = None,
    json: JsonOption = False,
) -> None:
    """Show one game's players, options, variants and moves."""
    game = load_game(name, players, assignments, variants)
    if json:
        print_json(_as_json(game))
    else:
        say("\n".join(_as_text(game)))


def _as_json(game: Game) -> dict[str, Any]:
    program, stack = game.program, game.checked.stack
    return {
        "title": game.title,
        "description": _on_one_line(program.doc),
        "file": first_file(stack).source.name,
        "players": {"fewest": program.player_range[0], "most": program.player_range[-1], "chosen": game.players},
        "options": [_option(option) for option in program.options.values()],
        "variants": [{"name": name, "description": _on_one_line(each.doc)} for name, each in stack.variants.items()],
        "applied": [layer.title for layer in stack.layers if layer.kind == "variant"],
        "moves": [_move(action) for action in program.actions.values()],
    }


def _option(option: Option) -> dict[str, Any]:
    return {
        "name": option.name,
        "value": t.plain(option.type, option.value),
        "default": t.plain(option.type, option.default),
        "allowed": allowed(option.type),
        "description": _on_one_line(option.doc),
    }


def _move(action: Action) -> dict[str, Any]:
    words = [action.name]
    for parameter in action.parameters:
        word = parameter.var.name.upper() + "..." * isinstance(t.definite(parameter.var.type), t.Bag | t.List)
        words.append(f"[{word}]" if parameter.when else word)
    arguments = [
        {"name": each.var.name, "type": t.describe(each.var.type), "secret": each.secret} for each in action.parameters
    ]
    return {
        "name": action.name,
        "usage": " ".join(words),
        "arguments": arguments,
        "description": _on_one_line(action.doc),
    }


def _as_text(game: Game) -> Iterator[str]:
    data, counts = _as_json(game), game.program.player_range
    width = max(shutil.get_terminal_size().columns, 60)
    players = counted(game.players, "player") if len(counts) == 1 else f"{counts[0]} to {counts[-1]} players"
    yield f"{game.title}, for {players}" + f" (shown for {game.players})" * (len(counts) > 1)
    yield from textwrap.wrap(data["description"], width)
    if data["applied"]:
        yield f"With: {'; '.join(data['applied'])}"
    yield f"Rules: {data['file']}"
    tables = {
        "Options (--set NAME=VALUE)": [_option_row(option) for option in game.program.options.values()],
        "Variants (--variant NAME)": [(each["name"], each["description"]) for each in data["variants"]],
        "Moves": [(each["usage"], each["description"]) for each in data["moves"]],
    }
    column = min(_WIDEST_TERM, max((len(term) for rows in tables.values() for term, _ in rows), default=0)) + 4
    for heading, rows in tables.items():
        yield from ["", heading] if rows else []
        for term, text in rows:
            lines = [" " * column + line for line in textwrap.wrap(text, width - column)]
            fits = lines and len(term) + 4 <= column
            yield from [f"  {term}".ljust(column) + lines[0][column:], *lines[1:]] if fits else [f"  {term}", *lines]


def _option_row(option: Option) -> tuple[str, str]:
    type = option.type
    notes = [f"{type.low} to {type.high}"] if isinstance(type, t.Number) and type != t.NUMBER else []
    notes += [allowed(type)] if isinstance(type, t.Named) else []
    notes += [f"usually {t.spell(type, option.default)}"] if option.value != option.default else []
    text = _on_one_line(option.doc) + (f" ({'; '.join(notes)})" if notes else "")
    return f"{option.name} = {t.spell(type, option.value)}", text.strip()


def _on_one_line(text: str) -> str:
    return " ".join(text.split())
