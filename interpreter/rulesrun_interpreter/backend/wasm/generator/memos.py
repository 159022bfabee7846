"""Memoised values: a table for few inputs, and else a cache that has one place for each hash."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial
from math import prod

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Binder, Const, Expr, Local, Lookup, Memo, Memoised, Part, Var
from rulesrun_dsl.model.operations import Cost, Op, Size
from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.forms import bounds
from rulesrun_interpreter.backend.wasm.generator.conditions import is_none
from rulesrun_interpreter.backend.wasm.generator.context import Code, Held
from rulesrun_interpreter.backend.wasm.generator.holding import (
    FEW_WORDS,
    bag_in,
    indexed,
    kept,
    of_words,
    spread,
    value,
)
from rulesrun_interpreter.backend.wasm.library import shapes, tidying
from rulesrun_interpreter.backend.wasm.subset import address_of
from rulesrun_interpreter.backend.wasm.words import BYTES, Load, Word
from rulesrun_interpreter.passes.metering import counts_steps, metered
from rulesrun_interpreter.runtime.chance import mixed

# An answer is kept with these bits turned over, so that 0 stands for none yet.
_TURNED = 0x5A5A_5A5B
_LARGEST_TABLE, _CACHE_BITS = 1 << 16, 12
_AS_QUICK_AS_A_CACHE = frozenset({Op.PARTS, Op.UNPACK, Op.FACES})


def _choices(type: t.Type) -> int | None:
    ends = bounds(t.definite(type))
    return ends and ends[1] - ends[0] + 1 + isinstance(type, t.Maybe)


def _table_size(memo: Memo) -> int | None:
    size = prod(_choices(var.type) or _LARGEST_TABLE + 1 for var in memo.inputs)
    return size if size <= _LARGEST_TABLE else None


def _is_quick(memo: Memo) -> bool:
    if memo.original.op in _AS_QUICK_AS_A_CACHE:
        return _table_size(memo) is None and all(each.is_atom for each in memo.original.args)
    traits = [each.op.traits for each in memo.original.walk()]
    is_straight = all(each.cost < Cost.SLOW and each.size is not Size.BUILDS_LIST for each in traits)
    return is_straight and _table_size(memo) is None


def is_worked_out_in_place(code: Code, expr: Expr) -> bool:
    return isinstance(expr, Memoised) and code.game.once(("quick", expr.memo), partial(_is_quick, expr.memo))


def with_inputs(code: Code, expr: Expr) -> Expr:
    """The body of a memo, once its inputs are bound."""
    assert isinstance(expr, Memoised)
    values = [kept(code, code.held(each)) for each in expr.args]
    code.locals.update(zip(expr.memo.inputs, values, strict=True))
    return expr.memo.body


def _likeness(memo: Memo) -> Hashable:
    """Equal for memos that differ only in the names of their locals, as those of one term do."""
    numbers: dict[Var, int] = {var: at for at, var in enumerate(memo.inputs)}

    def detail(expr: Expr) -> Hashable:
        if isinstance(expr, Local | Binder):
            return numbers.setdefault(expr.var, len(numbers))
        if isinstance(expr, Part):
            return expr.position, expr.case
        if isinstance(expr, Lookup) and len(expr.table) <= 256:
            return expr.table
        return expr.value if isinstance(expr, Const) and expr.detail != id(expr.value) else expr.detail

    parts = [(each.op, len(each.args), each.type, detail(each)) for each in memo.original.walk()]
    return (*(var.type for var in memo.inputs), *parts)


def write_memoised(code: Code, expr: Memoised) -> Held:
    if is_worked_out_in_place(code, expr):
        return code.held(with_inputs(code, expr))
    game, out = code.game, code.out
    memo: Memo = game.once(("like", expr.memo), lambda: game.once(_likeness(expr.memo), lambda: expr.memo))
    size = _table_size(memo)
    table: int | None = game.once(
        ("table", memo), lambda: _reserve(code, size or 1 + _key_words(code, memo) << _CACHE_BITS)
    )
    if table is None:
        return code.held(with_inputs(code, expr))
    if size is None:
        spreads = [
            spread(code, bag_in(code, var.type), code.held(arg))
            for var, arg in zip(memo.inputs, expr.args, strict=True)
        ]
        key = [word for each in spreads for word in each]
        return _from_cache(code, memo, table, [out.kept(each) for each in key])
    inputs = [out.kept(value(code, each)) for each in expr.args]
    index: Word = 0
    for var, arg, given in zip(memo.inputs, expr.args, inputs, strict=True):
        index = index * (_choices(var.type) or 0) + _position(var.type, arg.type, given)
    index = out.kept(index)
    answer = out.local(indexed(table, index) ^ _TURNED)
    with out.when(w.equal(answer, _TURNED)):
        allocations = code.allocations
        fill = code.function(memo, "tabulated", 1 + len(inputs), partial(_tabulated, memo, table))
        out.set(answer, code.call(fill, index, *inputs))
        if code.forms.is_plain(expr.type):
            code.allocations = allocations
    return answer


def _position(type: t.Type, given_type: t.Type, given: Word) -> Word:
    low, high = bounds(t.definite(type)) or (0, 0)
    if not isinstance(type, t.Maybe) or not (isinstance(given_type, t.Maybe) or given_type is t.NONE):
        return given - low
    return w.select(is_none(given, type), high - low + 1, given - low)


def _reserve(code: Code, words: int) -> int | None:
    game = code.game
    if game.memo_words + words > tidying.MEMO_TABLE_WORDS:
        return None
    game.memo_words += words
    return address_of(game.module, tidying.MEMO_TABLES) + (game.memo_words - words) * BYTES


def _words_for(code: Code, type: t.Type) -> int:
    packing = bag_in(code, type)
    return packing.words if packing and packing.words <= FEW_WORDS else 1


def _key_words(code: Code, memo: Memo) -> int:
    return sum(_words_for(code, var.type) for var in memo.inputs)


def _keep(code: Code, memo: Memo, answer: Word, place: Load, key: list[tuple[int, Word]]) -> None:
    """Store the answer, and after it the key, given with its shapes. If there is no room, nothing is stored."""
    parts = [(code.game.shape_if_any(memo.original.type), answer), *key]

    def store() -> None:
        words = [code.out.kept(code.library(tidying.lasting, shape, word) if shape else word) for shape, word in parts]
        for at, word in enumerate(words):
            code.out.set(Load(place.address, place.offset + at * BYTES), word if at else word ^ _TURNED)

    if any(shape for shape, _ in parts):
        code.out.attempt(store, lambda: None)
    else:
        store()


def _tabulated(memo: Memo, table: int, code: Code, index: Word, *inputs: Word) -> Word:
    code.narrates = False
    code.locals.update(zip(memo.inputs, inputs, strict=True))
    # Each answer is worked out once, and so the shorter code is the better.
    is_shorter = memo.original.size < memo.body.size and not counts_steps(metered(memo.original))
    answer = code.out.kept(value(code, memo.original if is_shorter else memo.body))
    _keep(code, memo, answer, indexed(table, index), [])
    return answer


def _shapes_of_key(code: Code, memo: Memo) -> list[int]:
    counts = [_words_for(code, var.type) for var in memo.inputs]
    pairs = zip(memo.inputs, counts, strict=True)
    return [code.game.shape_if_any(var.type) if count == 1 else 0 for var, count in pairs for _ in range(count)]


def _from_cache(code: Code, memo: Memo, table: int, words: list[Word]) -> Word:
    out, key, allocations = code.out, [*zip(_shapes_of_key(code, memo), words, strict=True)], code.allocations
    hashed: Word = 0
    for at, (shape, word) in enumerate(key):
        hashed += (code.library(shapes.with_value, 0, shape, word) if shape else word) * (mixed(at + 1) | 1)
    entry = out.local(w.shifted_right(hashed, 64 - _CACHE_BITS) * ((1 + len(key)) * BYTES))
    answer = out.local(Load(entry, table) ^ _TURNED)
    with out.block() as found:
        with out.block() as missing:
            out.branch(missing, w.equal(answer, _TURNED))
            for at, (shape, word) in enumerate(key, 1):
                there = Load(entry, table + at * BYTES)
                is_same = code.library(shapes.are_alike, shape, there, word) if shape else w.equal(there, word)
                out.branch(missing, w.negated(is_same))
            out.branch(found)
        fill = code.function(memo, "cached", 1 + len(words), partial(_cached, memo, table))
        out.set(answer, code.call(fill, entry, *words))
    if code.forms.is_plain(memo.original.type):
        code.allocations = allocations
    return answer


def _cached(memo: Memo, table: int, code: Code, entry: Word, *words: Word) -> Word:
    left = words
    for var in memo.inputs:
        count, packing = _words_for(code, var.type), bag_in(code, var.type)
        code.locals[var], left = of_words(packing, left[:count]) if packing and count > 1 else left[0], left[count:]
    answer = code.out.kept(value(code, memo.body))
    _keep(code, memo, answer, Load(entry, table), [*zip(_shapes_of_key(code, memo), words, strict=True)])
    return answer
