"""What is sure of a position when only some of it is followed: a few variables, and how full a zone is."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto
from typing import Final, TypeAlias

from attrs import frozen

from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Bind, Const, Expr, Local, Var, VariableRead, ZoneRead
from rulesrun_dsl.model.meanings import MEANINGS
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.statements import MovePieces, Take
from rulesrun_dsl.model.stores import Variable, Zone
from rulesrun_dsl.model.values import Value, as_int


class Unknown(Enum):
    UNKNOWN = auto()


UNKNOWN: Final = Unknown.UNKNOWN
Guess: TypeAlias = "Value | Unknown"
# The values of the variables that are followed, and the fewest and the most pieces that the zone holds.
Sketch = tuple[tuple[Guess, ...], int, int]
Locals = Mapping[Var, Guess]


@frozen
class Foresight:
    """Follows the `variables`, each with its place in a sketch, and the pieces in `zone` over all its owners."""

    variables: Mapping[Variable, int]
    zone: Zone | None

    def start(self) -> Sketch:
        held = self.zone.family.total if self.zone and self.zone.is_box else 0
        return tuple(variable.initial for variable in self.variables), held, held

    def value(self, expr: Expr, sketch: Sketch, known: Locals) -> Guess:
        match expr:
            case Const():
                return expr.value
            case Local():
                return known.get(expr.var, UNKNOWN)
            case VariableRead():
                return sketch[0][self.variables[expr.variable]] if expr.variable in self.variables else UNKNOWN
            case Bind():
                return self.value(expr.body, sketch, {**known, expr.var: self.value(expr.source, sketch, known)})
        if expr.op in (Op.SIZE, Op.LENGTH) and isinstance(read := expr.args[0], ZoneRead):
            _, fewest, most = sketch
            is_sure = read.zone is self.zone and fewest == most and (most == 0 or not read.zone.owners)
            return most if is_sure else UNKNOWN
        if expr.op is Op.IF:
            condition = self.value(expr.args[0], sketch, known)
            return UNKNOWN if condition is UNKNOWN else self.value(expr.args[1 if condition else 2], sketch, known)
        if expr.op in (Op.AND, Op.OR):
            decisive, sides = expr.op is Op.OR, [self.value(side, sketch, known) for side in expr.args]
            return decisive if decisive in sides else UNKNOWN if UNKNOWN in sides else not decisive
        return self._applied(expr, sketch, known)

    def _applied(self, expr: Expr, sketch: Sketch, known: Locals) -> Guess:
        if expr.op not in MEANINGS:
            return UNKNOWN
        values = []
        for arg in expr.args:
            if (value := self.value(arg, sketch, known)) is UNKNOWN:
                return UNKNOWN
            values.append(value)
        try:
            return MEANINGS[expr.op](expr, *values)
        except RulesError:
            return UNKNOWN

    def assigned(self, sketch: Sketch, variable: Variable, value: Guess) -> Sketch:
        values, at = sketch[0], self.variables[variable]
        return (*values[:at], value, *values[at + 1 :]), sketch[1], sketch[2]

    def is_changed_by(self, move: MovePieces) -> bool:
        return (move.source.zone is self.zone) != (move.target.zone is self.zone)

    def moved(self, sketch: Sketch, move: MovePieces) -> Sketch | None:
        """After a move into or out of the zone; None if it has not the pieces, or not the room."""
        assert self.zone
        (values, fewest, most), (least_moved, most_moved) = sketch, _how_many(move)
        if move.target.zone is self.zone:
            room = most_pieces(self.zone)
            return (
                (values, fewest + least_moved, min(most + most_moved, room)) if fewest + least_moved <= room else None
            )
        if not self.zone.owners and move.how is Take.ALL:
            return values, 0, 0
        if not self.zone.owners and move.how is Take.DEAL and isinstance(move.amount, Const) and not move.among:
            least_moved = max(least_moved, min(most_moved, most))
        return (values, max(fewest - most_moved, 0), most - least_moved) if least_moved <= most else None


def most_pieces(zone: Zone) -> int:
    return min(zone.count, zone.family.total) if zone.is_slot else zone.family.total


def _how_many(move: MovePieces) -> tuple[int, int]:
    """The fewest and the most pieces that a move takes."""
    amount, zone = move.amount, move.source.zone
    if move.how in (Take.PIECE, Take.POSITION) and not isinstance(amount.type, t.Maybe) and amount.type is not t.NONE:
        count = 1
    elif move.how is Take.BAG and isinstance(amount, Const):
        count = zone.family.size(as_int(amount.value))
    elif move.how is Take.DEAL and isinstance(amount, Const):
        count = as_int(amount.value)
    else:
        return 0, 1 if zone.is_slot else zone.family.total
    return 0 if move.up_to else count, count
