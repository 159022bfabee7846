"""A move as programs and players see it."""

from __future__ import annotations

from typing import Any

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.program import Action, Program
from rulesrun_interpreter.runtime.layout import RawMove
from rulesrun_interpreter.text.words import PLAIN, Words

_MOST_KEPT = 50_000
BETWEEN_BAGS = "/"


class IllegalMove(ValueError):
    """A move that was refused, and changed nothing. Its text is the reason."""


class Move:
    """`str(move)` is what a player types. Two moves are equal when they read the same."""

    __slots__ = ("_declared", "_text", "program", "raw")

    def __init__(self, program: Program, declared: Action, raw: RawMove) -> None:
        self.program, self._declared, self.raw = program, declared, raw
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

    def spelt(self, words: Words = PLAIN) -> str:
        spelt, bags = [words.name("action", self.action)], 0
        for value in self.arguments.values():
            if value is None:
                continue
            if isinstance(value, list) and (bags := bags + 1) > 1:
                spelt.append(BETWEEN_BAGS)
            for each in value if isinstance(value, list) else [value]:
                spelt.append(
                    ("yes" if each else "no")
                    if isinstance(each, bool)
                    else str(each)
                    if isinstance(each, int)
                    else words.name("thing", each)
                )
        return " ".join(spelt)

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

    def __missing__(self, raw: RawMove) -> Move:
        if len(self) >= _MOST_KEPT:
            self.clear()
        move = self[raw] = Move(self.program, self.actions[raw[0]], raw)
        return move
