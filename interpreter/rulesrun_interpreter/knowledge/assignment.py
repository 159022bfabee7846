"""Put pieces into holes at random, each hole taking only what its mask allows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby
from math import comb

Uniform = Callable[[], float]

# The piece for each hole, and those that are left over.
Deal = tuple[list[int], list[int]]
_FAIR_TRIES = 100


class Assignment:
    def __init__(self, pool: list[int], masks: Sequence[int], can_be_spare: Callable[[int], bool] | None) -> None:
        self._pool, self._holes = pool, len(masks)
        kinds = set(pool)
        present = sum([1 << piece for piece in kinds])
        self._spare = set(filter(can_be_spare, kinds)) if can_be_spare else set()
        groups: dict[int, list[int]] = {}
        start = 0
        for mask, run in groupby(masks):
            end = start + len(list(run))
            groups.setdefault(mask & present, []).extend(range(start, end))
            start = end
        # Holes with one mask are a group, and those that take least are served first.
        self._groups = dict(sorted(groups.items(), key=lambda group: (group[0].bit_count(), group[0])))
        self._forced: dict[int, list[int]] = {mask: [] for mask in groups}
        self._free = self._set_aside_the_forced() if len(groups) > 1 else pool
        self._most = self._most_to_choose_from() if len(groups) > 1 else dict.fromkeys(groups, 0)

    def _set_aside_the_forced(self) -> list[int]:
        """A piece that fits only one group is there in every deal. This gives the others."""
        once = twice = 0
        for mask in self._groups:
            once, twice = once | mask, twice | once & mask
        alone, free = once & ~twice, []
        for piece in self._pool:
            if alone >> piece & 1 and piece not in self._spare:
                self._forced[next(mask for mask in self._groups if mask >> piece & 1)].append(piece)
            else:
                free.append(piece)
        return free

    def _need(self, mask: int) -> int:
        return len(self._groups[mask]) - len(self._forced[mask])

    def _most_to_choose_from(self) -> dict[int, int]:
        """For each group, the most that can be left for it once those before it have taken what they must."""
        counts = Counter(self._free)

        def count(mask: int) -> int:
            return sum([number for piece, number in counts.items() if mask >> piece & 1])

        most: dict[int, int] = {}
        for mask in self._groups:
            most[mask] = count(mask) - sum(
                max(0, self._need(other) - count(other & ~mask)) for other in most if other & mask
            )
        return most

    def draw(self, random: Uniform) -> Deal | None:
        """None if there is no way at all."""
        if any(self._need(mask) < 0 for mask in self._groups):
            return None
        return next(filter(None, (self._fair_deal(random) for _ in range(_FAIR_TRIES))), None) or self._any_deal(random)

    def _fair_deal(self, random: Uniform) -> Deal | None:
        """Serve each group in turn. Giving up in proportion to the choices it lost makes every deal as likely."""
        pool, filled = self._free, [0] * self._holes
        for mask, holes in self._groups.items():
            fitting, need, most = [piece for piece in pool if mask >> piece & 1], self._need(mask), self._most[mask]
            if len(fitting) < need or (len(fitting) < most and random() >= comb(len(fitting), need) / comb(most, need)):
                return None
            pool = [piece for piece in pool if not mask >> piece & 1] if len(fitting) < len(pool) else []
            fitting.sort(key=lambda _: random())
            chosen = fitting[:need]
            if forced := self._forced[mask]:
                chosen = sorted(chosen + forced, key=lambda _: random())
            for hole, piece in zip(holes, chosen, strict=True):
                filled[hole] = piece
            pool += fitting[need:]
        return (filled, pool) if self._spare.issuperset(pool) else None

    def _any_deal(self, random: Uniform) -> Deal | None:
        """Some deal that fits, by augmenting paths, for masks so tangled that fair tries keep failing."""
        members: dict[int, list[int]] = {mask: [] for mask in self._groups}

        def place(piece: int, tried: set[int]) -> bool:
            # A group with more room is the likelier, as it would be in a fair deal.
            fitting = [mask for mask in members if mask >> piece & 1]
            for mask in sorted(fitting, key=lambda mask: random() * (len(members[mask]) - len(self._groups[mask]))):
                if mask not in tried:
                    tried.add(mask)
                    held = members[mask]
                    if len(held) < len(self._groups[mask]):
                        held.append(piece)
                        return True
                    for at, other in enumerate(held):
                        if place(other, tried):
                            held[at] = piece
                            return True
            return False

        order = sorted(self._pool, key=lambda piece: (piece in self._spare, random()))
        spare = [piece for piece in order if not place(piece, set())]
        if len(order) - len(spare) < self._holes or not self._spare.issuperset(spare):
            return None
        filled = [0] * self._holes
        for mask, holes in self._groups.items():
            for hole, piece in zip(holes, sorted(members[mask], key=lambda _: random()), strict=True):
                filled[hole] = piece
        return filled, spare
