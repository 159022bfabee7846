"""The geometry of grids and hexagons."""

from __future__ import annotations

from rulesrun_dsl.model.domains import Domain
from rulesrun_interpreter.backend.wasm.library.arena import allocate
from rulesrun_interpreter.backend.wasm.library.primitives import NONE, Row, Struct, Words


class Grid(Struct):
    """`cells` goes row by row, with a border of none all round. A cell's `spot` is its position there."""

    columns: int
    rows: int
    cells: Words
    spots: Words
    # By direction: how far on the next spot is, or 0 if there is no such direction.
    steps: Words


def grid_of(board: Domain) -> Row:
    points = [board.coordinates(cell) for cell in range(len(board.names))]
    columns, rows = (max(each) for each in zip(*points, strict=True))
    spots = [row * (columns + 2) + column for column, row in points]
    cells: list[int | None] = [None] * ((columns + 2) * (rows + 2))
    for cell, spot in enumerate(spots):
        cells[spot] = cell
    return columns, rows, cells, spots, [step[1] * (columns + 2) + step[0] if step else 0 for step in board.steps]


def cell_at(grid: Grid, column: int, row: int) -> int:
    if 1 <= column <= grid.columns and 1 <= row <= grid.rows:
        return grid.cells[row * (grid.columns + 2) + column]
    return NONE


def toward(grid: Grid, cell: int, direction: int) -> int:
    step = grid.steps[direction]
    return grid.cells[grid.spots[cell] + step] if step != 0 else NONE


def ray(grid: Grid, cell: int, direction: int) -> Words:
    cells, count = allocate(max(grid.columns, grid.rows)), 0
    while True:
        cell = toward(grid, cell, direction)
        if cell == NONE:
            return cells[:count]
        cells[count] = cell
        count += 1
