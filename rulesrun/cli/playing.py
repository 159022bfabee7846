"""What `play`, `resume`, `replay` and `serve` share."""

from __future__ import annotations

import secrets
from pathlib import Path
from typing import Annotated

import typer
from attrs import evolve

from rulesrun.bots import is_from_file, parse_seats
from rulesrun.cli.common import complain, language_asked, load_game, print_json
from rulesrun.saves import Save, latest_unfinished, read_save, saves_folder
from rulesrun.saves.folder import remember_place
from rulesrun.saves.keeper import Keeper
from rulesrun.saves.other_rules import under_rules
from rulesrun.saves.save import FAULT, bad_save
from rulesrun.terminal.match import Match
from rulesrun.terminal.seating import given_names, usual_seats
from rulesrun.terminal.starting import Manner, result_of, sit_down
from rulesrun_dsl.diagnostics import SettingError, wrong_setting
from rulesrun_dsl.wording import marked, speaking

SeatsOption = Annotated[
    str | None,
    typer.Option(
        "--seats", metavar="LIST", help="Who plays, such as human,mcts,greedy,random. Default: you, and the best bot."
    ),
]
NamesOption = Annotated[
    str | None, typer.Option("--names", metavar="LIST", help="A name for each human, or each seat.")
]
SaveOption = Annotated[
    Path | None, typer.Option("--save", metavar="FILE", help="Where to save. Default: a new file in your data folder.")
]
ThinkOption = Annotated[
    float | None,
    typer.Option("--think", metavar="SECONDS", help="The longest that `mcts` and `hint` think. Default: 1."),
]
TraceOption = Annotated[bool, typer.Option("--trace", help="Show each line of the rules as it runs, and what it did.")]
PlainOption = Annotated[bool, typer.Option("--plain", help="Print plain text that scrolls, as into a pipe.")]
RulesOption = Annotated[
    str | None, typer.Option("--rules", metavar="FILE", help="Use these rules, not the saved ones.")
]


def manner_of(plain: bool, as_json: bool, think: float | None) -> Manner:
    if think is not None and not 0 < think <= 3600:
        raise wrong_setting("`--think` takes a number of seconds, above 0 and up to 3600")
    return Manner(plain, as_json, think)


def play_on(match: Match, keeper: Keeper, manner: Manner) -> None:
    with speaking(match.language):
        match = sit_down(match, keeper, manner)
    if manner.as_json:
        print_json(result_of(match) | {"save": str(keeper.path)})


def latest_save() -> Path:
    path, damaged = latest_unfinished()
    for error in damaged:
        complain(f"A later save is passed over, since it cannot be read.\n{error}")
    if path is None:
        raise bad_save(f"there is no unfinished game in {saves_folder()}", hint="Start one with `rulesrun play GAME`.")
    return path


def opened_save(path: Path) -> Save:
    save = read_save(path)
    if save.edited:
        complain(f"warning: `{path}` has been edited since it was written")
    return save


def new_match(
    game: str,
    players: int | None,
    settings: list[str] | None,
    variants: list[str] | None,
    seats: str | None,
    names: str | None,
    seed: int | None,
    *,
    seed_bits: int = 32,
    trace: bool = False,
    language: str | None = None,
) -> Match:
    seated = None if seats is None else parse_seats(seats)
    if seated and players not in (None, len(seated)):
        raise wrong_setting(f"`--players` is {players}, but `--seats` names {len(seated)}", "`--seats` alone will do.")
    loaded = load_game(game, len(seated) if seated else players, settings, variants, trace=trace)
    seated = seated or usual_seats(loaded.players)
    start = Save.of(loaded, secrets.randbits(seed_bits) if seed is None else seed)
    start = evolve(start, seats=tuple(seated), names=given_names(names, seated))
    match = Match(loaded, start, start.states(loaded), language_asked(language))
    match.has_own_files = True
    return match


def saved_match(
    path: Path,
    seats: str | None,
    names: str | None,
    rules: str | None = None,
    *,
    trace: bool = False,
    language: str | None = None,
) -> tuple[Match, Keeper]:
    keeper = Keeper.opening(path)
    save = keeper.kept = opened_save(path)
    game = save.game(trace=trace) if rules is None else under_rules(save, rules, trace=trace)
    seated = _seats(save, seats, path)
    save = evolve(save, seats=tuple(seated), names=given_names(names, seated) or save.names)
    if rules is not None:
        fresh = Save.of(game, save.seed)
        save = evolve(save, recipe=fresh.recipe, folder=fresh.folder)
    match = Match(game, save, save.states(game), language_asked(language))
    remember_place(path)
    if save.edited:
        match.mark(marked("save edited by hand"))
    if rules is not None:
        match.mark(marked("rules reloaded"))
    # The evidence of a fault stays as it is, and the game goes on in a file of its own.
    return match, Keeper() if save.status == FAULT else keeper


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
