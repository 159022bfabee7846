"""Expressions. An operation with no template here, or one that is about to fail, calls its meaning."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import partial

from rulesrun_dsl.checker.builtins.bags import family_of
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import is_zone
from rulesrun_dsl.model.evaluator import OPERATIONS, compared_with_zero
from rulesrun_dsl.model.expressions import Expr
from rulesrun_interpreter.backend.python import nodes
from rulesrun_interpreter.backend.python.nodes import expression as py
from rulesrun_interpreter.backend.python.writer import SLOTS, Writer
from rulesrun_interpreter.runtime import zones

_TEMPLATES = {
    "add": "_0 + _1",
    "sub": "_0 - _1",
    "mul": "_0 * _1",
    "floor": "_0 // _1",
    "mod": "_0 % _1",
    "eq": "_0 == _1",
    "ne": "_0 != _1",
    "lt": "_0 < _1",
    "le": "_0 <= _1",
    "is_none": "_0 is None",
    "member": "_0 in _1",
    "concat": "_0 + _1",
    "only": "_0 & _1",
    "fitting": "_0[_1]",
    "rest": "_0[1:]",
    "reversed": "_0[::-1]",
}
_Write = Callable[[Writer, Expr], ast.expr]
_WRITERS: dict[str, _Write] = {}


def writes(*ops: str) -> Callable[[_Write], _Write]:
    def register(write: _Write) -> _Write:
        _WRITERS.update(dict.fromkeys(ops, write))
        return write

    return register


def value(out: Writer, expr: Expr) -> ast.expr:
    """The expression, after any statements that it needs have been written."""
    if expr.op in _WRITERS:
        return _WRITERS[expr.op](out, expr)
    arguments = [value(out, arg) for arg in expr.args]
    return py(_TEMPLATES[expr.op], *arguments) if expr.op in _TEMPLATES else meaning(out, expr, *arguments)


def test(out: Writer, expr: Expr) -> ast.expr:
    """Like `value`, for where only truth matters."""
    op = expr.op
    if op in ("and", "or"):
        return _lazy(out, expr, test)
    if op == "has":
        return _field(out, expr)
    if (counted := compared_with_zero(expr)) and counted.op in ("size", "length", "tally"):
        if counted.args[0].op == "present_ones":
            return py("_0 is None" if op == "eq" else "_0 is not None", value(out, counted.args[0].args[0]))
        some = _field(out, counted) if counted.op == "tally" else value(out, counted.args[0])
        return py("not _0", some) if op == "eq" else some
    return value(out, expr)


def meaning(out: Writer, expr: Expr, *arguments: ast.expr) -> ast.expr:
    return nodes.call(out.constant(partial(OPERATIONS[expr.op].meaning, expr)), *arguments)


def slot(out: Writer, read: Expr) -> ast.expr:
    """Where a zone or variable lies in the state."""
    start, index = out.layout.start[read.data], read.args[0]
    while index.op == "add" and (index.args[0].is_const or index.args[1].is_const):
        known, index = index.args if index.args[0].is_const else index.args[::-1]
        start += known.data
    if index.is_const:
        return nodes.literal(start + index.data)
    return py("_0 + _1", value(out, index), start) if start else value(out, index)


writes("const")(lambda out, expr: out.constant(expr.data))
writes("local")(lambda out, expr: out.var(expr.data))
writes("read")(lambda out, expr: py("s[_0]", slot(out, expr)))
writes("address")(lambda out, expr: nodes.literal(expr.data.number))
writes("list", "tuple", "message")(lambda out, expr: nodes.tuple_of([value(out, arg) for arg in expr.args]))
writes("lookup")(lambda out, expr: py("_0[_1]", out.constant(expr.data), value(out, expr.args[0])))
writes("part")(lambda out, expr: py("_0[_1]", value(out, expr.args[0]), expr.data))
writes("has")(lambda out, expr: py("_0 != 0", _field(out, expr)))
writes("and", "or")(lambda out, expr: _lazy(out, expr, value))
writes("single")(lambda out, expr: unit(out, expr, value(out, expr.args[0])))


def unit(out: Writer, bag: Expr, piece: ast.expr, amount: int = 1) -> ast.expr:
    family = family_of(bag)
    return out.per_piece(family.width, len(family.names), amount, piece)


def _field(out: Writer, expr: Expr) -> ast.expr:
    bag, piece = expr.args
    return py("_0 & _1", value(out, bag), unit(out, bag, value(out, piece), family_of(bag).full))


writes("field")(lambda out, expr: unit(out, expr, value(out, expr.args[0]), family_of(expr).full))


@writes("size")
def _size(out: Writer, expr: Expr) -> ast.expr:
    bag = source = expr.args[0]
    while source.op == "only":
        source = source.args[0]
    # Dividing a long integer is slow, and a zone of pieces that are all different has a bit for each.
    if is_zone(source) and family_of(bag).all_differ:
        return py("_0.bit_count()", value(out, bag))
    return py("_0 % _1", value(out, bag), family_of(bag).full)


@writes("faces", "unpack")
def _pieces(out: Writer, expr: Expr) -> ast.expr:
    return nodes.call(out.constant(tuple), pieces_of(out, expr))


def pieces_of(out: Writer, expr: Expr) -> ast.expr:
    """As a list, which is enough for a loop."""
    return nodes.call(out.constant(getattr(family_of(expr), expr.op)), value(out, expr.args[0]))


@writes("not")
def _not(out: Writer, expr: Expr) -> ast.expr:
    inner = expr.args[0]
    return py("_0 is not None", value(out, inner.args[0])) if inner.op == "is_none" else py("not _0", test(out, inner))


def _lazy(out: Writer, expr: Expr, write: _Write) -> ast.expr:
    first = write(out, expr.args[0])
    with out.block() as needed:
        second = write(out, expr.args[1])
    if not needed:
        return nodes.either(expr.op, [first, second])
    result = out.temporary()
    out.write("_0 = _1", result, first)
    out.body.append(
        nodes.branch(
            result if expr.op == "and" else py("not _0", result), needed + nodes.statements("_0 = _1", result, second)
        )
    )
    return result


@writes("if")
def _if(out: Writer, expr: Expr) -> ast.expr:
    condition = test(out, expr.args[0])
    with out.block() as before_then:
        then = value(out, expr.args[1])
    with out.block() as before_otherwise:
        otherwise = value(out, expr.args[2])
    if not before_then and not before_otherwise:
        return py("_1 if _0 else _2", condition, then, otherwise)
    result = out.temporary()
    ways = [
        before + nodes.statements("_0 = _1", result, each)
        for before, each in ((before_then, then), (before_otherwise, otherwise))
    ]
    out.body.append(nodes.branch(condition, *ways))
    return result


@writes("let")
def _let(out: Writer, expr: Expr) -> ast.expr:
    out.write("_0 = _1", out.var(expr.data), value(out, expr.args[0]))
    # A copy of this expression may bind the same local again before the result is used.
    result = out.temporary()
    out.write("_0 = _1", result, value(out, expr.args[1]))
    return result


writes("not yet")(lambda out, expr: nodes.literal(None))


@writes("once")
def _once(out: Writer, expr: Expr) -> ast.expr:
    cell = value(out, expr.args[0])
    with out.block() as first_time:
        out.write("_0 = _1", cell, value(out, expr.args[1]))
    out.body.append(nodes.branch(py("_0 is None", cell), first_time))
    return cell


@writes("around")
def _around(out: Writer, expr: Expr) -> ast.expr:
    start, steps = expr.args
    if steps.is_const and isinstance(start.type, t.Named):
        size, shift = expr.data, steps.data % expr.data
        table = out.module.shared(("around", size, shift), lambda: tuple((at + shift) % size for at in range(size)))
        return py("_0[_1]", table, value(out, start))
    return py("(_0 + _1) % _2", value(out, start), value(out, steps), expr.data)


@writes("some")
def _some(out: Writer, expr: Expr) -> ast.expr:
    first, again = out.twice(value(out, expr.args[0]))
    return py("_1 if _0 is not None else _2", first, again, meaning(out, expr, again))


@writes("fit")
def _fit(out: Writer, expr: Expr) -> ast.expr:
    first, again = out.twice(value(out, expr.args[0]))
    if not isinstance(expr.type, t.Number):
        return meaning(out, expr, first)
    return py("_1 if _2 <= _0 <= _3 else _4", first, again, expr.type.low, expr.type.high, meaning(out, expr, again))


@writes("smaller", "larger")
def _extreme(out: Writer, expr: Expr) -> ast.expr:
    (a, left), (b, right) = (out.twice(value(out, arg)) for arg in expr.args)
    return py("_2 if _0 < _1 else _3" if expr.op == "smaller" else "_3 if _0 < _1 else _2", a, b, left, right)


@writes("length")
def _length(out: Writer, expr: Expr) -> ast.expr:
    items = expr.args[0]
    if items.op == "present_ones":
        return py("0 if _0 is None else 1", value(out, items.args[0]))
    return nodes.call(out.constant(len), value(out, items))


@writes("first", "last")
def _end_item(out: Writer, expr: Expr) -> ast.expr:
    first, again = out.twice(value(out, expr.args[0]))
    return py("_1[_2] if _0 else None", first, again, 0 if expr.op == "first" else -1)


@writes("item")
def _item(out: Writer, expr: Expr) -> ast.expr:
    items, position = (out.kept(value(out, arg)) for arg in expr.args)
    return py(
        "_0[_1 - 1] if 0 < _1 <= _2(_0) else _3",
        items,
        position,
        out.constant(len),
        meaning(out, expr, items, position),
    )


@writes("tally")
def _tally(out: Writer, expr: Expr) -> ast.expr:
    bag, piece = expr.args
    family = family_of(bag)
    shift = (
        nodes.literal(family.width * piece.data) if piece.is_const else py("_0 * _1", family.width, value(out, piece))
    )
    return py("_0 >> _1 & _2", value(out, bag), shift, family.full)


@writes("within")
def _within(out: Writer, expr: Expr) -> ast.expr:
    part, whole = expr.args
    return within(out, part, value(out, part), value(out, whole))


def within(out: Writer, bag: Expr, part: ast.expr, whole: ast.expr) -> ast.expr:
    """Taking too much from a field borrows its guard bit."""
    guards = family_of(bag).guards
    if isinstance(part, ast.Constant) and isinstance(part.value, int):
        guards &= family_of(bag).mask(part.value) << 1
        return py("_0 + _1 & _2 == _2", whole, guards - part.value, guards)
    return py("not _0 - _1 & _2", whole, part, guards)


@writes("times")
def _times(out: Writer, expr: Expr) -> ast.expr:
    times, bag = expr.args
    family = family_of(bag)
    if (
        bag.is_const
        and isinstance(times.type, t.Number)
        and 0 <= times.type.low <= times.type.high * family.size(bag.data) <= family.capacity
    ):
        return py("_0 * _1", value(out, times), value(out, bag))
    count, pieces = out.kept(value(out, times)), out.kept(value(out, bag))
    size = family.size(bag.data) if bag.is_const else py("_0 % _1", pieces, family.full)
    total = count if expr.data or size == 1 else py("_0 * _1", count, size)
    fits = py("0 <= _0 <= _1" if total is count else "_2 >= 0 and _0 <= _1", total, family.capacity, count)
    return py("_0 * _1 if _2 else _3", count, pieces, fits, meaning(out, expr, count, pieces))


@writes("bag_add", "bag_sub")
def _bag_arithmetic(out: Writer, expr: Expr) -> ast.expr:
    left, right = (out.kept(value(out, arg)) for arg in expr.args)
    family, slow = family_of(expr), meaning(out, expr, left, right)
    if expr.op == "bag_sub":
        return py("_0 - _1 if _2 else _3", left, right, within(out, expr, right, left), slow)
    return py("_0 + _1 if (_0 + _1) % _2 <= _3 else _4", left, right, family.full, family.capacity, slow)


@writes("bag_sum")
def _bag_sum(out: Writer, expr: Expr) -> ast.expr:
    bags = out.kept(value(out, expr.args[0]))
    # The pieces of different zones are never too many for one bag.
    return nodes.call(out.constant(sum), bags) if expr.data else meaning(out, expr, bags)


@writes("random")
def _random(out: Writer, expr: Expr) -> ast.expr:
    site = zones.Site("random", expr, out.layout)
    return out.kept(
        nodes.call(out.constant(zones.random_item), out.constant(site), SLOTS, out.emit, value(out, expr.args[0]))
    )
