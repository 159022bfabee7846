"""What is costly and the same on every pass of a query's loop is worked out on the first pass that needs it.

Unlike hoisting, this costs nothing if no pass does, and raises no error that the loop would not have.
"""

from __future__ import annotations

from collections.abc import Hashable

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import CHANCE, Apply, Bind, Expr, Loop, Read, Var, is_clause, local
from rulesrun_dsl.model.operations import Op

_SMALLEST = 12


def lazily_hoisted(expr: Expr) -> Expr:
    if not isinstance(expr, Loop):
        return expr.map(lazily_hoisted)
    outside = expr.free - {expr.var}
    cells: dict[Hashable, Var] = {}

    def once(part: Expr) -> Expr:
        if part.size < _SMALLEST or not part.reads or part.op is Op.ONCE:
            return part
        # None stands for "not yet", and a `read` may name a zone, not only its contents.
        is_value = isinstance(part.type, t.Number | t.Bag) or part.type == t.TRUTH
        if (
            not is_value
            or isinstance(part, Read)
            or is_clause(part)
            or not part.free <= outside
            or CHANCE in part.reads
        ):
            return part.map(once)
        cell = cells.setdefault(part.key(), Var("cell", t.Maybe(part.type)))
        return Apply(Op.ONCE, (local(cell), part), part.type, part.span)

    result: Expr = expr.with_args(lazily_hoisted(expr.args[0]), lazily_hoisted(once(expr.args[1])))
    for cell in cells.values():
        result = Bind(cell, Apply(Op.NOT_YET, (), cell.type), result, t.CLAUSE, expr.span)
    return result
