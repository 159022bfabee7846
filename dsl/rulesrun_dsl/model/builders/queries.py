"""The clauses of a query."""

from __future__ import annotations

from collections.abc import Callable

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Apply, Expr
from rulesrun_dsl.model.operations import Op


def where(condition: Expr, body: Expr) -> Expr:
    return Apply(Op.WHERE, (condition, body), t.CLAUSE, condition.span)


def yielding(value: Expr) -> Expr:
    return Apply(Op.YIELD, (value,), t.CLAUSE, value.span)


def with_yield(clause: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """The loop with its `yield` put through a change: from the value yielded to a new last clause."""
    if clause.op is Op.YIELD:
        return change(clause.args[0])
    if clause.op is Op.EACH:
        return clause.map(lambda each: with_yield(each, change))
    return clause.with_args(clause.args[0], with_yield(clause.args[1], change))
