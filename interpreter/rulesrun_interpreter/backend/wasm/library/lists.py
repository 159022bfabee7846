"""The operations on lists, as `meanings.lists` has them."""

from __future__ import annotations

from rulesrun_dsl import limits
from rulesrun_interpreter.backend.wasm.library.arena import allocate, copied, fill, mark, release, zeroed
from rulesrun_interpreter.backend.wasm.library.primitives import (
    NONE,
    Fault,
    Known,
    Words,
    inline,
    leading_zeros,
    shift_right,
    words_at,
)
from rulesrun_interpreter.backend.wasm.library.shapes import Shape, are_alike, with_value, with_word

_FEW, _FEW_WITH_PARTS = 12, 4


def counting(low: int, count: int) -> Words:
    made = allocate(count)
    for at in range(count):
        made[at] = low + at
    return made


def joined(first: Words, second: Words) -> Words:
    if len(first) == 0 or len(second) == 0:
        return first if len(second) == 0 else second
    made = allocate(len(first) + len(second))
    fill(made, first)
    fill(made[len(first) :], second)
    return made


def backwards(items: Words) -> Words:
    made = allocate(len(items))
    for at, item in enumerate(items):
        made[len(items) - 1 - at] = item
    return made


@inline
def _are_same(shape: Known, one: int, other: int) -> bool:
    """A `shape` is 0 here for values that are no more than their word."""
    return are_alike(Shape(shape), one, other) if shape else one == other


@inline
def position(shape: Known, wanted: int, items: Words) -> int:
    """From 1, or 0 if it is not there."""
    for at, item in enumerate(items):
        if _are_same(shape, item, wanted):
            return at + 1
    return 0


def _buckets_for(items: Words) -> Words:
    return zeroed(2 << 64 - leading_zeros(len(items)))


def _bucket(shape: Known, buckets: Words, items: Words, wanted: int) -> int:
    """The one that has the position in `items`, from 1, of such an item; or else the empty one where that goes."""
    at = shift_right(with_value(0, Shape(shape), wanted) if shape else with_word(0, wanted), 32) & len(buckets) - 1
    while buckets[at] != 0 and not _are_same(shape, items[buckets[at] - 1], wanted):
        at = at + 1 & len(buckets) - 1
    return at


def distinct(shape: Known, items: Words) -> Words:
    made, count = allocate(len(items)), 0
    if len(items) <= (_FEW_WITH_PARTS if shape else _FEW):
        for item in items:
            made[count] = item
            count += int(position(shape, item, made[:count]) == 0)
        return made[:count]
    start = mark()
    buckets = _buckets_for(items)
    for item in items:
        at = _bucket(shape, buckets, made, item)
        if buckets[at] == 0:
            made[count] = item
            count += 1
            buckets[at] = count
    release(start)
    return made[:count]


def without(shape: Known, items: Words, unwanted: Words) -> Words:
    made, count = allocate(len(items)), 0
    start = mark()
    if len(unwanted) <= _FEW:
        left = copied(unwanted)
        for item in items:
            found = position(shape, item, left)
            made[count] = item
            if found == 0:
                count += 1
            else:
                left[found - 1] = left[0]
                left = left[1:]
    else:
        buckets, dropping = _buckets_for(unwanted), zeroed(len(unwanted) + 1)
        for at, item in enumerate(unwanted):
            bucket = _bucket(shape, buckets, unwanted, item)
            if buckets[bucket] == 0:
                buckets[bucket] = at + 1
            dropping[buckets[bucket]] += 1
        for item in items:
            found = buckets[_bucket(shape, buckets, unwanted, item)]
            made[count] = item
            count += int(dropping[found] <= 0)
            dropping[found] -= 1
    release(start)
    return made[:count]


@inline
def _order(keys: Known, one: int, other: int) -> int:
    """Of two rows: below 0 if the first has the lesser keys, and 0 if they have the same."""
    for at in range(keys):
        mine, theirs = words_at(one, keys)[at], words_at(other, keys)[at]
        if mine != theirs:
            return -1 if mine < theirs else 1
    return 0


def best(keys: Known, rows: Words) -> Words:
    made, count, least = allocate(len(rows)), 0, 0
    for row in rows:
        order = _order(keys, row, least) if count > 0 else -1
        if order < 0:
            count, least = 0, row
        made[count] = words_at(row, keys + 1)[keys]
        count += int(order <= 0)
    return made[:count]


def ranked(keys: Known, given: Words) -> Words:
    rows, merged, run = copied(given), allocate(len(given)), 1
    while run < len(rows):
        left = 0
        while left < len(rows):
            middle, end = min(left + run, len(rows)), min(left + 2 * run, len(rows))
            right = middle
            for at in range(left, end):
                if right == end or (left < middle and _order(keys, rows[left], rows[right]) <= 0):
                    merged[at] = rows[left]
                    left += 1
                else:
                    merged[at] = rows[right]
                    right += 1
            left = end
        rows, merged, run = merged, rows, 2 * run
    for at, row in enumerate(rows):
        rows[at] = words_at(row, keys + 1)[keys]
    return rows


def items_in(items: Words, depth: int) -> int:
    """Counting those of the lists in it. It is a fault if they pass the limit."""
    if int(items) == NONE:
        return 0
    total = len(items)
    if depth > 1:
        for inner in items:
            total += items_in(Words(inner), depth - 1)
            if total > limits.LIST_ITEMS:
                raise Fault
    return total


def check_range(value: int, depth: int, low: int, high: int) -> None:
    """Of a number, or of every number in lists so deep."""
    if value == NONE:
        return
    if depth > 0:
        for inner in Words(value):
            check_range(inner, depth - 1, low, high)
    elif not low <= value <= high:
        raise Fault
