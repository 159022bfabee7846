"""Where rules text comes from: the disk, or a bundle of files kept earlier."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from attrs import Factory, define, frozen

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import did_you_mean, mistake
from rulesrun_dsl.files.decoding import Decoded, decode
from rulesrun_dsl.files.workbooks import sheet_as_text
from rulesrun_dsl.source import NOWHERE, Source, Span

SUFFIX = ".rules"
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
LIBRARY = Path(__file__).parent.with_name("library")


def is_rules_file(name: str) -> bool:
    return name.lower().endswith(SUFFIX)


def file_and_sheet(reference: str) -> tuple[str, str]:
    """`game.xlsx#Cards` names one sheet of a workbook."""
    match = re.fullmatch(r"(.*\.xlsx)#([^/\\]+)", reference, re.IGNORECASE)
    return (match[1], match[2]) if match else (reference, "")


def is_table(reference: str) -> bool:
    return file_and_sheet(reference)[0].lower().endswith(TABLE_SUFFIXES)


class Finder(Protocol):
    def find(self, reference: str, beside: Source | None, span: Span) -> Source:
        """The file that a reference means: a bare name, a path that ends in `.rules`, or a table as text.

        `beside` is the file whose `use`, `of` or `from` has the reference, and None when the user gave it.
        """


@define
class Disk:
    """Finds a path from the file that names it, and a bare name beside that file or else in `folders`.

    The user may name a file of any sort, unless `only_rules_files`.
    """

    folders: tuple[Path, ...] = ()
    unsaved: Mapping[Path, str] = Factory(dict)
    only_rules_files: bool = False
    _read: dict[Path, Source] = Factory(dict)
    _tables: dict[tuple[Path, str], Source] = Factory(dict)

    def find(self, reference: str, beside: Source | None, span: Span) -> Source:
        home = Path(beside.name).parent if beside else Path()
        if beside and is_table(reference):
            file, sheet = file_and_sheet(reference)
            return self._table(home / file, sheet, span)
        if not reference.isidentifier():
            if beside and not is_rules_file(reference):
                raise mistake(f"only a `{SUFFIX}` file can be brought in", span)
            if self.only_rules_files and not is_rules_file(reference):
                title = f"`{reference}` is not a `{SUFFIX}` file, and a save may name no other"
                raise mistake(title, span, "if those are your rules, leave, and `resume` with `--rules FILE`")
            return self._source(home / reference, span, by_user=beside is None and not self.only_rules_files)
        folders = [home, *self.folders, LIBRARY] if beside else [*self.folders, home]
        for folder in folders:
            path = folder / (reference + SUFFIX)
            if os.path.isfile(path) and not (beside and path.resolve() == Path(beside.name).resolve()):
                return self._source(path, span, by_user=False)
        known = [path.stem for folder in folders for path in folder.glob("*" + SUFFIX)]
        hint = hidden_extension(home / (reference + SUFFIX)) or did_you_mean(reference, known)
        raise mistake(f"there is no game or library called `{reference}`", span, hint)

    def _source(self, path: Path, span: Span, by_user: bool) -> Source:
        try:
            real = path.resolve()
            if real not in self._read:
                if not by_user and real.suffix.lower() != SUFFIX:
                    raise mistake(f"`{path}` leads to something that is not a `{SUFFIX}` file", span)
                read = Decoded(self.unsaved[real]) if real in self.unsaved else read_guessing(path, span)
                self._read[real] = Source(os.path.normpath(path), read.text, read.guess)
        except (OSError, RuntimeError, ValueError) as error:
            raise mistake(f"cannot read `{path}`: {getattr(error, 'strerror', error)}", span) from None
        return self._read[real]

    def _table(self, path: Path, sheet: str, span: Span) -> Source:
        try:
            real = path.resolve()
        except (OSError, RuntimeError, ValueError) as error:
            raise mistake(f"cannot read `{path}`: {getattr(error, 'strerror', error)}", span) from None
        if (real, sheet) not in self._tables:
            if not real.name.lower().endswith(TABLE_SUFFIXES):
                raise mistake(f"`{path}` leads to something that is not a table", span)
            if path.suffix.lower() == ".xlsx":
                read = Decoded(sheet_as_text(_read_bytes(path, span, limits.WORKBOOK_BYTES), sheet, str(path), span))
            else:
                read = Decoded(self.unsaved[real]) if real in self.unsaved else read_guessing(path, span)
            name = os.path.normpath(path) + (f"#{sheet}" if sheet else "")
            self._tables[real, sheet] = Source(name, read.text, read.guess)
        return self._tables[real, sheet]


@frozen
class Bundle:
    """The text of every file that a game was loaded from, and which file each reference led to.

    `links` is by the name of the file that has the reference, with "" for what the user gave.
    """

    texts: dict[str, str] = Factory(dict)
    links: dict[str, dict[str, str]] = Factory(dict)

    def find(self, reference: str, beside: Source | None, span: Span) -> Source:
        name = self.links.get(beside.name if beside else "", {}).get(reference)
        if name is None or name not in self.texts:
            raise mistake(f"`{reference}` is not among the rules files that were kept", span)
        return Source(name, self.texts[name])


def read_text(path: Path, span: Span = NOWHERE, limit: int = limits.TEXT_BYTES) -> str:
    """The text of a regular file in UTF-8, or in UTF-16 with a mark."""
    return decode(_read_bytes(path, span, limit), str(path), may_guess=False).text


def read_guessing(path: Path, span: Span = NOWHERE, limit: int = limits.TEXT_BYTES) -> Decoded:
    """As `read_text`, but an older encoding is guessed at, which the user must be told."""
    return decode(_read_bytes(path, span, limit), str(path))


def hidden_extension(missing: Path) -> str:
    """A hint, if an editor has added `.txt` to the name, which Windows then does not show."""
    if not os.path.isfile(f"{missing}.txt"):
        return ""
    return f"there is a `{missing.name}.txt`: rename it to `{missing.name}`"


def _read_bytes(path: Path, span: Span, limit: int) -> bytes:
    try:
        if not path.is_file():
            reason = "it is not a regular file" if path.exists() else "there is no such file"
            raise mistake(f"cannot read `{path}`: {reason}", span, hidden_extension(path))
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise mistake(f"cannot read `{path}`: {getattr(error, 'strerror', error)}", span) from None
    if len(data) > limit:
        raise mistake(f"`{path}` is larger than the limit of {limit:,} bytes", span)
    return data
