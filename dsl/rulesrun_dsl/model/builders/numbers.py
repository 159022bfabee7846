"""Arithmetic, with the range that each result can have."""

from __future__ import annotations

from typing import Literal

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_number, in_64_bits
from rulesrun_dsl.model.expressions import Const, Expr, number
from rulesrun_dsl.model.folding import make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.values import as_int
from rulesrun_dsl.source import NOWHERE, Span


def arithmetic(operator: str, left: Expr, right: Expr, span: Span = NOWHERE) -> Expr:
    """`+ - * / %` on numbers, with the range that the result can have."""
    (left, a), (right, b) = as_number(left), as_number(right)
    if operator == "+":
        return make(Op.ADD, [left, right], t.Number(a.low + b.low, a.high + b.high), span)
    if operator == "-":
        return make(Op.SUBTRACT, [left, right], t.Number(a.low - b.high, a.high - b.low), span)
    if operator == "*":
        corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
        return in_64_bits(make(Op.MULTIPLY, [left, right], t.Number(min(corners), max(corners)), span))
    if b.low <= 0 <= b.high:
        right = make(Op.DIVISOR, [right], b, span)
    if operator == "%":
        return make(Op.REMAINDER, [left, right], t.Number(min(0, b.low + 1), max(0, b.high - 1)), span)
    size = max(abs(a.low), abs(a.high))
    result = t.Number(a.low // b.high, a.high // b.low) if a.low >= 0 and b.low > 0 else t.Number(-size, size)
    return make(Op.DIVIDE, [left, right], result, span)


def extreme(op: Literal[Op.SMALLER, Op.LARGER], left: Expr, right: Expr, span: Span = NOWHERE) -> Expr:
    (left, a), (right, b) = as_number(left), as_number(right)
    pick = min if op is Op.SMALLER else max
    result = t.Number(pick(a.low, b.low), pick(a.high, b.high))
    return make(op, [left, right], result, span)


def position_of(thing: Expr) -> Expr:
    """A player, place or yes/no as a number from 0."""
    values = t.values_of(thing.type) or range(1)
    if thing.type is t.TRUTH:
        return make(Op.IF, [thing, number(1), number(0)], t.Number(0, 1), thing.span)
    return number(as_int(thing.value)) if isinstance(thing, Const) else thing.retyped(t.Number(0, as_int(values[-1])))
