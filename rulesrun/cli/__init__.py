"""The `rulesrun` command. Each module of `commands` is one command, and is imported only when it is used."""

from __future__ import annotations

import gc
import glob
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Sequence

import typer

from rulesrun.cli import commands
from rulesrun.cli.common import FAULT, INTERRUPTED, USAGE, complain, print_json
from rulesrun.loading import shipped_games
from rulesrun_dsl.diagnostics import RulesError, SettingError, closest

_HELP = (
    "Play, check and measure board games written as .rules files. `rulesrun GAME` is short for `rulesrun play GAME`."
)
IS_WINDOWS = sys.platform == "win32"


def command_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(commands.__path__)]


def application(names: Sequence[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(help=_HELP)(lambda: None)
    for name in names:
        app.command(name)(importlib.import_module(f"{commands.__name__}.{name}").command)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    # Compiling makes many objects that live on, and collecting among them took a quarter of the time.
    gc.set_threshold(50_000, 20, 100)
    words = list(sys.argv[1:] if arguments is None else arguments)
    if IS_WINDOWS:
        words = [name for word in words for name in _files_matching(word)]
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        _run(words)
    except RulesError as error:
        complain(str(error))
        if "--json" in words:
            print_json({"errors": [each.as_json() for each in error.diagnostics]})
        sys.exit(USAGE if isinstance(error, SettingError) else FAULT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        if os.environ.get("RULESRUN_DEBUG"):
            raise
        if isinstance(error, OSError):
            complain(f"error: {error.strerror or error}" + (f": {error.filename}" if error.filename else ""))
        else:
            complain(f"error: rulesrun itself went wrong ({type(error).__name__}: {error})")
            complain("  Please report it, with what RULESRUN_DEBUG=1 prints for the same command.")
        sys.exit(FAULT)


def _files_matching(word: str) -> list[str]:
    """A Windows shell leaves `*.rules` to the program. Brackets are part of a name there, and no pattern."""
    is_pattern = not word.startswith("-") and ("*" in word or "?" in word)
    return (is_pattern and sorted(glob.glob(word.replace("[", "[[]")))) or [word]


def _run(words: list[str]) -> None:
    names = command_names()
    if words and not words[0].startswith("-") and words[0] not in names:
        is_game = words[0] in shipped_games() or os.path.exists(words[0]) or os.path.exists(words[0] + ".rules")
        if not is_game and (meant := closest(words[0], [*names, *shipped_games()])) in names:
            complain(f"error: there is no command or game called `{words[0]}`\n  did you mean `{meant}`?")
            sys.exit(USAGE)
        words = ["play", *words]
    application(words[:1] if words and words[0] in names else names)(words, prog_name="rulesrun")
