"""Queries: `x for x in list where ...`, with ordering and the best of a list."""

from __future__ import annotations

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_list, bounded
from rulesrun_dsl.model.builders.queries import yielding
from rulesrun_dsl.model.builders.records import record
from rulesrun_dsl.model.expressions import Apply, Collect, Collector, Expr, Local, Loop, Var, list_type
from rulesrun_dsl.model.folding import make
from rulesrun_dsl.model.operations import Op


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
            opened.append(Loop(var, source, source, clause.span))
            longest, loops, distinct = longest * type.longest, [*loops, var], distinct and type.distinct
        elif isinstance(clause, s.FilterClause):
            condition = scope.typed(clause.condition, t.TRUTH)
            opened.append(
                Apply(Op.WHERE if clause.word == "where" else Op.WHILE, (condition, condition), t.CLAUSE, clause.span)
            )
        else:
            raise mistake("the ordering comes last", clause.span)
    value = scope.value(element, want.item if isinstance(want, t.List | t.Bag) else None)
    result = t.List(value.type, longest, distinct and isinstance(value, Local) and loops == [value.var])
    if order:
        value = record([*map(scope.sort_key, order.keys), value], node.span)
    body = yielding(value)
    for each in reversed(opened):
        body = each.with_args(each.args[0], body)
    if order is None:
        return bounded(Collect(Collector.LIST, body, result, node.span))
    rows = Collect(Collector.LIST, body, t.List(value.type, longest), node.span)
    return bounded(make(Op.RANKED if order.word == "by" else Op.BEST, [rows], result, node.span))
