"""What a game between bots costs, by counting and never by the clock, so that every machine finds the same."""

from __future__ import annotations

from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from rulesrun_dsl.diagnostics import RulesError
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.profiling import profile
from rulesrun_interpreter.search.judging import LONGEST_ROLLOUT, STRETCH, Horizon, judge_of

_GAMES, _PROFILED_DECISIONS, _LONGEST_GAME = 3, 200, 3_000
# In microseconds, as the shipped games take: a move, and each operation that is counted in it.
_MOVE, _OPERATION = 0.075, 0.00048
# A game's record, and a search's own set-up at each decision.
_RECORD, _DECISION = 150.0, 12.0
# The game's own move is narrated, remembered and scored, and the search looks once at each legal move.
_MOVES_A_DECISION = 30
# A simulation's sample and its way down the tree cost about as much as so many random moves.
_MOVES_IN_THE_TREE = 2


class Cost(NamedTuple):
    """In microseconds on an ordinary core. A game with `mcts:N` in every seat costs `game + N * simulation`."""

    game: float
    simulation: float


@lru_cache(maxsize=16)
def cost_of(game: Game) -> Cost:
    try:
        counted = profile(game, games=_GAMES, max_moves=_PROFILED_DECISIONS)
        operations = counted.work / max(1, counted.decisions)
        decisions = fmean(game.playout(seed, _LONGEST_GAME).decisions for seed in range(_GAMES))
    except RulesError:
        # The games themselves will report the mistake.
        decisions, operations = _PROFILED_DECISIONS, 500
    judge, move = judge_of(game), _MOVE + _OPERATION * operations
    rollouts = {Horizon.NONE: 0, Horizon.SCORING: max(STRETCH, judge.wait), Horizon.END: decisions / 2}
    rollout = min(LONGEST_ROLLOUT, decisions / 2, rollouts[judge.horizon])
    return Cost(
        _RECORD + decisions * (_DECISION + _MOVES_A_DECISION * move), decisions * move * (rollout + _MOVES_IN_THE_TREE)
    )
