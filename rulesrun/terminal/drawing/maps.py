"""A map: named places where their `column` and `row` put them, and lines for their joins."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from rulesrun.presentation.ink import DIM, Ink, ink
from rulesrun.terminal.drawing.sheet import Sheet
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.domains import Domain, Point, Shape
from rulesrun_dsl.model.values import as_int

_WIDEST, _TALLEST = 100, 20
_CELLS_A_COLUMN, _LINES_A_ROW = 24, 4
_MOST_JOINS = 500


def has_coordinates(places: Domain) -> bool:
    axes = (places.attributes.get(name) for name in ("column", "row"))
    return places.shape is Shape.GRAPH and all(axis and isinstance(axis.type, t.Number) for axis in axes)


def drawn_map(places: Domain, names: Sequence[Ink], joins: Mapping[tuple[int, int], Ink], width: int) -> list[Ink]:
    """`joins` has what to write on the line between two places. Empty if there is no room for all the words."""
    width, longest = min(width, _WIDEST), max(name.width for name in names)
    if longest > width or len(joins) > _MOST_JOINS:
        return []
    columns = _scaled(places, "column", _CELLS_A_COLUMN, width - longest)
    rows = _scaled(places, "row", _LINES_A_ROW, _TALLEST)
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


def _scaled(places: Domain, axis: str, most_a_unit: int, room: int) -> list[int]:
    values = [as_int(each) for each in places.attributes[axis].values]
    low, spread = min(values), max(max(values) - min(values), 1)
    return [(value - low) * min(room, spread * most_a_unit) // spread for value in values]


def _line(start: Point, end: Point) -> list[Point]:
    across, down = end[0] - start[0], end[1] - start[1]
    # A slanting line has one dot on each row, unless that would leave them far apart.
    count = max(abs(down), abs(across) // 3 if down else abs(across), 1)
    return [(start[0] + round(across * at / count), start[1] + round(down * at / count)) for at in range(1, count)]
