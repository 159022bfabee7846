"""Indentation, blank lines and comments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from lark import Token

from rulesrun_dsl.formatting.spacing import Spacing
from rulesrun_dsl.parsing.lexer import start_of, tokens_of
from rulesrun_dsl.parsing.outline import CLOSERS, OPENERS, Line, outline
from rulesrun_dsl.source import Source

_INDENT = "    "


def tidy_comment(comment: str) -> str:
    return re.sub(r"^(#+)(?=\w)", r"\1 ", comment.rstrip())


def laid_out(source: Source, spacing: Spacing) -> str:
    return _Page(source, spacing).write()


def _with_parents(lines: list[Line], parents: tuple[Line, ...] = ()) -> Iterator[tuple[Line, ...]]:
    for line in lines:
        yield (*parents, line)
        yield from _with_parents(line.children, (*parents, line))


class _Page:
    """A row is a line of the text, counted from 1; a Line may take several."""

    def __init__(self, source: Source, spacing: Spacing) -> None:
        self.source, self.spacing = source, spacing
        self.comments = {self._row(each): each for each in tokens_of(source.text) if each.type == "COMMENT"}
        self.written: list[str] = []

    def write(self) -> str:
        above: tuple[Line, ...] = ()
        row = 1
        for path in _with_parents(outline(self.source, [])):
            line = path[-1]
            self._between(range(row, self._row(line.tokens[0])), above, path)
            self._line(line, len(path) - 1)
            above, row = path, self._row(line.tokens[-1]) + 1
        self._between(range(row, len(self.source.line_starts) + 1), above, ())
        text = "\n".join(self.written).strip("\n")
        return text and text + "\n"

    def _row(self, token: Token) -> int:
        return self.source.locate(start_of(token))[0]

    def _between(self, rows: range, above: tuple[Line, ...], below: tuple[Line, ...]) -> None:
        """A blank line after a comment always stays, since it decides whether `##` documents what follows."""
        level, margin = (len(below) - 1, below[-1].indent) if below else (0, 0)
        opens_block = len(below) > len(above)
        starts_section = len(below) == 1 and bool(len(above) > 1 or below[0].children)
        needs_blank = starts_section and all(row in self.comments for row in rows)
        ends_block = True
        for row in rows:
            if row not in self.comments:
                if not opens_block and self.written[-1:] != [""]:
                    self.written.append("")
                continue
            comment, opens_block = self.comments[row], False
            indent = len(self.source.line_text(row).partition("#")[0].expandtabs(len(_INDENT)))
            own_level = sum(line.indent <= indent for line in above) - 1
            ends_block = ends_block and indent > margin and own_level > level and not comment.startswith("##")
            if needs_blank and not ends_block:
                self.written.append("")
                needs_blank = False
            self.written.append(_INDENT * (own_level if ends_block else level) + tidy_comment(comment))
        if needs_blank:
            self.written.append("")

    def _line(self, line: Line, level: int) -> None:
        """A row inside brackets stands one step in from the row that opened them."""
        by_row = {row: list(tokens) for row, tokens in groupby(line.tokens, self._row)}
        opened: list[int] = []
        for row in range(min(by_row), max(by_row) + 1):
            tokens = by_row.get(row, [])
            own = level if not opened else opened[-1] + (not tokens or tokens[0] not in CLOSERS)
            for token in tokens:
                if token in OPENERS:
                    opened.append(own)
                elif token in CLOSERS:
                    opened.pop()
            parts = [self.spacing.joined(tokens) if tokens else "", tidy_comment(self.comments.get(row, ""))]
            if any(parts):
                self.written.append(_INDENT * own + "  ".join(filter(None, parts)))
