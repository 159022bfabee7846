"""A square or hex board together with its corners and edges. Hexes are drawn as bricks, which meet in the same way."""

from __future__ import annotations

from collections.abc import Sequence

from rulesrun.presentation.contents import NOTHING, Item
from rulesrun.presentation.ink import DIM, Ink, ink, joined
from rulesrun.terminal.drawing.sheet import Sheet
from rulesrun_dsl.model.domains import Domain, Outline, Point
from rulesrun_dsl.model.outlines import corners_of, edges_of, foot_of

_MOST_CELLS = 400


def outlined(grid: Domain, items: Sequence[Item], width: int) -> list[Ink]:
    """`items` belong to the cells, corners or edges. Empty if there is no room for them."""
    if len(grid.names) > _MOST_CELLS or any(len(item.owners) > 1 for item in items):
        return []
    domains, own = items[0].sight.game.program.domains, [item for item in items if item.owners == (grid.name,)]
    cells = [joined([ink(name, DIM), *(item.drawn([name]) for item in own)]) for name in grid.names]
    held: dict[Outline, Ink] = {}
    for item in items:
        board = domains[item.owners[0]]
        for name, outline in zip(board.names, board.outlines, strict=True) if board.grid else ():
            held[outline] = joined([held.get(outline, ""), item.drawn([name])])
    corners, edges = corners_of(grid), edges_of(grid)
    points = [point for (point,) in corners]
    left, right, top = min(x for x, _ in points), max(x for x, _ in points), max(y for _, y in points)
    mark = max((each.width for each in held.values()), default=0) or 1
    half = min((width - mark) // (right - left), max(2 * mark + 3, (max(cell.width for cell in cells) + mark + 4) // 2))

    def drawn_at(point: Point) -> Point:
        return (point[0] - left) * half + mark // 2, 2 * (top - point[1])

    sheet, words = Sheet(width, 2 * top - 1), list[tuple[Ink, Point]]()
    words += [(held.get(corner) or NOTHING, drawn_at(min(corner))) for corner in corners]
    for edge in edges:
        (x, y), (far_x, far_y) = sorted(map(drawn_at, edge))
        sheet.rule([(each, y) for each in range(x + 1, far_x)], ink("─", DIM))
        words.append((held.get(edge) or ink("│" if x == far_x else "", DIM), ((x + far_x) // 2, (y + far_y) // 2)))
    for cell, content in enumerate(cells):
        x, y = drawn_at(foot_of(grid, cell))
        words.append((content, (x, y - 1)))
    return sheet.lines() if all(sheet.write(*each) for each in words) else []
