"""Expressions. An operation with no template here, or one that is about to fail, calls its meaning."""

from __future__ import annotations

import ast
from functools import partial

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Around, Bind, Const, Expr, Random, Read, family_of, known_int
from rulesrun_dsl.model.failure import compared_with_zero
from rulesrun_dsl.model.meanings import MEANINGS
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.values import as_int
from rulesrun_interpreter.backend.python import nodes
from rulesrun_interpreter.backend.python.nodes import expression as py
from rulesrun_interpreter.backend.python.writer import SLOTS, Write, Writer
from rulesrun_interpreter.runtime.handling import random_item
from rulesrun_interpreter.runtime.raw_events import Site


def value(out: Writer, expr: Expr) -> ast.expr:
    """The expression, after any statements that it needs have been written."""
    return out.module.writers[expr.op](out, expr)


def template(text: str) -> Write:
    return lambda out, expr: py(text, *[value(out, arg) for arg in expr.args])


def by_meaning(out: Writer, expr: Expr) -> ast.expr:
    return meaning(out, expr, *[value(out, arg) for arg in expr.args])


def test(out: Writer, expr: Expr) -> ast.expr:
    """Like `value`, for where only truth matters."""
    op = expr.op
    if op in (Op.AND, Op.OR):
        return write_lazily(out, expr, test)
    if op is Op.HAS:
        return field_of(out, expr)
    if (counted := compared_with_zero(expr)) and counted.op in (Op.SIZE, Op.LENGTH, Op.TALLY):
        if counted.args[0].op is Op.PRESENT_ONES:
            return py("_0 is None" if op is Op.EQUAL else "_0 is not None", value(out, counted.args[0].args[0]))
        some = field_of(out, counted) if counted.op is Op.TALLY else value(out, counted.args[0])
        return py("not _0", some) if op is Op.EQUAL else some
    return value(out, expr)


def meaning(out: Writer, expr: Expr, *arguments: ast.expr) -> ast.expr:
    return nodes.call(out.constant(partial(MEANINGS[expr.op], expr)), *arguments)


def slot(out: Writer, read: Read) -> ast.expr:
    """Where a zone or variable lies in the state."""
    start, index = out.layout.start[read.store], read.index
    while index.op is Op.ADD and (index.args[0].is_const or index.args[1].is_const):
        known, index = index.args if index.args[0].is_const else index.args[::-1]
        start += as_int(known_int(known))
    if (last := known_int(index)) is not None:
        return nodes.literal(start + last)
    return py("_0 + _1", value(out, index), start) if start else value(out, index)


def write_tuple(out: Writer, expr: Expr) -> ast.expr:
    return nodes.tuple_of([value(out, arg) for arg in expr.args])


def unit(out: Writer, bag: Expr, piece: ast.expr, amount: int = 1) -> ast.expr:
    family = family_of(bag)
    return out.per_piece(family.width, len(family.names), amount, piece)


def field_of(out: Writer, expr: Expr) -> ast.expr:
    bag, piece = expr.args
    return py("_0 & _1", value(out, bag), unit(out, bag, value(out, piece), family_of(bag).full))


def write_not(out: Writer, expr: Expr) -> ast.expr:
    inner = expr.args[0]
    return py("_0 is not None", value(out, inner.args[0])) if inner.op is Op.IS_NONE else py("not _0", test(out, inner))


def write_lazily(out: Writer, expr: Expr, write: Write) -> ast.expr:
    first = write(out, expr.args[0])
    with out.block() as needed:
        second = write(out, expr.args[1])
    if not needed:
        return nodes.either(ast.And if expr.op is Op.AND else ast.Or, [first, second])
    result = out.temporary()
    out.write("_0 = _1", result, first)
    out.body.append(
        nodes.branch(
            result if expr.op is Op.AND else py("not _0", result), needed + nodes.statements("_0 = _1", result, second)
        )
    )
    return result


def write_if(out: Writer, expr: Expr) -> ast.expr:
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


def write_let(out: Writer, expr: Bind) -> ast.expr:
    out.write("_0 = _1", out.var(expr.var), value(out, expr.args[0]))
    # A copy of this expression may bind the same local again before the result is used.
    result = out.temporary()
    out.write("_0 = _1", result, value(out, expr.args[1]))
    return result


def write_once(out: Writer, expr: Expr) -> ast.expr:
    cell = value(out, expr.args[0])
    with out.block() as first_time:
        out.write("_0 = _1", cell, value(out, expr.args[1]))
    out.body.append(nodes.branch(py("_0 is None", cell), first_time))
    return cell


def write_around(out: Writer, expr: Around) -> ast.expr:
    start, steps = expr.args
    if isinstance(steps, Const) and isinstance(start.type, t.Named):
        size, shift = expr.length, as_int(steps.value) % expr.length
        table = out.module.shared(("around", size, shift), lambda: tuple((at + shift) % size for at in range(size)))
        return py("_0[_1]", table, value(out, start))
    return py("(_0 + _1) % _2", value(out, start), value(out, steps), expr.length)


def write_some(out: Writer, expr: Expr) -> ast.expr:
    first, again = out.twice(value(out, expr.args[0]))
    return py("_1 if _0 is not None else _2", first, again, meaning(out, expr, again))


def write_fit(out: Writer, expr: Expr) -> ast.expr:
    first, again = out.twice(value(out, expr.args[0]))
    if not isinstance(expr.type, t.Number):
        return meaning(out, expr, first)
    return py("_1 if _2 <= _0 <= _3 else _4", first, again, expr.type.low, expr.type.high, meaning(out, expr, again))


def write_extreme(out: Writer, expr: Expr) -> ast.expr:
    (a, left), (b, right) = (out.twice(value(out, arg)) for arg in expr.args)
    return py("_2 if _0 < _1 else _3" if expr.op is Op.SMALLER else "_3 if _0 < _1 else _2", a, b, left, right)


def write_length(out: Writer, expr: Expr) -> ast.expr:
    items = expr.args[0]
    if items.op is Op.PRESENT_ONES:
        return py("0 if _0 is None else 1", value(out, items.args[0]))
    return nodes.call(out.constant(len), value(out, items))


def write_end_item(out: Writer, expr: Expr) -> ast.expr:
    first, again = out.twice(value(out, expr.args[0]))
    return py("_1[_2] if _0 else None", first, again, 0 if expr.op is Op.FIRST else -1)


def write_item(out: Writer, expr: Expr) -> ast.expr:
    items, position = (out.kept(value(out, arg)) for arg in expr.args)
    match expr.args[0].type, expr.args[1].type:
        case t.List(longest=length, exact=True), t.Number(low, high) if 1 <= low <= high <= length:
            return py("_0[_1 - 1]", items, position)
    return py(
        "_0[_1 - 1] if 0 < _1 <= _2(_0) else _3",
        items,
        position,
        out.constant(len),
        meaning(out, expr, items, position),
    )


def write_random(out: Writer, expr: Random) -> ast.expr:
    site = Site(expr, out.layout, expr.span)
    return out.kept(
        nodes.call(out.constant(random_item), out.constant(site), SLOTS, out.emit, value(out, expr.args[0]))
    )
