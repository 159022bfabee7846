"""The spaces between the tokens of a line."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import Factory, define
from lark import Token

from rulesrun_dsl import syntax as s
from rulesrun_dsl.parsing.lexer import end_of, start_of
from rulesrun_dsl.parsing.outline import CLOSERS, OPENERS


@define
class Spacing:
    """What the syntax tree knows of tokens that look alike, by their offsets.

    `names` are the words read as names; `signs` the `-` that negate; `apart` the ends of what a bracket
    follows without belonging to it; and `typed` all that is inside a typed move, whose spaces are part of it.
    """

    names: set[int] = Factory(set)
    signs: set[int] = Factory(set)
    apart: set[int] = Factory(set)
    typed: set[int] = Factory(set)

    @classmethod
    def of(cls, file: s.File) -> Spacing:
        spacing = cls()
        for node in (inner for top in file.body for inner in s.descendants(top)):
            match node:
                case s.Name():
                    spacing.names.add(node.span.start)
                case s.Minus():
                    spacing.signs.add(node.span.start)
                case s.Property():
                    spacing.apart.add(node.name.span.end)
                case s.Option(low=s.Node()):
                    spacing.apart.add(node.default.span.end)
                case s.Text() if file.source.text[node.span.start] not in '"“':
                    spacing.typed.update(range(node.span.start + 1, node.span.end))
        return spacing

    def joined(self, tokens: Sequence[Token]) -> str:
        kept = [
            token
            for token, following in zip(tokens, [*tokens[1:], None], strict=True)
            if token != "," or following not in CLOSERS
        ]
        text = ""
        for previous, token in zip([None, *kept], kept, strict=False):
            if previous is not None and not self._touch(previous, token):
                text += " "
            text += f'"{token[1:-1]}"' if token.type == "STRING" else token
        return text

    def _touch(self, previous: Token, token: Token) -> bool:
        if start_of(token) in self.typed:
            return end_of(previous) == start_of(token)
        if token in (*CLOSERS, ",", ":", ".", "..") or previous in (*OPENERS, ".", ".."):
            return True
        if previous == "-":
            return start_of(previous) in self.signs
        if token not in OPENERS or end_of(previous) in self.apart:
            return False
        return start_of(previous) in self.names or (token == "[" and previous in CLOSERS)
