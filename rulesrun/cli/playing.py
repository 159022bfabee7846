"""What `play`, `resume` and `replay` share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from rulesrun.cli.common import complain, print_json
from rulesrun.saves import Save, latest_unfinished, read_save, saves_folder
from rulesrun.saves.keeper import Keeper
from rulesrun.saves.save import bad_save
from rulesrun.terminal.match import Match
from rulesrun.terminal.starting import Manner, result_of, sit_down
from rulesrun_dsl.diagnostics import wrong_setting

SeatsOption = Annotated[
    str | None,
    typer.Option(
        "--seats", metavar="LIST", help="Who plays, such as human,mcts,greedy,random. Default: you, and the best bot."
    ),
]
NamesOption = Annotated[
    str | None, typer.Option("--names", metavar="LIST", help="A name for each human, or each seat.")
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
