"""Work out once, before a query's loop, what is the same on every pass of it."""

from __future__ import annotations

from collections.abc import Hashable

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Expr, Var, local
from rulesrun_interpreter.passes.simplify import is_harmless

# These cost so little that it does no harm if the loop never needs them.
_CHEAP = {
    "const",
    "local",
    "read",
    "lookup",
    "part",
    "add",
    "sub",
    "mul",
    "around",
    "single",
    "field",
    "only",
    "size",
}


def hoisted(expr: Expr) -> Expr:
    if expr.op != "for":
        return expr.map(hoisted)
    outside = expr.free - {expr.data}
    found: dict[Hashable, tuple[Var, Expr]] = {}

    def lifted(part: Expr) -> Expr:
        if part.is_atom:
            return part
        if part.free <= outside and all(each.op in _CHEAP for each in part.walk()) and is_harmless(part):
            var, _ = found.setdefault(part.key(), (Var("invariant", part.type), part))
            return local(var, part.span).retyped(part.type)
        return part.map(lifted)

    result = expr.with_args(hoisted(expr.args[0]), hoisted(lifted(expr.args[1])))
    for var, value in reversed(found.values()):
        result = Expr("let", (value, result), t.INTERNAL, expr.span, var)
    return result
