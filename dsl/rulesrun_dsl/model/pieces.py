"""Pieces: their faces and states, and the families that number them and lay out their bags."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import compress
from math import prod
from struct import Struct

from attrs import Factory, define, field, frozen

from rulesrun_dsl.model.domains import Attribute
from rulesrun_dsl.model.values import Items, Type, Value
from rulesrun_dsl.source import NOWHERE, Span

_SMALLEST_BAG = 127
_FEW_PIECES = 8


@frozen(eq=False)
class Face:
    name: str
    copies: int
    span: Span = field(repr=False)
    doc: str = ""


@frozen(eq=False)
class Changing:
    """One part of a piece's state, with the values that it can take."""

    name: str
    type: Type
    values: Items
    start: Value


@define(eq=False)
class PieceType:
    """Its pieces are numbered from `first` in its family: face by face, and within a face state by state."""

    name: str
    family: Family = field(repr=False)
    first: int
    faces: tuple[Face, ...] = field(repr=False)
    changing: tuple[Changing, ...] = field(repr=False)
    attributes: dict[str, Attribute] = field(factory=dict, repr=False)
    span: Span = field(default=NOWHERE, repr=False)
    doc: str = ""

    @cached_property
    def states(self) -> int:
        return prod(len(part.values) for part in self.changing)

    @property
    def pieces(self) -> range:
        return range(self.first, self.first + len(self.faces) * self.states)

    @cached_property
    def bits(self) -> int:
        """A bit for each of its pieces."""
        return (1 << len(self.pieces)) - 1 << self.first

    def face_of(self, piece: int) -> int:
        return (piece - self.first) // self.states

    def state_of(self, piece: int) -> Items:
        rest, values = (piece - self.first) % self.states, []
        for part in reversed(self.changing):
            rest, index = divmod(rest, len(part.values))
            values.append(part.values[index])
        return tuple(reversed(values))

    def piece(self, face: int, state: Iterable[Value] | None = None) -> int:
        """The piece with this face, in this state or else in its starting state."""
        index = face
        for part, value in zip(self.changing, state or (part.start for part in self.changing), strict=True):
            index = index * len(part.values) + part.values.index(value)
        return self.first + index

    def all_states(self, piece: int) -> range:
        start = self.first + self.face_of(piece) * self.states
        return range(start, start + self.states)


@define(eq=False, slots=False)
class Family:
    """Piece types that share a zone, and so share one numbering and one layout of bags.

    A bag is one integer with a field of `width` bits for each piece. No bag holds more than `capacity` pieces
    in all, which leaves the top bit of each field free as a guard, and makes `bag % full` its size.
    """

    types: list[PieceType] = Factory(list)
    names: list[str] = field(factory=list, repr=False)
    type_of: list[PieceType] = field(factory=list, repr=False)
    is_complete: bool = False

    @cached_property
    def total(self) -> int:
        return sum(face.copies for type in self.types for face in type.faces)

    @cached_property
    def width(self) -> int:
        bits = max(_SMALLEST_BAG, 2 * self.total).bit_length() + 1
        # With many pieces, fields of whole bytes let `struct` take a bag apart.
        return bits if len(self.names) <= _FEW_PIECES else 8 if bits <= 8 else 16

    @cached_property
    def _fields(self) -> Struct | None:
        return Struct(f"<{len(self.names)}{'B' if self.width == 8 else 'H'}") if self.width in (8, 16) else None

    @cached_property
    def full(self) -> int:
        return (1 << self.width) - 1

    @cached_property
    def capacity(self) -> int:
        return self.full >> 1

    @cached_property
    def ones(self) -> int:
        """One of every piece."""
        return ((1 << self.width * len(self.names)) - 1) // self.full

    @cached_property
    def guards(self) -> int:
        return self.ones << self.width - 1

    @cached_property
    def all_differ(self) -> bool:
        return all(face.copies <= 1 for type in self.types for face in type.faces)

    @cached_property
    def has_state(self) -> bool:
        return any(type.changing for type in self.types)

    @cached_property
    def blanks(self) -> tuple[int, ...]:
        """Each piece as it lies in the box: in its starting state."""
        return tuple(type.piece(type.face_of(piece)) for piece, type in enumerate(self.type_of))

    @cached_property
    def everything(self) -> int:
        return sum(
            face.copies << self.width * type.piece(index)
            for type in self.types
            for index, face in enumerate(type.faces)
        )

    def pack(self, pieces: Iterable[int]) -> int:
        width, bag = self.width, 0
        for piece in pieces:
            bag += 1 << width * piece
        return bag

    def counts(self, bag: int) -> Iterator[tuple[int, int]]:
        """Each piece in a bag with its count, in declaration order."""
        width, found = self.width, []
        while bag:
            piece = (bag.bit_length() - 1) // width
            count = bag >> piece * width
            bag -= count << piece * width
            found.append((piece, count))
        return reversed(found)

    def faces(self, bag: int) -> list[int]:
        """Each piece in a bag once, in declaration order."""
        fields, pieces = self._fields, len(self.names)
        if fields is None or bag.bit_count() * 12 < pieces:
            return [piece for piece, _ in self.counts(bag)]
        data = bag.to_bytes(fields.size, "little")
        return [*compress(range(pieces), data if fields.size == pieces else fields.unpack(data))]

    def unpack(self, bag: int) -> list[int]:
        if bag & self.ones == bag:
            return self.faces(bag)
        pieces: list[int] = []
        if self._fields and len(self.names) <= 12 * bag.bit_count():
            counts = self._fields.unpack(bag.to_bytes(self._fields.size, "little"))
            for piece in compress(range(len(counts)), counts):
                pieces += [piece] * counts[piece]
            return pieces
        for piece, count in self.counts(bag):
            pieces += [piece] * count
        return pieces

    def size(self, bag: int) -> int:
        return bag % self.full

    def within(self, part: int, whole: int) -> bool:
        return (whole + self.guards - part) & self.guards == self.guards

    def without(self, bag: int, part: int) -> int:
        """What is left of a bag after taking as much of `part` as it has."""
        difference = bag + self.guards - part
        return difference & ((difference & self.guards) >> self.width - 1) * self.capacity

    def union(self, bag: int, other: int) -> int:
        """Of each piece, as many as whichever bag has more."""
        return bag + self.without(other, bag) if other else bag

    def mask(self, bag: int) -> int:
        """A filter, for `&`, that keeps every piece of which the bag has any."""
        return (((bag + self.guards - self.ones) & self.guards) >> self.width - 1) * self.capacity

    def blanked(self, bag: int) -> int:
        if not self.has_state:
            return bag
        return sum(count << self.width * self.blanks[piece] for piece, count in self.counts(bag))

    def mask_of(self, pieces: Iterable[int]) -> int:
        return sum(self.capacity << self.width * piece for piece in set(pieces))

    def has(self, bag: int, piece: int) -> bool:
        """Whether a bag has any of the piece, or a mask keeps it."""
        return bool(bag >> self.width * piece & self.full)


def maker_name(type_name: str) -> str:
    """What builds a piece from its attributes: `PlayingCard` has `playing_card(...)`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", type_name).lower()
