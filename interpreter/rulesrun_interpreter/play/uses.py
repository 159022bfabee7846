"""What a move uses: its action, and each face in its arguments. An action and a face of one name are one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import frozen

from rulesrun_dsl.diagnostics import did_you_mean, wrong_setting
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.program import Program
from rulesrun_dsl.model.values import Value, as_int, as_items
from rulesrun_interpreter.runtime.layout import RawMove
from rulesrun_interpreter.text.moves import Move

_MOST_KEPT = 50_000


@frozen
class Leaning:
    """A seat uses nothing `forbidden` unless it must, and something `preferred` whenever it can."""

    forbidden: frozenset[str] = frozenset()
    preferred: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.forbidden or self.preferred)


NO_LEANING = Leaning()


class Uses(dict[RawMove, frozenset[str]]):
    """The names that each move uses. `names` has all that any could."""

    def __init__(self, program: Program) -> None:
        self._actions = list(program.actions.values())
        held = [piece_in(each.var.type) for action in self._actions for each in action.parameters]
        faces = [face.name for piece in held if piece for type in piece.types for face in type.faces]
        self.names = list(dict.fromkeys([*program.actions, *faces]))

    def __missing__(self, raw: RawMove) -> frozenset[str]:
        if len(self) >= _MOST_KEPT:
            self.clear()
        action = self._actions[raw[0]]
        arguments = zip(action.parameters, raw[1:], strict=True)
        self[raw] = frozenset(
            [action.name, *(face for each, value in arguments for face in _faces(each.var.type, value))]
        )
        return self[raw]

    def check(self, leaning: Leaning) -> None:
        for name in sorted(leaning.forbidden | leaning.preferred):
            if name not in self.names:
                raise wrong_setting(
                    f"a bot is told to prefer or to avoid `{name}`, which no move of this game uses",
                    did_you_mean(name, self.names),
                    "Name an action, or a face that an action takes as an argument.",
                )

    def narrowed(self, moves: Sequence[Move], leaning: Leaning) -> list[Move]:
        allowed = [move for move in moves if self[move.raw].isdisjoint(leaning.forbidden)] or list(moves)
        return [move for move in allowed if not self[move.raw].isdisjoint(leaning.preferred)] or allowed


def piece_in(type: t.Type) -> t.Piece | None:
    """The type of the pieces in a value, if it is a piece, a bag or a list of those."""
    match type := t.definite(type):
        case t.Piece():
            return type
        case t.Bag(item) | t.List(item):
            return piece_in(item)
    return None


def _faces(type: t.Type, value: Value) -> Iterator[str]:
    match t.NONE if value is None else t.definite(type):
        case t.Piece(family=family):
            of_type = family.type_of[as_int(value)]
            yield of_type.faces[of_type.face_of(as_int(value))].name
        case t.Bag(item):
            for piece in item.family.faces(as_int(value)):
                yield from _faces(item, piece)
        case t.List(item):
            for each in as_items(value):
                yield from _faces(item, each)
