"""Pointing at things, with no server."""

from random import Random

import pytest

from rulesrun.presentation.look import Look
from rulesrun.presentation.sight import Sight
from rulesrun.presentation.staging import scene_of
from rulesrun.web.picking import Picking
from rulesrun.web.steps import boards_of, routes_of
from tests.rulesrun.terminal.tables import shipped


@pytest.mark.parametrize("name", ["finca", "frankszoo", "stowage", "glassworks", "liars_dice"])
def test_any_legal_move_is_reached_by_clicking_what_is_lit(name):
    game, random = shipped(name), Random(1)
    state, look = game.start(1), Look(game, [f"p{seat + 1}" for seat in range(game.players)])
    while not state.over and state.decisions < 25:
        scene = scene_of(Sight(state, look, state.to_move, state.decisions), refusals=False)
        routes = [route for action in scene.question.actions for route in routes_of(action, boards_of(scene.table))]
        assert sorted(route.offer.move for route in routes) == sorted(map(str, state.moves()))
        wanted = random.choice(routes)
        picking = Picking(routes).clicked(f"do:{wanted.action.name}")
        for _ in range(20):
            left = next((route for route in picking.routes if route.offer is wanted.offer), None)
            if left in picking.finished:
                break
            # A shape starts out turned one way, which may not be the wanted one.
            turns = (step for stage in wanted.stages for step in stage.steps if step.startswith("turn:"))
            picking = picking.clicked(random.choice(left.stages[0].steps) if left else next(turns))
        assert wanted.offer in [route.offer for route in picking.finished]
        state.apply(wanted.offer.move)
