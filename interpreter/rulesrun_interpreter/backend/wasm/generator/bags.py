"""The operations on pieces and bags."""

from __future__ import annotations

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Const, Expr, MakePiece
from rulesrun_dsl.model.operations import Op
from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.forms import Packing
from rulesrun_interpreter.backend.wasm.generator.context import Bag, Code, Held
from rulesrun_interpreter.backend.wasm.generator.holding import (
    as_bag,
    bag,
    folded,
    from_library,
    indexed,
    kept_bag,
    of_one_word,
    packing_of,
    value,
    word_by_word,
    words_of,
)
from rulesrun_interpreter.backend.wasm.generator.numbers import ends_of, within
from rulesrun_interpreter.backend.wasm.library import bags, lists
from rulesrun_interpreter.backend.wasm.words import Kind, Word

_MOST_COMBINATIONS = 1 << 14


def place_of(code: Code, packing: Packing, piece: Word) -> tuple[Word, Word]:
    """The word that a piece's field is in, and its shift there."""
    if packing.words == 1:
        return 0, piece * packing.width
    piece = code.out.kept(piece)
    if isinstance(piece, int) or packing.per_word.bit_count() == 1:
        position, field = code.out.divided(piece, packing.per_word)
    else:
        position = w.shifted_right((piece & w.LOW_HALF) * -(-(2**32) // packing.per_word), 32)
        field = piece - position * packing.per_word
    return code.out.kept(position), field * packing.width


def so_many(code: Code, packing: Packing, count: Word, piece: Word) -> Bag:
    position, shift = place_of(code, packing, piece)
    return of_one_word(packing, position, code.out.kept(count << shift))


def size_of(code: Code, counted: Bag) -> Word:
    """Multiplying by `ones` adds up the fields of a word in the last of them."""
    packing = counted.packing
    total = folded(code, counted, Kind.ADD)
    if len(packing.family.names) == 1:
        return total
    return w.shifted_right(total * packing.ones, packing.width * (packing.per_word - 1)) & packing.family.full


def tally(code: Code, counted: Bag, piece: Word) -> Word:
    position, shift = place_of(code, counted.packing, piece)
    return w.shifted_right(counted.word(position), shift) & counted.packing.family.full


def is_within(code: Code, part: Bag, whole: Bag) -> Word:
    """Taking too much from a field borrows its guard bit."""
    borrowed = word_by_word(lambda some, all: 0 if some == 0 else all - some, part, whole, only=part.only)
    return w.equal(folded(code, borrowed, Kind.OR) & part.packing.guards, 0)


def mask_of(counted: Bag) -> Bag:
    packing = counted.packing

    def masked(word: Word) -> Word:
        return (
            w.shifted_right(word + (packing.guards - packing.ones) & packing.guards, packing.width - 1)
            * packing.capacity
        )

    return word_by_word(masked, counted, only=counted.only)


def only(some: Bag, mask: Bag) -> Bag:
    return word_by_word(lambda one, other: one & other, some, mask, only=some.only if mask.only is None else mask.only)


def check_room(code: Code, packing: Packing, size: Word) -> None:
    code.out.fail(w.less(packing.capacity, size))


def pieces_of(code: Code, listed: Bag, each_once: bool = False) -> Word:
    return code.library(
        bags.faces if each_once else bags.unpacked, code.game.fields(listed.packing), words_of(code, listed)
    )


def both(code: Code, expr: Expr) -> tuple[Bag, Bag]:
    return bag(code, expr.args[0]), bag(code, expr.args[1])


def write_single(code: Code, expr: Expr) -> Bag:
    packing = packing_of(code, expr)
    return so_many(code, packing, 1 if expr.op is Op.SINGLE else packing.capacity, value(code, expr.args[0]))


def write_sum_or_difference(code: Code, expr: Expr) -> Bag:
    left, right = (kept_bag(code, each) for each in both(code, expr))
    if expr.op is Op.BAG_SUBTRACT:
        code.out.fail(w.negated(is_within(code, right, left)))
        return word_by_word(lambda one, other: one - other, left, right)
    total = kept_bag(code, word_by_word(lambda one, other: one + other, left, right))
    check_room(code, total.packing, size_of(code, total))
    return total


def write_lacking(code: Code, expr: Expr) -> Bag:
    wanted, held = (kept_bag(code, each) for each in both(code, expr))
    packing = wanted.packing

    def lacking(some: Word, other: Word) -> Word:
        difference = some + packing.guards - other
        return difference & w.shifted_right(difference & packing.guards, packing.width - 1) * packing.capacity

    return word_by_word(lacking, wanted, held, only=wanted.only)


def write_times(code: Code, expr: Expr) -> Bag:
    times, each = code.out.kept(value(code, expr.args[0])), kept_bag(code, bag(code, expr.args[1]))
    size, capacity = 1 if expr.op is Op.TIMES_SINGLE else size_of(code, each), each.packing.capacity
    if isinstance(size, int) and size:
        within(code, times, 0, capacity // size)
    else:
        code.out.fail(w.less(times, 0))
        check_room(code, each.packing, w.select(w.less(capacity, times), capacity + 1, times) * size)
    return word_by_word(lambda word: word * times, each, only=each.only)


def write_blanked(code: Code, expr: Expr) -> Bag:
    given = bag(code, expr.args[0])
    if not given.packing.family.has_state:
        return given
    return from_library(
        code, given.packing, code.library(bags.blanked, code.game.fields(given.packing), words_of(code, given))
    )


def write_parts(code: Code, expr: Expr) -> Word:
    whole, size = bag(code, expr.args[0]), value(code, expr.args[1])
    return code.library(bags.parts, code.game.fields(whole.packing), words_of(code, whole), size)


def check_types(code: Code, wanted: t.Piece, piece: Word) -> None:
    family = wanted.family
    refused = code.game.table(("refused", wanted), lambda: [each not in wanted.types for each in family.type_of])
    code.out.fail(indexed(refused & w.LOW_HALF, piece))


def write_narrow(code: Code, expr: Expr) -> Held:
    wanted = t.pieces_in(expr.type)
    assert wanted is not None
    if not isinstance(expr.type, t.Bag):
        check_types(code, wanted, piece := code.out.kept(value(code, expr.args[0])))
        return piece
    given, family = kept_bag(code, bag(code, expr.args[0])), wanted.family
    others = family.mask_of(at for at, each in enumerate(family.type_of) if each not in wanted.types)
    code.out.fail(folded(code, only(given, as_bag(code, given.packing, code.held(Const(others, expr.type)))), Kind.OR))
    return given


def write_make_piece(code: Code, expr: MakePiece) -> Word:
    values = [code.out.kept(value(code, each)) for each in expr.args]
    columns = [[each for each in column if isinstance(each, int)] for column in zip(*expr.pieces, strict=True)]
    index: Word = 0
    keys: list[tuple[int, ...]] = [()]
    for column, given in zip(columns, values, strict=True):
        is_dense = len(column) == len(expr.pieces) and len(keys) * (max(column) - min(column)) < _MOST_COMBINATIONS
        if not is_dense:
            return _piece_by_search(code, expr, values)
        choices = range(min(column), max(column) + 1)
        index = index * len(choices) + (within(code, given, choices[0], choices[-1]) - choices[0])
        keys = [(*key, each) for key in keys for each in choices]
    table = code.game.table(("made", id(expr.pieces)), lambda: [expr.pieces.get(key, -1) for key in keys])
    return within(code, indexed(table & w.LOW_HALF, index), *ends_of(expr.type))


def _piece_by_search(code: Code, expr: MakePiece, values: list[Word]) -> Word:
    row = t.Record(tuple(each.type for each in expr.args))
    rows = code.constant(t.List(row), tuple(expr.pieces))
    position = code.out.kept(code.library(lists.position, code.game.shape(row), code.record(values), rows))
    code.out.fail(w.equal(position, 0))
    return w.item(code.game.module.table([0, *expr.pieces.values()]), position)
