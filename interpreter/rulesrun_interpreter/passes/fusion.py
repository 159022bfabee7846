"""A loop over a query becomes one loop, with no list in between."""

from __future__ import annotations

from rulesrun_dsl.checker.builtins.lists import with_yield
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.evaluator import may_fail
from rulesrun_dsl.model.expressions import CHANCE, Expr


def fused(expr: Expr) -> Expr:
    expr = expr.map(fused)
    if expr.op != "for" or CHANCE in expr.reads or ends_its_loop(expr.args[1]):
        return expr
    source, body = expr.args
    if source.op == "let":
        return source.with_args(source.args[0], fused(expr.with_args(source.args[1], body))).retyped(t.INTERNAL)
    # The outer loop may stop early, and must not skip an error that building the list would have raised.
    if source.op != "collect" or may_fail(source):
        return expr
    return with_yield(source.args[0], lambda item: Expr("let", (item, body), t.INTERNAL, expr.span, expr.data))


def ends_its_loop(clause: Expr) -> bool:
    """Whether a `while` belongs to the loop that this is the body of."""
    while clause.op in ("where", "let"):
        clause = clause.args[1]
    return clause.op == "while"
