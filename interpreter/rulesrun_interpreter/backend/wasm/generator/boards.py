"""The operations of a board's geometry."""

from __future__ import annotations

from rulesrun_dsl.model.expressions import OnBoard
from rulesrun_dsl.model.operations import Op
from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.forms import NONE
from rulesrun_interpreter.backend.wasm.generator.context import Code
from rulesrun_interpreter.backend.wasm.generator.holding import value
from rulesrun_interpreter.backend.wasm.generator.numbers import within
from rulesrun_interpreter.backend.wasm.generator.state import charge
from rulesrun_interpreter.backend.wasm.library import grids, paths
from rulesrun_interpreter.backend.wasm.subset import field_of
from rulesrun_interpreter.backend.wasm.words import Word


def write_on_grid(code: Code, expr: OnBoard) -> Word:
    grid = code.game.table(("grid", expr.board), lambda: grids.grid_of(expr.board))
    routine = grids.toward if expr.op is Op.TOWARD else grids.ray if expr.op is Op.RAY else grids.cell_at
    return code.library(routine, grid, *(value(code, each) for each in expr.args))


def write_along(code: Code, expr: OnBoard) -> Word:
    place = code.out.kept(value(code, expr.args[0]) + value(code, expr.args[1]))
    return w.select(w.below(place, len(expr.board.names)), place, NONE)


def write_place_numbered(code: Code, expr: OnBoard) -> Word:
    return within(code, value(code, expr.args[0]), 1, len(expr.board.names)) - 1


def write_longest_path(code: Code, expr: OnBoard) -> Word:
    ends = code.game.table(("ends", expr.board), lambda: [end for ends in expr.board.ends for end in ends])
    places = max((max(each) for each in expr.board.ends), default=0) + 1
    length = code.out.kept(code.library(paths.longest_path, ends, places, *(value(code, each) for each in expr.args)))
    charge(code, field_of(code.game.module, paths.SEARCH, "steps"))
    return length
