"""What is timed of a game, through the public names alone, so that any release can run it."""

from __future__ import annotations

import random
import time
from collections.abc import Callable
from typing import Any

import rulesrun
from benchmarks.timing import Contender

_BATCH_SECONDS = 0.01


def stepping(game: rulesrun.Game, sampling: bool = False) -> Contender:
    choice = random.choice

    def play(seed: int) -> int:
        state = game.start(seed)
        while not state.over:
            state.apply(choice(state.moves()))
        return state.decisions

    def play_and_sample(seed: int) -> int:
        state = game.start(seed)
        while not state.over:
            state.sample(0, seed)
            state.apply(choice(state.moves()))
        return state.decisions

    return play_and_sample if sampling else play


def batches(game: rulesrun.Game) -> Contender:
    """Random games by the quickest way that the release has, in batches where it has them."""
    if not hasattr(game, "playouts"):
        return lambda seed: game.playout(seed).decisions
    game.playouts(range(10))
    start = time.process_time()
    game.playouts(range(10, 50))
    size = max(1, round(40 * _BATCH_SECONDS / (time.process_time() - start)))
    return lambda number: sum(game.playouts(range(number * size, (number + 1) * size)).decisions)


def positions(game: rulesrun.Game) -> list[rulesrun.State]:
    """Twenty, from all stages of a few games."""
    found, picker = [], random.Random(0)
    for seed in range(20):
        state, seen = game.start(seed), []
        while not state.over:
            seen.append(state.copy())
            state.apply(picker.choice(state.moves()))
        found.append(picker.choice(seen))
    return found


def on_each(states: list[rulesrun.State], work: Callable[[rulesrun.State, int], Any]) -> Contender:
    def run(number: int) -> int:
        for state in states:
            work(state, number)
        return len(states)

    return run
