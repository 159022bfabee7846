"""Time contenders in turn, a slice each, so that whatever else the machine does falls on all of them alike."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable, Mapping
from itertools import count

# Given a number that it has not had before, a contender does some work and says how many units that was.
Contender = Callable[[int], int]


def interleaved(contenders: Mapping[str, Contender], seconds: float, rounds: int = 40) -> dict[str, list[float]]:
    """Microseconds of processor time a unit, in each round after a few that only warm up."""
    numbers, warming = count(), rounds // 8
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(warming + rounds):
        for name, work in contenders.items():
            units, stop, start = 0, time.perf_counter() + seconds / rounds, time.process_time()
            while not units or time.perf_counter() < stop:
                units += work(next(numbers))
            times[name].append((time.process_time() - start) / units * 1e6)
    return {name: each[warming:] for name, each in times.items()}


def ratio(these: list[float], those: list[float]) -> float:
    """Taken round by round, since a shared machine's speed drifts from one second to the next."""
    return statistics.median(this / that for this, that in zip(these, those, strict=True))


def table(title: str, header: list[str], rows: list[list[str]]) -> None:
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |", flush=True)
