"""A square or hex board together with its corners and edges. Hexes are drawn as bricks, which meet in the same way."""

from __future__ import annotations

from rulesrun.presentation.ink import DIM, Ink, ink, joined
from rulesrun.presentation.table import Board, Cell, Layout
from rulesrun.terminal.drawing.columns import NOTHING, marked
from rulesrun.terminal.drawing.sheet import Sheet

_MOST_CELLS = 400
# Round a brick, from the middle of its bottom.
_SQUARE = ((-1, 0), (1, 0), (1, 1), (-1, 1))
_HEX = ((-1, 0), (0, 0), (1, 0), (1, 1), (0, 1), (-1, 1))


def outlined(board: Board, width: int) -> list[Ink]:
    """Empty if there is no room for all that is on it."""
    if len(board.places) > _MOST_CELLS or any(i.is_personal for each in (board, *board.layers) for i in each.items):
        return []
    is_hex = board.layout is Layout.HEXES
    cells = {
        (2 * column + row * is_hex, row): joined([ink(place.thing.name, DIM), *map(marked, place.contents)])
        for place in board.places
        for column, row in place.lattice
    }
    held: dict[tuple[Cell, ...], Ink] = {}
    for place in (place for layer in board.layers for place in layer.places):
        held[place.lattice] = joined([held.get(place.lattice, ""), *map(marked, place.contents)])
    rims = [[(x + across, y + up) for across, up in (_HEX if is_hex else _SQUARE)] for x, y in cells]
    corners = sorted({point for rim in rims for point in rim})
    edges = sorted({tuple(sorted((rim[at - 1], point))) for rim in rims for at, point in enumerate(rim)})
    left, right, top = corners[0][0], corners[-1][0], max(y for _, y in corners)
    mark = max((each.width for each in held.values()), default=0) or 1
    longest = max(cell.width for cell in cells.values())
    half = min((width - mark) // (right - left), max(2 * mark + 3, (longest + mark + 4) // 2))

    def drawn_at(point: Cell) -> Cell:
        return (point[0] - left) * half + mark // 2, 2 * (top - point[1])

    sheet = Sheet(width, 2 * top - 1)
    words = [(held.get((corner,)) or NOTHING, drawn_at(corner)) for corner in corners]
    for edge in edges:
        (x, y), (far_x, far_y) = sorted(map(drawn_at, edge))
        sheet.rule([(each, y) for each in range(x + 1, far_x)], ink("─", DIM))
        words.append((held.get(edge) or ink("│" if x == far_x else "", DIM), ((x + far_x) // 2, (y + far_y) // 2)))
    for foot, content in cells.items():
        x, y = drawn_at(foot)
        words.append((content, (x, y - 1)))
    return sheet.lines() if all(sheet.write(*each) for each in words) else []
