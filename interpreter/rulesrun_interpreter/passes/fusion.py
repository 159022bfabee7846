"""A loop over a query becomes one loop, with no list in between."""

from __future__ import annotations

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.queries import with_yield
from rulesrun_dsl.model.expressions import CHANCE, Bind, Collect, Expr, Loop
from rulesrun_dsl.model.failure import may_fail
from rulesrun_dsl.model.operations import Op


def fused(expr: Expr) -> Expr:
    expr = expr.map(fused)
    if not isinstance(expr, Loop) or CHANCE in expr.reads or ends_its_loop(expr.args[1]):
        return expr
    source, body = expr.args
    if isinstance(source, Bind):
        return source.with_args(source.args[0], fused(expr.with_args(source.args[1], body))).retyped(t.CLAUSE)
    # The outer loop may stop early, and must not skip an error that building the list would have raised.
    if not isinstance(source, Collect) or may_fail(source):
        return expr
    return with_yield(source.clause, lambda item: Bind(expr.var, item, body, t.CLAUSE, expr.span))


def ends_its_loop(clause: Expr) -> bool:
    """Whether a `while` belongs to the loop that this is the body of."""
    while clause.op in (Op.WHERE, Op.BIND):
        clause = clause.args[1]
    return clause.op is Op.WHILE
