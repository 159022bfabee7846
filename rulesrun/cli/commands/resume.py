from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from rulesrun.cli import playing
from rulesrun.cli.common import JsonOption, LanguageOption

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
    language: LanguageOption = None,
) -> None:
    """Go on with a saved game."""
    manner, path = playing.manner_of(plain, as_json, think), path or playing.latest_save()
    playing.play_on(*playing.saved_match(path, seats, names, rules, trace=trace, language=language), manner)
