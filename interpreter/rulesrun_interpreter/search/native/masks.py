"""Sets of pieces, each as one word, so that equal sets are equal words.

Where every family fits, the word is the bits themselves. Otherwise it is the number of a row in a table of all the sets
that have been met. Either way `ANYTHING` and 0 are as in `knowledge.origins`.
"""

from __future__ import annotations

from rulesrun_dsl.model.program import Program
from rulesrun_interpreter.backend.wasm.library.chance import mixed
from rulesrun_interpreter.backend.wasm.library.primitives import (
    Fault,
    Struct,
    Words,
    bit_count,
    buffer,
    constant,
    inline,
    lowest_bit,
    shift_right,
    static,
)
from rulesrun_interpreter.knowledge.origins import ANYTHING
from rulesrun_interpreter.search.native.heap import are_equal, copy_into

_BUCKETS = 1 << 12


def mask_width(program: Program) -> int:
    """In words, with a bit to spare for the sign."""
    return max((len(zone.family.names) for zone in program.zones), default=0) // 64 + 1


def mask_words(program: Program, mask: int) -> list[int]:
    """A mask of Python's, as `mask_from` takes it."""
    return [(mask >> 64 * at & 2**64 - 1 ^ 2**63) - 2**63 for at in range(mask_width(program))]


def _most_rows(program: Program) -> int:
    width = mask_width(program)
    return 1 if width == 1 else (1 << 14) + 128 * width


WIDTH = constant(lambda game: mask_width(game.program))
_MOST_ROWS = constant(lambda game: _most_rows(game.program))
_ROWS = buffer(lambda game: _most_rows(game.program) * mask_width(game.program))
_NEXT_IN_BUCKET = buffer(lambda game: _most_rows(game.program))
_FIRST_IN_BUCKET = buffer(lambda _: _BUCKETS)
_BITS = buffer(lambda game: mask_width(game.program))


class _Table(Struct):
    rows: int


_TABLE = static(_Table)


def forget_masks() -> None:
    if WIDTH > 1:
        _TABLE.rows = 0
        for at in range(_BUCKETS):
            _FIRST_IN_BUCKET[at] = 0


@inline
def word_of(mask: int, at: int) -> int:
    return mask if WIDTH == 1 or mask <= 0 else _ROWS[mask * WIDTH + at]


def mask_from(bits: Words) -> int:
    if WIDTH == 1 or bits[WIDTH - 1] < 0:
        return bits[0]
    key = 0
    some = 0
    for word in bits:
        key = mixed(key + word)
        some |= word
    if some == 0:
        return 0
    bucket = key & _BUCKETS - 1
    row = _FIRST_IN_BUCKET[bucket]
    while row != 0:
        if are_equal(_ROWS[row * WIDTH : (row + 1) * WIDTH], bits):
            return row
        row = _NEXT_IN_BUCKET[row]
    row = _TABLE.rows + 1
    if row == _MOST_ROWS:
        raise Fault
    _TABLE.rows = row
    copy_into(_ROWS, row * WIDTH, bits)
    _NEXT_IN_BUCKET[row] = _FIRST_IN_BUCKET[bucket]
    _FIRST_IN_BUCKET[bucket] = row
    return row


def no_bits() -> Words:
    """Where a mask is put together, one at a time."""
    for at in range(WIDTH):
        _BITS[at] = 0
    return _BITS


@inline
def set_bit(bits: Words, piece: int) -> None:
    bits[piece >> 6] |= 1 << (piece & 63)


def single(piece: int) -> int:
    bits = no_bits()
    set_bit(bits, piece)
    return mask_from(bits)


@inline
def has(mask: int, piece: int) -> bool:
    return shift_right(word_of(mask, piece >> 6), piece & 63) & 1 != 0


def both(one: int, other: int) -> int:
    if WIDTH == 1 or one == other or one <= 0 or other <= 0:
        return one & other
    for at in range(WIDTH):
        _BITS[at] = word_of(one, at) & word_of(other, at)
    return mask_from(_BITS)


def either(one: int, other: int) -> int:
    if WIDTH == 1 or one == other or one <= 0 or other <= 0:
        return one | other
    for at in range(WIDTH):
        _BITS[at] = word_of(one, at) | word_of(other, at)
    return mask_from(_BITS)


def any_of(masks: Words) -> int:
    bits = no_bits()
    for mask in masks:
        for at in range(WIDTH):
            bits[at] |= word_of(mask, at)
    return mask_from(bits)


def size_of_mask(mask: int) -> int:
    """`ANYTHING` is larger than any other."""
    size = 0
    for at in range(WIDTH):
        size += bit_count(word_of(mask, at))
    return size


def only_piece(mask: int) -> int:
    """-1 unless it has exactly one."""
    if size_of_mask(mask) == 1:
        for at in range(WIDTH):
            if word_of(mask, at) != 0:
                return 64 * at + lowest_bit(word_of(mask, at))
    return -1


def mask_precedes(one: int, other: int) -> bool:
    """In the order of Python's masks, which does not depend on when each was met."""
    if WIDTH == 1 or one == ANYTHING or other == ANYTHING:
        return one < other
    for at in range(WIDTH - 1, -1, -1):
        if word_of(one, at) != word_of(other, at):
            return word_of(one, at) ^ 1 << 63 < word_of(other, at) ^ 1 << 63
    return False
