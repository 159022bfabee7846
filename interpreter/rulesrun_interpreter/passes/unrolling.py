"""Write out a short loop of known length, so that each pass folds with its own item."""

from __future__ import annotations

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import (
    NO,
    YES,
    Apply,
    Bind,
    Collect,
    Collector,
    Const,
    Expr,
    Local,
    Loop,
    Part,
    const,
    is_local,
    list_type,
)
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.values import as_items
from rulesrun_interpreter.passes.fusion import ends_its_loop

_MOST_PASSES, _MOST_SIZE = 128, 1_600


def unrolled(expr: Expr) -> Expr:
    if isinstance(expr, Collect) and expr.collector is Collector.FIRST:
        return expr.with_args(_values_only(expr.args[0]))
    expr = expr.map(unrolled)
    if isinstance(expr, Collect) and expr.collector is Collector.ANY:
        return _as_condition(expr, expr.args[0])
    if not isinstance(expr, Loop) or ends_its_loop(expr.args[1]):
        return expr
    source, body = expr.args
    type = list_type(source)
    if not (source.is_const or (source.is_atom and type.exact)):
        return expr
    known = as_items(source.value) if isinstance(source, Const) else None
    passes = type.longest if known is None else len(known)
    if passes > _MOST_PASSES or passes * body.size > _MOST_SIZE:
        return expr
    items = [
        Part(source, at, type.item, source.span) if known is None else const(type.item, known[at])
        for at in range(passes)
    ]
    return Apply(Op.EACH, tuple(_bound(expr, item) for item in items), t.CLAUSE, expr.span)


def _bound(loop: Loop, item: Expr) -> Expr:
    var, body = loop.var, loop.body
    if item.is_const or sum(is_local(each, var) for each in body.walk()) > 1:
        return Bind(var, item, body, t.CLAUSE, loop.span)

    def written_in(part: Expr) -> Expr:
        return (
            part
            if var not in part.free
            else item.retyped(part.type)
            if isinstance(part, Local)
            else part.map(written_in)
        )

    return written_in(body)


def _values_only(clause: Expr) -> Expr:
    """The loops of `first` stay loops, which it leaves by `break`."""
    if clause.op is Op.YIELD:
        return clause.map(unrolled)
    return (
        clause.with_args(unrolled(clause.args[0]), _values_only(clause.args[1])) if clause.op is not Op.EACH else clause
    )


def _as_condition(query: Expr, clause: Expr) -> Expr:
    """Outside its loops, `any` is a chain of `and` and `or`."""
    match clause:
        case Apply(op=Op.YIELD):
            return YES
        case Apply(op=Op.WHERE, args=(condition, rest)):
            return Apply(Op.AND, (condition, _as_condition(query, rest)), t.TRUTH, clause.span)
        case Bind():
            return Bind(clause.var, clause.source, _as_condition(query, clause.body), t.TRUTH, clause.span)
        case Apply(op=Op.EACH):
            either: Expr = NO
            for each in clause.args:
                either = Apply(Op.OR, (either, _as_condition(query, each)), t.TRUTH, clause.span)
            return either
    return query.with_args(clause)
