"""Moves and observations as numbers."""

import json
import subprocess
import sys
from random import Random

import pytest

import rulesrun
from rulesrun.adapters.actions import Actions
from rulesrun.adapters.observations import Observations, SeatObserver
from tests.rulesrun.adapters.games import AWKWARD, positions, shipped


@pytest.fixture(params=[*rulesrun.shipped_games(), "awkward", "mixed_wilds"])
def game(request, rules):
    if request.param == "mixed_wilds":
        return shipped("finca", variants="mixed_wilds")
    return rules(AWKWARD) if request.param == "awkward" else shipped(request.param)


def observed(observations, state, seat, begun=()):
    observations.write(numbers := observations.blank(), state, seat, begun)
    return numbers


def reachable(actions, state, begun=()):
    for number, move in actions.onward(state, begun).items():
        yield from [move] if move else reachable(actions, state, (*begun, number))


def test_the_masks_lead_to_each_legal_move_once(game):
    actions = Actions(game)
    assert len(set(actions.names)) == len(actions)
    for state in positions(game, 1, 40):
        assert sorted(map(str, reachable(actions, state))) == sorted(map(str, state.moves()))
        assert all(len(actions.steps(move)) <= actions.longest for move in state.moves())


def test_a_bag_is_spelt_piece_by_piece():
    state = shipped("frankszoo").start(1)
    actions, move = Actions(state.game), max(state.moves(), key=lambda move: len(move.arguments["cards"]))
    spelt = ["play ...", *(f"+ {card}" for card in move.arguments["cards"]), "(end)"]
    assert [actions.names[step] for step in actions.steps(move)] == spelt and len(spelt) > 3
    assert len(actions) == 8 + 13 + 1


def test_numbers_are_in_the_order_of_the_rules():
    assert Actions(shipped("kuhn_poker")).names == ["check", "bet", "fold", "call"]
    assert Actions(shipped("tictactoe")).names[:4] == ["put a1", "put b1", "put c1", "put a2"]


def test_observations_differ_when_views_do_and_not_when_only_secrets_do(game):
    observations, views = Observations(game, Actions(game)), {}
    for state in (state for seed in range(2) for state in positions(game, seed, 70)):
        for seat in range(game.players):
            twin = state.sample(seat, state.decisions)
            assert (observed(observations, state, seat) == observed(observations, twin, seat)).all()
            # The sample shows another seat other secrets in the same public position: the closest views that differ.
            for each, observer in ((state, seat), (twin, (seat + 1) % game.players)):
                parts = observations.parts(observed(observations, each, observer))
                key = b"".join(part.tobytes() for name, part in parts.items() if name.startswith("view."))
                view = json.dumps(each.view(observer))
                assert views.setdefault(key, view) == view
    assert len(views) > 2


def test_an_observation_is_within_its_bounds_and_owes_nothing_to_the_one_before(game):
    observations = Observations(game, Actions(game))
    (low, high), observer = observations.bounds(), SeatObserver(observations, 1)
    pieces = [name for family in game.program.boxes for name in family.names]
    states = [state for seed in range(2) for state in positions(game, seed, 30)]
    for state in Random(0).sample(states, len(states)):
        numbers = observer.observe(state)
        assert (numbers == observed(observations, state, 1)).all()
        assert (low <= numbers).all() and (numbers <= high).all()
        boxed = state.memory(1)["box"]["known"]
        assert observations.parts(numbers)["memory.box"][0].tolist() == [boxed.count(name) for name in pieces]


def test_the_order_of_a_pile_in_sight_is_observed(rules):
    game = rules("""
        game "Pile"
        players 1
        components:
            piece Card(value: 1..6): 1 of each
            heap: pile of Card
        setup:
            move all Card to heap
            shuffle heap
        flow:
            take turns: choose wait
        actions:
            wait
    """)
    observations, states = Observations(game, Actions(game)), [game.start(seed) for seed in range(200)]
    orders = {tuple(state.view(0)["heap"]) for state in states}
    assert len({observed(observations, state, 0).tobytes() for state in states}) == len(orders) > 100


def test_a_hint_is_in_the_observation_of_the_seat_that_got_it():
    state = shipped("hanabi").start(1)
    observations = Observations(state.game, Actions(state.game))
    assert not observations.parts(observed(observations, state, 1))["memory.hand"].any()
    state.apply(next(move for move in state.moves() if move.action == "tell_colour"))
    assert observations.parts(observed(observations, state, 1))["memory.hand"][1].any()


def test_an_unfinished_move_is_seen_only_by_its_player():
    state = shipped("frankszoo").start(1)
    actions = Actions(state.game)
    observations, begun = Observations(state.game, actions), actions.steps(state.moves()[0])[:2]
    for seat in range(4):
        changed = (observed(observations, state, seat) != observed(observations, state, seat, begun)).any()
        assert changed == (seat == state.to_move)


@pytest.mark.parametrize(
    ("adapter", "missing"), [("pettingzoo", "pettingzoo"), ("openspiel", "pyspiel"), ("openspiel", "numpy")]
)
def test_a_missing_extra_gets_one_line(adapter, missing):
    program = (
        f"import sys, rulesrun.adapters; sys.modules[{missing!r}] = None\n"
        f"try: rulesrun.adapters.{adapter}\nexcept ImportError as error: print(error)"
    )
    [line] = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    assert line.endswith('needs the `rl` extra: pip install "rulesrun[rl]"')
