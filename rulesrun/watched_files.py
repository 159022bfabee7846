"""The files that a game is read from, and a way to tell when one has been saved."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import chdir, nullcontext, suppress
from pathlib import Path

from attrs import Factory, define

from rulesrun.loading import disk
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.files import SUFFIX, Disk, file_and_sheet
from rulesrun_dsl.merging.layers import gather
from rulesrun_dsl.source import Source, Span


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


def files_of(references: Sequence[str], variants: Sequence[str], folder: str = "") -> list[Path]:
    """`folder` is where their names are looked for, if not here."""
    finder = _Noting(disk())
    for reference in references:
        with suppress(RulesError), chdir(folder) if os.path.isdir(folder) else nullcontext():
            gather(finder, reference, variants)
    return sorted(Path(folder) / path for path in finder.paths)


def stamps(paths: Sequence[Path]) -> dict[Path, tuple[int, int, int]]:
    found = {}
    for path in paths:
        with suppress(OSError, ValueError):
            status = os.stat(path)
            found[path] = (status.st_mtime_ns, status.st_size, status.st_ino)
    return found
