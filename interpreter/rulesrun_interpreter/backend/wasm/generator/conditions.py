"""Conditions and choices. A processor cannot guess random play, so what is cheap is worked out and not branched on."""

from __future__ import annotations

from itertools import product

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Bind, Expr, Local, Lookup, Part, Read
from rulesrun_dsl.model.failure import compared_with_zero, may_fail
from rulesrun_dsl.model.meanings import MEANINGS
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.values import as_int
from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.assembly import ZERO_WORDS
from rulesrun_interpreter.backend.wasm.forms import NONE, bounds
from rulesrun_interpreter.backend.wasm.generator.context import Bag, Code, Held
from rulesrun_interpreter.backend.wasm.generator.holding import (
    Cell,
    as_bag,
    as_word,
    bag,
    bag_in,
    being_sure,
    folded,
    is_never_negative,
    kept,
    value,
    word_by_word,
)
from rulesrun_interpreter.backend.wasm.generator.numbers import ends_of, may_overflow
from rulesrun_interpreter.backend.wasm.library import shapes
from rulesrun_interpreter.backend.wasm.words import Kind, Label, Word

_MOST_IN_VAIN = 36
_OF_ANY_WORDS = frozenset(
    {Op.CONST, Op.LOCAL, Op.AROUND, Op.IF, Op.AND, Op.OR, Op.NOT, Op.LESS, Op.AT_MOST, Op.IS_NONE, Op.SOME}
    | {Op.SMALLER, Op.LARGER, Op.LENGTH, Op.SIZE, Op.TALLY, Op.HAS, Op.WITHIN, Op.ONLY, Op.SINGLE, Op.PIECE_MASK}
)


def is_cheap(code: Code, expr: Expr) -> bool:
    """Whether it does no harm to work it out where it is not needed, even if a none is then taken for a value."""
    return expr.size <= _MOST_IN_VAIN and all(_is_harmless(code, each) for each in expr.walk())


def _is_harmless(code: Code, expr: Expr) -> bool:
    if isinstance(expr, Local):
        return t.definite(expr.type) == t.definite(expr.var.type)
    if isinstance(expr, Read):
        return t.definite(expr.type) == t.definite(expr.store.type) and _is_within(expr.index, expr.store.count)
    if isinstance(expr, Lookup):
        return _is_within(expr.index, len(expr.table))
    if expr.op in (Op.EQUAL, Op.UNEQUAL):
        return all(code.forms.is_plain(each.type) for each in expr.args)
    if expr.op in (Op.ADD, Op.SUBTRACT, Op.MULTIPLY):
        return not may_overflow(expr.type) and _has_its_whole_range(expr)
    if isinstance(expr, Bind):
        return bounds(t.definite(expr.source.type)) == bounds(t.definite(expr.var.type))
    if isinstance(expr, Part):
        return expr.position < ZERO_WORDS and not isinstance(t.definite(expr.whole.type), t.OneOf)
    if expr.op is Op.MEMBER:
        return expr.args[1].is_const and _is_within(expr.args[0], 64)
    if expr.op is Op.SOME:
        return code.forms.is_plain(expr.type)
    return expr.op in _OF_ANY_WORDS and not (expr.op is Op.IF and not code.forms.is_plain(expr.type))


def _has_its_whole_range(expr: Expr) -> bool:
    """Under a condition, a sum may have been given a narrower type."""
    work_out, (low, high) = MEANINGS[expr.op], ends_of(expr.type)
    corners = product(*(ends_of(each.type) for each in expr.args))
    return all(low <= as_int(work_out(expr, *each)) <= high for each in corners)


def _is_within(index: Expr, count: int) -> bool:
    ends = bounds(t.definite(index.type))
    return ends is not None and ends[0] >= 0 and ends[1] < count


def _needs_no_branch(code: Code, expr: Expr) -> bool:
    return is_cheap(code, expr) and (code.is_sure or not may_fail(expr)) and not _reads_many_words(code, expr)


def _reads_many_words(code: Code, expr: Expr) -> bool:
    return any((packing := bag_in(code, each.type)) and packing.words > 2 for each in expr.walk())


def is_flat(code: Code, expr: Expr) -> bool:
    return expr.is_atom or _needs_no_branch(code, expr)


def flat_value(code: Code, expr: Expr) -> Word:
    with being_sure(code):
        return value(code, expr)


def branch(code: Code, label: Label, expr: Expr, sense: bool) -> None:
    """Branch if the condition is as `sense` says."""
    out = code.out
    if expr.op is Op.NOT:
        branch(code, label, expr.args[0], not sense)
    elif expr.op in (Op.AND, Op.OR) and not _needs_no_branch(code, expr):
        settling = expr.op is Op.OR
        with out.block() as settled:
            with out.scope():
                branch(code, label if sense == settling else settled, expr.args[0], settling)
            branch(code, label, expr.args[1], sense)
    elif isinstance(expr, Bind):
        code.locals[expr.var] = kept(code, code.held(expr.source))
        branch(code, label, expr.body, sense)
    else:
        holds = value(code, expr)
        out.branch(label, holds if sense else w.negated(holds))


def write_both_or_either(code: Code, expr: Expr) -> Word:
    if _needs_no_branch(code, expr):
        first, second = (flat_value(code, each) for each in expr.args)
        return first & second if expr.op is Op.AND else first | second
    result = code.out.local(0)
    with code.out.block() as fails, code.out.scope():
        branch(code, fails, expr, False)
        code.out.set(result, 1)
    return result


def write_if(code: Code, expr: Expr) -> Held:
    out, (condition, then, otherwise) = code.out, expr.args
    if _needs_no_branch(code, expr):
        return w.select(*(flat_value(code, each) for each in expr.args))
    if (
        is_flat(code, then)
        and is_flat(code, otherwise)
        and not bag_in(code, expr.type)
        and _are_values(then, otherwise)
    ):
        return w.select(value(code, condition), flat_value(code, then), flat_value(code, otherwise))
    result = Cell(code, expr.type)
    with out.block() as done, out.scope():
        with out.block() as fails, out.scope():
            branch(code, fails, condition, False)
            result.set(code.held(then))
            out.branch(done)
        result.set(code.held(otherwise))
    return result.held


def _are_values(*exprs: Expr) -> bool:
    """A constant that no word can stand for is a fault, but only if it is chosen."""
    return not any(may_overflow(each.type) for each in exprs)


def write_once(code: Code, expr: Expr) -> Held:
    cell, costly = code.held(expr.args[0]), expr.args[1]
    assert isinstance(cell, w.Local)
    with code.out.when(w.equal(cell, NONE)), code.out.scope():
        code.out.set(cell, value(code, costly))
        if not code.forms.is_plain(costly.type):
            code.keep_arena(since=cell)
    return cell


def is_none(word: Word, type: t.Type) -> Word:
    return w.less(word, 0) if is_never_negative(type) else w.equal(word, NONE)


def write_is_none(code: Code, expr: Expr) -> Word:
    held = code.held(expr.args[0])
    return 0 if isinstance(held, Bag) and held.packing.words > 1 else is_none(as_word(code, held), expr.args[0].type)


def write_some(code: Code, expr: Expr) -> Held:
    held = kept(code, code.held(expr.args[0]))
    if not code.is_sure and not isinstance(held, Bag):
        code.out.fail(is_none(held, expr.args[0].type))
    return held


def common_type(one: t.Type, other: t.Type) -> t.Type:
    return t.join(one, other) or one


def _are_equal(code: Code, left: Expr, right: Expr) -> Word:
    if (packing := bag_in(code, left.type)) and bag_in(code, right.type):
        differences = word_by_word(
            lambda one, other: one ^ other, bag(code, left), as_bag(code, packing, code.held(right))
        )
        return w.equal(folded(code, differences, Kind.OR), 0)
    one, other = value(code, left), value(code, right)
    shape = code.game.shape_if_any(common_type(left.type, right.type))
    if not shape or NONE in (one, other):
        return w.equal(one, other)
    return code.library(shapes.are_alike, shape, one, other)


def write_comparison(code: Code, expr: Expr) -> Word:
    counted = compared_with_zero(expr)
    if counted and counted.op is Op.SIZE and (expr.op is not Op.LESS or counted is expr.args[1]):
        is_empty = w.equal(folded(code, bag(code, counted.args[0]), Kind.OR), 0)
        return is_empty if expr.op is Op.EQUAL else w.negated(is_empty)
    if expr.op in (Op.EQUAL, Op.UNEQUAL):
        same = _are_equal(code, *expr.args)
        return same if expr.op is Op.EQUAL else w.negated(same)
    left, right = (value(code, each) for each in expr.args)
    return w.less(left, right) if expr.op is Op.LESS else w.at_most(left, right)
