"""What the operations on boards do."""

from __future__ import annotations

from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model.expressions import OnBoard


def place_numbered(expr: OnBoard, number: int) -> int:
    if not 1 <= number <= len(expr.board.names):
        raise mistake(
            f"there is no {expr.board.name} {number}", expr.span, f"they go from 1 to {len(expr.board.names)}"
        )
    return number - 1


def ray(expr: OnBoard, start: int, direction: int) -> tuple[int, ...]:
    cells = [start]
    while (onward := expr.board.toward(cells[-1], direction)) is not None:
        cells.append(onward)
    return tuple(cells[1:])


def toward(expr: OnBoard, cell: int, direction: int) -> int | None:
    return expr.board.toward(cell, direction)


def cell_at(expr: OnBoard, column: int, row: int) -> int | None:
    return expr.board.at(column, row)


def along(expr: OnBoard, place: int, steps: int) -> int | None:
    return place + steps if 0 <= place + steps < len(expr.board.names) else None
