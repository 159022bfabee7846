"""A shape, as a small picture."""

from __future__ import annotations

import math

from rulesrun.pictures.markup import Html, points, tag
from rulesrun.presentation.table import Figure

_FIGURE_CELL = 11


def figure(shape: Figure, handle: tuple[int, int] | None = None) -> Html:
    """With a dot on the cell that it is held by."""
    size = _FIGURE_CELL
    rise = size * math.sqrt(3) / 2 if shape.is_hex else size
    centres = {(x, y): ((x + shape.is_hex * y / 2) * size, -y * float(rise)) for x, y in shape.cells}
    sides, reach = (6, size / math.sqrt(3)) if shape.is_hex else (4, size / math.sqrt(2))
    angles = [math.tau * (side + 0.5) / sides for side in range(sides)]
    cells = [
        tag("polygon", points=points((x + reach * math.cos(at), y + reach * math.sin(at)) for at in angles))
        for x, y in centres.values()
    ]
    dot = tag("circle", cx=centres[handle][0], cy=centres[handle][1], r=2.6) if handle else None
    xs, ys = zip(*centres.values(), strict=True)
    margin = size * 0.65
    width, height = max(xs) - min(xs) + 2 * margin, max(ys) - min(ys) + 2 * margin
    box = points([(min(xs) - margin, min(ys) - margin), (width, height)])
    return tag("svg", "figure", cells, dot, viewBox=box, width=width, height=height, aria_hidden="true")
