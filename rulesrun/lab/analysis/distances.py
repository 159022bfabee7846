"""How far an arm is from a goal."""

from __future__ import annotations

from collections.abc import Sequence
from operator import mul

from attrs import frozen

from rulesrun.lab.analysis.evidence import Result
from rulesrun.lab.analysis.stats import ALPHA
from rulesrun.lab.design.goals import Goal

# Nobody would feel a miss of 2 percentage points, or of 2% of a mean.
_NEAR_ENOUGH = 0.02
_MOST_UNFINISHED = 0.01


@frozen
class Distance:
    """`misses` are signed: one for each seat, or one for the measure. `doubt` is half of an interval's width."""

    misses: tuple[float, ...]
    doubt: float
    is_met: bool

    @property
    def size(self) -> float:
        return max(map(abs, self.misses))

    def is_across_from(self, other: Distance) -> bool:
        """Whether the goal lies between the two."""
        return bool(sum(map(mul, self.misses, other.misses)) < 0)


def distance(result: Result, goal: Goal) -> Distance | None:
    """None where it cannot be told, or where too many games crash or never end for the arm to be any use."""
    if result.unfinished > _MOST_UNFINISHED * result.games and not (goal.measure and goal.measure.name == "unfinished"):
        return None
    if goal.measure:
        if not (found := result.estimates.get(goal.measure.name)):
            return None
        wanted, values, intervals = goal.value, [found.value], [found.interval or (found.value, found.value)]
        slack = _NEAR_ENOUGH * (1 if goal.measure.is_share else abs(wanted))
    elif result.fairness:
        names, wanted, slack = [f"wins.{seat}" for seat in result.seats], result.fairness.even, _NEAR_ENOUGH
        values = [result.estimates[name].value for name in names]
        intervals = [result.surely(name, ALPHA / (len(names) - 1)) for name in names]
    else:
        return None
    return Distance(
        tuple(value - wanted for value in values),
        max(high - low for low, high in intervals) / 2,
        all(low - slack <= wanted <= high + slack for low, high in intervals),
    )


def ranked(results: Sequence[Result], goal: Goal) -> list[tuple[Result, Distance]]:
    """The nearest first, and equals in their own order. Those with no distance are left out."""
    having = [(result, found) for result in results if (found := distance(result, goal))]
    return sorted(having, key=lambda each: round(each[1].size, 12))
