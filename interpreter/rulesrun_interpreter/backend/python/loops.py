"""Queries, searches and listings of moves, each written as plain loops that stop as soon as they can."""

from __future__ import annotations

import ast
from collections.abc import Callable
from itertools import repeat

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import list_type
from rulesrun_dsl.model.expressions import Expr
from rulesrun_dsl.source import Span
from rulesrun_interpreter.backend.python import nodes
from rulesrun_interpreter.backend.python.nodes import expression as py
from rulesrun_interpreter.backend.python.values import pieces_of, test, value, writes
from rulesrun_interpreter.backend.python.writer import SLOTS, Writer
from rulesrun_interpreter.ir.statements import FRESH_STEPS
from rulesrun_interpreter.runtime.budget import Meter

_SHORT_LIST, _LONG_LIST = 12, 256
_START = {
    "short list": "()",
    "list": "[]",
    "count": "0",
    "sum": "0",
    "min": "None",
    "max": "None",
    "first": "None",
    "any": "False",
}
_STEP = {
    "short list": "_0 += (_1,)",
    "list": "_0.append(_1)",
    "sum": "_0 += _1",
    "min": "if _0 is None or _1 < _0: _0 = _1",
    "max": "if _0 is None or _1 > _0: _0 = _1",
    "first": "_0 = _1",
}


def charge(out: Writer, steps: ast.expr, span: Span, what: str = "") -> None:
    meter = out.constant(Meter(out.layout, span, what))
    out.write("s[_0] -= _1\nif s[_0] < 0: _2(s, _1)", out.layout.steps, out.kept(steps), meter)


def refresh_steps(out: Writer) -> None:
    if out.module.unit.counts_steps:
        out.write("s[_0] = _1", out.layout.steps, FRESH_STEPS)


def items_of(out: Writer, source: Expr) -> ast.expr:
    """What a loop goes through. A range is never built as a list, and so may be longer than one."""
    listed = source.args[0] if source.op == "metered" else source
    if source.op in ("faces", "unpack"):
        return pieces_of(out, source)
    if listed.op != "range":
        return value(out, source)
    low, high = (out.kept(value(out, end)) for end in listed.args)
    if source.op == "metered":
        charge(out, py("(_1 - _0 + 1) * _2 if _0 <= _1 else 0", low, high, source.data[0]), source.span, source.data[2])
    return py("_0(_1, _2 + 1)", out.constant(range), low, high)


@writes("metered")
def _metered(out: Writer, expr: Expr) -> ast.expr:
    """`data` is the steps for each so many items, and what to call the loop."""
    steps, items_each, what = expr.data
    items = out.kept(value(out, expr.args[0]))
    count = nodes.call(out.constant(len), items)
    count = count if steps == 1 else py("_0 * _1", count, steps)
    charge(out, count if items_each == 1 else py("_0 // _1", count, items_each), expr.span, what)
    return items


def clause(
    out: Writer,
    expr: Expr,
    take: Callable[[Expr], None],
    stop: ast.expr | None = None,
    looping: bool = False,
    take_all: Callable[[ast.expr], None] | None = None,
) -> None:
    """`take` writes what is done with each value, and `take_all` with a list of them.

    Once `stop` holds, every loop of the query ends.
    """
    op, args = expr.op, expr.args
    if op == "yield":
        take(args[0])
        if stop and looping:
            out.write("break")
    elif op == "let":
        out.write("_0 = _1", out.var(expr.data), value(out, args[0]))
        clause(out, args[1], take, stop, looping, take_all)
    elif op == "each" and take_all and args and all(each.op == "yield" and each.args[0].is_const for each in args):
        take_all(out.constant(tuple(each.args[0].data for each in args)))
    elif op == "for" and take_all and args[1].op == "yield" and args[1].args[0].data is expr.data:
        take_all(items_of(out, args[0]))
    elif op == "for" and take_all and (before := _known_before_item(expr)):
        columns = [nodes.call(out.constant(repeat), value(out, each)) for each in before]
        take_all(nodes.call(out.constant(zip), *columns, items_of(out, args[0])))
    elif op == "each":
        for each in args:
            clause(out, each, take, stop, looping, take_all)
    elif op == "for":
        items = items_of(out, args[0])
        target, rest = _unpacking(out, expr)
        with out.block() as body:
            clause(out, rest, take, stop, True, take_all)
        out.body.append(nodes.for_each(target, items, body))
        if stop and looping:
            out.write("if _0: break", stop)
    else:
        condition = test(out, args[0])
        with out.block() as body:
            clause(out, args[1], take, stop, looping, take_all)
        out.body.append(nodes.branch(condition, body, nodes.statements("break") if op == "while" else None))


def _known_before_item(loop: Expr) -> tuple[Expr, ...]:
    """For a long loop that yields nothing but moves whose last part is its item: their other parts."""
    body = loop.args[1]
    if body.op != "yield" or body.args[0].op != "tuple" or list_type(loop.args[0]).longest <= _LONG_LIST:
        return ()
    *before, last = body.args[0].args
    is_plain = last.data is loop.data and all(each.is_atom and each.data is not loop.data for each in before)
    return tuple(before) if is_plain else ()


def _unpacking(out: Writer, loop: Expr) -> tuple[ast.expr, Expr]:
    """A row that is only taken apart is unpacked by the loop itself."""
    parts, rest = {}, loop.args[1]
    while rest.op == "let" and rest.args[0].op == "part" and rest.args[0].args[0].data is loop.data:
        parts[rest.args[0].data], rest = out.var(rest.data), rest.args[1]
    row = loop.data.type
    if loop.data in rest.free or not (isinstance(row, t.List) and row.exact and len(parts) == row.longest > 0):
        return out.var(loop.data), loop.args[1]
    return nodes.tuple_of([parts[at] for at in range(row.longest)]), rest


@writes("collect")
def _collect(out: Writer, expr: Expr) -> ast.expr:
    kind, result = expr.data, out.temporary()
    if kind == "list" and isinstance(expr.type, t.List) and expr.type.longest <= _SHORT_LIST:
        kind = "short list"
    out.write(f"_0 = {_START[kind]}", result)
    found = result if kind == "any" else None
    if kind == "first" and sum(each.op == "for" for each in expr.walk()) > 1:
        found = out.temporary()
        out.write("_0 = False", found)

    def take(item: Expr) -> None:
        if kind == "count":
            out.write("_0 += 1", result)
        elif kind != "any":
            taken = value(out, item)
            out.write(_STEP[kind], result, out.kept(taken) if kind in ("min", "max") else taken)
        if found:
            out.write("_0 = True", found)

    clause(out, expr.args[0], take, found or (nodes.literal(False) if kind == "first" else None))
    return nodes.call(out.constant(tuple), result) if kind == "list" else result


@writes("reach")
def _reach(out: Writer, expr: Expr) -> ast.expr:
    seen, order, place = out.temporary(), out.temporary(), out.temporary()
    out.write("_0 = _2(_3)\n_1 = [*_0]", seen, order, out.constant(dict.fromkeys), value(out, expr.args[0]))
    onward = expr.args[1]
    visit = "if _0 not in _1:\n _1[_0] = None\n _2.append(_0)"
    with out.block() as body:
        if onward.op == "collect":
            clause(out, onward.args[0], lambda item: out.write(visit, out.kept(value(out, item)), seen, order))
        else:
            items = value(out, onward)
            out.body.append(nodes.for_each(place, items, nodes.statements(visit, place, seen, order)))
    out.body.append(nodes.for_each(out.var(expr.data), order, body))
    return nodes.call(out.constant(tuple), order)


@writes("can")
def _can(out: Writer, expr: Expr) -> ast.expr:
    listing = out.module.unit.listings[expr.data]

    def write(inner: Writer) -> None:
        clause(inner, listing.moves, lambda _: inner.write("return True"))
        inner.write("return False")

    return nodes.call(
        out.module.function(("can", expr.data), ["s", listing.me], write), SLOTS, value(out, expr.args[0])
    )
