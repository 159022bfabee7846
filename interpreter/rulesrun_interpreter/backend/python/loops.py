"""Queries, searches and listings of moves, each written as plain loops that stop as soon as they can."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import repeat
from typing import assert_never

from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import (
    Args,
    Bind,
    Can,
    Collect,
    Collector,
    Const,
    Expr,
    Invoke,
    Loop,
    Metered,
    OnBoard,
    Part,
    Reach,
    is_local,
    list_type,
)
from rulesrun_dsl.model.meanings.paths import longest_path
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.values import Items
from rulesrun_dsl.source import Span
from rulesrun_interpreter.backend.python import nodes
from rulesrun_interpreter.backend.python.bags import pieces_of
from rulesrun_interpreter.backend.python.nodes import Filler
from rulesrun_interpreter.backend.python.nodes import expression as py
from rulesrun_interpreter.backend.python.values import test, value
from rulesrun_interpreter.backend.python.writer import SLOTS, Writer
from rulesrun_interpreter.ir.machine import FRESH_STEPS
from rulesrun_interpreter.ir.unit import Listing
from rulesrun_interpreter.runtime.budget import Meter

_SHORT_LIST, _LONG_LIST = 12, 256


def charge(out: Writer, steps: ast.expr, span: Span, what: str = "") -> None:
    meter = out.constant(Meter(out.layout, span, what))
    out.write("s[_0] -= _1\nif s[_0] < 0: _2(s, _1)", out.layout.steps, out.kept(steps), meter)


def refresh_steps(out: Writer) -> None:
    if out.module.unit.counts_steps:
        out.write("s[_0] = _1", out.layout.steps, FRESH_STEPS)


def items_of(out: Writer, source: Expr) -> ast.expr:
    """What a loop goes through. A range is never built as a list, and so may be longer than one."""
    listed = source.items if isinstance(source, Metered) else source
    if source.op in (Op.FACES, Op.UNPACK):
        return pieces_of(out, source)
    if listed.op is not Op.RANGE:
        return value(out, source)
    low, high = (out.kept(value(out, end)) for end in listed.args)
    if isinstance(source, Metered):
        steps = py("(_1 - _0 + 1) * _2 if _0 <= _1 else 0", low, high, source.rate.steps)
        charge(out, steps, source.span, source.rate.what)
    return py("_0(_1, _2 + 1)", out.constant(range), low, high)


def write_metered(out: Writer, expr: Metered) -> ast.expr:
    steps, items_each, what = expr.rate
    items = out.kept(value(out, expr.args[0]))
    count = nodes.call(out.constant(len), items)
    count = count if steps == 1 else py("_0 * _1", count, steps)
    charge(out, count if items_each == 1 else py("_0 // _1", count, items_each), expr.span, what)
    return items


def write_longest_path(out: Writer, expr: OnBoard) -> ast.expr:
    lengths, stops = (out.kept(value(out, arg)) for arg in expr.args)
    found = out.kept(nodes.call(out.constant(longest_path), out.constant(expr.board), lengths, stops))
    charge(out, py("_0[1]", found), expr.span, "the search for the longest path")
    return py("_0[0]", found)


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
    if op is Op.YIELD:
        take(args[0])
        if stop and looping:
            out.write("break")
    elif isinstance(expr, Bind):
        out.write("_0 = _1", out.var(expr.var), value(out, args[0]))
        clause(out, args[1], take, stop, looping, take_all)
    elif op is Op.EACH and take_all and (known := _known_yields(args)):
        take_all(out.constant(known))
    elif isinstance(expr, Loop) and take_all and args[1].op is Op.YIELD and is_local(args[1].args[0], expr.var):
        take_all(items_of(out, args[0]))
    elif isinstance(expr, Loop) and take_all and (before := _known_before_item(expr)):
        columns = [nodes.call(out.constant(repeat), value(out, each)) for each in before]
        take_all(nodes.call(out.constant(zip), *columns, items_of(out, args[0])))
    elif op is Op.EACH:
        for each in args:
            clause(out, each, take, stop, looping, take_all)
    elif isinstance(expr, Loop):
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
        out.body.append(nodes.branch(condition, body, nodes.statements("break") if op is Op.WHILE else None))


def _known_yields(clauses: Args) -> Items:
    """The values, if each clause yields a constant."""
    yielded = [each.args[0] for each in clauses if each.op is Op.YIELD]
    values = tuple(each.value for each in yielded if isinstance(each, Const))
    return values if len(values) == len(clauses) else ()


def _known_before_item(loop: Loop) -> tuple[Expr, ...]:
    """For a long loop that yields nothing but moves whose last part is its item: their other parts."""
    body = loop.args[1]
    if body.op is not Op.YIELD or body.args[0].op is not Op.RECORD or list_type(loop.args[0]).longest <= _LONG_LIST:
        return ()
    *before, last = body.args[0].args
    is_plain = is_local(last, loop.var) and all(each.is_atom and not is_local(each, loop.var) for each in before)
    return tuple(before) if is_plain else ()


def _unpacking(out: Writer, loop: Loop) -> tuple[ast.expr, Expr]:
    """A row that is only taken apart is unpacked by the loop itself."""
    parts, rest = {}, loop.body
    while isinstance(rest, Bind) and isinstance(rest.source, Part) and is_local(rest.source.whole, loop.var):
        parts[rest.source.position], rest = out.var(rest.var), rest.body
    row = loop.var.type
    width = (
        len(row.fields) if isinstance(row, t.Record) else row.longest if isinstance(row, t.List) and row.exact else 0
    )
    if loop.var in rest.free or not len(parts) == width > 0:
        return out.var(loop.var), loop.body
    return nodes.tuple_of([parts[at] for at in range(width)]), rest


def _collecting(collector: Collector, is_short: bool) -> tuple[str, str]:
    """The result to start with, and what is done to it with each value."""
    match collector:
        case Collector.LIST:
            return ("()", "_0 += (_1,)") if is_short else ("[]", "_0.append(_1)")
        case Collector.COUNT:
            return "0", "_0 += 1"
        case Collector.SUM:
            return "0", "_0 += _1"
        case Collector.MIN:
            return "None", "if _0 is None or _1 < _0: _0 = _1"
        case Collector.MAX:
            return "None", "if _0 is None or _1 > _0: _0 = _1"
        case Collector.FIRST:
            return "None", "_0 = _1"
        case Collector.ANY:
            return "False", ""
        case _:
            assert_never(collector)


def write_collect(out: Writer, expr: Collect) -> ast.expr:
    collector, result = expr.collector, out.temporary()
    is_short = isinstance(expr.type, t.List) and expr.type.longest <= _SHORT_LIST
    start, step = _collecting(collector, is_short)
    out.write(f"_0 = {start}", result)
    found = result if collector is Collector.ANY else None
    if collector is Collector.FIRST and sum(isinstance(each, Loop) for each in expr.walk()) > 1:
        found = out.temporary()
        out.write("_0 = False", found)

    def take(item: Expr) -> None:
        if collector is Collector.COUNT:
            out.write(step, result)
        elif collector is not Collector.ANY:
            taken = value(out, item)
            out.write(step, result, out.kept(taken) if collector in (Collector.MIN, Collector.MAX) else taken)
        if found:
            out.write("_0 = True", found)

    clause(out, expr.clause, take, found or (nodes.literal(False) if collector is Collector.FIRST else None))
    return nodes.call(out.constant(tuple), result) if collector is Collector.LIST and not is_short else result


def write_reach(out: Writer, expr: Reach) -> ast.expr:
    seen, order, place = out.temporary(), out.temporary(), out.temporary()
    out.write("_0 = _2(_3)\n_1 = [*_0]", seen, order, out.constant(dict.fromkeys), value(out, expr.args[0]))
    onward = expr.args[1]
    visit = "if _0 not in _1:\n _1[_0] = None\n _2.append(_0)"
    with out.block() as body:
        if onward.op is Op.COLLECT:
            clause(out, onward.args[0], lambda item: out.write(visit, out.kept(value(out, item)), seen, order))
        else:
            items = value(out, onward)
            out.body.append(nodes.for_each(place, items, nodes.statements(visit, place, seen, order)))
    out.body.append(nodes.for_each(out.var(expr.var), order, body))
    return nodes.call(out.constant(tuple), order)


@contextmanager
def falling_back(out: Writer, listing: Listing, use: str, *parts: Filler) -> Iterator[None]:
    """If what is written in the block raises a mistake, `use` is written with the fallback's moves as its `_0`."""
    fallback = listing.fallback
    if fallback is None:
        yield
        return
    with out.block() as body:
        yield

    def write(inner: Writer) -> None:
        inner.write("moves = []")
        if not out.module.unit.counts_steps:
            # Nothing else counts steps, so nothing else starts the count.
            inner.write("s[_0] = _1", out.layout.steps, FRESH_STEPS)
        clause(inner, fallback, lambda move: inner.write("moves.append(_0)", value(inner, move)))
        inner.write("return moves")

    moves = nodes.call(out.module.function(fallback, ["s", listing.me], write), SLOTS, out.var(listing.me))
    out.body.append(nodes.attempt(body, out.constant(RulesError), nodes.statements(use, moves, *parts)))


def write_can(out: Writer, expr: Can) -> ast.expr:
    listing = out.module.unit.listings[expr.action]

    def write(inner: Writer) -> None:
        with falling_back(inner, listing, "return _0 != []"):
            clause(inner, listing.moves, lambda _: inner.write("return True"))
        inner.write("return False")

    return nodes.call(
        out.module.function(("can", expr.action), ["s", listing.me], write), SLOTS, value(out, expr.args[0])
    )


def write_invoke(out: Writer, expr: Invoke) -> ast.expr:
    called = expr.function
    function = out.module.function(
        called, ["s", *called.parameters], lambda inner: inner.write("return _0", value(inner, called.body))
    )
    return nodes.call(function, SLOTS, *(out.kept(value(out, arg)) for arg in expr.args))
