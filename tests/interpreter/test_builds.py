"""Every build of every shipped game plays the same game, seed for seed."""

import random

import pytest

import rulesrun


@pytest.mark.parametrize("name", rulesrun.shipped_games())
def test_optimised_plain_silent_and_narrating_builds_agree(name):
    fast, plain = rulesrun.load(name), rulesrun.load(name, optimise=False)
    for seed in range(2):
        states = [fast.start(seed), plain.start(seed), fast.start(seed).silenced(), plain.start(seed).silenced()]
        picker = random.Random(seed)
        while not states[0].over and states[0].decisions < 250:
            moves = [state.moves() for state in states]
            assert moves.count(moves[0]) == len(states)
            choice = picker.randrange(len(moves[0]))
            for state, legal in zip(states, moves, strict=True):
                state.apply(legal[choice])
        assert [state.snapshot() for state in states].count(states[0].snapshot()) == len(states)
        assert [state.scores for state in states].count(states[0].scores) == len(states)
        assert states[0].log(0) == states[1].log(0)
        outcomes = [fast.playout(seed, 400), plain.playout(seed, 400), fast.start(seed).playout(seed, 400)]
        ends = [(each.decisions, each.scores, each.winners, each.state.snapshot()) for each in outcomes]
        assert ends.count(ends[0]) == len(ends)


def test_a_playout_stops_at_its_limit_and_goes_on_from_there():
    game = rulesrun.load("finca")
    for limit in (0, 1, 15, 16, 17, 40):
        outcome = game.playout(3, limit)
        assert (outcome.decisions, outcome.over, outcome.winners) == (limit, False, [])
        assert outcome.state.playout(4).over


def test_a_playout_picks_each_move_equally_often():
    game, first = rulesrun.load("tictactoe"), {}
    for seed in range(4500):
        held = game.playout(seed, 1).state.snapshot()["held"]
        cell = next(cell for cell, pieces in held.items() if pieces)
        first[cell] = first.get(cell, 0) + 1
    chi_squared = sum((count - 500) ** 2 / 500 for count in first.values())
    assert len(first) == 9 and chi_squared < 26.1  # 8 degrees of freedom, p = 0.001
