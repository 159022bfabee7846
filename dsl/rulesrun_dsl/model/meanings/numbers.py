"""The checks on numbers and on none."""

from __future__ import annotations

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Expr, Some
from rulesrun_dsl.model.values import Value, as_items


def some(expr: Some, value: Value) -> Value:
    if value is None and expr.title:
        raise mistake(expr.title, expr.span)
    if value is None and expr.needed is None:
        raise mistake("no player is acting when this runs", expr.span, "it was fired in the setup, or between turns")
    if value is None:
        hint = f"test it first, with `{expr.span.text} != none`" if len(expr.span.text) <= 40 else ""
        raise mistake(f"`{expr.span.text}` is none here, where {expr.needed} is needed", expr.span, hint)
    return value


def divisor(expr: Expr, value: int) -> int:
    if value == 0:
        raise mistake("this divides by zero", expr.span)
    return value


def too_deep(name: str, most: int) -> str:
    return f"`{name}` uses itself more than {most} deep here, which is all that it allows"


def not_too_deep(expr: Expr, depth: int) -> int:
    assert isinstance(expr.type, t.Number)
    if depth > expr.type.high:
        raise mistake(too_deep(expr.span.text, expr.type.high), expr.span)
    return depth


def fit(expr: Expr, value: Value) -> Value:
    allowed, numbers = t.definite(expr.type), [value]
    while isinstance(allowed, t.List):
        allowed, numbers = t.definite(allowed.item), [item for items in numbers if items for item in as_items(items)]
    assert isinstance(allowed, t.Number)
    for each in numbers:
        if isinstance(each, int) and not allowed.low <= each <= allowed.high:
            if not limits.SMALLEST_NUMBER <= each <= limits.LARGEST_NUMBER:
                raise mistake(f"this number is past the limit of {limits.LARGEST_NUMBER:,} either way", expr.span)
            raise mistake(f"this is {each}, and must be from {allowed.low} to {allowed.high}", expr.span)
    return value
