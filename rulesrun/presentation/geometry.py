"""Where the places of a board lie."""

from __future__ import annotations

from collections.abc import Sequence
from math import cos, pi, sin, sqrt

from attrs import evolve, frozen

from rulesrun.presentation.table import Board, Cell, Place, Point

_HEX_RADIUS = 1 / sqrt(3)
_HEX_ROW = 1.5 * _HEX_RADIUS
_SQUARE = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))
_HEX = tuple((_HEX_RADIUS * sin(at * pi / 3), -_HEX_RADIUS * cos(at * pi / 3)) for at in range(6))
# Round a place that has no outline.
_MARGIN = 0.5


@frozen
class Spot:
    """As in `Place`."""

    centre: Point = (0.0, 0.0)
    outline: tuple[Point, ...] = ()
    lattice: tuple[Cell, ...] = ()


def cell_spot(cell: Cell, is_hex: bool) -> Spot:
    column, row = cell
    x, y = (column + row / 2, -row * _HEX_ROW) if is_hex else (column, -row)
    return Spot((x, y), tuple((x + across, y + down) for across, down in (_HEX if is_hex else _SQUARE)), (cell,))


def outline_spot(outline: frozenset[Cell], is_hex: bool) -> Spot:
    """Of a corner or an edge."""
    bricks = tuple(sorted(outline))
    points = tuple(_brick_point(each, is_hex) for each in bricks)
    return Spot(_middle(points), points if len(points) > 1 else (), bricks)


def _brick_point(brick: Cell, is_hex: bool) -> Point:
    across, up = brick
    if not is_hex:
        return across / 2, 0.5 - up
    is_a_hexs_foot = (across - up) % 2 == 0
    return across / 2, -up * _HEX_ROW + (_HEX_RADIUS if is_a_hexs_foot else _HEX_RADIUS / 2)


def join_spot(one: Spot, other: Spot) -> Spot:
    return Spot(_middle((one.centre, other.centre)), (one.centre, other.centre))


def ring_spots(count: int) -> list[Spot]:
    """Clockwise from the top, with neighbours 1 apart."""
    radius = 0.5 / sin(pi / max(count, 2))
    angles = (2 * pi * (at + 0.5) / count for at in range(count))
    return [Spot((radius * sin(angle), -radius * cos(angle))) for angle in angles]


def _middle(points: Sequence[Point]) -> Point:
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)


def framed(board: Board) -> Board:
    """Moved so that it starts at (0, 0), and with its size."""
    points = [point for place in board.places for point in place.outline or _round_about(place.centre)]
    if not points:
        return board
    left, top = min(x for x, _ in points), min(y for _, y in points)

    def moved(point: Point) -> Point:
        return round(point[0] - left, 3), round(point[1] - top, 3)

    def places(each: Board) -> tuple[Place, ...]:
        return tuple(evolve(at, centre=moved(at.centre), outline=tuple(map(moved, at.outline))) for at in each.places)

    size = moved((max(x for x, _ in points), max(y for _, y in points)))
    layers = tuple(evolve(layer, places=places(layer), size=size) for layer in board.layers)
    return evolve(board, places=places(board), layers=layers, size=size)


def _round_about(centre: Point) -> tuple[Point, Point]:
    return (centre[0] - _MARGIN, centre[1] - _MARGIN), (centre[0] + _MARGIN, centre[1] + _MARGIN)
