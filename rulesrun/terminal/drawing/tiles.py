"""A board that grows, or any grid `as tiles`: only what is in play is drawn, and an empty place shows its name."""

from __future__ import annotations

from collections.abc import Sequence

from rulesrun.presentation.ink import BOLD, DIM, Ink, ink, joined
from rulesrun.presentation.sentences import tr_ink
from rulesrun.presentation.table import Board, Layout, Place

Cell = list[Ink]
Point = tuple[int, int]


def tiles(board: Board, seat: int | None, width: int) -> list[Ink]:
    """`seat` is whose board it is, if it is a personal one. One that is too wide is drawn in bands, west first."""
    cells = {place.lattice[0]: _cell(board, place, seat) for place in board.places}
    is_hex = board.layout is Layout.HEXES
    # Pictures of several lines touch, as tiles do. Words need a space between them.
    size = max(line.width + (len(cell) == 1) for cell in cells.values() for line in cell)
    # Each row of hexes stands half a cell to the right, so a cell needs an even width.
    size += size % 2 * is_hex
    lefts = {(column, row): column * size + is_hex * row * size // 2 for column, row in cells}
    lines: list[Ink] = []
    while lefts:
        start = min(lefts.values())
        band = {at: left - start for at, left in lefts.items() if left - start + size <= max(width, size)}
        lefts = {at: left for at, left in lefts.items() if at not in band}
        lines += [tr_ink("further east:").styled(DIM)] * bool(lines)
        for row in sorted({row for _, row in band}, reverse=True):
            lines += _row(sorted((left, at) for at, left in band.items() if at[1] == row), cells, size)
    return lines


def _row(placed: Sequence[tuple[int, Point]], cells: dict[Point, Cell], size: int) -> list[Ink]:
    height = max(len(cells[at]) for _, at in placed)
    lines = [Ink()] * height
    for left, at in placed:
        for index, line in enumerate(cells[at], (height - len(cells[at])) // 2):
            lines[index] = lines[index].padded(left) + line.padded(size - (len(cells[at]) == 1), "centre")
    return [line.stripped() for line in lines]


def _cell(board: Board, place: Place, seat: int | None) -> Cell:
    name = ink(place.thing.name, BOLD if place.is_offered else DIM)
    if seat in place.empty_for:
        return [name]
    lines = [content.text for content in place.seen_as(seat) if not content.item.is_hidden]
    if board.asked_as != "tiles":
        return [joined([name, joined(lines)], ":")]
    return [*lines, *[name] * place.is_offered] if any(lines) else [name]
