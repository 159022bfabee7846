"""A move as programs and players see it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.program import Program
from rulesrun_interpreter.runtime.layout import RawMove
from rulesrun_interpreter.text.spelling import Speller, full_spelling, short_spelling
from rulesrun_interpreter.text.words import PLAIN, Words

_MOST_KEPT = 50_000


class IllegalMove(ValueError):
    """A move that was refused, and changed nothing. Its text is the reason."""


class Move:
    """`str(move)` is what a player types. Two moves are equal when they read the same, which only one move does."""

    __slots__ = ("_declared", "_speller", "_text", "program", "raw")

    def __init__(self, program: Program, speller: Speller, raw: RawMove) -> None:
        self.program, self._speller, self._declared, self.raw = program, speller, speller.action, raw
        self._text: str | None = None

    @property
    def action(self) -> str:
        return self._declared.name

    @property
    def arguments(self) -> dict[str, Any]:
        """By name, as plain data: a bag is the list of its pieces, and an argument that is left out is None."""
        return {
            each.var.name: t.plain(each.var.type, value)
            for each, value in zip(self._declared.parameters, self.raw[1:], strict=True)
        }

    @property
    def secret_arguments(self) -> list[str]:
        return [each.var.name for each in self._declared.parameters if each.secret]

    @property
    def is_spelt_in_full(self) -> bool:
        """Whether its arguments, run together, would be the text of another move."""
        return not self._speller.keeps_short_spelling(self.raw[1:])

    @property
    def short_text(self) -> str:
        """Its arguments run together, which another move may share."""
        if not self._speller.has_optional:
            return str(self)
        return " ".join([self.action, *short_spelling(self.arguments.values())])

    @property
    def full_text(self) -> str:
        return " ".join([self.action, *full_spelling(self.arguments.values())])

    def spelt(self, words: Words = PLAIN) -> str:
        spelling = full_spelling if self.is_spelt_in_full else short_spelling
        return " ".join([words.name("action", self.action), *spelling(self.arguments.values(), words)])

    def __str__(self) -> str:
        if self._text is None:
            self._text = self.spelt()
        return self._text

    def __repr__(self) -> str:
        return f"<Move {self}>"

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Move) and str(self) == str(other))

    def __hash__(self) -> int:
        return hash(str(self))


class MoveTable(dict[RawMove, Move]):
    """Each raw move's Move, made once."""

    def __init__(self, program: Program) -> None:
        self.program, self.actions = program, list(program.actions.values())
        self._spellers = [Speller(action) for action in self.actions]
        self._numbers = {name: number for number, name in enumerate(program.actions)}

    def __missing__(self, raw: RawMove) -> Move:
        if len(self) >= _MOST_KEPT:
            self.clear()
        move = self[raw] = Move(self.program, self._spellers[raw[0]], raw)
        return move

    def spelt_as(self, text: str) -> Iterator[RawMove]:
        """The moves, legal or not, that are this text word for word. The one whose own text it is comes first."""
        action, *arguments = text.split() or [""]
        if (number := self._numbers.get(action)) is not None:
            yield from ((number, *each) for each in self._spellers[number].readings(arguments))
