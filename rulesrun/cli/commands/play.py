from __future__ import annotations

import secrets
from pathlib import Path
from typing import Annotated

import typer
from attrs import evolve

from rulesrun.bots import parse_seats
from rulesrun.cli import playing
from rulesrun.cli.common import GameArgument, JsonOption, PlayersOption, SeedOption, SetOption, VariantOption, load_game
from rulesrun.saves import Save
from rulesrun.saves.keeper import Keeper
from rulesrun.terminal.match import Match
from rulesrun.terminal.seating import given_names, usual_seats
from rulesrun_dsl.diagnostics import wrong_setting

SaveOption = Annotated[
    Path | None, typer.Option("--save", metavar="FILE", help="Where to save. Default: a new file in your data folder.")
]


def command(
    game: GameArgument,
    players: PlayersOption = None,
    settings: SetOption = None,
    variants: VariantOption = None,
    seats: playing.SeatsOption = None,
    names: playing.NamesOption = None,
    seed: SeedOption = None,
    save: SaveOption = None,
    think: playing.ThinkOption = None,
    trace: playing.TraceOption = False,
    plain: playing.PlainOption = False,
    as_json: JsonOption = False,
) -> None:
    """Play a game, against bots or with others at this keyboard."""
    manner, seated = playing.manner_of(plain, as_json, think), None if seats is None else parse_seats(seats)
    if seated and players not in (None, len(seated)):
        raise wrong_setting(f"`--players` is {players}, but `--seats` names {len(seated)}", "`--seats` alone will do.")
    loaded = load_game(game, len(seated) if seated else players, settings, variants, trace=trace)
    seated = seated or usual_seats(loaded.players)
    start = Save.of(loaded, secrets.randbits(32) if seed is None else seed)
    start = evolve(start, seats=tuple(seated), names=given_names(names, seated))
    match, keeper = Match(loaded, start, start.states(loaded)), Keeper()
    match.has_own_files = True
    if save:
        keeper.move_to(save, match.save)
    playing.play_on(match, keeper, manner)
