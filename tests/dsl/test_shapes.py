"""Placements agree with plane geometry, at load and in play; and a table's cell may hold a picture."""

import cmath
import math
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesrun import RulesError
from rulesrun_dsl.model import shapes
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.placements import placements_in_play
from rulesrun_dsl.model.domains import Domain, Shape
from rulesrun_dsl.model.evaluator import Evaluator
from rulesrun_dsl.model.expressions import Var, local
from rulesrun_dsl.source import NOWHERE

BOARDS = [Domain("Cell", shape, tuple(map(str, range(12))), columns=4) for shape in (Shape.GRID, Shape.HEX)]


def centres(board, cells):
    up = cmath.rect(1, math.pi / 3) if board.shape is Shape.HEX else 1j
    return [column + row * up for column, row in map(board.coordinates, cells)]


def centred(points):
    middle = sum(points) / len(points)
    return frozenset((round((each - middle).real, 3), round((each - middle).imag, 3)) for each in points)


@settings(max_examples=60)
@given(st.sampled_from(BOARDS), st.sets(st.integers(0, 11), min_size=1, max_size=4), st.booleans(), st.booleans())
def test_placements_are_the_congruent_sets_of_cells_each_once(board, cells, turned, flipped):
    sides, points = 6 if board.shape is Shape.HEX else 4, centres(board, cells)
    turns = [cmath.rect(1, 2 * math.pi * n / sides) for n in range(sides if turned else 1)]
    faces = [points, [-each.conjugate() for each in points]][: 1 + flipped]
    alike = {centred([each * turn for each in face]) for face in faces for turn in turns}
    expected = [each for each in combinations(range(12), len(cells)) if centred(centres(board, each)) in alike]

    ways = shapes.different_orientations([*map(board.coordinates, cells)], board, turned, flipped)
    at_load = tuple(shapes.placements(ways, board))
    assert sorted(at_load) == expected

    shape = Var("shape", t.List(t.Named(board)))
    in_play = placements_in_play(local(shape), board, turned, flipped, NOWHERE)
    assert Evaluator().value(in_play, {shape: tuple(cells)}) == at_load


TILES = """
    game "Tiles"
    players 1
    components:
        board Cell: grid of 3 by 3
        piece Tile(shape: shape of Cell) from "tiles.csv"
    flow:
        say "{ell.shape}"
"""


@pytest.mark.parametrize("cell", ["X. / XX", "x_/xx", '"#.\n##"', '"■□\r\n■■"', '"A1, B1, a2"'])
def test_a_cell_of_a_table_holds_a_shape(rules, tmp_path, cell):
    (tmp_path / "tiles.csv").write_bytes(f"Name,Shape\nEll,{cell}\n".encode())
    assert rules(TILES).start(1).log(0) == ["a1, b1 and a2"]


@pytest.mark.parametrize(
    ("cell", "problem"),
    [
        ("X / XX", "has rows of different lengths"),
        ('" XX\nXX "', "it has a space"),
        ("L", "it has `L`"),
        ("XXXX", "does not fit on the board `Cell`"),
        ('"a1, d1"', "`d1` in the column `Shape` is no Cell"),
    ],
)
def test_a_bad_shape_is_reported_with_its_cell(rules, tmp_path, cell, problem):
    (tmp_path / "tiles.csv").write_text(f"Name,Shape\nEll,{cell}\n")
    with pytest.raises(RulesError, match=r"(?s)in the column `Shape` .*tiles.csv:2") as raised:
        rules(TILES)
    assert problem in str(raised.value)
