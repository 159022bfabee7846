"""What a game between bots costs, by counting and never by the clock, so that every machine finds the same."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from rulesrun_dsl.diagnostics import RulesError
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.profiling import profile
from rulesrun_interpreter.search.judging import LONGEST_ROLLOUT, STRETCH, Horizon, judge_of

_GAMES = 3
# In microseconds: a counted operation, a decision of a game that is being recorded, and the recording itself.
_OPERATION, _DECISION, _RECORD = 0.002, 5.0, 200.0
# A simulation's sample and its way down the tree cost about as much as so many random moves.
_MOVES_IN_THE_TREE = 8


class Cost(NamedTuple):
    """In microseconds on an ordinary core. A game with `mcts:N` in every seat costs `game + N * simulation`."""

    game: float
    simulation: float


@lru_cache(maxsize=16)
def cost_of(game: Game) -> Cost:
    try:
        counted = profile(game, games=_GAMES, max_moves=LONGEST_ROLLOUT)
        decisions, move = counted.decisions / counted.games, _OPERATION * counted.work / max(1, counted.decisions)
    except RulesError:
        # The games themselves will report the mistake.
        decisions, move = LONGEST_ROLLOUT / 2, 1.0
    rollout = {Horizon.NONE: 0, Horizon.SCORING: 2 * STRETCH, Horizon.END: decisions / 2}[judge_of(game).horizon]
    return Cost(_RECORD + decisions * (_DECISION + move), decisions * move * (rollout + _MOVES_IN_THE_TREE))
