"""The results of many random games."""

from __future__ import annotations

from array import array
from collections.abc import Mapping
from functools import cached_property

from rulesrun_interpreter.play.state import Outcome


class Playouts:
    """`decisions`, `scores` and `winners` each have an item for each seed, in order."""

    def __init__(self, players: int, rows: array[int], replayed: Mapping[int, Outcome]) -> None:
        """A row has a game's decisions, the mask of its winners, and its scores; but not if Python `replayed` it."""
        self._players, self._rows, self._replayed = players, rows, replayed

    def _column(self, number: int) -> array[int]:
        return self._rows[number :: 2 + self._players]

    def __len__(self) -> int:
        return len(self._rows) // (2 + self._players)

    @cached_property
    def decisions(self) -> list[int]:
        decisions = self._column(0).tolist()
        for at, outcome in self._replayed.items():
            decisions[at] = outcome.decisions
        return decisions

    @cached_property
    def scores(self) -> list[list[int]]:
        scores = [*map(list, zip(*(self._column(2 + seat) for seat in range(self._players)), strict=True))]
        for at, outcome in self._replayed.items():
            scores[at] = outcome.scores
        return scores

    @cached_property
    def winners(self) -> list[list[int]]:
        masks = self._column(1)
        seats = {mask: [seat for seat in range(self._players) if mask >> seat & 1] for mask in set(masks)}
        winners = [seats[mask][:] for mask in masks]
        for at, outcome in self._replayed.items():
            winners[at] = outcome.winners
        return winners

    def __repr__(self) -> str:
        return f"<Playouts of {len(self)} games>"
