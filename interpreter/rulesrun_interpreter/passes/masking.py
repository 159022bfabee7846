"""A test on each piece of a bag becomes one `&` with the mask of the pieces that pass, and a count one `%`."""

from __future__ import annotations

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.queries import where, yielding
from rulesrun_dsl.model.expressions import (
    Apply,
    Collect,
    Collector,
    Expr,
    Loop,
    const,
    is_local,
    list_type,
    local,
    number,
)
from rulesrun_dsl.model.failure import is_harmless
from rulesrun_dsl.model.operations import Op
from rulesrun_interpreter.passes.inputs import has_few_inputs
from rulesrun_interpreter.passes.tabulation import split_conditions

_MOST_PIECES = 512


def masked(expr: Expr) -> Expr:
    expr = expr.map(masked)
    if isinstance(expr, Loop) and expr.args[0].op in (Op.UNPACK, Op.FACES):
        return _filtered(expr)
    if (
        not isinstance(expr, Collect)
        or not isinstance(clause := expr.clause, Loop)
        or clause.args[1].op is not Op.YIELD
    ):
        return expr
    source, item = clause.args[0], clause.args[1].args[0]
    if expr.collector is Collector.LIST and is_local(item, clause.var) and source.op is not Op.RANGE:
        return source.retyped(expr.type)
    if source.op in (Op.UNPACK, Op.FACES) and is_harmless(item):
        size = Apply(Op.SIZE, source.args, t.Number(0, list_type(source).longest), expr.span)
        if expr.collector is Collector.COUNT and source.op is Op.UNPACK:
            return size
        if expr.collector is Collector.ANY:
            return Apply(Op.LESS, (number(0), size), t.TRUTH, expr.span)
    return expr


def _filtered(clause: Loop) -> Expr:
    var, source, body = clause.var, clause.args[0], split_conditions(clause.args[1])
    bag = source.args[0]
    assert isinstance(bag.type, t.Bag)
    item = bag.type.item
    pieces = tuple(item.pieces)
    if len(pieces) > min(_MOST_PIECES, bag.type.family.capacity):
        return clause
    while (
        body.op is Op.WHERE
        and var in body.args[0].free
        and is_harmless(body.args[0])
        and has_few_inputs(body.args[0], {var})
    ):
        every = const(t.List(item), pieces)
        passing = Collect(
            Collector.LIST,
            Loop(var, every, where(body.args[0], yielding(local(var))), clause.span),
            every.type,
            clause.span,
        )
        mask = Apply(Op.MASK, (Apply(Op.PACK, (passing,), bag.type, clause.span),), bag.type, clause.span)
        bag, body = Apply(Op.ONLY, (bag, mask), bag.type, clause.span), body.args[1]
    return clause.with_args(source.with_args(bag), body)
