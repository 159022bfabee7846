"""Lay out a map that has no coordinates, so that distances on the page follow distances along its joins."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from math import cos, hypot, sin

from rulesrun.presentation.table import Point

MOST_PLACES = 120
# A small map can afford more rounds, and a chain needs them to straighten.
_FEWEST_ROUNDS, _PLACES_SETTLED = 40, 2000


@lru_cache(maxsize=16)
def sketched(count: int, joins: tuple[tuple[int, int], ...]) -> tuple[Point, ...]:
    """A point for each place, with joined places about 1 apart. It is stress majorisation, and uses no chance."""
    distances = _distances(count, joins)
    west = max(range(count), key=distances[0].__getitem__)
    east = max(range(count), key=distances[west].__getitem__)
    north = max(range(count), key=lambda at: min(distances[west][at], distances[east][at]))
    south = max(range(count), key=lambda at: min(distances[each][at] for each in (west, east, north)))
    # The small turn parts places that would start on one point.
    points = [
        ((row[west] - row[east]) / 2 + cos(at) / 10, (row[north] - row[south]) / 2 + sin(at) / 10)
        for at, row in enumerate(distances)
    ]
    for _ in range(max(_FEWEST_ROUNDS, _PLACES_SETTLED // count) if count > 1 else 0):
        for at, row in enumerate(distances):
            points[at] = _settled(points[at], points, row)
    return tuple(points)


def _settled(point: Point, points: Sequence[Point], distances: Sequence[int]) -> Point:
    """Where the others would have it, the nearest counting most."""
    across = down = weights = 0.0
    for (x, y), wanted in zip(points, distances, strict=True):
        if wanted:
            weight, stretch = wanted**-2, wanted / (hypot(point[0] - x, point[1] - y) or 1)
            across += weight * (x + (point[0] - x) * stretch)
            down += weight * (y + (point[1] - y) * stretch)
            weights += weight
    return across / weights, down / weights


def _distances(count: int, joins: Sequence[tuple[int, int]]) -> list[list[int]]:
    """Places with no way between them are a step further apart than any others."""
    neighbours: list[list[int]] = [[] for _ in range(count)]
    for one, other in joins:
        neighbours[one].append(other)
        neighbours[other].append(one)
    reached = []
    for start in range(count):
        steps, queue = {start: 0}, deque([start])
        while queue:
            here = queue.popleft()
            for each in neighbours[here]:
                if each not in steps:
                    steps[each] = steps[here] + 1
                    queue.append(each)
        reached.append(steps)
    apart = max(max(steps.values()) for steps in reached) + 1
    return [[steps.get(at, apart) for at in range(count)] for steps in reached]
