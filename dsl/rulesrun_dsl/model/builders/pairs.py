"""Put a pair together and take it apart, by arithmetic on its number."""

from __future__ import annotations

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Expr, Lookup, number
from rulesrun_dsl.model.folding import folded, make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.pieces import maker_name
from rulesrun_dsl.source import Span


def pair(type: t.Type, first: Expr, second: Expr, span: Span) -> Expr:
    """Each part must be a value of the type that `type` has for it."""
    firsts, seconds = t.parts_of(type)
    numbers = t.Number(0, _count(type) - 1)
    start = make(Op.MULTIPLY, [_position(first, firsts), number(_count(seconds))], numbers, span)
    return make(Op.ADD, [start, _position(second, seconds)], type, span)


def part(whole: Expr, which: int, span: Span) -> Expr:
    """`which` is 0 or 1."""
    types = t.parts_of(whole.type)
    type, op = types[which], (Op.DIVIDE, Op.REMAINDER)[which]
    at = make(op, [_as_number(whole, whole.type), number(_count(types[1]))], t.Number(0, _count(type) - 1), span)
    if isinstance(type, t.Named):
        return at.retyped(type)
    if isinstance(type, t.Number):
        return make(Op.ADD, [at, number(type.low)], type, span)
    return folded(Lookup(tuple(t.values_of(type) or ()), at, type, span))


def part_names(type: t.Type) -> dict[str, int]:
    """The words for each part: its place in the pair, and its type's name if the other part has another."""
    names = [maker_name(t.bare_name(each)) for each in t.parts_of(type)]
    by_type = {name: at for at, name in enumerate(names) if name.isidentifier() and names.count(name) == 1}
    return by_type | {"first": 0, "second": 1}


def _count(type: t.Type) -> int:
    return len(t.values_of(type) or ())


def _as_number(value: Expr, type: t.Type) -> Expr:
    return value.retyped(t.Number(0, _count(type) - 1))


def _position(value: Expr, type: t.Type) -> Expr:
    """Among the values of the type."""
    positions = t.Number(0, _count(type) - 1)
    if isinstance(type, t.Number):
        return make(Op.SUBTRACT, [value, number(type.low)], positions, value.span)
    if isinstance(type, t.Piece):
        found = {piece: at for at, piece in enumerate(type.pieces)}
        table = tuple(found.get(piece, 0) for piece in range(max(found) + 1))
        return folded(Lookup(table, value, positions, value.span))
    if type is t.TRUTH:
        return make(Op.IF, [value, number(1), number(0)], positions, value.span)
    return _as_number(value, type)
