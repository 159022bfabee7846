"""The corners and edges of a square or hex board, and what touches what.

A corner is a point, with cells laid like bricks two wide and one high: so a hexagon has three points on its top and
three on its bottom. The outline of a cell, edge or corner is the points that it has.
"""

from __future__ import annotations

from rulesrun_dsl.model.domains import Domain, Outline, Point, Shape

# Each corner or edge of a cell, from the middle of its bottom. One that cells share takes the earliest name here.
_CORNERS: dict[Shape, dict[str, tuple[Point, ...]]] = {
    Shape.GRID: {"top_right": ((1, 1),), "top_left": ((-1, 1),), "bottom_right": ((1, 0),), "bottom_left": ((-1, 0),)},
    Shape.HEX: {
        **{"top": ((0, 1),), "bottom": ((0, 0),), "top_right": ((1, 1),), "top_left": ((-1, 1),)},
        **{"bottom_right": ((1, 0),), "bottom_left": ((-1, 0),)},
    },
}
_EAST, _WEST = ((1, 0), (1, 1)), ((-1, 0), (-1, 1))
_EDGES: dict[Shape, dict[str, tuple[Point, ...]]] = {
    Shape.GRID: {"east": _EAST, "north": ((-1, 1), (1, 1)), "west": _WEST, "south": ((-1, 0), (1, 0))},
    Shape.HEX: {
        **{"east": _EAST, "northeast": ((0, 1), (1, 1)), "northwest": ((-1, 1), (0, 1))},
        **{"west": _WEST, "southwest": ((-1, 0), (0, 0)), "southeast": ((0, 0), (1, 0))},
    },
}


def foot_of(grid: Domain, cell: int) -> Point:
    """The middle of a cell's bottom."""
    column, row = grid.coordinates(cell)
    return 2 * column + (row if grid.shape is Shape.HEX else 0), row


def corners_of(grid: Domain) -> dict[Outline, str]:
    return _named(grid, _CORNERS[grid.shape])


def edges_of(grid: Domain) -> dict[Outline, str]:
    return _named(grid, _EDGES[grid.shape])


def _named(grid: Domain, parts: dict[str, tuple[Point, ...]]) -> dict[Outline, str]:
    """Each once, from left to right and from the bottom up."""
    names: dict[Outline, str] = {}
    for part, offsets in parts.items():
        for cell, name in enumerate(grid.names):
            names.setdefault(_placed(grid, cell, offsets), f"{name}_{part}")
    in_order = sorted(names, key=lambda outline: (sum(y for _, y in outline), sum(x for x, _ in outline)))
    return {outline: names[outline] for outline in in_order}


def _placed(grid: Domain, cell: int, offsets: tuple[Point, ...]) -> Outline:
    x, y = foot_of(grid, cell)
    return frozenset((x + across, y + up) for across, up in offsets)


def edge_ends(grid: Domain) -> tuple[tuple[int, int], ...]:
    """The two corners of each edge."""
    corners = {point: at for at, (point,) in enumerate(corners_of(grid))}
    pairs = ([corners[point] for point in edge] for edge in edges_of(grid))
    return tuple((min(pair), max(pair)) for pair in pairs)


def _outlines(board: Domain) -> tuple[Outline, ...]:
    if not board.is_grid:
        return board.outlines
    offsets = tuple(point for (point,) in _CORNERS[board.shape].values())
    return tuple(_placed(board, cell, offsets) for cell in range(len(board.names)))


def touching(board: Domain, others: Domain) -> tuple[tuple[int, ...], ...]:
    """For each place, the `others` that are part of it or that it is part of; or, of its own sort, that meet it."""
    theirs, at_point = _outlines(others), dict[Point, list[int]]()
    for other, outline in enumerate(theirs):
        for point in outline:
            at_point.setdefault(point, []).append(other)

    def touches(one: Outline, other: Outline) -> bool:
        return one != other if len(one) == len(other) else one < other or other < one

    return tuple(
        tuple(sorted({other for point in outline for other in at_point[point] if touches(outline, theirs[other])}))
        for outline in _outlines(board)
    )
