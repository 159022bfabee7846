"""Hold a state to what a seat remembers of it."""

from collections import Counter
from random import Random


def remembered_zones(state, seat):
    """Each zone that is hidden from the seat: its name, what is remembered of it, and what it truly holds."""
    truth = state.snapshot()
    for name, memory in state.memory(seat).items():
        by_owner = {None: memory} if memory is None or "known" in memory else memory
        for owner, remembered in by_owner.items():
            if remembered is not None:
                yield (name, owner), remembered, truth[name] if owner is None else truth[name][owner]


def assert_memory_is_true(state, seat):
    """Gives the number of facts that the seat remembers."""
    facts = 0
    for zone, remembered, pieces in remembered_zones(state, seat):
        assert not Counter(remembered["known"]) - Counter(pieces), (zone, seat, remembered, pieces)
        facts += len(remembered["known"])
        if remembered["positions"]:
            for possible, piece in zip(remembered["positions"], pieces, strict=True):
                assert possible is None or piece in possible, (zone, seat, remembered, pieces)
                facts += possible is not None
    return facts


def random_states(game, seed, limit):
    """The one state, at each decision of a random game and at its end."""
    state, random = game.start(seed), Random(seed)
    yield state
    while not state.over and state.decisions < limit:
        state.apply(random.choice(state.moves()))
        yield state


def play(state, *moves):
    for move in moves:
        state.apply(move)
    return state


def stacked(*outcomes):
    """A script of chance that gives these outcomes first."""
    waiting = list(outcomes)
    return lambda names: names.index(waiting.pop(0)) if waiting else None


def samples(state, seat, count):
    """The snapshots of so many samples."""
    return [state.sample(seat, seed).snapshot() for seed in range(count)]


def assert_odds(drawn, weights):
    """Every outcome that is drawn is possible, and Pearson's statistic is within five deviations of its mean."""
    seen, total = Counter(drawn), sum(weights.values())
    assert set(seen) == set(weights)
    expected = {outcome: len(drawn) * weight / total for outcome, weight in weights.items()}
    statistic = sum((seen[outcome] - mean) ** 2 / mean for outcome, mean in expected.items())
    freedom = len(weights) - 1
    assert statistic <= freedom + 5 * (2 * freedom) ** 0.5, (seen, expected)
