"""Queries: `x for x in list where ...`, with ordering and the best of a list."""

from __future__ import annotations

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins.numbers import arithmetic, position_of
from rulesrun_dsl.checker.scope import Scope, checks_value
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import (
    as_list,
    as_number,
    bounded,
    collect,
    list_type,
    loop,
    present,
    yielding,
)
from rulesrun_dsl.model.evaluator import make
from rulesrun_dsl.model.expressions import Expr, Var, number


@checks_value(s.Query)
def query(scope: Scope, node: s.Query, want: t.Type | None = None) -> Expr:
    element, clauses = node.element, node.clauses
    if not isinstance(clauses[0], s.ForClause):
        if not (isinstance(element, s.Binary) and element.operator == "in" and isinstance(element.left, s.Name)):
            raise mistake("this does not say what to go through", element.span, "start with `NAME in LIST`")
        clauses = (s.ForClause(element.left, element.right, span=element.span), *clauses)
        element = element.left
    order = clauses[-1] if isinstance(clauses[-1], s.OrderClause) else None
    opened: list[Expr] = []
    longest, loops, distinct = 1, list[Var](), True
    for clause in clauses[:-1] if order else clauses:
        if isinstance(clause, s.ForClause):
            source = as_list(scope.value(clause.source))
            type = list_type(source)
            scope, var = scope.with_var(clause.name, type.item)
            opened.append(loop(var, source, source, clause.span))
            longest, loops, distinct = longest * type.longest, [*loops, var], distinct and type.distinct
        elif isinstance(clause, s.FilterClause):
            condition = scope.typed(clause.condition, t.TRUTH)
            opened.append(Expr(clause.word, (condition, condition), t.INTERNAL, clause.span))
        else:
            raise mistake("the ordering comes last", clause.span)
    value = scope.value(element, want.item if isinstance(want, t.List | t.Bag) else None)
    result = t.List(value.type, longest, distinct and value.op == "local" and loops == [value.data])
    if order:
        value = Expr("tuple", (*(sort_key(scope, key) for key in order.keys), value), t.INTERNAL, node.span)
    body = yielding(value)
    for each in reversed(opened):
        body = each.with_args(each.args[0], body)
    if order is None:
        return bounded(collect("list", body, result, node.span))
    rows = collect("list", body, t.List(t.INTERNAL, longest), node.span)
    return bounded(make("ranked" if order.word == "by" else "best", [rows], result, node.span))


def sort_key(scope: Scope, key: s.Key) -> Expr:
    """A number that is smaller for what comes first. Yes is more than no, and a later place more than an earlier."""
    value = present(scope.value(key.value))
    value = position_of(value) if isinstance(value.type, t.Named) or value.type is t.TRUTH else as_number(value)[0]
    return (
        arithmetic("-", number(0), value, key.span) if key.direction == "most" else value.retyped(value.type, key.span)
    )
