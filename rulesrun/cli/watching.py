"""`--watch`: run a command again whenever one of its rules files or tables is saved."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from rulesrun.cli.common import FAULT, complain
from rulesrun.loading import reference_to
from rulesrun.watched_files import files_of, stamps
from rulesrun_dsl.diagnostics import RulesError

WatchOption = Annotated[bool, typer.Option("--watch", help="Run again whenever a rules file or table is saved.")]
_PAUSE = 0.2


def run_or_watch(run: Callable[[], bool], watch: bool, games: Sequence[str], variants: Sequence[str]) -> NoReturn:
    """`run` tells whether all is well. Watching goes on until it is interrupted."""
    if not watch:
        raise typer.Exit(0 if run() else FAULT)
    # A name that is wrong from the start is wrong usage; later, it is a file that is being saved.
    references = [reference_to(game) for game in games]
    while True:
        paths = files_of(references, variants)
        before = stamps(paths)
        try:
            run()
        except RulesError as error:
            complain(str(error))
        sys.stdout.flush()
        complain("Watching for changes. Press Ctrl-C to stop.")
        _wait_for_change(paths, before)
        complain(f"\n{time.strftime('%H:%M:%S')}: a file has changed.")


def _wait_for_change(paths: Sequence[Path], before: dict[Path, tuple[int, int, int]]) -> None:
    """An editor saves in several steps, so wait as well until the files lie still."""
    latest = before
    while True:
        time.sleep(_PAUSE)
        earlier, latest = latest, stamps(paths)
        if latest == earlier != before:
            return
