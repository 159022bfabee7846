"""Arithmetic, comparison, and the operations that every type has."""

from __future__ import annotations

from typing import Any

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins.registry import builtin
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_number, in_64_bits
from rulesrun_dsl.model.evaluator import make, operation
from rulesrun_dsl.model.expressions import Expr, number
from rulesrun_dsl.source import NOWHERE, Span

operation("add")(lambda _, left, right: left + right)
operation("sub")(lambda _, left, right: left - right)
operation("mul")(lambda _, left, right: left * right)
operation("floor")(lambda _, left, right: left // right)
operation("mod")(lambda _, left, right: left % right)
operation("abs")(lambda _, value: abs(value))
operation("smaller")(lambda _, left, right: min(left, right))
operation("larger")(lambda _, left, right: max(left, right))
operation("eq")(lambda _, left, right: left == right)
operation("ne")(lambda _, left, right: left != right)
operation("lt")(lambda _, left, right: left < right)
operation("le")(lambda _, left, right: left <= right)
operation("not")(lambda _, value: not value)
operation("is_none")(lambda _, value: value is None)
operation("lookup")(lambda expr, index: expr.data[index])
# A player or a place on a ring, so many steps on; `data` is the size of the ring.
operation("around")(lambda expr, start, steps: (start + steps) % expr.data)
# The values of a message, whose `data` has its text with None for each value; or any values side by side.
operation("message")(lambda _, *values: values)
operation("tuple")(lambda _, *values: values)


@operation("some", may_fail=True)
def _some(expr: Expr, value: Any) -> Any:
    """`data` describes what is needed, or is `me`."""
    if value is None and expr.data == "me":
        raise mistake("no player is acting when this runs", expr.span, "it was fired in the setup, or between turns")
    if value is None:
        hint = f"test it first, with `{expr.span.text} != none`" if len(expr.span.text) <= 40 else ""
        raise mistake(f"`{expr.span.text}` is none here, where {expr.data} is needed", expr.span, hint)
    return value


@operation("divisor", may_fail=True)
def _divisor(expr: Expr, value: int) -> int:
    if value == 0:
        raise mistake("this divides by zero", expr.span)
    return value


@operation("fit", may_fail=True)
def _fit(expr: Expr, value: Any) -> Any:
    allowed, numbers = t.definite(expr.type), [value]
    while isinstance(allowed, t.List):
        allowed, numbers = t.definite(allowed.item), [item for items in numbers if items for item in items]
    assert isinstance(allowed, t.Number)
    for each in numbers:
        if each is not None and not allowed.low <= each <= allowed.high:
            if not limits.SMALLEST_NUMBER <= each <= limits.LARGEST_NUMBER:
                raise mistake(f"this number is past the limit of {limits.LARGEST_NUMBER:,} either way", expr.span)
            raise mistake(f"this is {each}, and must be from {allowed.low} to {allowed.high}", expr.span)
    return value


def arithmetic(operator: str, left: Expr, right: Expr, span: Span = NOWHERE) -> Expr:
    """`+ - * / %` on numbers, with the range that the result can have."""
    (left, a), (right, b) = as_number(left), as_number(right)
    if operator == "+":
        return make("add", [left, right], t.Number(a.low + b.low, a.high + b.high), span)
    if operator == "-":
        return make("sub", [left, right], t.Number(a.low - b.high, a.high - b.low), span)
    if operator == "*":
        corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
        return in_64_bits(make("mul", [left, right], t.Number(min(corners), max(corners)), span))
    if b.low <= 0 <= b.high:
        right = make("divisor", [right], b, span)
    if operator == "%":
        return make("mod", [left, right], t.Number(min(0, b.low + 1), max(0, b.high - 1)), span)
    size = max(abs(a.low), abs(a.high))
    result = t.Number(a.low // b.high, a.high // b.low) if a.low >= 0 and b.low > 0 else t.Number(-size, size)
    return make("floor", [left, right], result, span)


def extreme(word: str, left: Expr, right: Expr, span: Span = NOWHERE) -> Expr:
    (left, a), (right, b) = as_number(left), as_number(right)
    pick = min if word == "min" else max
    result = t.Number(pick(a.low, b.low), pick(a.high, b.high))
    return make("smaller" if word == "min" else "larger", [left, right], result, span)


def position_of(thing: Expr) -> Expr:
    """A player, place or yes/no as a number from 0."""
    values = t.values_of(thing.type) or range(1)
    if thing.type is t.TRUTH:
        return make("if", [thing, number(1), number(0)], t.Number(0, 1), thing.span)
    return number(thing.data) if thing.is_const else thing.retyped(t.Number(0, max(values)))


@builtin("abs(number)")
def _abs(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The number without its sign."""
    value, type = as_number(scope.value(node))
    return make("abs", [value], t.Number(0, max(abs(type.low), abs(type.high))), span)
