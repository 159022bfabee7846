"""Values as they are known at load and kept in play, and the root of their types."""

from __future__ import annotations

from typing import TypeAlias

# A number, player, place or piece is an int, and yes/no a bool. A list or a record is a tuple. A bag is an int too,
# but an opaque one: only its `Family` reads or makes it.
Value: TypeAlias = "int | tuple[Value, ...] | None"
Items: TypeAlias = "tuple[Value, ...]"


class Type:
    """The kinds are in `types`. They name domains and pieces, whose attributes have types in turn."""

    __slots__ = ()


def as_int(value: Value) -> int:
    assert isinstance(value, int)
    return value


def as_items(value: Value) -> Items:
    assert isinstance(value, tuple)
    return value
