"""All chance is "a whole number below n", from splitmix64, whose one integer is a slot of the state."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from struct import Struct
from typing import TypeVar

from attrs import define

from rulesrun_interpreter.runtime.layout import Slots

_T = TypeVar("_T")
MASK = 2**64 - 1
_GAMMA = 0x9E3779B97F4A7C15
_SEVERAL, _MOST_AT_ONCE = 5, 200

# Given the names of the equally likely outcomes, repeats included: the position of one, or None to leave it to chance.
Script = Callable[[list[str]], int | None]


@define
class Scripted:
    """Stands in the state's slot for chance while a script decides outcomes."""

    script: Script
    seed: int


def mixed(value: int) -> int:
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 & MASK
    value = (value ^ value >> 27) * 0x94D049BB133111EB & MASK
    return value ^ value >> 31


def stream(seed: int, purpose: int) -> int:
    """The start of a stream that has nothing to do with the seed's own, or with another purpose's."""
    return mixed(mixed(seed + _GAMMA & MASK) + purpose * _GAMMA & MASK)


@cache
def _lanes(count: int) -> tuple[int, int, int, Struct]:
    ones = sum(1 << 128 * lane for lane in range(count))
    steps = sum((lane + 1) * _GAMMA << 128 * lane for lane in range(count))
    return ones, steps, ones * MASK, Struct("<" + "Q8x" * count)


def _outputs(source: int, count: int) -> tuple[int, ...]:
    """The generator's next values, worked out side by side in one large integer, 128 bits apart."""
    ones, steps, masks, layout = _lanes(count)
    values = source * ones + steps & masks
    values = ((values ^ values >> 30) & masks) * 0xBF58476D1CE4E5B9 & masks
    values = ((values ^ values >> 27) & masks) * 0x94D049BB133111EB & masks
    return layout.unpack((values ^ values >> 31).to_bytes(layout.size, "little"))


def draw(slots: Slots, at: int, pool: list[_T], count: int, name: Callable[[_T], str]) -> list[_T]:
    """Take so many from the pool, one by one. The last of a pool is taken without a draw."""
    source, drawn = slots[at], []
    if type(source) is not int:
        for _ in range(count):
            position = source.script([name(each) for each in pool]) if len(pool) > 1 else 0
            if position is None:
                seeded = [source.seed]
                drawn += draw(seeded, 0, pool, 1, name)
                source.seed = seeded[0]
            else:
                drawn.append(pool.pop(position))
        return drawn
    sizes = range(len(pool), max(1, len(pool) - count), -1)
    if _SEVERAL <= len(sizes) <= _MOST_AT_ONCE:
        drawn = [pool.pop(value * size >> 64) for value, size in zip(_outputs(source, len(sizes)), sizes, strict=True)]
        source, sizes = source + len(sizes) * _GAMMA & MASK, range(0)
    for size in sizes:
        source = value = source + _GAMMA & MASK
        value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 & MASK
        value = (value ^ value >> 27) * 0x94D049BB133111EB & MASK
        drawn.append(pool.pop((value ^ value >> 31) * size >> 64))
    slots[at] = source
    if len(drawn) < count:
        drawn.append(pool.pop())
    return drawn


def pick(slots: Slots, at: int, options: Sequence[_T], name: Callable[[_T], str]) -> _T:
    return draw(slots, at, list(options), 1, name)[0]
