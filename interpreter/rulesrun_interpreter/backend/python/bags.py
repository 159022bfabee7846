"""Bags, each packed into one integer as its `Family` lays it out."""

from __future__ import annotations

import ast

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Const, Expr, Pool, ZoneRead, family_of, known_int
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.values import as_int
from rulesrun_interpreter.backend.python import nodes
from rulesrun_interpreter.backend.python.nodes import expression as py
from rulesrun_interpreter.backend.python.values import meaning, value
from rulesrun_interpreter.backend.python.writer import Writer


def write_size(out: Writer, expr: Expr) -> ast.expr:
    bag = source = expr.args[0]
    while source.op is Op.ONLY:
        source = source.args[0]
    # Dividing a long integer is slow, and a zone of pieces that are all different has a bit for each.
    if isinstance(source, ZoneRead) and family_of(bag).all_differ:
        return py("_0.bit_count()", value(out, bag))
    return py("_0 % _1", value(out, bag), family_of(bag).full)


def write_pieces(out: Writer, expr: Expr) -> ast.expr:
    return nodes.call(out.constant(tuple), pieces_of(out, expr))


def pieces_of(out: Writer, expr: Expr) -> ast.expr:
    """As a list, which is enough for a loop."""
    return nodes.call(
        out.constant(family_of(expr).faces if expr.op is Op.FACES else family_of(expr).unpack), value(out, expr.args[0])
    )


def write_tally(out: Writer, expr: Expr) -> ast.expr:
    bag, piece = expr.args
    family = family_of(bag)
    shift = (
        nodes.literal(family.width * as_int(piece.value))
        if isinstance(piece, Const)
        else py("_0 * _1", family.width, value(out, piece))
    )
    return py("_0 >> _1 & _2", value(out, bag), shift, family.full)


def write_within(out: Writer, expr: Expr) -> ast.expr:
    part, whole = expr.args
    return within(out, part, value(out, part), value(out, whole))


def within(out: Writer, bag: Expr, part: ast.expr, whole: ast.expr) -> ast.expr:
    """Taking too much from a field borrows its guard bit."""
    guards = family_of(bag).guards
    if isinstance(part, ast.Constant) and isinstance(part.value, int):
        guards &= family_of(bag).mask(part.value) << 1
        return py("_0 + _1 & _2 == _2", whole, guards - part.value, guards)
    return py("not _0 - _1 & _2", whole, part, guards)


def write_times(out: Writer, expr: Expr) -> ast.expr:
    times, bag = expr.args
    family = family_of(bag)
    known = known_int(bag)
    if (
        known is not None
        and isinstance(times.type, t.Number)
        and 0 <= times.type.low <= times.type.high * family.size(known) <= family.capacity
    ):
        return py("_0 * _1", value(out, times), value(out, bag))
    count, pieces = out.kept(value(out, times)), out.kept(value(out, bag))
    size = py("_0 % _1", pieces, family.full) if known is None else family.size(known)
    total = count if expr.op is Op.TIMES_SINGLE or size == 1 else py("_0 * _1", count, size)
    fits = py("0 <= _0 <= _1" if total is count else "_2 >= 0 and _0 <= _1", total, family.capacity, count)
    return py("_0 * _1 if _2 else _3", count, pieces, fits, meaning(out, expr, count, pieces))


def write_bag_arithmetic(out: Writer, expr: Expr) -> ast.expr:
    left, right = (out.kept(value(out, arg)) for arg in expr.args)
    family, slow = family_of(expr), meaning(out, expr, left, right)
    if expr.op is Op.BAG_SUBTRACT:
        return py("_0 - _1 if _2 else _3", left, right, within(out, expr, right, left), slow)
    return py("_0 + _1 if (_0 + _1) % _2 <= _3 else _4", left, right, family.full, family.capacity, slow)


def write_bag_sum(out: Writer, expr: Expr) -> ast.expr:
    bags = out.kept(value(out, expr.args[0]))
    # The pieces of different zones are never too many for one bag.
    return nodes.call(out.constant(sum), bags) if isinstance(expr, Pool) else meaning(out, expr, bags)
