"""See an expression as a function of a few values: the locals that it uses, and the slots that it reads."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Set
from math import prod

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import CHANCE, HEADS, Expr, Local, Read, Var, local
from rulesrun_dsl.model.failure import may_fail

# The most combinations of inputs for which a table is sure to be looked in again and again.
_FEW = 20_000


def as_function(expr: Expr, own: Set[Var] = frozenset()) -> tuple[dict[Var, Expr], Expr] | None:
    """The value for each input, and the expression in terms of them. `own` locals are left as they are.

    None if it reads state in a way that cannot be done beforehand: at a place that it works out itself, say.
    """
    if CHANCE in expr.reads or HEADS in expr.reads:
        return None
    outside = expr.free - own
    found: dict[Hashable, Var] = {}
    inputs: dict[Var, Expr] = {}

    def lifted(part: Expr) -> Expr:
        key: Hashable
        value: Expr
        if isinstance(part, Read) and part.free <= outside and not may_fail(part):
            key, value = part.key(), part.retyped(part.store.type)
        elif isinstance(part, Local) and part.var in outside:
            key, value = part.var, local(part.var)
        else:
            return part.map(lifted) if part.reads or part.free & outside else part
        if key not in found:
            found[key] = Var("input", value.type)
            inputs[found[key]] = value
        return local(found[key], part.span).retyped(part.type)

    body = lifted(expr)
    return None if body.reads else (inputs, body)


def has_few_inputs(expr: Expr, own: Set[Var] = frozenset()) -> bool:
    function = as_function(expr, own)
    return function is not None and are_few(function[0])


def are_few(inputs: Iterable[Var]) -> bool:
    return prod(len(t.values_of(var.type) or range(_FEW + 1)) for var in inputs) <= _FEW
