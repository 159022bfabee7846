"""The longest path over some joins, using each at most once.

Connected joins make one path just when an even number of them meet at every place but its two ends. So the search
picks two ends, and leaves joins out until that holds. No quick way is known for every network: it counts its steps,
and gives up at the limit.
"""

from __future__ import annotations

from heapq import heappop, heappush
from itertools import combinations
from typing import NamedTuple

from rulesrun_dsl import limits
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.values import Items, Value, as_int, as_items

# A large set of joins takes longer to handle, and more room to remember.
JOINS_A_STEP = 256


class Found(NamedTuple):
    """`length` means nothing if `steps` is past the limit."""

    length: int
    steps: int


class _Exit(NamedTuple):
    """A join, seen from one of its ends. A set of joins is a number with the `bit` of each."""

    bit: int
    far_end: int
    length: int


class _Attempt(NamedTuple):
    """A path from `start` to `goal` within `joins`, which is no longer than `-rank`: the most promising sorts first.

    One of the sets in `to_drop` must be left out. If there are none, the joins are the path.
    """

    rank: int
    to_drop: tuple[int, ...]
    start: int
    goal: int
    joins: int


def longest_path(board: Domain, lengths: Items, stops: Items = ()) -> Found:
    """`lengths` has joins of the board, each with its length, which is not below 0. No path goes through `stops`."""
    by_join = {as_int(join): as_int(length) for join, length in map(as_items, lengths)}
    return _Search(board, by_join, frozenset(stops)).run()


class _Search:
    def __init__(self, board: Domain, lengths: dict[int, int], stops: frozenset[Value]) -> None:
        self.exits: dict[int, list[_Exit]] = {}
        for position, (join, length) in enumerate(lengths.items()):
            # At a stop, each join gets a dead end of its own.
            one, other = (~(2 * position + side) if end in stops else end for side, end in enumerate(board.ends[join]))
            self.exits.setdefault(one, []).append(_Exit(1 << position, other, length))
            self.exits.setdefault(other, []).append(_Exit(1 << position, one, length))
        self.all_joins = (1 << len(lengths)) - 1
        self.steps, self.steps_an_exit = len(lengths) + len(stops), 1 + len(lengths) // JOINS_A_STEP
        self.attempts: list[_Attempt] = []
        self.tried: set[tuple[int, int, int]] = set()

    def run(self) -> Found:
        for network in self._networks():
            # A path that cannot be made longer ends where an odd number of joins meet, or else goes round them all.
            odd = [place for place in network if len(self.exits[place]) % 2]
            for start, goal in combinations(odd or [network[0]] * 2, 2):
                if self.steps > limits.STEPS:
                    break
                self._try(start, goal, self.all_joins)
        while self.attempts and self.steps <= limits.STEPS:
            best = heappop(self.attempts)
            if not best.to_drop:
                return Found(-best.rank, self.steps)
            for dropped in best.to_drop:
                self._try(best.start, best.goal, best.joins & ~dropped)
        return Found(0, self.steps)

    def _networks(self) -> list[list[int]]:
        networks, seen = [], set[int]()
        for place in self.exits:
            if place not in seen:
                networks.append(list(self._reached(place, self.all_joins)))
                seen.update(networks[-1])
        return networks

    def _reached(self, start: int, joins: int) -> dict[int, list[_Exit]]:
        """Each place that these joins lead to, with those of them that meet there."""
        places, reached = [start], {}
        for place in places:
            if place not in reached:
                self.steps += self.steps_an_exit * len(self.exits[place])
                reached[place] = [each for each in self.exits[place] if each.bit & joins]
                places += [each.far_end for each in reached[place]]
        return reached

    def _try(self, start: int, goal: int, joins: int) -> None:
        if (start, goal, joins) in self.tried or self.steps > limits.STEPS:
            return
        self.tried.add((start, goal, joins))
        reached = self._reached(start, joins)
        if goal not in reached:
            return
        uneven = {
            place: exits for place, exits in reached.items() if (len(exits) + (place == start) + (place == goal)) % 2
        }
        twice_total = sum(each.length for exits in reached.values() for each in exits)
        # Each uneven place loses a join, which two of them may share.
        twice_lost = sum(
            min(each.length * (1 if each.far_end in uneven else 2) for each in exits) for exits in uneven.values()
        )
        dead_ends = sum({exits[0].bit for exits in uneven.values() if len(exits) == 1})
        to_drop = [dead_ends] if dead_ends else [each.bit for each in min(uneven.values(), key=len, default=[])]
        heappush(self.attempts, _Attempt(-((twice_total - twice_lost) // 2), tuple(to_drop), start, goal, joins))
