"""A trial seats one bot at a table of another, in each seat in turn, to see which is the better."""

from __future__ import annotations

from attrs import evolve

from rulesrun.lab.design.arms import Arm, Seats

RANDOM = "random"
# Seeds that are so far apart are unlikely to be another run's own.
_NEXT_SEEDS = 1_000_003


def trial(like: Arm, tested: str, others: str, games: int) -> Arm:
    """With the rules, the seeds and the move limit of `like`. The two bots may be the same, as a baseline."""
    bots = (tested,) if tested == others else (tested, *[others] * (like.game.players - 1))
    return Arm(tested, like.game, evolve(like.method, seats=Seats(bots), rotate=True, is_trial=True), games)


def on_fresh_seeds(arm: Arm, step: int = 1) -> Arm:
    """What was picked out for looking good, or bad, must be measured again on games that had no part in the choice."""
    return evolve(arm, method=evolve(arm.method, seed=arm.method.seed + step * _NEXT_SEEDS))


def in_whole_rounds(games: int, players: int) -> int:
    """So that the tested bot has each seat equally often."""
    return players * max(1, round(games / players))
