"""The text of a rules file, and places in it."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from functools import cached_property
from typing import Literal

from attrs import field, frozen


def composed(text: str, form: Literal["NFC", "NFKC"] = "NFC") -> str:
    """A stretch at a time, since the time that it takes grows with the square of a run of accents."""
    return re.sub(r"[\x00-\x7f]?[^\x00-\x7f]{1,300}", lambda run: unicodedata.normalize(form, run[0]), text)


def _normalised(text: str) -> str:
    return composed(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


@frozen(eq=False)
class Source:
    """`guessed_encoding` is how the file was read, if it is not Unicode."""

    name: str
    text: str = field(converter=_normalised, repr=False)
    guessed_encoding: str | None = None

    @cached_property
    def line_starts(self) -> list[int]:
        starts = [0]
        for line in self.text.split("\n")[:-1]:
            starts.append(starts[-1] + len(line) + 1)
        return starts

    def locate(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both counted from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line_text(self, line: int) -> str:
        start = self.line_starts[line - 1]
        end = self.text.find("\n", start)
        return self.text[start : end if end >= 0 else None]


@frozen
class Span:
    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.source.locate(self.start)[0]

    @property
    def column(self) -> int:
        return self.source.locate(self.start)[1]

    @property
    def text(self) -> str:
        """The words of the span, on one line."""
        return " ".join(self.source.text[self.start : self.end].split())

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"


NOWHERE = Span(Source("", ""), 0, 0)


def is_control(character: str) -> bool:
    """Whether a terminal would obey the character, or reorder text by it, rather than show it."""
    return unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp") or (
        "\u202a" <= character <= "\u202e" or "\u2066" <= character <= "\u2069"
    )


def printable(text: str) -> str:
    """The text with a visible stand-in for each control character but the line break."""
    return "".join("\ufffd" if character != "\n" and is_control(character) else character for character in text)
