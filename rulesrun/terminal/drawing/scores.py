"""A table of scores."""

from __future__ import annotations

from rulesrun.presentation.ink import BOLD, Ink, ink
from rulesrun.presentation.scene import Scores
from rulesrun.terminal.drawing.columns import Column, tabulated


def breakdown(scores: Scores | None, width: int) -> list[Ink]:
    """A column for each player, which takes few lines however many play. What is still secret is a `?`."""
    if not scores:
        return []
    rows = [*((line, "") for line in scores.lines), *((line, BOLD) for line in scores.totals)]
    columns = [Column(Ink(), tuple(line.heading.styled(style) for line, style in rows))]
    for seat, name in enumerate(scores.players):
        points = (ink("?" if line.points[seat] is None else line.points[seat], style) for line, style in rows)
        columns.append(Column(name, tuple(points), "right"))
    return tabulated(columns, width, 3)
