"""Tests, and the ways to join them."""

from __future__ import annotations

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Expr
from rulesrun_dsl.model.folding import make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.source import NOWHERE, Span


def negated(condition: Expr, span: Span = NOWHERE) -> Expr:
    return condition.args[0] if condition.op is Op.NOT else make(Op.NOT, [condition], t.TRUTH, span)


def is_none(value: Expr, span: Span = NOWHERE) -> Expr:
    return make(Op.IS_NONE, [value], t.TRUTH, span)


def truth_of(op: Op, left: Expr, right: Expr, span: Span = NOWHERE) -> Expr:
    """Any operation of two values that gives yes or no."""
    return make(op, [left, right], t.TRUTH, span)
