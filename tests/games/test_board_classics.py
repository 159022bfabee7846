"""What examples cannot say of the board and dice games: counts, sizes, odds and secrets."""

from collections import Counter
from itertools import combinations_with_replacement, takewhile
from math import factorial, prod

import pytest

import rulesrun


def test_tictactoe_has_255168_complete_games():
    endings = {}

    def results(state):
        position = str(state.snapshot()["held"])
        if position not in endings:
            endings[position] = Counter([tuple(state.winners)] if state.over else [])
            for move in state.moves():
                onward = state.copy()
                onward.apply(move)
                endings[position] += results(onward)
        return endings[position]

    games = results(rulesrun.load("tictactoe").start(0).silenced())
    assert games.total() == 255_168
    assert games == {(0,): 131_184, (1,): 77_904, (0, 1): 46_080}
    assert len(endings) == 5_478


@pytest.mark.parametrize(("name", "most"), [("tictactoe", 15), ("connect_four", 20)])
def test_size_without_comments_and_examples(name, most):
    lines = rulesrun.shipped_games()[name].read_text("utf-8").splitlines()
    rules = takewhile(lambda line: not line.startswith("example "), lines)
    assert len([line for line in rules if line.partition("#")[0].strip()]) <= most


def chi_squared(counts, odds):
    assert set(counts) <= set(odds)
    expected = {outcome: chance * counts.total() for outcome, chance in odds.items()}
    return sum((counts[outcome] - mean) ** 2 / mean for outcome, mean in expected.items())


def rolled(game, *pips):
    script = iter(pips)
    return game.start(0, chance=lambda names: names.index(f"die({next(script)})"))


@pytest.fixture(scope="module")
def two_dice_each():
    return rulesrun.load("liars_dice", options={"dice": 2})


@pytest.mark.parametrize(("seat", "rival"), [(0, "p2"), (1, "p1")])
def test_unseen_dice_are_rolled_afresh_with_the_right_odds(two_dice_each, seat, rival):
    state = rolled(two_dice_each, 3, 3, 5, 5)
    state.apply("bid 2 3")
    samples = [state.sample(seat, seed) for seed in range(3600)]
    assert all(sample.view(seat) == state.view(seat) for sample in samples)
    odds = {
        tuple(f"die({pips})" for pips in cup): factorial(2) / prod(map(factorial, Counter(cup).values())) / 36
        for cup in combinations_with_replacement(range(1, 7), 2)
    }
    # Fair dice pass 45.3 once in a thousand times, at 20 degrees of freedom.
    assert chi_squared(Counter(tuple(sample.snapshot()["cup"][rival]) for sample in samples), odds) < 45.3


def test_a_sample_owes_nothing_to_the_unseen_dice(two_dice_each):
    one, other = rolled(two_dice_each, 3, 4, 5, 5), rolled(two_dice_each, 3, 4, 1, 6)
    assert one.snapshot() != other.snapshot()
    assert (one.view(0), one.log(0), one.memory(0)) == (other.view(0), other.log(0), other.memory(0))
    for seed in range(50):
        assert one.sample(0, seed).snapshot() == other.sample(0, seed).snapshot()


def test_dice_that_were_shown_are_not_rolled_again(two_dice_each):
    state = rolled(two_dice_each, 3, 4, 1, 6)
    state.apply("bid 2 3")
    state.apply("liar")
    for seed in range(50):
        assert state.sample(0, seed).snapshot() == state.snapshot()


@pytest.fixture(scope="module")
def three_bidders():
    return rulesrun.load("goofspiel", players=3, options={"cards": 5})


def after(state, *moves):
    state = state.copy()
    for move in moves:
        state.apply(move)
    return state


def bids(state):
    """The last three bids, once all are made."""
    return [event.arguments["card"] for event in state.events() if event.kind == "revealed"][-3:]


def test_a_pending_bid_is_hidden_from_view_log_and_samples(three_bidders):
    start = three_bidders.start(1)
    low, high = after(start, "bid 1", "bid 2"), after(start, "bid 5", "bid 3")
    assert low.log(0) != high.log(0)
    assert (low.view(2), low.log(2), low.events(2)) == (high.view(2), high.log(2), high.events(2))
    assert (low.memory(2), low.moves()) == (high.memory(2), high.moves())
    for seed in range(50):
        one, other = low.sample(2, seed), high.sample(2, seed)
        for seat in range(3):
            assert one.log(seat) == other.log(seat)
        assert after(one, "bid 4").snapshot() == after(other, "bid 4").snapshot()


def test_a_sample_keeps_its_own_pending_bid_and_makes_the_others_again(three_bidders):
    state = after(three_bidders.start(1), "bid 1", "bid 1", "bid 1", "bid 2", "bid 3")
    sampled = [bids(after(state.sample(0, seed), "bid 4")) for seed in range(800)]
    assert {(first, third) for first, _, third in sampled} == {("card(2)", "card(4)")}
    # An even choice among the four cards left passes 16.3 once in a thousand times.
    odds = {f"card({value})": 1 / 4 for value in range(2, 6)}
    assert chi_squared(Counter(second for _, second, _ in sampled), odds) < 16.3
