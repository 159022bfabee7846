"""Work out once, before a query's loop, what is the same on every pass of it."""

from __future__ import annotations

from collections.abc import Hashable

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Bind, Expr, Loop, Var, local
from rulesrun_dsl.model.failure import is_harmless
from rulesrun_dsl.model.operations import Cost


def hoisted(expr: Expr) -> Expr:
    if not isinstance(expr, Loop):
        return expr.map(hoisted)
    outside = expr.free - {expr.var}
    found: dict[Hashable, tuple[Var, Expr]] = {}

    def lifted(part: Expr) -> Expr:
        if part.is_atom:
            return part
        if (
            part.free <= outside
            and all(each.op.traits.cost is Cost.CHEAP for each in part.walk())
            and is_harmless(part)
        ):
            var, _ = found.setdefault(part.key(), (Var("invariant", part.type), part))
            return local(var, part.span).retyped(part.type)
        return part.map(lifted)

    result: Expr = expr.with_args(hoisted(expr.args[0]), hoisted(lifted(expr.args[1])))
    for var, value in reversed(found.values()):
        result = Bind(var, value, result, t.CLAUSE, expr.span)
    return result
