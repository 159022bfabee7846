"""What a trial shows: how much better or worse its tested bot fares than the others at the table."""

from __future__ import annotations

from collections.abc import Sequence
from math import hypot

from attrs import frozen

from rulesrun.lab.analysis.evidence import Result
from rulesrun.lab.analysis.stats import Estimate, Interval

# In standard errors: the ends of a 95% interval, and what luck passes once in 200 times.
LIKELY, SURE = 1.96, 2.58
# As parts of what a bot could gain by winning every game: too little to call skill, and too little to matter.
_LITTLE_SKILL, _NO_SKILL = 0.2, 0.1


@frozen
class Gap:
    """A difference, with its standard error."""

    value: float
    error: float

    def low(self, errors: float = LIKELY) -> float:
        return self.value - errors * self.error

    def high(self, errors: float = LIKELY) -> float:
        return self.value + errors * self.error

    @property
    def interval(self) -> Interval:
        return self.low(), self.high()

    def __neg__(self) -> Gap:
        return Gap(-self.value, self.error)

    def __mul__(self, times: float) -> Gap:
        return Gap(self.value * times, self.error * times)

    def __sub__(self, other: Gap) -> Gap:
        return Gap(self.value - other.value, hypot(self.error, other.error))


def pooled(gaps: Sequence[Gap]) -> Gap:
    """Their mean, in which the surer count for more."""
    weight = sum(gap.error**-2 for gap in gaps)
    return Gap(sum(gap.value * gap.error**-2 for gap in gaps) / weight, weight**-0.5)


@frozen
class Match:
    """`even` is what the tested bot would win if it were like the others, and `gain` how much more it wins.

    A team has no rivals, so it is measured against a team of the `others` on the same deals.
    """

    tested: str
    others: str
    games: int
    even: float
    gain: Gap
    score: float
    score_gain: Gap | None = None
    is_team: bool = False

    @property
    def wins(self) -> float:
        return _share(self.even + self.gain.value)

    @property
    def wins_interval(self) -> Interval:
        return _share(self.even + self.gain.low()), _share(self.even + self.gain.high())

    @property
    def is_better(self) -> bool:
        """A team that never wins may still score more."""
        return self.gain.low(SURE) > 0 or bool(self.is_team and self.score_gain and self.score_gain.low(SURE) > 0)

    @property
    def is_no_better(self) -> bool:
        """Shown to gain little or nothing, which takes more games than failing to show a gain."""
        most = self.gain.high() / max(0.5, 1 - self.even)
        if self.is_better:
            return most < _NO_SKILL and not self.is_team
        return most < _LITTLE_SKILL


def match_of(result: Result, baseline: Result | None, others: str, is_team: bool) -> Match | None:
    """None if too few of its games finished. A `baseline` has played the same deals with the others in every seat."""
    found = result.estimates
    if "tested_wins" not in found or found["tested_wins"].games < 2:
        return None
    wins, score = found["tested_wins"], found["tested_score"].value
    ways = [] if is_team else [(wins.value - found["tested_edge"].value, _gap(found["tested_edge"]))]
    score_gain = None
    if baseline and "tested_wins" in result.changes:
        # Pairs are the surer where the two bots mostly play alike.
        paired = _gap(result.changes["tested_wins"].difference)
        ways.append((baseline.estimates["tested_wins"].value if is_team else ways[0][0], paired))
        score_gain = _gap(result.changes["tested_score"].difference)
    if not ways:
        return None
    even, gain = min(ways, key=lambda way: way[1].error)
    return Match(result.arm.name, others, wins.games, even, gain, score, score_gain, is_team)


def _gap(found: Estimate) -> Gap:
    low, high = found.interval or (-1.0, 1.0)
    # Games that all came out alike are no proof that the next would.
    return Gap(found.value, max((high - low) / (2 * LIKELY), 1 / found.games))


def _share(value: float) -> float:
    return min(1.0, max(0.0, value))
