"""Write out a short loop of known length, so that each pass folds with its own item."""

from __future__ import annotations

from functools import reduce

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import list_type
from rulesrun_dsl.model.expressions import NO, YES, Expr, const
from rulesrun_interpreter.passes.fusion import ends_its_loop

_MOST_PASSES, _MOST_SIZE = 128, 1_600


def unrolled(expr: Expr) -> Expr:
    if expr.op == "collect" and expr.data == "first":
        return expr.with_args(_values_only(expr.args[0]))
    expr = expr.map(unrolled)
    if expr.op == "collect" and expr.data == "any":
        return _as_condition(expr, expr.args[0])
    if expr.op != "for" or ends_its_loop(expr.args[1]):
        return expr
    source, body = expr.args
    type = list_type(source)
    if not (source.is_const or (source.is_atom and type.exact)):
        return expr
    passes = len(source.data) if source.is_const else type.longest
    if passes > _MOST_PASSES or passes * body.size > _MOST_SIZE:
        return expr
    items = [
        const(type.item, source.data[at]) if source.is_const else Expr("part", (source,), type.item, source.span, at)
        for at in range(passes)
    ]
    return Expr("each", tuple(_bound(expr, item) for item in items), t.INTERNAL, expr.span)


def _bound(loop: Expr, item: Expr) -> Expr:
    var, body = loop.data, loop.args[1]
    if item.is_const or sum(each.op == "local" and each.data is var for each in body.walk()) > 1:
        return Expr("let", (item, body), t.INTERNAL, loop.span, var)

    def written_in(part: Expr) -> Expr:
        return part if var not in part.free else item.retyped(part.type) if part.op == "local" else part.map(written_in)

    return written_in(body)


def _values_only(clause: Expr) -> Expr:
    """The loops of `first` stay loops, which it leaves by `break`."""
    if clause.op == "yield":
        return clause.map(unrolled)
    return clause.with_args(unrolled(clause.args[0]), _values_only(clause.args[1])) if clause.op != "each" else clause


def _as_condition(query: Expr, clause: Expr) -> Expr:
    """Outside its loops, `any` is a chain of `and` and `or`."""
    match clause.op:
        case "yield":
            return YES
        case "where":
            return Expr("and", (clause.args[0], _as_condition(query, clause.args[1])), t.TRUTH, clause.span)
        case "let":
            return Expr(
                "let", (clause.args[0], _as_condition(query, clause.args[1])), t.TRUTH, clause.span, clause.data
            )
        case "each":
            ways = [_as_condition(query, each) for each in clause.args]
            return reduce(lambda a, b: Expr("or", (a, b), t.TRUTH, clause.span), ways, NO)
    return query.with_args(clause)
