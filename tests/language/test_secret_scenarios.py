"""Memory and samples in the scenarios with secrets, which their examples cannot speak of."""

from collections import Counter
from functools import cache
from itertools import permutations
from pathlib import Path

import pytest

import rulesrun
from tests.games.memory_checks import assert_memory_is_true, assert_odds, play, random_states, samples, stacked


@cache
def scenario(name):
    return rulesrun.load(Path(__file__).with_name("scenarios") / f"{name}.rules")


def cards(*values):
    return [f"card{value}" for value in values]


def drafting():
    return scenario("drafting").start(0, chance=stacked(*cards(*range(1, 9))))


def duel():
    return scenario("duel").start(0, chance=stacked(*cards(6, 1, 3, 4)))


@pytest.mark.parametrize("name", ["drafting", "duel", "sealed_bid"])
def test_memory_is_true_and_samples_keep_it(name):
    for seed in range(8):
        for state in random_states(scenario(name), seed, 100):
            for seat in range(state.game.players):
                assert_memory_is_true(state, seat)
                sample = state.sample(seat, seed)
                assert (sample.view(seat), sample.memory(seat)) == (state.view(seat), state.memory(seat))
                assert_memory_is_true(sample, seat)
                assert sample.playout(seed).over


def test_a_seat_remembers_the_hand_that_it_passed():
    state = play(drafting(), "pick card3", "pick card6", "pick card7")
    assert state.view(0)["hand"]["p2"] == [None, None]
    assert state.memory(0)["hand"]["p2"]["known"] == cards(1, 2)
    assert state.memory(0)["hand"]["p3"]["known"] == []
    assert all(each["hand"]["p2"] == cards(1, 2) for each in samples(state, 0, 10))


def test_a_remembered_hand_is_followed_round_the_table():
    state = play(drafting(), "pick card3", "pick card6", "pick card7", "pick card8", "pick card1", "pick card4")
    assert state.memory(0)["hand"]["p3"]["known"] == cards(2)
    assert state.memory(0)["hand"]["p2"]["known"] == cards(9)


def test_a_sample_makes_a_secret_pick_again():
    one, other = play(drafting(), "pick card1"), play(drafting(), "pick card3")
    assert (one.view(1), one.log(1)) == (other.view(1), other.log(1))

    def picks(state):
        made = [state.sample(1, seed) for seed in range(300)]
        for each in made:
            each.apply("pick card4")
            each.apply(each.moves()[0])
        return [each.snapshot()["kept"]["p1"][0] for each in made]

    assert picks(one) == picks(other)
    assert_odds(picks(one), dict.fromkeys(cards(1, 2, 3, 7, 8, 9), 1))


def test_only_the_seat_that_looked_remembers_the_card():
    state = play(duel(), "look p3")
    assert [state.memory(seat)["held"]["p3"]["known"] for seat in (0, 1, 3)] == [cards(3), [], []]
    assert all(each["held"]["p3"] == cards(3) for each in samples(state, 0, 10))
    assert_odds([each["held"]["p3"][0] for each in samples(state, 1, 300)], dict.fromkeys(cards(2, 3, 4, 5, 6), 1))


def test_both_players_remember_a_comparison_and_the_others_infer_nothing():
    state = play(duel(), "challenge p2")
    assert state.memory(0)["held"]["p2"]["known"] == cards(1)
    assert state.memory(1)["held"]["p1"]["known"] == cards(6)
    pairs = [(*each["held"]["p1"], *each["held"]["p2"]) for each in samples(state, 2, 600)]
    assert_odds(pairs, Counter(permutations(cards(1, 2, 4, 5, 6), 2)))


def test_a_sample_still_skips_a_player_who_is_out():
    sample = play(duel(), "challenge p2").sample(2, 0)
    assert play(sample, "look p1", "look p1", "look p3").to_move == 2


def test_bids_with_the_same_result_cannot_be_told_apart():
    one = play(scenario("sealed_bid").start(0), "bid 1", "bid 6", "bid 0", "bid 0")
    other = play(scenario("sealed_bid").start(0), "bid 1", "bid 2", "bid 3", "bid 5")
    assert one.view(0)["purse"] == {"p1": ["coin"] * 5, "p2": None, "p3": None, "p4": None}
    for known in ("view", "log", "memory", "breakdown"):
        assert getattr(one, known)(0) == getattr(other, known)(0)
    assert samples(one, 0, 20) == samples(other, 0, 20)


def test_a_sample_draws_hidden_amounts_again_and_keeps_every_coin():
    state = play(scenario("sealed_bid").start(0), "bid 1", "bid 6", "bid 0", "bid 0")
    made = samples(state, 0, 50)
    assert len({len(each["purse"]["p2"]) for each in made}) > 2
    for each in made:
        assert len(each["purse"]["p1"]) == 5
        assert sum(map(len, [each["bank"], *each["purse"].values(), *each["fist"].values()])) == 24
