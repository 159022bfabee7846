"""Between offsets in normalised text, and positions in the text as an editor holds it."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable

from lsprotocol import types as lsp

from rulesrun_dsl.source import Source, Span

_UNITS: dict[str, Callable[[str], int]] = {
    "utf-8": lambda text: len(text.encode("utf-8", "surrogatepass")),
    "utf-16": lambda text: len(text.encode("utf-16-le", "surrogatepass")) // 2,
    "utf-32": len,
}


class Positions:
    """The editor's text may hold a byte-order mark and decomposed letters, and it counts columns in code units."""

    def __init__(self, text: str, encoding: str) -> None:
        self._source, self._lines, self._units = Source("", text), re.split(r"\r\n|\r|\n", text), _UNITS[encoding]

    def _normalised_length(self, line: int, end: int) -> int:
        start = self._lines[line][:end]
        return len(unicodedata.normalize("NFC", start if line else start.removeprefix("\ufeff")))

    def position(self, offset: int) -> lsp.Position:
        line, column = (number - 1 for number in self._source.locate(offset))
        text = self._lines[line]
        if not text.isascii():
            ends = range(len(text) + 1)
            column = bisect_right(ends, column, key=lambda end: self._normalised_length(line, end)) - 1
        return lsp.Position(line, self._units(text[:column]))

    def offset(self, position: lsp.Position) -> int:
        if position.line >= len(self._lines):
            return len(self._source.text)
        text = self._lines[position.line]
        end = bisect_right(range(len(text) + 1), position.character, key=lambda end: self._units(text[:end])) - 1
        return self._source.line_starts[position.line] + self._normalised_length(position.line, end)

    def range(self, span: Span) -> lsp.Range:
        return lsp.Range(self.position(span.start), self.position(span.end))

    @property
    def everything(self) -> lsp.Range:
        return lsp.Range(lsp.Position(0, 0), self.position(len(self._source.text)))
