"""The search of `meanings.paths`, in the same order, so that it counts the same steps."""

from __future__ import annotations

from rulesrun_dsl import limits
from rulesrun_dsl.model.meanings.paths import JOINS_A_STEP
from rulesrun_interpreter.backend.wasm.library.arena import allocate, copied, fill, mark, release, reserve, zeroed
from rulesrun_interpreter.backend.wasm.library.primitives import (
    Fault,
    Struct,
    Words,
    inline,
    shift_right,
    size_of,
    static,
    words_at,
)
from rulesrun_interpreter.backend.wasm.library.shapes import with_word


class _Attempt(Struct):
    """Sets of joins are bits. `to_drop` lists such sets, and `next` is another attempt with the same hash."""

    rank: int
    to_drop: Words
    start: int
    goal: int
    joins: Words
    next: int


class _Search(Struct):
    """The two ends of a join are numbered twice its position, and one more. A dead end has a place of its own."""

    steps: int
    steps_an_exit: int
    places: int
    lengths: Words
    place_of_end: Words
    exits: Words
    heap: Words
    waiting: int
    tried: Words
    # What `_reach` finds: the places in order, and for each place 1 more than the number of its joins, or 0.
    order: Words
    degrees: Words


SEARCH = static(_Search)


@inline
def _has(joins: Words, join: int) -> bool:
    return joins[join >> 6] >> join & 1 != 0


def _lay_out(ends: Words, lengths: Words, stops: Words) -> None:
    places = SEARCH.places
    positions, joins, count = zeroed(len(ends) >> 1), allocate(len(lengths)), 0
    SEARCH.lengths = allocate(len(lengths))
    for row in lengths:
        join = words_at(row, 2)[0]
        if positions[join] == 0:
            joins[count] = join
            count += 1
            positions[join] = count
        SEARCH.lengths[positions[join] - 1] = words_at(row, 2)[1]
        if words_at(row, 2)[1] >> 44 != 0:
            raise Fault
    is_stop, different = zeroed(places), count
    for at, stop in enumerate(stops):
        if stop < places:
            different += 1 - is_stop[stop]
            is_stop[stop] = 1
        else:
            different += int(at == 0 or stops[at - 1] != stop)
    SEARCH.steps, SEARCH.steps_an_exit = different, 1 + count // JOINS_A_STEP
    SEARCH.place_of_end, SEARCH.exits = allocate(2 * count), zeroed(places + 2 * count)
    for end in range(2 * count):
        place = ends[2 * joins[end >> 1] + (end & 1)]
        # Dead ends sort before places, and the later ones first.
        SEARCH.place_of_end[end] = 2 * count - 1 - end if is_stop[place] != 0 else 2 * count + place
        SEARCH.exits[SEARCH.place_of_end[end]] += 1
    for place in SEARCH.place_of_end:
        if SEARCH.exits[place] >> 32 == 0:
            SEARCH.exits[place] = reserve(SEARCH.exits[place]) | 1 << 63
    for end, place in enumerate(SEARCH.place_of_end):
        exits = Words(SEARCH.exits[place] & ~(1 << 63))
        exits[len(exits)] = end
        SEARCH.exits[place] = int(exits) + (1 << 32)


def _reach(start: int, joins: Words) -> None:
    for place in SEARCH.order:
        SEARCH.degrees[place] = 0
    order, count, at = SEARCH.order, 1, 0
    order[0], SEARCH.degrees[start] = start, 1
    while at < count:
        exits = Words(SEARCH.exits[order[at]])
        SEARCH.steps += SEARCH.steps_an_exit * len(exits)
        for end in exits:
            if _has(joins, end >> 1):
                SEARCH.degrees[order[at]] += 1
                far = SEARCH.place_of_end[end ^ 1]
                if SEARCH.degrees[far] == 0:
                    order[count], SEARCH.degrees[far] = far, 1
                    count += 1
        at += 1
    SEARCH.order = order[:count]


def _compare(one: Words, other: Words) -> int:
    for at in range(len(one) - 1, -1, -1):
        if one[at] != other[at]:
            return -1 if one[at] ^ 1 << 63 < other[at] ^ 1 << 63 else 1
    return 0


def _comes_first(one: _Attempt, other: _Attempt) -> bool:
    if one.rank != other.rank:
        return one.rank < other.rank
    for at in range(min(len(one.to_drop), len(other.to_drop))):
        order = _compare(Words(one.to_drop[at]), Words(other.to_drop[at]))
        if order != 0:
            return order < 0
    if len(one.to_drop) != len(other.to_drop):
        return len(one.to_drop) < len(other.to_drop)
    if one.start != other.start:
        return one.start < other.start
    return one.goal < other.goal if one.goal != other.goal else _compare(one.joins, other.joins) < 0


def _push(attempt: _Attempt) -> None:
    if SEARCH.waiting == len(SEARCH.heap):
        larger = allocate(2 * SEARCH.waiting + 16)
        fill(larger, SEARCH.heap)
        SEARCH.heap = larger
    heap, at = SEARCH.heap, SEARCH.waiting
    SEARCH.waiting += 1
    while at > 0 and _comes_first(attempt, _Attempt(heap[at - 1 >> 1])):
        heap[at] = heap[at - 1 >> 1]
        at = at - 1 >> 1
    heap[at] = int(attempt)


def _pop() -> _Attempt:
    SEARCH.waiting -= 1
    heap, at = SEARCH.heap[: SEARCH.waiting], 0
    first, last = _Attempt(heap[0]), _Attempt(heap[SEARCH.waiting])
    while 2 * at + 1 < len(heap):
        child = 2 * at + 1
        child += int(child + 1 < len(heap) and _comes_first(_Attempt(heap[child + 1]), _Attempt(heap[child])))
        if not _comes_first(_Attempt(heap[child]), last):
            break
        heap[at], at = heap[child], child
    heap[at] = int(last)
    return first


def _new_attempt(start: int, goal: int, joins: Words) -> _Attempt:
    """0 if it has been tried."""
    key = with_word(start << 32, goal)
    for word in joins:
        key = with_word(key, word)
    bucket = shift_right(key, 32) & len(SEARCH.tried) - 1
    made = _Attempt(SEARCH.tried[bucket])
    while made:
        if made.start == start and made.goal == goal and _compare(made.joins, joins) == 0:
            return _Attempt(0)
        made = _Attempt(made.next)
    made = _Attempt(reserve(size_of(_Attempt)))
    made.start, made.goal, made.joins, made.next = start, goal, joins, SEARCH.tried[bucket]
    SEARCH.tried[bucket] = int(made)
    return made


@inline
def _is_uneven(attempt: _Attempt, place: int) -> bool:
    return SEARCH.degrees[place] + int(place == attempt.start) + int(place == attempt.goal) & 1 == 0


def _try(start: int, goal: int, joins: Words) -> None:
    if SEARCH.steps > limits.STEPS:
        return
    attempt = _new_attempt(start, goal, joins)
    if not attempt:
        return
    _reach(start, joins)
    if SEARCH.degrees[goal] == 0:
        return
    twice_kept, narrowest, dead_ends = 0, -1, zeroed(len(joins))
    for place in SEARCH.order:
        lost = 1 << 62
        for end in Words(SEARCH.exits[place]):
            if _has(joins, end >> 1):
                length = SEARCH.lengths[end >> 1]
                twice_kept += length
                lost = min(lost, length * (2 - int(_is_uneven(attempt, SEARCH.place_of_end[end ^ 1]))))
                if SEARCH.degrees[place] == 2 and _is_uneven(attempt, place):
                    dead_ends[end >> 7] |= 1 << (end >> 1)
        if _is_uneven(attempt, place):
            twice_kept -= lost
            if narrowest < 0 or SEARCH.degrees[place] < SEARCH.degrees[narrowest]:
                narrowest = place
    attempt.rank = -(twice_kept >> 1)
    attempt.to_drop = _to_drop(narrowest, joins, dead_ends)
    _push(attempt)


def _to_drop(narrowest: int, joins: Words, dead_ends: Words) -> Words:
    if narrowest < 0:
        return Words(0)
    found, count = allocate(SEARCH.degrees[narrowest] - 1), 0
    if len(found) == 1:
        found[0] = int(dead_ends)
        return found
    for end in Words(SEARCH.exits[narrowest]):
        if _has(joins, end >> 1):
            one = zeroed(len(joins))
            one[end >> 7] = 1 << (end >> 1)
            found[count] = int(one)
            count += 1
    return found


def _try_networks(joins: Words) -> None:
    is_seen, networks, count = zeroed(len(SEARCH.exits)), allocate(len(SEARCH.place_of_end)), 0
    for first in SEARCH.place_of_end:
        if is_seen[first] == 0:
            _reach(first, joins)
            odd, size = allocate(len(SEARCH.order) + 1), 0
            odd[0] = odd[1] = first
            for place in SEARCH.order:
                is_seen[place] = 1
                if SEARCH.degrees[place] & 1 == 0:
                    odd[size] = place
                    size += 1
            networks[count] = int(odd[: max(2, size)])
            count += 1
    for network in networks[:count]:
        for at, start in enumerate(Words(network)):
            for goal in Words(network)[at + 1 :]:
                _try(start, goal, joins)


def longest_path(ends: Words, places: int, lengths: Words, stops: Words) -> int:
    """Its length means nothing if `SEARCH.steps` is past the limit."""
    marked = mark()
    SEARCH.places = places
    _lay_out(ends, lengths, stops)
    SEARCH.order, SEARCH.degrees = allocate(len(SEARCH.exits))[:0], zeroed(len(SEARCH.exits))
    SEARCH.heap, SEARCH.waiting, SEARCH.tried = Words(0), 0, zeroed(4096 if len(lengths) > 24 else 64)
    count = len(SEARCH.place_of_end) >> 1
    joins = zeroed((count >> 6) + 1)
    for join in range(count):
        joins[join >> 6] |= 1 << join
    _try_networks(joins)
    length = 0
    while SEARCH.waiting > 0 and SEARCH.steps <= limits.STEPS:
        best = _pop()
        if not best.to_drop:
            length = -best.rank
            break
        for dropped in best.to_drop:
            joins = copied(best.joins)
            for at, word in enumerate(Words(dropped)):
                joins[at] &= ~word
            _try(best.start, best.goal, joins)
    release(marked)
    return length
