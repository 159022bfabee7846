"""A map: named places where they lie, and lines for their joins."""

from __future__ import annotations

from collections.abc import Sequence

from rulesrun.presentation.ink import BOLD, DIM, Ink, ink, joined
from rulesrun.presentation.table import Board, Cell, Place
from rulesrun.terminal.drawing.columns import marked
from rulesrun.terminal.drawing.sheet import Sheet

_WIDEST, _TALLEST, _TALLEST_SKETCH = 100, 20, 12
_CELLS_A_COLUMN, _LINES_A_ROW = 24, 4
# A sketch has eight columns and rows to a join.
_CELLS_A_SKETCHED_COLUMN, _LINES_A_SKETCHED_ROW = 2.5, 0.5
_MOST_JOINS = 500


def drawn_map(board: Board, width: int) -> list[Ink]:
    """What is at a place is written after its name, and what is on a join in place of its symbol.

    Empty if there is no room for all the words.
    """
    names = [joined([place.thing.symbol.styled(BOLD), _held(place)], ":") for place in board.places]
    width, longest, joins = min(width, _WIDEST), max(name.width for name in names), _joins(board)
    if longest > width or len(joins) > _MOST_JOINS:
        return []
    across, up = zip(*(place.lattice[0] for place in board.places), strict=True)
    if board.is_sketched:
        columns = _scaled(across, _CELLS_A_SKETCHED_COLUMN, width - longest)
        rows = _scaled(up, _LINES_A_SKETCHED_ROW, _TALLEST_SKETCH)
    else:
        columns, rows = _scaled(across, _CELLS_A_COLUMN, width - longest), _scaled(up, _LINES_A_ROW, _TALLEST)
    points = [(longest // 2 + column, max(rows) - row) for column, row in zip(columns, rows, strict=True)]
    sheet = Sheet(width, max(rows) + 1)
    if not all(sheet.write(name, point) for name, point in zip(names, points, strict=True)):
        return []
    for (one, other), label in joins.items():
        line = _line(points[one], points[other])
        from_the_middle = sorted(range(len(line)), key=lambda at: abs(2 * at + 1 - len(line)))
        if label and not any(sheet.write(label, line[at]) for at in from_the_middle):
            return []
        (left, top), (right, bottom) = points[one], points[other]
        sheet.rule(line, ink("─" if top == bottom else "│" if left == right else "·", DIM))
    return sheet.lines()


def _held(place: Place) -> Ink:
    return joined(map(marked, place.seen_as(None)))


def _joins(board: Board) -> dict[tuple[int, int], Ink]:
    """What to write on the line between two places."""
    at = {place.thing.name: index for index, place in enumerate(board.places)}
    found = {
        (one, at[each]): Ink()
        for one, place in enumerate(board.places)
        for each in place.joins
        if one < at.get(each, 0)
    }
    for join in (place for layer in board.layers for place in layer.places):
        one, other = sorted(at[name] for name in join.joins)
        label = _held(join) or (join.thing.symbol if join.thing.symbol.text != join.thing.name else Ink())
        found[one, other] = joined([found.get((one, other), ""), label], "/")
    return found


def _scaled(values: Sequence[int], most_a_unit: float, room: int) -> list[int]:
    low, spread = min(values), max(max(values) - min(values), 1)
    return [(value - low) * min(room, int(spread * most_a_unit)) // spread for value in values]


def _line(start: Cell, end: Cell) -> list[Cell]:
    across, down = end[0] - start[0], end[1] - start[1]
    # A slanting line has one dot on each row, unless that would leave them far apart.
    count = max(abs(down), abs(across) // 3 if down else abs(across), 1)
    return [(start[0] + round(across * at / count), start[1] + round(down * at / count)) for at in range(1, count)]
