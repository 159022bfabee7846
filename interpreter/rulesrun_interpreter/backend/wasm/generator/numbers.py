"""Arithmetic. A result that a word cannot stand for is a fault, and is left to Python."""

from __future__ import annotations

from rulesrun_dsl import limits
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Around, Expr
from rulesrun_dsl.model.operations import Op
from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.forms import NONE, bounds
from rulesrun_interpreter.backend.wasm.generator.context import Code
from rulesrun_interpreter.backend.wasm.generator.holding import value
from rulesrun_interpreter.backend.wasm.library import lists
from rulesrun_interpreter.backend.wasm.words import Kind, Word

_SMALLEST, _LARGEST = limits.SMALLEST_NUMBER, limits.LARGEST_NUMBER


def ends_of(type: t.Type) -> tuple[int, int]:
    return bounds(t.definite(type)) or (_SMALLEST, _LARGEST)


def may_overflow(type: t.Type) -> bool:
    ends = bounds(t.definite(type))
    return ends is not None and (ends[0] <= NONE or ends[1] > _LARGEST)


def checked_sum(code: Code, left: Word, right: Word) -> Word:
    left, right = code.out.kept(left), code.out.kept(right)
    total = code.out.kept(left + right)
    wrapped = w.less((left ^ total) & (right ^ total), 0)
    if isinstance(right, int):
        wrapped = w.less(total, left) if right >= 0 else w.less(left, total)
    code.out.fail(wrapped)
    code.out.fail(w.equal(total, NONE))
    return total


def write_arithmetic(code: Code, expr: Expr) -> Word:
    out, (left, right) = code.out, (value(code, each) for each in expr.args)
    if not may_overflow(expr.type):
        return left + right if expr.op is Op.ADD else left - right if expr.op is Op.SUBTRACT else left * right
    if expr.op is Op.ADD:
        return checked_sum(code, left, right)
    left, right = out.kept(left), out.kept(right)
    if expr.op is Op.SUBTRACT:
        result = out.kept(left - right)
        out.fail(w.less((left ^ right) & (left ^ result), 0))
    else:
        result = out.kept(left * right)
        with out.when(w.shifted_right(left + 2**31 | right + 2**31, 32)), out.when(right):
            out.fail(w.equal(right, -1) & w.equal(result, _SMALLEST))
            out.fail(w.unequal(w.apply(Kind.DIVIDE, result, right), left))
    out.fail(w.equal(result, NONE))
    return result


def write_division(code: Code, expr: Expr) -> Word:
    out, (left, right) = code.out, (code.out.kept(value(code, each)) for each in expr.args)
    (low, high), (least_divisor, _) = (ends_of(each.type) for each in expr.args)
    if least_divisor <= 0:
        out.fail(w.equal(right, 0) | w.equal(right, -1) & w.equal(left, _SMALLEST))
    if low >= 0 and isinstance(right, int) and right > 0 and right.bit_count() > 1 and high * right < 2**31:
        quotient = out.kept(w.shifted_right(left * (2**32 // right + 1), 32))
        return quotient if expr.op is Op.DIVIDE else left - quotient * right
    if low >= 0 and least_divisor > 0 and not (isinstance(right, int) and right.bit_count() == 1):
        return w.apply(Kind.DIVIDE_UNSIGNED if expr.op is Op.DIVIDE else Kind.REMAINDER_UNSIGNED, left, right)
    result = out.kept(out.divided(left, right)[expr.op is Op.REMAINDER])
    out.fail(w.equal(result, NONE) if may_overflow(expr.type) else 0)
    return result


def write_absolute(code: Code, expr: Expr) -> Word:
    number = code.out.kept(value(code, expr.args[0]))
    code.out.fail(w.equal(number, _SMALLEST) if may_overflow(expr.args[0].type) else 0)
    return w.select(w.less(number, 0), 0 - number, number)


def write_extreme(code: Code, expr: Expr) -> Word:
    left, right = (code.out.kept(value(code, each)) for each in expr.args)
    return w.select(w.less(left, right), *((left, right) if expr.op is Op.SMALLER else (right, left)))


def within(code: Code, number: Word, low: int, high: int) -> Word:
    """The number, which must be in this range."""
    number, low, high = code.out.kept(number), max(low, _SMALLEST), min(high, _LARGEST)
    if (low, high) != (_SMALLEST, _LARGEST):
        code.out.fail(w.below(high - low, number - low) if low <= high else 1)
    return number


def write_divisor(code: Code, expr: Expr) -> Word:
    number = code.out.kept(value(code, expr.args[0]))
    code.out.fail(w.equal(number, 0))
    return number


def write_fit(code: Code, expr: Expr) -> Word:
    fitted, allowed = code.out.kept(value(code, expr.args[0])), expr.type
    if not isinstance(allowed, t.Number):
        while isinstance(allowed := t.definite(allowed), t.List):
            allowed = allowed.item
        low, high = ends_of(allowed)
        code.library(lists.check_range, fitted, t.list_depth(expr.type), max(low, _SMALLEST), min(high, _LARGEST))
        return fitted
    return within(code, fitted, allowed.low, allowed.high)


def write_around(code: Code, expr: Around) -> Word:
    out, length = code.out, expr.length

    def on_ring(number: Expr) -> Word:
        word, (low, high) = value(code, number), ends_of(number.type)
        return word if low >= 0 and high < length else out.divided(word, length)[1]

    total = out.kept(on_ring(expr.start) + on_ring(expr.steps))
    return total & length - 1 if length.bit_count() == 1 else w.select(w.less(total, length), total, total - length)
