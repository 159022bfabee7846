"""How good a position is for each seat, and how far to play on before asking. All is learnt from the rules alone."""

from __future__ import annotations

from collections.abc import Hashable
from enum import Enum
from functools import lru_cache
from itertools import groupby, islice, pairwise
from math import fsum

from attrs import evolve, frozen

from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.model.program import Order
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.play.state import State

# A rollout stops to look at the scores after each stretch of so many decisions, and gives up after the longest.
STRETCH = 10
LONGEST_ROLLOUT = 600
_SHORT_GAME = 4 * STRETCH
_FEWEST_PROBES, _MOST_PROBES, _PROBED_DECISIONS, _PROBE_STEP = 4, 30, 200, 3
_LASTING = 0.5
# What a finished game is worth for its result; the rest is for its margin, so that a bot plays on in earnest.
FOR_THE_RESULT = 0.8


class Horizon(Enum):
    END = "the end of the game"
    SCORING = "the end of the first stretch in which the standing changes"
    NONE = "no random moves at all"


@frozen
class Judge:
    """`sign` is 1 if points are good, -1 if they are bad, and 0 if the rules do not say.

    `shared` scores are the same for everybody. `scale` is an ordinary lead at the end, and `wait` the ordinary
    number of decisions until the standing next changes.
    """

    sign: int
    zero_sum: bool
    has_estimate: bool
    shared: bool = False
    horizon: Horizon = Horizon.END
    scale: float = 1.0
    wait: float = 0.0

    def standing(self, state: State) -> list[int]:
        """A number for each seat, where more is better."""
        estimates = None if state.over else state.estimates()
        return estimates or [self.sign * score for score in state.scores]

    def outlook(self, state: State) -> Hashable:
        """All that the worth of an unfinished game depends on."""
        if not self.sign and not self.has_estimate:
            return None
        return *self.standing(state), state.game.scorer.teams(state.slots, state.over)

    def leads(self, state: State) -> list[float]:
        """How far each seat's side is ahead of the best other side and of their average, half and half."""
        points, sides = self.standing(state), state.sides
        if self.shared or self.zero_sum or len(sides) == 1:
            totals: list[float] = [sum(points[seat] for seat in side) / len(side) for side in sides]
        else:
            totals = [sum(points[seat] for seat in side) for side in sides]
            whole, (second, best) = sum(totals), sorted(totals)[-2:]
            totals = [
                own - ((second if own == best else best) + (whole - own) / (len(sides) - 1)) / 2 for own in totals
            ]
        leads = [0.0] * len(points)
        for side, lead in zip(sides, totals, strict=True):
            for seat in side:
                leads[seat] = lead
        return leads

    def worth(self, state: State) -> list[float]:
        """For each seat, about 0 for a loss and 1 for a win."""
        scored = self.sign or (self.has_estimate and not state.over)
        leads = self.leads(state) if scored else [0.0] * state.game.players
        if self.zero_sum and self.sign:
            return [0.5 + 0.25 * lead / self.scale for lead in leads]
        margins = [0.5 + 0.5 * lead / (self.scale + abs(lead)) for lead in leads]
        if not state.over:
            return margins
        winners, share, _ = state.verdict
        results = [share * (seat in winners) for seat in range(len(leads))]
        if not scored:
            return results
        return [
            FOR_THE_RESULT * result + (1 - FOR_THE_RESULT) * margin
            for result, margin in zip(results, margins, strict=True)
        ]


@lru_cache(maxsize=16)
def judge_of(game: Game) -> Judge:
    """Watch the scores in a few random games. Their seeds are fixed, so this depends on the rules alone."""
    scoring = game.program.scoring
    sign = {Order.HIGHEST: 1, Order.LOWEST: -1, None: 0}[scoring.order] if scoring.lines else 0
    judge = Judge(sign, scoring.zero_sum, scoring.estimate is not None)
    if not scoring.lines and not judge.has_estimate:
        return judge
    probes = _probes(game)
    states = [state for probe in probes for state in probe]
    standings = [state.scores if scoring.lines else judge.standing(state) for state in states]
    shared = len({tuple(each) for each in standings}) > 1 and all(len(set(each)) == 1 for each in standings)
    if scoring.lines and not sign and (shared or scoring.zero_sum):
        sign = 1
    judge = evolve(judge, sign=sign, shared=shared)
    leads = [abs(lead) for probe in probes for lead in judge.leads(probe[-1 if sign else -2])]
    scale = max(1.0, fsum(leads) / max(1, len(leads)))
    return evolve(judge, horizon=_horizon(judge, probes), scale=scale, wait=_wait(probes, standings))


def _wait(probes: list[list[State]], standings: list[list[int]]) -> float:
    """`standings` are those of all the probes' states, one after another."""
    each = iter(standings)
    stills = [len(list(same)) for probe in probes for _, same in groupby(islice(each, len(probe)))]
    return _PROBE_STEP * sum(still * still / 2 for still in stills) / max(1, sum(stills))


def _horizon(judge: Judge, probes: list[list[State]]) -> Horizon:
    if judge.shared and all(judge.standing(probe[-1]) <= judge.standing(probe[0]) for probe in probes):
        # Random partners throw away all that was gained together, so every rollout would end alike.
        return Horizon.NONE
    if all(probe[-1].decisions <= _SHORT_GAME for probe in probes):
        return Horizon.END
    return Horizon.SCORING if judge.has_estimate or (judge.sign and _points_last(probes)) else Horizon.END


def _probes(game: Game) -> list[list[State]]:
    probes: list[list[State]] = []
    for seed in range(_MOST_PROBES):
        if seed >= _FEWEST_PROBES and sum(probe[-1].decisions for probe in probes) >= _PROBED_DECISIONS:
            break
        if len(states := _probe(game, seed)) > 1:
            probes.append(states)
    return probes


def _probe(game: Game, seed: int) -> list[State]:
    states: list[State] = []
    try:
        states.append(game.playout(seed, 0).state)
        while not states[-1].over and states[-1].decisions < LONGEST_ROLLOUT:
            states.append(states[-1].playout(seed << 16 | len(states), _PROBE_STEP).state)
            states[-1].breakdown()
    except RulesError:
        # A mistake in the rules is for the game that runs into it to report, with the moves that led there.
        return states[:-1]
    return states


def _points_last(probes: list[list[State]]) -> bool:
    """Whether scoring lines mostly move one way, as against swinging to and fro."""
    net = gross = 0
    for probe in probes:
        rows = [[each or 0 for line in state.breakdown().values() for each in line] for state in probe]
        for course in zip(*rows, strict=True):
            net += abs(course[-1] - course[0])
            gross += sum(abs(later - earlier) for earlier, later in pairwise(course))
    return net > _LASTING * gross
