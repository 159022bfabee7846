"""The subset of Python that the native library is written in means what it means in Python."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesrun_interpreter.backend.wasm.assembly import Module
from rulesrun_interpreter.backend.wasm.host import Instance
from rulesrun_interpreter.backend.wasm.library.arena import MOST_BYTES, allocate, mark, release, reserve
from rulesrun_interpreter.backend.wasm.library.primitives import (
    NONE,
    Fault,
    Known,
    Struct,
    Words,
    constant,
    inline,
    size_of,
    sqrt,
    static,
    table,
)
from rulesrun_interpreter.backend.wasm.subset.names import NotInSubset


def arithmetic(a: int, b: int) -> int:
    total = a * b - (a >> 2) + (b << 3) + (a ^ ~b) + min(a, b, 7) - max(a, -b) + abs(a) + a // 8 + a % 4 + a % 7
    if b != 0 and not a > 900:
        total += a // b * 3 + a % b
    return total if -5 <= a < b or a == 3 else -total


def loops(a: int, b: int) -> int:
    total = 0
    for i in range(a % 20, b % 30):
        if i % 3 == 0:
            continue
        for j in range(i, -1, -2):
            if j == 5:
                break
            total += j
    while a > 0:
        a, total = a >> 1, total + a
    return total


def floats(a: int, b: int) -> int:
    x = float(a) / 3.0 - float(b) * 0.25
    return int(max(x, -x * 2.0) * 100.0) + (1 if x <= 1.5 else 0)


def gcd(a: int, b: int) -> int:
    return abs(a) if b == 0 else gcd(b, a % b)


@inline
def clamped(value: int, most: int) -> int:
    if value > most:
        return most
    value += 1
    return value


def twice(change: Callable[[int, int], int], value: int, other: Known) -> int:
    return change(change(value, other), other)


def specialised(a: int, b: int) -> int:
    return twice(clamped, a, 10) * 1000 + twice(gcd, b, 12) + a


def checked(value: int) -> int:
    if value % 3 == 0:
        raise Fault
    return value


def catching(a: int, b: int) -> int:
    try:
        total = checked(a) + 1
    except Fault:
        total = -1
    return total + checked(b)


class Link(Struct):
    weight: float
    items: Words
    onward: Link


class Counter(Struct):
    count: int


COUNTER = static(Counter)
SCALE = constant(lambda facts: facts["scale"])
ROWS = table(lambda facts: [[1, 2, 3], None, [facts["scale"]]])


def counted() -> int:
    COUNTER.count += 1
    return COUNTER.count


def linked(items: Words) -> int:
    first = Link(0)
    for at, item in enumerate(items):
        link = Link(reserve(size_of(Link)))
        link.weight, link.items, link.onward = sqrt(float(item)), items[at:], first
        first = link
    total = 0
    while first:
        total = total * 100 + int(first.weight) * 10 + len(first.items)
        first = first.onward
    return total


def tabled() -> int:
    COUNTER.count = 4
    in_order = COUNTER.count * 10 + counted()
    return in_order * 1000 + Words(ROWS[0])[1:3][1] * SCALE + Words(ROWS[2])[0] + (ROWS[1] == NONE)


def filled(count: int) -> int:
    before = mark()
    words = allocate(count)
    words[count - 1] = 7
    release(before)
    return words[count - 1]


def mixing(a: int) -> int:
    return int(a * 0.5)


AS_IN_PYTHON = [arithmetic, loops, floats, gcd, specialised, catching]


@cache
def instance():
    return Instance(Module({"scale": 20}), [*AS_IN_PYTHON, linked, tabled, filled])


def outcome(function, *args):
    try:
        return function(*args)
    except Fault:
        return "fault"


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(-1000, 1000), st.integers(-1000, 1000))
def test_compiled_functions_give_what_python_gives(a, b):
    for function in AS_IN_PYTHON:
        assert outcome(instance().call, function, a, b) == outcome(function, a, b), function.__name__


def test_structs_slices_and_tables():
    assert instance().call(linked, instance().put([4, 9, 25])) == 513223
    assert instance().call(tabled) == 45_081


def test_the_arena_has_a_limit_and_works_after_a_fault():
    assert instance().call(filled, 1_000_000) == 7
    with pytest.raises(Fault):
        instance().call(filled, MOST_BYTES)
    assert instance().call(filled, 10) == 7


def test_what_is_outside_the_subset_is_refused():
    with pytest.raises(NotInSubset, match="mixed"):
        Instance(Module(), [mixing])
