"""How one value of a view or a memory is written as numbers, and the least and the most that each can be."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulesrun.adapters.ranges import Range, range_of
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.stores import Zone, ZoneKind

Array = NDArray[np.float32]
# Puts one value into a list of zeros, at the positions from a given one on.
Writer = Callable[[Array, int, Any], None]

# So many positions of an ordered zone are told piece by piece. All are told by number.
_DETAILED = {ZoneKind.PILE: 2, ZoneKind.ROW: 12, ZoneKind.SLOT: 1}
_LONGEST_LIST = 64
FLAG: Range = (0, 1)


class Field(NamedTuple):
    """`ranges` has one for each of its numbers."""

    ranges: list[Range]
    write: Writer


def _names(type: t.Type) -> list[Any]:
    return [t.plain(type, value) for value in t.values_of(type) or ()]


def _index(names: list[Any]) -> dict[Any, int]:
    return {name: at for at, name in enumerate(names)}


def _copies(holds: t.Piece) -> list[int]:
    return [type.faces[type.face_of(piece)].copies for type in holds.types for piece in type.pieces]


def _most_held(zone: Zone) -> int:
    return 1 if zone.is_slot else sum(face.copies for type in zone.holds.types for face in type.faces)


def _longest(zone: Zone) -> int:
    return 0 if zone.is_bag else _most_held(zone)


def _detailed(zone: Zone) -> int:
    return min(_longest(zone), _DETAILED.get(zone.kind, 0))


def _counts(zone: Zone) -> list[Range]:
    most = _most_held(zone)
    return [(0, min(copies, most)) for copies in _copies(zone.holds)]


def seen_zone(zone: Zone) -> Field:
    """In order: the size, or -1 if it is hidden; the count of each piece; the first positions; every position."""
    index = _index(_names(zone.holds))
    kinds, is_seen = len(index), zone.viewers is None or any(zone.viewers)
    detailed, numbered = (_detailed(zone), _longest(zone)) if is_seen and zone.is_ordered else (0, 0)

    def write(numbers: Array, start: int, pieces: list[str | None] | None) -> None:
        numbers[start] = -1 if pieces is None else len(pieces)
        for at, name in enumerate(pieces or ()):
            if name is not None:
                numbers[start + 1 + index[name]] += 1
                if at < detailed:
                    numbers[start + 1 + (1 + at) * kinds + index[name]] = 1
                if at < numbered:
                    numbers[start + 1 + (1 + detailed) * kinds + at] = 1 + index[name]

    size: Range = (-1 if zone.count_hidden else 0, _most_held(zone))
    counts = _counts(zone) if is_seen or zone.top_shown else []
    return Field([size, *counts, *[FLAG] * (detailed * kinds), *[(0, kinds)] * numbered], write)


def known_zones(zones: list[Zone]) -> Field:
    """The count of each piece known to be there; then, for the first positions, the pieces that each may be.

    Only the box is several zones.
    """
    index = _index([name for zone in zones for name in _names(zone.holds)])
    detailed = max(map(_detailed, zones), default=0)

    def write(numbers: Array, start: int, memory: dict[str, Any] | None) -> None:
        if memory is None:
            return
        for name in memory["known"]:
            numbers[start + index[name]] += 1
        for at, possible in enumerate(memory["positions"][:detailed], 1):
            for name in possible or ():
                numbers[start + at * len(index) + index[name]] = 1

    return Field([count for zone in zones for count in _counts(zone)] + [FLAG] * (detailed * len(index)), write)


def seen_value(type: t.Type, within: Range | None = None) -> Field:
    """A number is itself; a thing is one of a row; a bag has its counts; a list has its length, and then its items."""
    inner = t.definite(type)
    if isinstance(inner, t.Named | t.Piece | t.Bag):
        index = _index(_names(inner.item if isinstance(inner, t.Bag) else inner))

        def count(numbers: Array, start: int, value: Any) -> None:
            for name in value if isinstance(value, list) else [value]:
                numbers[start + index[name]] += 1

        most = inner.family.capacity if isinstance(inner, t.Bag) else 1
        return _or_none(type, [(0, most)] * len(index), count)
    if isinstance(inner, t.List):
        (ranges, write_item), longest = seen_value(inner.item), min(inner.longest, _LONGEST_LIST)

        def items(numbers: Array, start: int, value: list[Any]) -> None:
            numbers[start] = len(value)
            for at, item in enumerate(value[:longest]):
                write_item(numbers, start + 1 + at * len(ranges), item)

        return _or_none(type, [(0, inner.longest), *ranges * longest], items)

    def number(numbers: Array, start: int, value: int | None) -> None:
        numbers[start] = value or 0

    return _or_none(type, [within or range_of(inner)], number)


def _or_none(type: t.Type, ranges: list[Range], write: Writer) -> Field:
    def optional(numbers: Array, start: int, value: Any) -> None:
        if value is None:
            numbers[start + len(ranges)] = 1
        else:
            write(numbers, start, value)

    return Field([*ranges, FLAG], optional) if isinstance(type, t.Maybe) else Field(ranges, write)
