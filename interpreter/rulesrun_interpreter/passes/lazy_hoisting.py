"""What is costly and the same on every pass of a query's loop is worked out on the first pass that needs it.

Unlike hoisting, this costs nothing if no pass does, and raises no error that the loop would not have.
"""

from __future__ import annotations

from collections.abc import Hashable

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import CHANCE, Expr, Var, local
from rulesrun_interpreter.passes.memoisation import is_clause

_SMALLEST = 12


def shared(expr: Expr) -> Expr:
    if expr.op != "for":
        return expr.map(shared)
    outside = expr.free - {expr.data}
    cells: dict[Hashable, Var] = {}

    def once(part: Expr) -> Expr:
        if part.size < _SMALLEST or not part.reads or part.op == "once":
            return part
        # None stands for "not yet", and a `read` may name a zone, not only its contents.
        is_value = isinstance(part.type, t.Number | t.Bag) or part.type == t.TRUTH
        if not is_value or part.op == "read" or is_clause(part) or not part.free <= outside or CHANCE in part.reads:
            return part.map(once)
        cell = cells.setdefault(part.key(), Var("cell", t.INTERNAL))
        return Expr("once", (local(cell), part), part.type, part.span)

    result = expr.with_args(shared(expr.args[0]), shared(once(expr.args[1])))
    for cell in cells.values():
        result = Expr("let", (Expr("not yet", (), t.INTERNAL), result), t.INTERNAL, expr.span, cell)
    return result
