"""Find which of a long table of bags are within another bag without testing each.

Neighbours in the table that use the same few pieces share a shelf, which remembers its answers.
"""

from __future__ import annotations

from attrs import evolve

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Apply, Bind, Expr, Loop, Part, Var, is_local, list_type, local
from rulesrun_dsl.model.failure import is_harmless
from rulesrun_dsl.model.operations import Op
from rulesrun_interpreter.passes.fusion import ends_its_loop
from rulesrun_interpreter.passes.inputs import as_function

_LONG = 24


def indexed(expr: Expr) -> Expr:
    expr = expr.map(indexed)
    if not isinstance(expr, Loop) or expr.body.op is not Op.WHERE:
        return expr
    test = expr.body.args[0]
    if test.op is not Op.WITHIN or not is_local(test.args[0], expr.var) or ends_its_loop(expr.args[1]):
        return expr
    source, held, bags = expr.args[0], test.args[1], list_type(expr.args[0])
    # Only a table that seldom changes is worth sorting: not one that is made from the very bag that it is tested on.
    function = as_function(source)
    if bags.longest < _LONG or function is None or len(function[0]) > 1 or source.reads & held.reads:
        return expr
    if expr.var in held.free or not is_harmless(held):
        return expr
    mask, shelf = Var("mask", held.type), Var("shelf", t.SHELF)
    row = Var("row", t.Record((mask.type, shelf.type)))
    # There are no more bags on all the shelves than in the table, so each is counted as holding one.
    fitting = Apply(
        Op.FITTING, (local(shelf), Apply(Op.ONLY, (held, local(mask)), held.type)), evolve(bags, longest=1, exact=False)
    )
    clause: Expr = expr.with_args(fitting, expr.args[1].args[1])
    for position, var in ((1, shelf), (0, mask)):
        clause = Bind(var, Part(local(row), position, var.type), clause, t.CLAUSE, expr.span)
    return Loop(row, Apply(Op.SHELVE, (source,), t.List(row.type, bags.longest), source.span), clause, expr.span)
