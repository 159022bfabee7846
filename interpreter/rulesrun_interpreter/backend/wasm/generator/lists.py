"""The operations on lists, records and stacks."""

from __future__ import annotations

from collections.abc import Callable

from rulesrun_dsl import limits
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Apply, Const, Expr, Part, Random, known_int
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.values import as_int, as_items
from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.forms import NONE, Field, bounds
from rulesrun_interpreter.backend.wasm.generator.conditions import common_type, is_none
from rulesrun_interpreter.backend.wasm.generator.context import Code
from rulesrun_interpreter.backend.wasm.generator.holding import indexed, value
from rulesrun_interpreter.backend.wasm.library import chance, lists
from rulesrun_interpreter.backend.wasm.subset.names import Routine
from rulesrun_interpreter.backend.wasm.words import BYTES, Word
from rulesrun_interpreter.runtime import raw_events

_LARGEST_TABLE = 1024


def item_type(items: Expr) -> t.Type:
    type = t.definite(items.type)
    return type.item if isinstance(type, t.List) else t.NO_ITEM


def without_first(items: Word) -> Word:
    return items + (BYTES - (1 << 32))


def write_list(code: Code, expr: Expr) -> Word:
    return w.handle(code.record([value(code, each) for each in expr.args]), len(expr.args))


def write_record(code: Code, expr: Expr) -> Word:
    type = t.definite(expr.type)
    if not isinstance(type, t.OneOf):
        return code.record([value(code, each) for each in expr.args])
    case, cases = as_int(known_int(expr.args[0])), code.forms.cases(type)
    values = [value(code, each) for each in expr.args[1:]]
    if (fields := cases.fields[case]) is None:
        return (code.record(values) << cases.bits) + case
    word: Word = 0
    for field, given, arg in zip(fields, values, expr.args[1:], strict=True):
        word += _packed(code, field, given, arg.type) << field.shift
    return word + case


def _packed(code: Code, field: Field, given: Word, type: t.Type) -> Word:
    if not field.may_be_none:
        return given - field.low
    given = code.out.kept(given)
    return w.select(is_none(given, type), 0, given - (field.low - 1))


def write_part(code: Code, expr: Part) -> Word:
    whole, type = value(code, expr.whole), t.definite(expr.whole.type)
    if not isinstance(type, t.OneOf):
        return w.item(whole, expr.position)
    cases = code.forms.cases(type)
    if expr.case is None or expr.position == 0:
        return whole & (1 << cases.bits) - 1
    if (fields := cases.fields[expr.case]) is None:
        return w.item(w.shifted_right(whole, cases.bits), expr.position - 1)
    field = fields[expr.position - 1]
    stored = w.shifted_right(whole, field.shift) & (1 << field.bits) - 1
    if not field.may_be_none:
        return stored + field.low
    stored = code.out.kept(stored)
    return w.select(stored, stored + (field.low - 1), NONE)


def write_length(code: Code, expr: Expr) -> Word:
    items = expr.args[0]
    if items.op is Op.PRESENT_ONES:
        return w.negated(code.out.kept(is_none(value(code, items.args[0]), items.args[0].type)))
    return w.length_of(value(code, items))


def write_end_item(code: Code, expr: Expr) -> Word:
    listed = expr.args[0]
    if expr.op is Op.FIRST and listed.op is Op.RANKED:
        listed = Apply(Op.BEST, listed.args, listed.type)
    items = code.out.kept(value(code, listed))
    length = w.length_of(items)
    is_there = w.equal(length, 1) if expr.op is Op.SOLE else length
    position = length - w.unequal(length, 0) if expr.op is Op.LAST else 0
    return w.select(is_there, w.item(items, position), NONE)


def write_rest(code: Code, expr: Expr) -> Word:
    items = code.out.kept(value(code, expr.args[0]))
    return w.select(w.length_of(items), without_first(items), 0)


def write_item(code: Code, expr: Expr) -> Word:
    items, position = (code.out.kept(value(code, each)) for each in expr.args)
    code.out.fail(w.negated(w.below(position - 1, w.length_of(items))))
    return w.item(items, position - 1)


def write_position(code: Code, expr: Expr) -> Word:
    wanted, items = expr.args
    ends = bounds(t.definite(wanted.type))
    if isinstance(items, Const) and ends and 0 <= ends[0] <= ends[1] < _LARGEST_TABLE:
        return _looked_up(code, expr, as_items(items.value), ends[1] + 1)
    shape = code.game.shape_if_any(common_type(wanted.type, item_type(items)))
    found = code.out.kept(code.library(lists.position, shape, value(code, wanted), value(code, items)))
    return w.unequal(found, 0) if expr.op is Op.MEMBER else w.select(found, found, NONE)


def _looked_up(code: Code, expr: Expr, items: tuple[object, ...], count: int) -> Word:
    wanted = expr.args[0]
    positions = {item: at for at, item in reversed([*enumerate(items, 1)])}
    answers = [
        each in positions if expr.op is Op.MEMBER else positions.get(each, NONE) for each in (*range(count), None)
    ]
    index = code.out.kept(value(code, wanted))
    if isinstance(wanted.type, t.Maybe):
        index = w.select(w.less(index, 0), count, index)
    if expr.op is Op.MEMBER and count < 64:
        return w.shifted_right(sum(each << at for at, each in enumerate(answers)), index) & 1
    return indexed(code.game.module.table(answers) & w.LOW_HALF, index)


def by_shape(routine: Routine) -> Callable[[Code, Expr], Word]:
    def write(code: Code, expr: Expr) -> Word:
        shape = code.game.shape_if_any(common_type(item_type(expr.args[0]), item_type(expr.args[-1])))
        return code.library(routine, shape, *(value(code, each) for each in expr.args))

    return write


def write_ordered(code: Code, expr: Expr) -> Word:
    row = item_type(expr.args[0])
    keys = len(row.fields) - 1 if isinstance(row, t.Record) else 0
    return code.library(lists.ranked if expr.op is Op.RANKED else lists.best, keys, value(code, expr.args[0]))


def write_present_ones(code: Code, expr: Expr) -> Word:
    item = code.out.kept(value(code, expr.args[0]))
    return w.handle(code.record([item]), w.negated(is_none(item, expr.args[0].type)))


def range_of(code: Code, expr: Expr) -> tuple[Word, Word]:
    """Its first number, and how many it has. One too long to count passes every limit."""
    low, high = (code.out.kept(value(code, each)) for each in expr.args)
    is_empty = w.less(high, low)
    code.out.fail(w.negated(is_empty) & w.below(1 << 32, high - low))
    return low, code.out.kept(w.select(is_empty, 0, high - low + 1))


def write_range(code: Code, expr: Expr) -> Word:
    low, count = range_of(code, expr)
    code.out.fail(w.less(limits.LIST_LENGTH, count))
    return code.library(lists.counting, low, count)


def write_bounded(code: Code, expr: Expr) -> Word:
    items = code.out.kept(value(code, expr.args[0]))
    if expr.op is Op.BOUNDED:
        code.out.fail(w.less(limits.LIST_LENGTH, w.length_of(items)))
    else:
        code.library(lists.items_in, items, t.list_depth(expr.type))
    return items


def write_random(code: Code, expr: Random) -> Word:
    items = code.out.kept(value(code, expr.items))
    code.out.fail(w.equal(w.length_of(items), 0))
    item = code.out.local(w.item(items, code.library(chance.draw, w.length_of(items))))
    if code.narrates:
        code.tell(raw_events.Drawn, raw_events.Site(expr, code.layout, expr.span), item)
    return item
