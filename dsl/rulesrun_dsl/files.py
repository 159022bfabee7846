"""Where rules text comes from: the disk, or a bundle of files kept earlier."""

from __future__ import annotations

import codecs
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from attrs import Factory, define, frozen

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import did_you_mean, mistake
from rulesrun_dsl.source import NOWHERE, Source, Span

SUFFIX = ".rules"
LIBRARY = Path(__file__).with_name("library")


class Finder(Protocol):
    def find(self, reference: str, beside: Source | None, span: Span) -> Source:
        """The file that a reference means: a bare name, or a path that ends in `.rules`.

        `beside` is the file whose `use` or `of` has the reference, and None when the user gave it.
        """


@define
class Disk:
    """Finds a path from the file that names it, and a bare name beside that file or else in `folders`."""

    folders: tuple[Path, ...] = ()
    unsaved: Mapping[Path, str] = Factory(dict)
    _read: dict[Path, Source] = Factory(dict)

    def find(self, reference: str, beside: Source | None, span: Span) -> Source:
        home = Path(beside.name).parent if beside else Path()
        if not reference.isidentifier():
            if beside and not reference.endswith(SUFFIX):
                raise mistake(f"only a `{SUFFIX}` file can be brought in", span)
            return self._source(home / reference, span, by_user=beside is None)
        folders = [home, *self.folders, LIBRARY] if beside else [*self.folders, home]
        for folder in folders:
            path = folder / (reference + SUFFIX)
            if os.path.isfile(path) and not (beside and path.resolve() == Path(beside.name).resolve()):
                return self._source(path, span, by_user=False)
        known = [path.stem for folder in folders for path in folder.glob("*" + SUFFIX)]
        raise mistake(f"there is no game or library called `{reference}`", span, did_you_mean(reference, known))

    def _source(self, path: Path, span: Span, by_user: bool) -> Source:
        try:
            real = path.resolve()
            if real not in self._read:
                if not by_user and real.suffix != SUFFIX:
                    raise mistake(f"`{path}` leads to something that is not a `{SUFFIX}` file", span)
                text = self.unsaved[real] if real in self.unsaved else read_text(path, span)
                self._read[real] = Source(os.path.normpath(path), text)
        except (OSError, RuntimeError, ValueError) as error:
            raise mistake(f"cannot read `{path}`: {getattr(error, 'strerror', error)}", span) from None
        return self._read[real]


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
    try:
        if not path.is_file():
            reason = "it is not a regular file" if path.exists() else "there is no such file"
            raise mistake(f"cannot read `{path}`: {reason}", span)
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise mistake(f"cannot read `{path}`: {getattr(error, 'strerror', error)}", span) from None
    if len(data) > limit:
        raise mistake(f"`{path}` is larger than the limit of {limit:,} bytes", span)
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8"
    try:
        text = data.decode(encoding)
        at = text.find("\0")
    except UnicodeDecodeError as error:
        text, at = data.decode(encoding, "replace"), len(data[: error.start].decode(encoding, "replace"))
    if at < 0:
        return text.removeprefix("\ufeff")
    at = len(Source("", text[:at]).text)
    raise mistake("this file is not in UTF-8", Span(Source(str(path), text), at, at + 1), "save it again as UTF-8")
