"""A test on each piece of a bag becomes one `&` with the mask of the pieces that pass, and a count one `%`."""

from __future__ import annotations

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import collect, list_type, loop, where, yielding
from rulesrun_dsl.model.expressions import Expr, const, local, number
from rulesrun_interpreter.passes.inputs import has_few_inputs
from rulesrun_interpreter.passes.simplify import is_harmless
from rulesrun_interpreter.passes.tabulation import split_conditions

_MOST_PIECES = 512


def masked(expr: Expr) -> Expr:
    expr = expr.map(masked)
    if expr.op == "for" and expr.args[0].op in ("unpack", "faces"):
        return _filtered(expr)
    clause = expr.args[0] if expr.op == "collect" else expr
    if clause is expr or clause.op != "for" or clause.args[1].op != "yield":
        return expr
    source, item = clause.args[0], clause.args[1].args[0]
    if expr.data == "list" and item.op == "local" and item.data is clause.data and source.op != "range":
        return source.retyped(expr.type)
    if source.op in ("unpack", "faces") and is_harmless(item):
        size = Expr("size", source.args, t.Number(0, list_type(source).longest), expr.span)
        if expr.data == "count" and source.op == "unpack":
            return size
        if expr.data == "any":
            return Expr("lt", (number(0), size), t.TRUTH, expr.span)
    return expr


def _filtered(clause: Expr) -> Expr:
    var, source, body = clause.data, clause.args[0], split_conditions(clause.args[1])
    bag = source.args[0]
    assert isinstance(bag.type, t.Bag)
    pieces = tuple(t.values_of(bag.type.item) or ())
    if len(pieces) > min(_MOST_PIECES, bag.type.family.capacity):
        return clause
    while (
        body.op == "where"
        and var in body.args[0].free
        and is_harmless(body.args[0])
        and has_few_inputs(body.args[0], {var})
    ):
        every = const(t.List(bag.type.item), pieces)
        passing = collect(
            "list", loop(var, every, where(body.args[0], yielding(local(var))), clause.span), every.type, clause.span
        )
        mask = Expr("mask", (Expr("pack", (passing,), bag.type, clause.span),), bag.type, clause.span)
        bag, body = Expr("only", (bag, mask), bag.type, clause.span), body.args[1]
    return clause.with_args(source.with_args(bag), body)
