"""Move the part of a loop that hardly depends on the state into the list that the loop goes through.

`for line in lines where cell in line and ...` then goes through a table of the lines of each cell.
"""

from __future__ import annotations

from attrs import evolve

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.queries import yielding
from rulesrun_dsl.model.builders.records import record
from rulesrun_dsl.model.expressions import (
    Apply,
    Bind,
    Collect,
    Collector,
    Expr,
    Loop,
    Part,
    Var,
    const,
    list_type,
    local,
)
from rulesrun_dsl.model.failure import is_harmless
from rulesrun_dsl.model.operations import Op
from rulesrun_interpreter.passes.fusion import ends_its_loop
from rulesrun_interpreter.passes.inputs import are_few, as_function, has_few_inputs
from rulesrun_interpreter.passes.memoisation import is_costly


def split_conditions(clause: Expr) -> Expr:
    """`where a and b` as two clauses, down to the next loop."""
    if clause.op not in (Op.WHERE, Op.BIND):
        return clause
    head, rest = clause.args
    if clause.op is Op.WHERE and head.op is Op.AND:
        return split_conditions(clause.with_args(head.args[0], clause.with_args(head.args[1], rest)))
    return clause.with_args(head, split_conditions(rest))


def chained(steps: list[Expr], last: Expr) -> Expr:
    for step in reversed(steps):
        last = step.with_args(step.args[0], last)
    return last


def _absorbed(clause: Expr) -> Expr:
    """A costly condition just before a loop, on nothing but what the loop's table is looked up by, joins the table."""
    condition, inner = clause.args
    source = inner.args[0]
    type = evolve(list_type(source), exact=False)
    joined = Apply(Op.IF, (condition, source, const(type, ())), type, source.span)
    alone, together = as_function(source), as_function(joined)
    if is_costly(condition) and alone and together and 0 < len(alone[0]) == len(together[0]) and are_few(alone[0]):
        return inner.with_args(joined, inner.args[1])
    return clause


def tabulated(expr: Expr, stops_early: bool = False) -> Expr:
    """A table is worked out whole, so where the query `stops_early` it takes nothing that could raise an error."""
    if isinstance(expr, Collect):
        stops_early = expr.collector in (Collector.ANY, Collector.FIRST)
    expr = expr.map(lambda arg: tabulated(arg, stops_early))
    if expr.op is Op.WHERE and expr.args[1].op is Op.LOOP:
        return _absorbed(expr)
    if not isinstance(expr, Loop) or list_type(expr.args[0]).longest > 10_000 or not has_few_inputs(expr.args[0]):
        return expr
    source, rest = expr.args[0], split_conditions(expr.args[1])
    stops_early = stops_early or ends_its_loop(rest)
    moved: list[Expr] = []
    kept: list[Expr] = []
    own, unknown = [expr.var], set[Var]()
    while rest.op in (Op.WHERE, Op.BIND):
        step, rest = rest, rest.args[1]
        value = step.args[0]
        # What may fail stays behind the conditions that may be there to prevent that.
        in_order = is_harmless(value) or not (stops_early or any(each.op is Op.WHERE for each in kept))
        so_far = Loop(expr.var, source, chained([*moved, step], yielding(local(expr.var))))
        if in_order and value.free & set(own) and not value.free & unknown and has_few_inputs(so_far):
            moved.append(step)
            own += [step.var] if isinstance(step, Bind) else []
        else:
            kept.append(step)
            unknown |= {step.var} if isinstance(step, Bind) else set()
    rest = chained(kept, rest)
    if not moved or not rest.reads:
        return expr
    needed = [var for var in own if var in rest.free] or own[:1]
    item = local(needed[0]) if len(needed) == 1 else record(map(local, needed))
    row = needed[0] if len(needed) == 1 else Var("row", item.type)
    type = evolve(list_type(source), item=row.type, distinct=False, exact=False)
    table = Collect(Collector.LIST, expr.with_args(source, chained(moved, yielding(item))), type, expr.span)
    for position, var in enumerate(needed if len(needed) > 1 else ()):
        rest = Bind(var, Part(local(row), position, var.type, expr.span), rest, t.CLAUSE, expr.span)
    return Loop(row, table, rest, expr.span)
