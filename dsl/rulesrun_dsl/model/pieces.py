"""The named things of a game: players, places, kinds and pieces.

Each is a small whole number at run time: its position in its `Domain`, or in its `Family` of pieces.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import compress
from math import prod
from struct import Struct
from typing import TYPE_CHECKING, Any

from attrs import Factory, define, field, frozen

from rulesrun_dsl.source import NOWHERE, Span

if TYPE_CHECKING:
    from rulesrun_dsl.model.types import Type

DIRECTIONS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
_STEPS = {
    "grid": ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)),
    # Each row of a hex board stands half a cell to the right of the one below.
    "hex": (None, (0, 1), (1, 0), (1, -1), None, (0, -1), (-1, 0), (-1, 1)),
}
_SMALLEST_BAG = 127
_FEW_PIECES = 8


@frozen(eq=False)
class Attribute:
    """`values` has one for each place, or for each face of a piece type."""

    name: str
    type: Type
    values: tuple[Any, ...]


@define(eq=False)
class Domain:
    """Players, a kind or a board. `shape` is players, kind, list, ring, grid, hex or graph."""

    name: str
    shape: str
    names: tuple[str, ...] = field(repr=False)
    columns: int = 0
    links: tuple[tuple[int, ...], ...] = field(default=(), repr=False)
    attributes: dict[str, Attribute] = field(factory=dict, repr=False)
    span: Span = field(default=NOWHERE, repr=False)
    doc: str = ""

    @property
    def is_board(self) -> bool:
        return self.shape not in ("players", "kind")

    @property
    def is_grid(self) -> bool:
        return self.shape in _STEPS

    @property
    def is_numbered(self) -> bool:
        return bool(self.names) and self.names[0] == "1"

    @property
    def rows(self) -> int:
        return len(self.names) // self.columns

    @property
    def directions(self) -> tuple[int, ...]:
        return tuple(index for index, step in enumerate(_STEPS[self.shape]) if step)

    def at(self, column: int, row: int) -> int | None:
        """The cell of a grid, counting from 1 at the bottom left."""
        inside = 1 <= column <= self.columns and 1 <= row <= self.rows
        return (row - 1) * self.columns + column - 1 if inside else None

    def toward(self, cell: int, direction: int) -> int | None:
        step = _STEPS[self.shape][direction]
        row, column = divmod(cell, self.columns)
        return self.at(column + 1 + step[0], row + 1 + step[1]) if step else None

    def neighbours(self, place: int) -> tuple[int, ...]:
        if self.shape == "graph":
            return self.links[place]
        if self.is_grid:
            sides = self.directions if self.shape == "hex" else self.directions[::2]
            return tuple(cell for side in sides if (cell := self.toward(place, side)) is not None)
        size = len(self.names)
        beside = [other % size if self.shape == "ring" else other for other in (place - 1, place + 1)]
        return tuple(dict.fromkeys(other for other in beside if 0 <= other < size and other != place))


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
    values: tuple[Any, ...]
    start: Any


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

    def state_of(self, piece: int) -> tuple[Any, ...]:
        rest, values = (piece - self.first) % self.states, []
        for part in reversed(self.changing):
            rest, index = divmod(rest, len(part.values))
            values.append(part.values[index])
        return tuple(reversed(values))

    def piece(self, face: int, state: Iterable[Any] | None = None) -> int:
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
