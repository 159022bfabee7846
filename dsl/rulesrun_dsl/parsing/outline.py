"""Indentation, as a pass of its own: tokens become a tree of logical lines."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import Factory, define
from lark import Token

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import Diagnostic
from rulesrun_dsl.parsing.lexer import end_of, start_of, tokens_of
from rulesrun_dsl.source import Source, Span

OPENERS, CLOSERS = ("(", "["), (")", "]")
_DEPTHS = {"LPAR": 1, "LSQB": 1, "RPAR": -1, "RSQB": -1}
_TAB_WIDTH = 4


@define
class Line:
    """A line, with those that continue it inside brackets. `children` are the lines indented under it."""

    indent: int
    tokens: list[Token]
    doc: str = ""
    children: list[Line] = Factory(list)

    def span(self, source: Source) -> Span:
        return Span(source, start_of(self.tokens[0]), end_of(self.tokens[-1]))

    def all_tokens(self) -> Iterator[Token]:
        yield from self.tokens
        for child in self.children:
            yield from child.all_tokens()


def outline(source: Source, problems: list[Diagnostic]) -> list[Line]:
    root = Line(-1, [])
    open_lines = [root]
    for line in _logical_lines(source):
        while line.indent <= open_lines[-1].indent:
            open_lines.pop()
        siblings = open_lines[-1].children
        if siblings and siblings[0].indent != line.indent:
            problems.append(
                Diagnostic("this line's indentation matches no line above it", line.span(source), "line it up")
            )
            line.indent = max(line.indent, siblings[0].indent)
        if len(open_lines) > limits.NESTING:
            problems.append(Diagnostic(f"blocks nest more than {limits.NESTING} deep, the limit", line.span(source)))
            return []
        siblings.append(line)
        open_lines.append(line)
    return root.children


def _logical_lines(source: Source) -> Iterator[Line]:
    current: Line | None = None
    depth = 0
    doc: list[str] = []
    for indent, tokens, comment in _physical_lines(source):
        if not tokens:
            if comment.startswith("##"):
                doc.append(comment.lstrip("#").strip())
            elif not comment:
                doc = []
            continue
        # A line that falls back to the margin ends an unclosed bracket, so one slip hides nothing below it.
        if current and depth > 0 and (indent > current.indent or tokens[0] in CLOSERS):
            current.tokens += tokens
        else:
            if current:
                yield current
            current, depth = Line(indent, tokens, "\n".join(doc)), 0
        doc = []
        depth += sum(_DEPTHS.get(token.type, 0) for token in tokens)
    if current:
        yield current


def _physical_lines(source: Source) -> Iterator[tuple[int, list[Token], str]]:
    indent, comment = 0, ""
    tokens: list[Token] = []
    for token in tokens_of(source.text + "\n"):
        if token.type == "NEWLINE":
            yield indent, tokens, comment
            indent, tokens, comment = 0, [], ""
        elif token.type == "COMMENT":
            comment = str(token)
        elif token.type != "SPACE":
            tokens.append(token)
        elif not tokens:
            indent = len(token.replace("\u3000", "  ").expandtabs(_TAB_WIDTH))
