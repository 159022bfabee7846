"""Intervals and tests, with the game as the unit.

Every measure is a ratio: each game adds a whole number to a total and another to a count. A mean counts 1 a game; the
win rate of those who used an action counts its users. All sums are exact, so no result depends on their order.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import erfc, exp, lgamma, log, sqrt
from operator import mul, ne
from typing import NamedTuple

from attrs import define, frozen

ALPHA = 0.05
Interval = tuple[float, float]


class Column(NamedTuple):
    """One measure in some games."""

    totals: Sequence[int]
    counts: Sequence[int]


def _dot(left: Sequence[int], right: Sequence[int]) -> int:
    product: int = sum(map(mul, left, right))
    return product


@define
class Products:
    """The sums of products of two columns' totals and counts."""

    total_total: int = 0
    total_count: int = 0
    count_total: int = 0
    count_count: int = 0

    def add(self, left: Column, right: Column) -> None:
        self.total_total += _dot(left.totals, right.totals)
        self.total_count += _dot(left.totals, right.counts)
        self.count_total += _dot(left.counts, right.totals)
        self.count_count += _dot(left.counts, right.counts)

    def about(self, left: Fraction, right: Fraction) -> Fraction:
        """The sum over games of (total - left * count) of one column times (total - right * count) of the other."""
        return self.total_total - right * self.total_count - left * self.count_total + left * right * self.count_count


@define
class Sums(Products):
    """One measure in one arm. `games` are those that counted towards it."""

    games: int = 0
    total: int = 0
    count: int = 0

    def add_games(self, column: Column) -> None:
        self.add(column, column)
        self.games += len(column.counts) - column.counts.count(0)
        self.total += sum(column.totals)
        self.count += sum(column.counts)

    @property
    def ratio(self) -> Fraction:
        return Fraction(self.total, self.count)

    @property
    def squared_error(self) -> Fraction:
        """Of the ratio, by the delta method, before the correction for few games."""
        return self.about(self.ratio, self.ratio) / self.count**2


@define
class PairSums(Products):
    """One measure in two arms, game by game. `differing` counts the pairs in which it was not the same."""

    differing: int = 0

    def add_pairs(self, base: Column, changed: Column) -> None:
        self.add(base, changed)
        if base != changed:
            self.differing += sum(map(ne, zip(*base, strict=True), zip(*changed, strict=True)))


@frozen
class Estimate:
    """A mean of one game has no interval."""

    value: float
    interval: Interval | None
    games: int


def estimate(sums: Sums, is_share: bool, alpha: float = ALPHA) -> Estimate | None:
    if not sums.count:
        return None
    value, games = float(sums.ratio), sums.games
    variance = float(sums.squared_error) * games / max(1, games - 1)
    if is_share:
        # Wilson's interval, for as many independent trials as would give this variance: it stays honest at 0 and 1.
        trials = value * (1 - value) / variance if variance else games
        return Estimate(value, _wilson(value, trials, t_quantile(alpha, max(games - 1, 2))), games)
    return Estimate(value, _around(value, variance, games, alpha), games)


def difference(base: Sums, changed: Sums, pairs: PairSums, is_share: bool) -> Estimate:
    value, games = float(changed.ratio - base.ratio), min(base.games, changed.games)
    if not pairs.differing:
        return Estimate(0.0, _around_no_difference(base, is_share), games)
    shared = pairs.about(base.ratio, changed.ratio) / (base.count * changed.count)
    variance = float(base.squared_error + changed.squared_error - 2 * shared) * games / max(1, games - 1)
    if not is_share:
        return Estimate(value, _around(value, variance, games, ALPHA), games)
    # As if one more pair had differed, so that a few games do not look certain.
    low, high = _around(value, variance + 1 / games**2, games, ALPHA) or (-1.0, 1.0)
    return Estimate(value, (max(low, -1.0), min(high, 1.0)), games)


def unseen_share(games: int) -> float:
    """The largest share of all games in which something may happen, given that it happened in none of so many."""
    return 1 - exp(log(ALPHA) / games)


def _around_no_difference(sums: Sums, is_share: bool) -> Interval | None:
    """No pair differed, but a few in a hundred still might. A share would then move by at most all of itself.

    Nothing bounds a mean. Such a pair is taken to differ as two unrelated games do, and by at least 1.
    """
    if is_share:
        gap = 1.0
    elif sums.games < 2:
        return None
    else:
        gap = max(1.0, sums.games * sqrt(2 * sums.squared_error / (sums.games - 1)))
    reach = gap * unseen_share(sums.games)
    return -reach, reach


def p_value(base: Sums, changed: Sums, pairs: PairSums) -> float:
    """The two-sided p-value. If the change does nothing, each pair was as likely to have come out the other way round.

    For a win or loss this is McNemar's test with its continuity correction. Unlike a t-test, it does not take a few
    pairs that happen to agree for certainty.
    """
    pooled = Fraction(base.total + changed.total, base.count + changed.count or 1)
    gap = changed.total - base.total - pooled * (changed.count - base.count)
    squares = base.about(pooled, pooled) + changed.about(pooled, pooled) - 2 * pairs.about(pooled, pooled)
    if not squares:
        return 1.0
    z = sqrt(gap**2 / squares) - 1 / sqrt(pairs.differing)
    return min(1.0, erfc(z / sqrt(2)))


def holm(chances: Sequence[float]) -> list[float]:
    """Each p-value, raised to allow for all the others."""
    adjusted, floor = [1.0] * len(chances), 0.0
    for rank, at in enumerate(sorted(range(len(chances)), key=chances.__getitem__)):
        adjusted[at] = floor = max(floor, min(1.0, chances[at] * (len(chances) - rank)))
    return adjusted


def _around(value: float, variance: float, games: int, alpha: float) -> Interval | None:
    if games < 2:
        return None
    reach = t_quantile(alpha, games - 1) * sqrt(variance)
    return value - reach, value + reach


def _wilson(share: float, trials: float, z: float) -> Interval:
    pull = z * z / trials
    middle, reach = share + pull / 2, sqrt(pull * share * (1 - share) + pull * pull / 4)
    return max(0.0, min(share, (middle - reach) / (1 + pull))), min(1.0, max(share, (middle + reach) / (1 + pull)))


@lru_cache(maxsize=1024)
def t_quantile(alpha: float, freedom: int) -> float:
    """The t that Student's distribution passes, either way, with the chance `alpha`. SciPy is too heavy to need."""
    low, high = 0.0, 2.0
    while _t_tails(high, freedom) > alpha:
        low, high = high, 2 * high
    for _ in range(36):
        middle = (low + high) / 2
        low, high = (middle, high) if _t_tails(middle, freedom) > alpha else (low, middle)
    return high


def _t_tails(t: float, freedom: int) -> float:
    # One less the incomplete beta function I(x; 1/2, freedom/2), by its hypergeometric series.
    x, a, b = t * t / (freedom + t * t), 0.5, freedom / 2
    flipped = x > 0.5
    if flipped:
        x, a, b = freedom / (freedom + t * t), b, a
    term, series, step = 1.0, 1.0, 0
    while term > 1e-16 * series:
        term *= x * (a + b + step) / (a + 1 + step)
        series, step = series + term, step + 1
    beta = exp(a * log(x) + b * log(1 - x) + lgamma(a + b) - lgamma(a + 1) - lgamma(b)) * series
    return beta if flipped else 1 - beta
