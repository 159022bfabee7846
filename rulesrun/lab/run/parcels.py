"""An arm as it travels to a worker, and the worker's memory of those that it has been sent."""

from __future__ import annotations

import pickle
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from rulesrun.lab.design.arms import Arm, Method
from rulesrun.lab.run.playing import Player
from rulesrun_interpreter.game import Game

# An experiment takes all of its arms in turn, so there must be room for them all.
_HELD = 256


class Parcel(NamedTuple):
    """Both are pickled, so that a worker can tell at a glance what it has met before."""

    recipe: bytes
    method: bytes


def packed(arm: Arm) -> Parcel:
    return Parcel(pickle.dumps(arm.game.recipe), pickle.dumps(arm.method))


def unpacker(prepare: Callable[[Method], None]) -> Callable[[Parcel], Player]:
    """Gives the player of a parcel. Arms with the same rules share one compiled game."""

    @lru_cache(maxsize=_HELD)
    def game(recipe: bytes) -> Game:
        return Game(pickle.loads(recipe).compile())

    @lru_cache(maxsize=_HELD)
    def player(parcel: Parcel) -> Player:
        prepare(method := pickle.loads(parcel.method))
        return Player(Arm("", game(parcel.recipe), method))

    return player
