"""How a measure's values are spread, in bounded memory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from attrs import Factory, define, frozen

_MOST_BINS = 512


@define
class Histogram:
    """Bins double in width as the values spread, so they come out the same in whatever order the values arrive."""

    width: int = 1
    bins: Counter[int] = Factory(Counter)
    low: int = 0
    high: int = 0

    def add(self, values: Sequence[int]) -> None:
        if not values:
            return
        ends = [min(values), max(values), *((self.low, self.high) if self.bins else ())]
        self.low, self.high = min(ends), max(ends)
        while self.high // self.width - self.low // self.width >= _MOST_BINS:
            narrow, self.bins, self.width = self.bins, Counter(), 2 * self.width
            for at, count in narrow.items():
                self.bins[at // 2] += count
        self.bins.update(value // self.width for value in values)


@frozen
class Bars:
    """`counts[i]` values were from `start + i * width` to just under the next."""

    start: int
    width: int
    counts: list[int]


def bars(histograms: Iterable[Histogram], most: int) -> list[Bars]:
    """Histograms that hold something, on one scale of at most so many bars."""
    given = list(histograms)
    unit = max(each.width for each in given)
    start = min(each.low for each in given) // unit * unit
    span = max(each.high for each in given) - start + 1
    width = -(-span // (unit * most)) * unit
    found = []
    for each in given:
        counts = [0] * -(-span // width)
        for at, count in each.bins.items():
            counts[(at * each.width - start) // width] += count
        found.append(Bars(start, width, counts))
    return found
