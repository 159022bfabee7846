from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from rulesrun.cli import playing
from rulesrun.cli.common import JsonOption, LanguageOption, language_asked, print_json
from rulesrun.saves.other_rules import under_rules
from rulesrun.saves.save import UNFINISHED
from rulesrun.terminal.opening import opened_screen
from rulesrun.terminal.replaying import SHORTCUTS, Replay, print_through, step_through
from rulesrun.terminal.starting import result_of
from rulesrun_dsl.diagnostics import wrong_setting
from rulesrun_dsl.english import listed
from rulesrun_dsl.wording import speaking
from rulesrun_interpreter.knowledge.sight import PUBLIC

SaveArgument = Annotated[Path, typer.Argument(metavar="SAVE", help="A saved game.")]
SeatOption = Annotated[
    str | None, typer.Option("--seat", metavar="PLAYER", help="As this player saw it: p2, or a name.")
]
OpenOption = Annotated[bool, typer.Option("--open", help="Show every secret, even of an unfinished game.")]


def command(
    path: SaveArgument,
    seat: SeatOption = None,
    openly: OpenOption = False,
    rules: playing.RulesOption = None,
    trace: playing.TraceOption = False,
    plain: playing.PlainOption = False,
    as_json: JsonOption = False,
    language: LanguageOption = None,
) -> None:
    """Show a saved game move by move."""
    if seat is not None and (openly or trace):
        raise wrong_setting(f"`--{'trace' if trace else 'open'}` shows every secret, and so cannot go with `--seat`")
    save = playing.opened_save(path)
    game = save.game(trace=trace) if rules is None else under_rules(save, rules, trace=trace)
    replay = Replay.of(save, game, language_asked(language))
    viewer = None if openly or trace else _viewer(replay, seat)
    if as_json and not replay.stop:
        with speaking(replay.match.language):
            log = [[line.text for line in story] for story in replay.stories(viewer)]
        moves = list(save.moves) if viewer is None or not replay.match.needs_privacy else None
        print_json(result_of(replay.match) | {"moves": moves, "log": log})
    elif not as_json:
        opened = opened_screen(plain=plain or trace, as_json=False, shortcuts=SHORTCUTS)
        with speaking(replay.match.language), opened as screen:
            (step_through if screen.is_live else print_through)(replay, viewer, screen)
    if replay.stop:
        raise replay.stop


def _viewer(replay: Replay, seat: str | None) -> int | None:
    """A game that may yet be played on keeps its secrets."""
    match = replay.match
    if seat is None:
        is_private = replay.save.status == UNFINISHED and match.humans
        return None if not is_private else match.humans[0] if len(match.humans) == 1 else PUBLIC
    players = match.game.program.players.names
    for at, (player, name) in enumerate(zip(players, match.look.names, strict=True)):
        if seat.casefold() in (player, name.casefold(), str(at + 1)):
            return at
    raise wrong_setting(f"there is no player `{seat}` in this game", f"They are {listed(players, 'and', 40)}.")
