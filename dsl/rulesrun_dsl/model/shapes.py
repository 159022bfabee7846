"""Shapes on a grid or hex board: their pictures, their turns and flips, and the ways in which they can lie."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from rulesrun_dsl.model.domains import Domain, Point, Shape

# Cells of one board, each once and in the board's order.
Cells = tuple[int, ...]
FILLED, EMPTY = "Xx#■█", ".·□_"


class BadPicture(ValueError):
    """`problem` goes on from the picture as the subject of a sentence."""

    def __init__(self, problem: str, hint: str) -> None:
        self.problem, self.hint = problem, hint


def pictured(text: str, board: Domain) -> Cells:
    """The cells that a picture marks, as low on the board as they can lie, and then as far left."""
    rows = re.split(r" */ *|\r?\n", text)
    how = "draw its rows from the top, with `X` for a cell and `.` for a gap, as in `X.. / XXX`"
    if strange := next((mark for row in rows for mark in row if mark not in FILLED + EMPTY), None):
        raise BadPicture(f"is no picture of a shape: it has {'a space' if strange.isspace() else f'`{strange}`'}", how)
    if len(set(map(len, rows))) > 1:
        raise BadPicture("has rows of different lengths", "write `.` for each gap, at the end of a row too")
    points = [(across, -down) for down, row in enumerate(rows) for across, mark in enumerate(row) if mark in FILLED]
    if not points:
        raise BadPicture("marks no cell", how)
    lowest = next(_slid(points, board), None) if len(points) <= len(board.names) else None
    if lowest is None:
        raise BadPicture(f"does not fit on the board `{board.name}`", "draw it the way round that it fits")
    return lowest


def picture(cells: Iterable[int], board: Domain) -> list[list[bool]]:
    """Whether each place of the smallest box round the cells is one of them, in rows from the top."""
    points = set(map(board.coordinates, cells))
    columns, rows = (range(min(each), max(each) + 1) for each in zip(*points, strict=True)) if points else ((), ())
    return [[(column, row) in points for column in columns] for row in reversed(rows)]


def picture_in_a_line(cells: Iterable[int], board: Domain) -> str:
    """As it may be written."""
    return " / ".join("".join(FILLED[0] if each else EMPTY[0] for each in row) for row in picture(cells, board))


def orientations(points: Sequence[Point], board: Domain, turned: bool, flipped: bool) -> Iterator[list[Point]]:
    """The points as they are and after each turn clockwise; then the same, flipped from left to right."""
    is_hex = board.shape is Shape.HEX
    mirrored = [(-column - row if is_hex else -column, row) for column, row in points]
    for side in [list(points), mirrored] if flipped else [list(points)]:
        for _ in range((6 if is_hex else 4) if turned else 1):
            yield side
            side = [(column + row if is_hex else row, -column) for column, row in side]


def different_orientations(points: Sequence[Point], board: Domain, turned: bool, flipped: bool) -> list[list[Point]]:
    return list({_from_first(each): each for each in orientations(points, board, turned, flipped)}.values())


def placements(ways: Iterable[Sequence[Point]], board: Domain) -> Iterator[Cells]:
    """Each of these orientations, wherever it lies wholly on the board."""
    return (cells for way in ways for cells in _slid(way, board))


def _from_first(points: Iterable[Point]) -> tuple[Point, ...]:
    """The steps to each point from the first, in the order of a board's cells."""
    ordered = sorted(set(points), key=lambda point: point[::-1])
    return tuple((column - ordered[0][0], row - ordered[0][1]) for column, row in ordered)


def _slid(points: Iterable[Point], board: Domain) -> Iterator[Cells]:
    steps = _from_first(points)
    cells = {board.coordinates(cell): cell for cell in range(len(board.names))}
    for column, row in cells if steps else ():
        if all((column + across, row + up) in cells for across, up in reversed(steps)):
            yield tuple(cells[column + across, row + up] for across, up in steps)
