"""Zones and variables: all that can change in a game."""

from __future__ import annotations

from functools import cached_property
from itertools import product
from math import prod
from typing import Any

from attrs import field, frozen

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.pieces import Family
from rulesrun_dsl.source import NOWHERE, Span

BOX = "box"


@frozen(eq=False)
class Owner:
    """What a store belongs to one each of. `first` is the run-time value of the first of them."""

    type: t.Named | t.Piece
    names: tuple[str, ...]
    first: int = 0

    @property
    def is_player(self) -> bool:
        return isinstance(self.type, t.Named) and self.type.domain.shape == "players"


@frozen(eq=False)
class Store:
    """One value for the game, or one for each owner. With two owners, a player and a place, the index is
    `player * places + place`. `type` is what reading it gives.
    """

    name: str
    type: t.Type = field(repr=False)
    owners: tuple[Owner, ...] = field(default=(), kw_only=True, repr=False)
    span: Span = field(default=NOWHERE, kw_only=True, repr=False)
    doc: str = field(default="", kw_only=True, repr=False)

    @property
    def count(self) -> int:
        return prod(len(owner.names) for owner in self.owners)

    def owner_names(self) -> list[tuple[str, ...]]:
        """The names of the owners at each index."""
        return list(product(*(owner.names for owner in self.owners)))


@frozen(eq=False)
class Variable(Store):
    """`own` marks those that the language keeps for itself: awarded points, the winners, the order of turns."""

    initial: Any = None
    own: bool = False


@frozen(eq=False)
class Zone(Store):
    """`kind` is bag, pile, row or slot. `viewers` has the seats that see it at each index, and is None if all do."""

    kind: str
    holds: t.Piece = field(repr=False)
    viewers: tuple[frozenset[int], ...] | None = field(default=None, repr=False)
    top_shown: bool = False
    count_hidden: bool = False
    # The board, if this is the only zone that its places have.
    only_zone_of: str | None = None

    @cached_property
    def family(self) -> Family:
        return self.holds.family

    @cached_property
    def is_box(self) -> bool:
        return self.name == BOX

    @property
    def empty(self) -> Any:
        return {"bag": 0, "slot": None}.get(self.kind, ())

    def pieces(self, content: Any) -> list[int]:
        """The pieces in a value of this zone: a pile's top first, and a bag's in declaration order."""
        if self.kind == "bag":
            return self.family.unpack(content)
        return ([] if content is None else [content]) if self.kind == "slot" else list(content)

    def content(self, pieces: list[int]) -> Any:
        if self.kind == "bag":
            return self.family.pack(pieces)
        return (pieces[0] if pieces else None) if self.kind == "slot" else tuple(pieces)

    def size(self, content: Any) -> int:
        if self.kind == "bag":
            return self.family.size(content)
        return int(content is not None) if self.kind == "slot" else len(content)

    def seen_by(self, seat: int | None, index: int) -> bool:
        return self.viewers is None or seat in self.viewers[index]
