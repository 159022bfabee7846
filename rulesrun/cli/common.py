"""The arguments, exit statuses and output that commands share."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable
from typing import Annotated, Any

import typer

from rulesrun.loading import load
from rulesrun_dsl.diagnostics import Diagnostic, render, wrong_setting
from rulesrun_dsl.source import printable
from rulesrun_dsl.wording import Language, language_named
from rulesrun_interpreter.game import Game

FAULT, USAGE, INTERRUPTED = 1, 2, 130

_GAME_HELP = "A shipped game's name, or the path of a game or variant file."
GameArgument = Annotated[str, typer.Argument(metavar="GAME", help=_GAME_HELP)]
GamesArgument = Annotated[list[str], typer.Argument(metavar="GAME...", help=_GAME_HELP)]
PlayersOption = Annotated[
    int | None, typer.Option("--players", metavar="N", help="How many play. Default: the fewest.")
]
SetOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Give an option, or FACE.ATTRIBUTE, a value.")
]
VariantOption = Annotated[list[str] | None, typer.Option("--variant", metavar="NAME_OR_FILE", help="Apply a variant.")]
SeedOption = Annotated[int | None, typer.Option("--seed", metavar="N", help="The same seed gives the same game.")]
LanguageOption = Annotated[
    str | None,
    typer.Option("--language", metavar="CODE", help="The language to speak, such as ko. Default: that of the rules."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the results as JSON.")]


def settings_of(assignments: list[str] | None) -> dict[str, str]:
    settings: dict[str, str] = {}
    for assignment in assignments or ():
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not name or not equals:
            raise wrong_setting(f"`--set {assignment}` is not of the form NAME=VALUE")
        settings[name] = value
    return settings


def language_asked(option: str | None) -> Language | None:
    try:
        return None if option is None else language_named(option)
    except ValueError as error:
        title, _, advice = str(error).partition(". ")
        raise wrong_setting(title, advice) from None


def language_for(game: Game, option: str | None) -> Language:
    return language_asked(option) or game.checked.display.language


def load_game(
    game: str, players: int | None, assignments: list[str] | None, variants: list[str] | None, *, trace: bool = False
) -> Game:
    loaded = load(game, players, settings_of(assignments), variants or (), trace=trace)
    warn(loaded.checked.stack.warnings)
    return loaded


def warn(warnings: Iterable[Diagnostic]) -> None:
    for warning in warnings:
        complain(render(warning) + "\n")


def say(text: str = "") -> None:
    print(printable(text))


def complain(text: str) -> None:
    print(printable(text), file=sys.stderr)


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2))
