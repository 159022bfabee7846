"""A sheet on which words and lines are put at any point, counted in terminal cells from the top left."""

from __future__ import annotations

from collections.abc import Sequence

from rulesrun.presentation.ink import Ink, ink, joined

Point = tuple[int, int]


class Sheet:
    """Words never cover each other, and lines go under them."""

    def __init__(self, width: int, height: int) -> None:
        self._width, self._height = width, height
        self._words: dict[Point, Ink] = {}
        self._strokes: dict[Point, Ink] = {}
        self._taken: set[Point] = set()

    def write(self, words: Ink, centre: Point) -> bool:
        """Whether there was room."""
        left, row = centre[0] - words.width // 2, centre[1]
        cells = [(column, row) for column in range(left, left + words.width)]
        if left < 0 or left + words.width > self._width or not self._taken.isdisjoint(cells):
            return False
        if words.width:
            self._words[left, row] = words
            self._taken.update(cells, [(left - 1, row), (left + words.width, row)])
        return True

    def rule(self, points: Sequence[Point], stroke: Ink) -> None:
        self._strokes.update(dict.fromkeys(points, stroke))

    def lines(self) -> list[Ink]:
        return [self._row(row) for row in range(self._height)]

    def _row(self, row: int) -> Ink:
        parts, column = [], 0
        while column < self._width:
            point = (column, row)
            stroke = None if point in self._taken else self._strokes.get(point)
            parts.append(self._words.get(point) or stroke or ink(" "))
            column += parts[-1].width
        return joined(parts, "").stripped()
