"""A board of squares or hexes, with its rows and columns named in the margin."""

from __future__ import annotations

from itertools import takewhile

from rulesrun.presentation.ink import BOLD, DIM, Ink, ink, joined
from rulesrun.presentation.table import Board, Layout
from rulesrun.terminal.drawing.columns import NOTHING, marked

_PLAYABLE = ink("+", BOLD)


def grid(board: Board, seat: int | None) -> list[Ink]:
    """`seat` is whose board it is, if it is a personal one."""
    places = {place.lattice[0]: place for place in board.places}
    cells = {at: joined(map(marked, place.seen_as(seat))) for at, place in places.items()}
    empty = {at for at, cell in cells.items() if not cell}
    playable = {at for at in empty if places[at].is_offered}
    if playable != empty and seat is None:
        cells |= dict.fromkeys(playable, _PLAYABLE)
    names = {column: place.thing.name for (column, _), place in sorted(places.items())}
    letters = [str(at) if board.is_numbered else "".join(takewhile(str.isalpha, name)) for at, name in names.items()]
    size = max(*(cell.width for cell in cells.values()), *map(len, letters))
    is_hex = board.layout is Layout.HEXES
    # On a hex board each row stands half a cell to the right, so a cell needs an even width.
    size += 1 + (is_hex and size % 2 == 0) + (not is_hex and len(names) <= 10)
    rows = sorted({row for _, row in places}, reverse=True)
    margin = 0 if board.is_numbered else len(str(rows[0]))
    lines = []
    for row in rows:
        drawn = (cells[column, row] or NOTHING if (column, row) in cells else Ink() for column in names)
        indent = (row - rows[-1]) * size // 2 if is_hex else 0
        label = ink("" if board.is_numbered else row, DIM).padded(margin + indent, "right")
        lines.append((label + joined((cell.padded(size, "right") for cell in drawn), "")).stripped())
    return [*lines, " " * (margin - is_hex) + joined((ink(each, DIM).padded(size, "right") for each in letters), "")]
