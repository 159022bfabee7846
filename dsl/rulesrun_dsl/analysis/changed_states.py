"""Where a face may be found in another state than it starts in."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.calls import reached
from rulesrun_dsl.model.expressions import Const, Expr, Lookup, MakePiece
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.program import Program
from rulesrun_dsl.model.statements import MovePieces, Pick, Restate, Swap
from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.model.values import as_int, as_items


def zones_with_changed(program: Program, type: PieceType, face: int) -> set[str]:
    """The zones where its state is changed, and those that it may go to from there. The box forgets a state."""
    start = type.piece(face)
    states = set(type.all_states(start))
    changed: list[Zone] = []
    onward: dict[Zone, list[Zone]] = defaultdict(list)
    for each in program.statements():
        if isinstance(each, Restate) and type in each.zone.zone.holds.types:
            has_part = each.part is None or any(part.name == each.part for part in type.changing)
            named = _constant_pieces(each.which) if each.pick is Pick.BAG else None
            if has_part and (named is None or states.intersection(named)):
                changed.append(each.zone.zone)
        elif isinstance(each, MovePieces) and each.source.zone.is_box:
            if each.source.zone.family is type.family and (states - {start}).intersection(_made_by(each.amount)):
                changed.append(each.target.zone)
        elif isinstance(each, MovePieces):
            onward[each.source.zone].append(each.target.zone)
        elif isinstance(each, Swap):
            onward[each.first.zone].append(each.second.zone)
            onward[each.second.zone].append(each.first.zone)
    return {zone.name for zone in reached(changed, onward.__getitem__) if not zone.is_box}


def _constant_pieces(expr: Expr) -> Iterable[int] | None:
    if not isinstance(expr, Const) or expr.value is None:
        return None
    match t.definite(expr.type):
        case t.Piece():
            return [as_int(expr.value)]
        case t.Bag() as bag:
            return bag.family.faces(as_int(expr.value))
        case t.List(t.Piece()):
            return map(as_int, as_items(expr.value))
    return None


def _made_by(amount: Expr) -> Iterable[int]:
    """The pieces that a value spells out."""
    for each in amount.walk():
        if isinstance(each, MakePiece):
            yield from each.pieces.values()
        elif isinstance(each, Lookup) and isinstance(each.type, t.Piece):
            yield from (as_int(piece) for piece in each.table if piece is not None)
        else:
            yield from _constant_pieces(each) or ()
