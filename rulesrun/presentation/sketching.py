"""Lay out a map that has no coordinates, so that distances on the page follow distances along its joins."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from math import atan2, cos, hypot, sin

from rulesrun.presentation.table import Point

MOST_PLACES = 120
# A small map can afford more rounds, and a chain needs them to straighten.
_FEWEST_ROUNDS, _PLACES_SETTLED = 40, 2000
_NEAREST, _MOST_PARTINGS = 0.9, 60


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
    for _ in range(_MOST_PARTINGS):
        if not _part_crowded(points):
            break
    return tuple(points)


def _part_crowded(points: list[Point]) -> bool:
    """Push each pair that is too near to 1 apart, and say whether there was one."""
    was_crowded = False
    for one, other in combinations(range(len(points)), 2):
        (x1, y1), (x2, y2) = points[one], points[other]
        if (gap := hypot(x2 - x1, y2 - y1)) < _NEAREST:
            angle, push = atan2(y2 - y1, x2 - x1), (1 - gap) / 2
            across, down = push * cos(angle), push * sin(angle)
            points[one], points[other] = (x1 - across, y1 - down), (x2 + across, y2 + down)
            was_crowded = True
    return was_crowded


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
