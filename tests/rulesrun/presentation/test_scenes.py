"""A scene is plain data, with boards to scale."""

import pickle
from enum import Enum
from itertools import combinations
from math import dist

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulesrun
from rulesrun.presentation.sight import Sight
from rulesrun.presentation.sketching import sketched
from rulesrun.presentation.staging import scene_of
from rulesrun.presentation.table import PAWNS, Board, Layout
from rulesrun.presentation.tabling import table_of
from rulesrun.presentation.things import described
from rulesrun_interpreter.knowledge.sight import PUBLIC
from tests.rulesrun.terminal.tables import at_each_prompt, match_of, screen, shipped

FIELDS = """
    game "Fields"
    players 2
    components:
        board Field: {}
        board Post: corners of Field
        board Fence: edges of Field
        each Field: sheep = 0
        each Post: flag: Player or none
        each Fence: builder: Player or none
    flow:
        take turns: choose build
    actions:
        build(fence in Fence where fence.builder == none): fence.builder = me
"""
ROADS = """
    game "Roads"
    players 2
    components:
        board Town:
            york joins leeds
            leeds joins hull
            hull joins bath
            bath
        each Player: at: Town = york
    flow:
        take turns: choose go
    actions:
        go(town in neighbours(me.at)): me.at = town
"""
PLAIN = """
    game "Plain"
    players 2
    components:
        board Spot: {}
        piece Stone(owner: Player): 9 of each
        each Spot: held: slot of Stone
    flow:
        take turns: choose put
    actions:
        put(spot in Spot where spot.held == none): move stone(me) from box to spot.held
"""


def sight(match, seat=0):
    return Sight(match.state, match.look, seat)


def board_in(match, **how):
    return next(each for each in table_of(sight(match), **how).sections if isinstance(each, Board))


def leaves(value):
    if attrs.has(type(value)):
        assert type(value).__module__.startswith("rulesrun.presentation")
        value = tuple(getattr(value, field.name) for field in attrs.fields(type(value)))
    if isinstance(value, tuple | frozenset):
        return {leaf for each in value for leaf in leaves(each)}
    return {Enum if isinstance(value, Enum) else type(value)}


@pytest.mark.parametrize("name", rulesrun.shipped_games())
def test_a_scene_is_plain_data_and_only_the_mover_is_asked(name):
    match = match_of(shipped(name))
    next(at_each_prompt(match))
    scene = scene_of(sight(match))
    assert leaves(scene) <= {str, int, float, bool, type(None), Enum}
    assert pickle.loads(pickle.dumps(scene)) == scene
    assert scene.question and not scene_of(sight(match, 1)).question and not scene_of(sight(match, PUBLIC)).question


def test_an_action_with_no_legal_move_says_why():
    match = match_of(shipped("finca"), *["place 6", "place 1"] * 5)
    refusals = {action.name: action.refusal for action in scene_of(sight(match)).question.actions}
    assert refusals["deliver"] == "you need a donkey cart" and refusals["walk"] == ""


@pytest.mark.parametrize("shape", ["hexagon of 2", "grid of 3 by 2"])
def test_corners_and_edges_lie_on_the_outlines_of_cells(rules, shape):
    board = board_in(match_of(rules(FIELDS.format(shape))))
    corners, edges = board.layers
    points = [point for place in board.places for point in place.outline]
    assert (corners.layout, edges.layout) == (Layout.CORNERS, Layout.EDGES)
    assert all(min(dist(corner.centre, point) for point in points) < 0.01 for corner in corners.places)
    assert all(min(dist(corner.centre, point) for corner in corners.places) < 0.01 for point in points)
    side = dist(*board.places[0].outline[:2])
    assert all(dist(*edge.outline) == pytest.approx(side, abs=0.01) for edge in edges.places)
    assert [min(axis) for axis in zip(*points, strict=True)] == [0, 0]
    assert tuple(max(axis) for axis in zip(*points, strict=True)) == board.size


def test_the_last_move_is_marked_and_the_places_on_offer_are_lit(rules):
    match = match_of(rules(FIELDS.format("grid of 1 by 1")), "build a1_east", "build a1_west")
    edges = board_in(match).layers[1].places
    assert [each.thing.name for each in edges if each.is_marked] == ["a1_west"]
    assert {each.thing.name for each in edges if each.is_offered} == {"a1_north", "a1_south"}


def test_a_ring_is_round():
    places = board_in(match_of(shipped("finca"))).places
    assert all(dist(places[at - 1].centre, places[at].centre) == pytest.approx(1, abs=0.01) for at in range(12))


def test_a_map_with_no_coordinates_is_laid_out_by_its_joins_and_has_the_pawns(rules):
    match = match_of(rules(ROADS), "go leeds")
    board = board_in(match)
    gaps = {pair: dist(*(board.places[at].centre for at in pair)) for pair in combinations(range(4), 2)}
    assert board.is_sketched and max(gaps[0, 1], gaps[1, 2], gaps[2, 3]) < min(gaps[0, 2], gaps[1, 3]) < gaps[0, 3]
    assert board.items[0].name == PAWNS
    assert [[piece.thing.owner for piece in each.contents[0].pieces] for each in board.places] == [[1], [0], [], []]
    assert {"york:Bot", "leeds:You"} <= set(" ".join(screen(match)).split())


def test_a_huge_grid_is_cropped_round_what_is_in_play(rules):
    match = match_of(rules(PLAIN.format("grid of 25 by 25")), "put m13", "put n13")
    board = board_in(match)
    assert (len(board.places), board.left_out, board.size) == (30, 595, (6, 5))
    assert len(board_in(match, in_full=True).places) == 625
    text = "\n".join(screen(match))
    assert "13  ·  ·  X  O  ·  ·" in text and "(spot: 595 more in `look`)" in text


def test_a_long_list_that_is_mostly_empty_shows_only_what_is_on_it(rules):
    lines = screen(match_of(rules(PLAIN.format("list of 300")), "put 7", "put 250"))
    assert "spot  7:X  250:O  (spot: 298 more in `look`)" in lines


def test_places_that_hold_the_same_are_listed_together(rules):
    match = match_of(rules(PLAIN.format("list of 500")), *(f"put {spot}" for spot in range(1, 8)))
    assert screen(match)[2:4] == ["spot  2:O  4:O  6:O  (spot: 493 more in `look`)", "  X: 1, 3, 5, 7"]


def test_a_piece_takes_the_emoji_of_its_attribute(rules):
    game = rules(
        """
        game "Stall"
        players 2
        components:
            piece Fruit: 2 each of fig, plum
            piece Crate(fruit: Fruit, weight: number): 1 of big(fig, 5)
        flow:
            take turns once: choose pass
        actions:
            pass
        display:
            fig: emoji "🍇", image "fig.png"
        """
    )
    crate = described(match_of(game).look, "big")
    assert (crate.emoji, crate.image) == ("🍇", "fig.png")
    assert [(fact.name, fact.value.text) for fact in crate.facts] == [("fruit", "fig"), ("weight", "5")]


@given(st.lists(st.tuples(st.integers(0, 29), st.integers(0, 29)), min_size=30, max_size=90))
def test_no_two_places_of_a_sketched_map_lie_on_each_other(joins):
    assert min(dist(*pair) for pair in combinations(sketched(30, tuple(joins)), 2)) > 0.8
