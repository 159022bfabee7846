"""Players, kinds and boards. A player, value or place is its position in its `Domain`."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from enum import StrEnum, auto

from attrs import define, field, frozen

from rulesrun_dsl.model.values import Items, Type
from rulesrun_dsl.source import NOWHERE, Span

Point = tuple[int, int]
# The corners that a cell, edge or corner has: see `outlines`.
Outline = frozenset[Point]


class Shape(StrEnum):
    PLAYERS = auto()
    KIND = auto()
    LIST = auto()
    RING = auto()
    GRID = auto()
    HEX = auto()
    GRAPH = auto()
    JOINS = auto()
    GROWING = auto()
    PAIRS = auto()


DIRECTIONS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")


_STEPS = {
    Shape.GRID: ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)),
    # Each row of a hex board stands half a cell to the right of the one below.
    Shape.HEX: (None, (0, 1), (1, 0), (1, -1), None, (0, -1), (-1, 0), (-1, 1)),
}


@frozen(eq=False)
class Attribute:
    """`values` has one for each place, or for each face of a piece type."""

    name: str
    type: Type
    values: Items


@define(eq=False)
class Domain:
    """Players, a kind or a board. Each place of a board of joins has two `ends`, on the board that it is `between`.

    A hexagon is a hex board that has only some `cells`, by column and row. A board of the corners or edges of a `grid`
    has their `outlines`. All the pairs of two types are a domain too, with those types as its `parts`.
    A board that grows has a number for each place that it may come to need, and its cells lie as on its `lattice`.
    """

    name: str
    shape: Shape
    names: Sequence[str] = field(repr=False)
    columns: int = 0
    links: tuple[tuple[int, ...], ...] = field(default=(), repr=False)
    attributes: dict[str, Attribute] = field(factory=dict, repr=False)
    span: Span = field(default=NOWHERE, repr=False)
    doc: str = ""
    between: Domain | None = field(default=None, repr=False)
    ends: tuple[tuple[int, int], ...] = field(default=(), repr=False)
    cells: tuple[Point, ...] = field(default=(), repr=False)
    grid: Domain | None = field(default=None, repr=False)
    outlines: tuple[Outline, ...] = field(default=(), repr=False)
    parts: tuple[Type, ...] = field(default=(), repr=False)
    lattice: Shape | None = None
    # Its `stores.Growth`, which names this board in turn.
    growth: object = field(default=None, repr=False)

    @property
    def is_board(self) -> bool:
        return self.shape not in (Shape.PLAYERS, Shape.KIND, Shape.PAIRS)

    @property
    def is_grid(self) -> bool:
        return self.shape in _STEPS

    @property
    def is_numbered(self) -> bool:
        return bool(self.names) and self.names[0] == "1"

    @property
    def rows(self) -> int:
        return self.coordinates(len(self.names) - 1)[1]

    @property
    def directions(self) -> tuple[int, ...]:
        return tuple(index for index, step in enumerate(self.steps) if step)

    @property
    def steps(self) -> tuple[Point | None, ...]:
        """The columns and rows that each direction goes."""
        return _STEPS[self.lattice or self.shape]

    @property
    def is_hex(self) -> bool:
        return (self.lattice or self.shape) is Shape.HEX

    @property
    def has_directions(self) -> bool:
        return self.is_grid or self.lattice is not None

    @property
    def sides(self) -> tuple[int, ...]:
        """The directions in which a cell shares a side with the next."""
        return self.directions if self.is_hex else self.directions[::2]

    def turned(self, direction: int, turns: int) -> int | None:
        """Clockwise, by quarters or sixths of a full turn. Hexes have no north or south to turn."""
        directions = self.directions
        if direction not in directions:
            return None
        at = directions.index(direction) + turns * len(directions) // len(self.sides)
        return directions[at % len(directions)]

    def at(self, column: int, row: int) -> int | None:
        """The cell of a grid, counting from 1 at the bottom left."""
        if self.cells:
            found = bisect_left(self.cells, (row, column), key=lambda cell: cell[::-1])
            return found if self.cells[found : found + 1] == ((column, row),) else None
        inside = 1 <= column <= self.columns and 1 <= row <= self.rows
        return (row - 1) * self.columns + column - 1 if inside else None

    def coordinates(self, cell: int) -> Point:
        """The column and row of a cell."""
        return self.cells[cell] if self.cells else (cell % self.columns + 1, cell // self.columns + 1)

    def toward(self, cell: int, direction: int) -> int | None:
        step = _STEPS[self.shape][direction]
        column, row = self.coordinates(cell)
        return self.at(column + step[0], row + step[1]) if step else None

    def neighbours(self, place: int) -> tuple[int, ...]:
        if self.shape is Shape.GRAPH:
            return self.links[place]
        if self.is_grid:
            return tuple(cell for side in self.sides if (cell := self.toward(place, side)) is not None)
        size = len(self.names)
        beside = [other % size if self.shape is Shape.RING else other for other in (place - 1, place + 1)]
        return tuple(dict.fromkeys(other for other in beside if 0 <= other < size and other != place))

    @property
    def own_fields(self) -> tuple[str, ...]:
        """What every player or place has without being declared."""
        if self.parts:
            return ()
        of_players = ("score", "eliminated") if self.shape is Shape.PLAYERS else ()
        return ("number", *of_players, *(("column", "row") if self.has_directions else ()))
