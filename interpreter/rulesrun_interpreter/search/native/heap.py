"""Room for memories and for the plan of a deal, which outlive the arena's marks; and the lists that are kept in it.

A bag is here a sorted list of pieces. No list is changed once it has been handed on.
"""

from __future__ import annotations

from collections.abc import Callable

from rulesrun_interpreter.backend.wasm.library.primitives import Fault, Struct, Words, buffer, inline, static

_HALF = 1 << 20
_ROOM = buffer(lambda _: 2 * _HALF)


class _Heap(Struct):
    start: int
    used: int


_HEAP = static(_Heap)


def take(count: int) -> Words:
    """So many words, which are not cleared."""
    at = _HEAP.start + _HEAP.used
    if _HEAP.used + count > _HALF:
        raise Fault
    _HEAP.used += count
    return _ROOM[at : at + count]


def words_taken() -> int:
    return _HEAP.used


def start_afresh() -> None:
    """Go over to the other half. What was taken can be read, and so copied, until this is next called."""
    _HEAP.start = _HALF - _HEAP.start
    _HEAP.used = 0


@inline
def nothing() -> Words:
    return Words(0)


def repeated(item: int, count: int) -> Words:
    items = take(count)
    for at in range(count):
        items[at] = item
    return items


def copy_into(target: Words, start: int, items: Words) -> None:
    for at, item in enumerate(items):
        target[start + at] = item


def joined(first: Words, second: Words) -> Words:
    items = take(len(first) + len(second))
    copy_into(items, 0, first)
    copy_into(items, len(first), second)
    return items


def copied(items: Words) -> Words:
    return joined(items, nothing())


def position_of(items: Words, wanted: int) -> int:
    """-1 if it is not there."""
    for at, item in enumerate(items):
        if item == wanted:
            return at
    return -1


def are_alike(items: Words) -> bool:
    for item in items:
        if item != items[0]:
            return False
    return True


def are_equal(first: Words, second: Words) -> bool:
    if len(first) != len(second):
        return False
    for at, item in enumerate(first):
        if item != second[at]:
            return False
    return True


def sort(items: Words, precedes: Callable[[int, int], bool]) -> None:
    """Shell's sort, in place."""
    gap = 1
    while 9 * gap < len(items):
        gap = 3 * gap + 1
    while gap > 0:
        for last in range(gap, len(items)):
            item = items[last]
            at = last
            while at >= gap and precedes(item, items[at - gap]):
                items[at] = items[at - gap]
                at -= gap
            items[at] = item
        gap //= 3


@inline
def _is_less(one: int, other: int) -> bool:
    return one < other


def bag_of(pieces: Words) -> Words:
    bag = copied(pieces)
    sort(bag, _is_less)
    return bag


def added(bag: Words, other: Words) -> Words:
    if len(other) == 0:
        return bag
    both = take(len(bag) + len(other))
    taken = 0
    for at in range(len(both)):
        if at - taken == len(other) or (taken < len(bag) and bag[taken] <= other[at - taken]):
            both[at] = bag[taken]
            taken += 1
        else:
            both[at] = other[at - taken]
    return both


def without(bag: Words, part: Words) -> Words:
    """What is left of a bag after taking as much of `part` as it has."""
    if len(part) == 0:
        return bag
    left = take(len(bag))
    count = 0
    at = 0
    for piece in bag:
        while at < len(part) and part[at] < piece:
            at += 1
        if at < len(part) and part[at] == piece:
            at += 1
        else:
            left[count] = piece
            count += 1
    return left[:count]
