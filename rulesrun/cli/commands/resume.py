from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer
from attrs import evolve

from rulesrun.bots import is_from_file, parse_seats
from rulesrun.cli import playing
from rulesrun.cli.common import JsonOption
from rulesrun.saves import Save
from rulesrun.saves.folder import remember_place
from rulesrun.saves.keeper import Keeper
from rulesrun.saves.other_rules import under_rules
from rulesrun.saves.save import FAULT, bad_save
from rulesrun.terminal.match import Match
from rulesrun.terminal.seating import given_names, usual_seats
from rulesrun_dsl.diagnostics import SettingError, wrong_setting

SaveArgument = Annotated[
    Path | None, typer.Argument(metavar="[SAVE]", help="A saved game. Default: the latest unfinished one.")
]


def command(
    path: SaveArgument = None,
    seats: playing.SeatsOption = None,
    names: playing.NamesOption = None,
    rules: playing.RulesOption = None,
    think: playing.ThinkOption = None,
    trace: playing.TraceOption = False,
    plain: playing.PlainOption = False,
    as_json: JsonOption = False,
) -> None:
    """Go on with a saved game."""
    manner, path = playing.manner_of(plain, as_json, think), path or playing.latest_save()
    keeper = Keeper.opening(path)
    save = keeper.kept = playing.opened_save(path)
    game = save.game(trace=trace) if rules is None else under_rules(save, rules, trace=trace)
    seated = _seats(save, seats, path)
    save = evolve(save, seats=tuple(seated), names=given_names(names, seated) or save.names)
    if rules is not None:
        fresh = Save.of(game, save.seed)
        save = evolve(save, recipe=fresh.recipe, folder=fresh.folder)
    match = Match(game, save, save.states(game))
    remember_place(path)
    if save.edited:
        match.mark("save edited by hand")
    if rules is not None:
        match.mark("rules reloaded")
    # The evidence of a fault stays as it is, and the game goes on in a file of its own.
    playing.play_on(match, Keeper() if save.status == FAULT else keeper, manner)


def _seats(save: Save, given: str | None, path: Path) -> list[str]:
    players = save.recipe.players
    if given is not None:
        if len(seated := parse_seats(given)) != players:
            raise wrong_setting(f"this game has {players} players, and `--seats` names {len(seated)}")
        return seated
    if foreign := next(filter(is_from_file, save.seats), None):
        title = f"`{path}` seats the bot `{foreign}`, and a save may not run Python by itself"
        raise bad_save(title, hint=f"If you trust that file, add: --seats {','.join(save.seats)}")
    try:
        return [seat for each in save.seats for seat in _one_seat(each)] or usual_seats(players)
    except SettingError as error:
        raise bad_save(f"in the `seats` of `{path}`, {error.diagnostics[0].title}", hint="Give `--seats`.") from None


def _one_seat(spec: str) -> list[str]:
    if "," in spec:
        raise wrong_setting(f"`{spec}` is not one seat")
    return parse_seats(spec)
