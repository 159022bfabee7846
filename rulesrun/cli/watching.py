"""`--watch`: run a command again whenever one of its rules files or tables is saved."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NoReturn

import typer
from attrs import Factory, define

from rulesrun.cli.common import FAULT, complain
from rulesrun.loading import disk, reference_to
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.files import SUFFIX, Disk, file_and_sheet
from rulesrun_dsl.merging.layers import gather
from rulesrun_dsl.source import Source, Span

WatchOption = Annotated[bool, typer.Option("--watch", help="Run again whenever a rules file or table is saved.")]
_PAUSE = 0.2


def run_or_watch(run: Callable[[], bool], watch: bool, games: Sequence[str], variants: Sequence[str]) -> NoReturn:
    """`run` tells whether all is well. Watching goes on until it is interrupted."""
    if not watch:
        raise typer.Exit(0 if run() else FAULT)
    # A name that is wrong from the start is wrong usage; later, it is a file that is being saved.
    references = [reference_to(game) for game in games]
    while True:
        paths = _files(references, variants)
        before = _stamps(paths)
        try:
            run()
        except RulesError as error:
            complain(str(error))
        sys.stdout.flush()
        complain("Watching for changes. Press Ctrl-C to stop.")
        _wait_for_change(paths, before)
        complain(f"\n{time.strftime('%H:%M:%S')}: a file has changed.")


@define
class _Noting:
    """A finder that notes each file that it is asked for, even one that is not there yet."""

    files: Disk
    paths: set[Path] = Factory(set)

    def find(self, reference: str, beside: Source | None, span: Span) -> Source:
        home = Path(beside.name).parent if beside else Path()
        self.paths.add(home / (file_and_sheet(reference)[0] + SUFFIX * reference.isidentifier()))
        source = self.files.find(reference, beside, span)
        self.paths.add(Path(source.name))
        return source


def _files(references: Sequence[str], variants: Sequence[str]) -> list[Path]:
    finder = _Noting(disk())
    for reference in references:
        with suppress(RulesError):
            gather(finder, reference, variants)
    return sorted(finder.paths)


def _stamps(paths: Sequence[Path]) -> dict[Path, tuple[int, int, int]]:
    stamps = {}
    for path in paths:
        with suppress(OSError, ValueError):
            status = os.stat(path)
            stamps[path] = (status.st_mtime_ns, status.st_size, status.st_ino)
    return stamps


def _wait_for_change(paths: Sequence[Path], before: dict[Path, tuple[int, int, int]]) -> None:
    """An editor saves in several steps, so wait as well until the files lie still."""
    latest = before
    while True:
        time.sleep(_PAUSE)
        earlier, latest = latest, _stamps(paths)
        if latest == earlier != before:
            return
