"""Make an expression, worked out as far as its own arguments are known."""

from __future__ import annotations

from collections.abc import Iterable

from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Apply, Const, Expr, const, known_int
from rulesrun_dsl.model.meanings import MEANINGS
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.source import NOWHERE, Span

_ADDING, _JOINING = frozenset({Op.ADD, Op.SUBTRACT}), frozenset({Op.AND, Op.OR})


def make(op: Op, args: Iterable[Expr], type: t.Type, span: Span = NOWHERE) -> Expr:
    return folded(Apply(op, tuple(args), type, span))


def folded(expr: Expr) -> Expr:
    op, args = expr.op, expr.args
    if not args:
        return expr
    first = args[0]
    if meaning := MEANINGS.get(op):
        if first.is_const and len(values := [arg.value for arg in args if isinstance(arg, Const)]) == len(args):
            try:
                return const(expr.type, meaning(expr, *values), expr.span)
            except RulesError:
                # It may stand in a branch that is never taken.
                return expr
        if op in _ADDING and known_int(args[1]) == 0:
            return first.retyped(expr.type, expr.span)
    elif op in _JOINING:
        if isinstance(first, Const):
            return args[1] if first.value == (op is Op.AND) else first
        if isinstance(args[1], Const) and args[1].value == (op is Op.AND):
            return first
    elif isinstance(first, Const) and op is Op.IF:
        chosen = args[1] if first.value else args[2]
        return chosen if isinstance(expr.type, t.Number) else chosen.retyped(expr.type)
    return expr
