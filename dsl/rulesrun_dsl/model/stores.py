"""Zones and variables: all that can change in a game."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum, auto
from functools import cached_property
from itertools import product
from math import prod
from typing import Any, assert_never

from attrs import field, frozen

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.domains import Domain, Shape
from rulesrun_dsl.model.pieces import Family
from rulesrun_dsl.model.values import Value
from rulesrun_dsl.source import NOWHERE, Span

BOX = "box"


class ZoneKind(StrEnum):
    BAG = auto()
    PILE = auto()
    ROW = auto()
    SLOT = auto()


@frozen(eq=False)
class Owner:
    """What a store belongs to one each of. `first` is the run-time value of the first of them."""

    type: t.Named | t.Piece
    names: Sequence[str]
    first: int = 0

    @property
    def is_player(self) -> bool:
        return isinstance(self.type, t.Named) and self.type.domain.shape is Shape.PLAYERS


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
    """`own` marks those that the language keeps for itself: awarded points, the winners, the order of turns.

    One that `is_scratch` is the language's too, but holds a step's variable or result. No player is shown it.
    One that `is_picked` holds the pieces picked so far. It alone may keep a secret while a player decides.
    """

    initial: Value = None
    own: bool = False
    is_scratch: bool = False
    is_picked: bool = False


@frozen(eq=False)
class Zone(Store):
    """`viewers` has the seats that see it at each index, and is None if all do."""

    kind: ZoneKind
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

    # Play asks these all the time, and naming a member of an enum is slow.
    @cached_property
    def is_bag(self) -> bool:
        return self.kind is ZoneKind.BAG

    @cached_property
    def is_slot(self) -> bool:
        return self.kind is ZoneKind.SLOT

    @cached_property
    def is_pile(self) -> bool:
        return self.kind is ZoneKind.PILE

    @property
    def is_ordered(self) -> bool:
        return self.kind in (ZoneKind.PILE, ZoneKind.ROW)

    @property
    def empty(self) -> Value:
        match self.kind:
            case ZoneKind.BAG:
                return self.family.pack([])
            case ZoneKind.SLOT:
                return None
            case ZoneKind.PILE | ZoneKind.ROW:
                return ()
            case _:
                assert_never(self.kind)

    def pieces(self, content: Any) -> list[int]:
        """The pieces in a value of this zone: a pile's top first, and a bag's in declaration order."""
        if self.is_bag:
            return self.family.unpack(content)
        return ([] if content is None else [content]) if self.is_slot else list(content)

    def content(self, pieces: list[int]) -> Value:
        if self.is_bag:
            return self.family.pack(pieces)
        return (pieces[0] if pieces else None) if self.is_slot else tuple(pieces)

    def size(self, content: Any) -> int:
        if self.is_bag:
            return self.family.size(content)
        return int(content is not None) if self.is_slot else len(content)

    def seen_by(self, seat: int | None, index: int) -> bool:
        return self.viewers is None or seat in self.viewers[index]


@frozen(eq=False)
class Growth:
    """Where the places of a growing board lie. It grows `around` those whose zone of that name holds a piece.

    For each place, `position` has its column and row, or none while it is not in play; and `links` has the place in
    each direction, or none. `in_play` lists the places that have a position.
    """

    board: Domain
    around: str
    position: Variable
    links: Variable
    in_play: Variable


def growth_of(type: t.Type) -> Growth | None:
    """Of the board that has places of this type, if it grows."""
    growth = type.domain.growth if isinstance(type, t.Named) else None
    return growth if isinstance(growth, Growth) else None
