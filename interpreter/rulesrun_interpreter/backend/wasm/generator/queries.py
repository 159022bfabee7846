"""Queries, searches, and all else that makes one value of many."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import assert_never

from rulesrun_dsl import limits
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Collect, Collector, Expr, Loop, Pool, Reach, list_type
from rulesrun_dsl.model.operations import Op
from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.assembly import SCRATCH
from rulesrun_interpreter.backend.wasm.forms import NONE
from rulesrun_interpreter.backend.wasm.generator.bags import check_room, size_of, so_many
from rulesrun_interpreter.backend.wasm.generator.conditions import is_flat
from rulesrun_interpreter.backend.wasm.generator.context import Bag, Code, Held
from rulesrun_interpreter.backend.wasm.generator.holding import (
    FEW_WORDS,
    as_bag,
    as_word,
    for_words,
    from_library,
    kept_bag,
    of_words,
    packing_of,
    value,
)
from rulesrun_interpreter.backend.wasm.generator.lists import item_type
from rulesrun_interpreter.backend.wasm.generator.loops import Sink, clause, for_items
from rulesrun_interpreter.backend.wasm.generator.numbers import checked_sum, ends_of, may_overflow
from rulesrun_interpreter.backend.wasm.library import arena, shelves
from rulesrun_interpreter.backend.wasm.subset import address_of
from rulesrun_interpreter.backend.wasm.words import BYTES, Label, Load, Local, Word

# A list that cannot be longer is given all the room that it may need.
_SHORT_LIST = 256
_FEW_ITEMS = 10


def append(code: Code, end: Local, item: Word, condition: Word = 1) -> None:
    """The word at the end is overwritten even if the condition fails."""
    code.out.set(Load(end), item)
    code.out.set(end, end + (condition << 3))


def handle_between(start: Word, end: Word) -> Word:
    return start | end - start << 29


def gathered(code: Code, longest: int, fill: Callable[[Callable[[Word, Word], None]], None]) -> Word:
    """The list of what `fill` adds, by calling its argument with an item and a condition."""
    out = code.out
    if longest <= _SHORT_LIST:
        start = code.reserve(longest + 1)
        end, allocations = out.local(start), code.allocations
        fill(partial(append, code, end))
        if code.allocations == allocations:
            out.set(code.arena_top, end)
        return out.local(handle_between(start, end))
    outer, calls = code.gathering, code.calls
    start = out.local(outer or SCRATCH)
    end = code.gathering = out.local(start)

    def add(item: Word, condition: Word) -> None:
        append(code, end, item, condition)
        out.fail(w.less(address_of(code.game.module, arena.SCRATCH_AREA) + arena.SCRATCH_WORDS * BYTES, end))

    fill(add)
    code.gathering = outer
    if outer is None and code.calls > calls:
        out.set(SCRATCH, start)
    return code.library(arena.copied, handle_between(start, end))


def is_cheap_item(code: Code, item: Expr) -> bool:
    if item.op is Op.RECORD and code.forms.is_plain(item.type):
        return all(is_flat(code, each) for each in item.args)
    return code.forms.is_plain(item.type) and is_flat(code, item) and (item.is_atom or not may_overflow(item.type))


def write_collect(code: Code, expr: Collect) -> Word:
    collector, is_cheap = expr.collector, partial(is_cheap_item, code)
    if collector is Collector.LIST:
        type = t.definite(expr.type)
        assert isinstance(type, t.List)

        def fill(add: Callable[[Word, Word], None]) -> None:
            sink = Sink(lambda item, holds: add(value(code, item), holds), is_cheap, code.forms.is_plain(type.item))
            clause(code, expr.clause, sink)

        return gathered(code, type.longest, fill)
    out, is_plain = code.out, code.forms.is_plain(expr.type)
    result = out.local(0 if collector in (Collector.COUNT, Collector.SUM, Collector.ANY) else NONE)
    goes_to_the_end = collector is Collector.COUNT or (collector is Collector.ANY and _is_short(code, expr.clause))
    takes_any = is_cheap if collector is Collector.SUM else lambda _: goes_to_the_end
    with out.scope(), code.releasing(is_plain), out.block() as done:
        take = partial(_collect, code, expr, result, None if goes_to_the_end else done)
        clause(code, expr.clause, Sink(take, takes_any, is_plain))
    return result


def _is_short(code: Code, loop: Expr) -> bool:
    """Whether it is quicker to try every item than to guess wrongly which is the last that is needed."""
    if not isinstance(loop, Loop) or list_type(loop.source).longest > _FEW_ITEMS or loop.body.op is not Op.WHERE:
        return False
    return is_flat(code, loop.body.args[0]) and loop.body.args[1].op is Op.YIELD


def _collect(code: Code, query: Collect, result: Local, done: Label | None, item: Expr, holds: Word) -> None:
    out = code.out
    match collector := query.collector:
        case Collector.COUNT:
            out.set(result, result + holds)
        case Collector.SUM:
            added = value(code, item) * holds
            out.set(result, checked_sum(code, result, added) if may_overflow(query.type) else result + added)
        case Collector.MIN | Collector.MAX:
            number = out.kept(value(code, item))
            is_better = w.less(number, result) if collector is Collector.MIN else w.less(result, number)
            out.set(result, w.select(is_better | w.equal(result, NONE), number, result))
        case Collector.FIRST | Collector.ANY:
            out.set(result, result | holds if collector is Collector.ANY else value(code, item))
            if done:
                out.branch(done)
        case Collector.LIST:
            raise AssertionError
        case _:
            assert_never(collector)


def for_all(code: Code, items: Expr, take: Callable[[Held], None], is_plain: bool) -> None:
    """For what goes through the whole of a list, and keeps its order. A query's values are taken as they come."""
    if isinstance(items, Collect):
        clause(code, items.clause, Sink(lambda item, _: take(code.held(item)), lambda _: False, is_plain))
    else:
        for_items(code, items, lambda item, _: take(item))


def write_reach(code: Code, expr: Reach) -> Word:
    out, places = code.out, ends_of(item_type(expr))[1] + 1
    start = code.reserve(places + 1)
    end, at, keepings = out.local(start), out.local(start), code.keepings
    seen = out.local(0 if places <= 64 else code.library(arena.zeroed, places // 64 + 1))

    def visit(place: Word, holds: Word = 1) -> None:
        place = out.kept(place)
        bits = seen if places <= 64 else Load(out.local(w.item(seen, w.shifted_right(place, 6)).address))
        is_new = out.local(w.shifted_right(bits ^ -1, place) & holds)
        out.set(bits, bits | is_new << place)
        append(code, end, place, is_new)

    for_items(code, expr.source, lambda place, _: visit(as_word(code, place)))
    with out.when(w.less(at, end)), out.loop() as again:
        code.locals[expr.var] = out.local(Load(at))
        with code.releasing(True):
            if isinstance(expr.body, Collect):
                sink = Sink(lambda item, holds: visit(value(code, item), holds), partial(_is_place, code), True)
                clause(code, expr.body.clause, sink)
            else:
                for_items(code, expr.body, lambda place, _: visit(as_word(code, place)))
        out.set(at, at + BYTES)
        out.branch(again, w.less(at, end))
    if code.keepings == keepings:
        out.set(code.arena_top, end)
    return handle_between(start, end)


def _is_place(code: Code, item: Expr) -> bool:
    """Whether it is one even where the conditions before it fail."""
    return item.is_const or (item.is_atom and all(var.type == item.type for var in item.free))


def write_total(code: Code, expr: Expr) -> Bag:
    """A bag of some pieces, or of all those in some bags."""
    out, packing = code.out, packing_of(code, expr)
    if packing.words <= FEW_WORDS:
        total = of_words(packing, [out.local(0) for _ in range(packing.words)])
    else:
        total = from_library(code, packing, code.library(arena.zeroed, packing.words))
    size = out.local(0)

    def add(item: Held) -> None:
        more = so_many(code, packing, 1, as_word(code, item)) if expr.op is Op.PACK else as_bag(code, packing, item)
        more = kept_bag(code, more)
        # The pieces of different zones are never too many for one bag.
        if not isinstance(expr, Pool):
            out.set(size, size + (1 if expr.op is Op.PACK else size_of(code, more)))
        change_bag(code, total, more, w.Kind.ADD)

    for_all(code, expr.args[0], add, True)
    check_room(code, packing, size)
    return total


def change_bag(code: Code, target: Bag, by: Bag, kind: w.Kind) -> None:
    """Add or subtract, where the target's words are."""

    def change(at: Word) -> None:
        place, amount = target.word(at), by.word(at)
        assert isinstance(place, Local | Load)
        if amount != 0:
            code.out.set(place, w.apply(kind, place, amount))

    is_placed = target.address is not None or isinstance(by.only, int)
    for_words(code, by if is_placed else Bag(by.packing, by.word), change)


def write_fitting(code: Code, expr: Expr) -> Word:
    def fill(add: Callable[[Word, Word], None]) -> None:
        for_items(code, expr, lambda item, holds: add(as_word(code, item), holds), takes_condition=True)

    return gathered(code, limits.LIST_LENGTH, fill)


def write_shelve(code: Code, expr: Expr) -> Word:
    return code.library(shelves.shelve, code.game.fields(packing_of(code, expr.args[0])), value(code, expr.args[0]))
