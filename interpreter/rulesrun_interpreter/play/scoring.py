"""Scores, and who has won.

A line of `scoring` need only make sense at the end. Until then, one that cannot be worked out is unknown.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import NamedTuple

from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import in_64_bits
from rulesrun_dsl.model.builders.numbers import arithmetic
from rulesrun_dsl.model.builders.queries import yielding
from rulesrun_dsl.model.builders.records import record
from rulesrun_dsl.model.builders.seating import every
from rulesrun_dsl.model.expressions import Collect, Collector, Expr, Loop, Var, number
from rulesrun_dsl.model.program import Order, Program
from rulesrun_dsl.model.values import Items
from rulesrun_interpreter.runtime.backend import Function
from rulesrun_interpreter.runtime.layout import Slots

Compile = Callable[[Sequence[Var], Expr], Function]
# For each player, a number for each line: None while it is unknown.
Rows = Sequence[Sequence[int | None]]


class Verdict(NamedTuple):
    """`share` is what the win counts for each winner: 1/k in a tie among k. `tie_break` is the one that decided."""

    winners: list[int]
    share: float
    tie_break: str | None = None


class Scorer:
    def __init__(self, program: Program, winners_slot: int, compile: Compile) -> None:
        self.program, self.scoring, self._named, self._compile = program, program.scoring, winners_slot, compile
        self.seats = range(len(program.players.names))
        self._for_one_player: dict[Expr, Function] = {}

    def _by_player(self, value: Expr) -> Function:
        clause = Loop(self.scoring.me, every(self.program.players), yielding(value), self.program.span)
        return self._compile(
            [], Collect(Collector.LIST, clause, t.List(value.type, len(self.seats)), self.program.span)
        )

    def _several(self, values: Sequence[Expr]) -> Function:
        return self._by_player(record(values))

    @cached_property
    def totals(self) -> Callable[[Slots], tuple[int, ...]]:
        """Raises RulesError if any line cannot be worked out."""
        total: Expr = number(0)
        for line in self.scoring.lines:
            total = arithmetic("+", total, line.value, line.span)
        return self._by_player(in_64_bits(total))

    @cached_property
    def _lines(self) -> Callable[[Slots], tuple[tuple[int, ...], ...]]:
        return self._several([line.value for line in self.scoring.lines])

    @cached_property
    def _measures(self) -> Callable[[Slots], tuple[tuple[int, ...], ...]]:
        return self._several(list(self.scoring.measures.values()))

    @cached_property
    def _estimates(self) -> Callable[[Slots], tuple[int, ...]] | None:
        return self._by_player(self.scoring.estimate) if self.scoring.estimate else None

    @cached_property
    def _teams(self) -> Callable[[Slots], Items] | None:
        return self._by_player(self.scoring.team) if self.scoring.team else None

    @cached_property
    def _tie_breaks(self) -> Callable[[Slots], tuple[tuple[int, ...], ...]]:
        return self._several(self.scoring.tie_breaks)

    @cached_property
    def _won_by(self) -> Callable[[Slots], tuple[int, ...]] | None:
        return self._compile([], self.scoring.winners) if self.scoring.winners else None

    def _so_far(self, value: Expr, slots: Slots, seat: int) -> int | None:
        if value not in self._for_one_player:
            self._for_one_player[value] = self._compile([self.scoring.me], value)
        try:
            result: int | None = self._for_one_player[value](slots, seat)
        except RulesError:
            return None
        return result

    def _rows(self, at_once: Callable[[Slots], Rows], values: Sequence[Expr], slots: Slots, over: bool) -> Rows:
        try:
            return at_once(slots)
        except RulesError:
            if over:
                raise
        return [[self._so_far(value, slots, seat) for value in values] for seat in self.seats]

    def lines(self, slots: Slots, over: bool) -> Rows:
        return self._rows(self._lines, [line.value for line in self.scoring.lines], slots, over)

    def measures(self, slots: Slots, over: bool) -> Rows:
        return self._rows(self._measures, list(self.scoring.measures.values()), slots, over)

    def estimates(self, slots: Slots) -> list[int] | None:
        """An unknown one counts 0."""
        if self.scoring.estimate is None or self._estimates is None:
            return None
        try:
            return list(self._estimates(slots))
        except RulesError:
            return [self._so_far(self.scoring.estimate, slots, seat) or 0 for seat in self.seats]

    def teams(self, slots: Slots, over: bool) -> Items | None:
        """Each player's team, in a game that has them. An unknown one is none."""
        if self.scoring.team is None or self._teams is None:
            return None
        try:
            return self._teams(slots)
        except RulesError:
            if over:
                raise
        return tuple(self._so_far(self.scoring.team, slots, seat) for seat in self.seats)

    def scores(self, slots: Slots, over: bool) -> list[int]:
        """An unknown line counts 0. A game with no scoring lines gives 1 to each winner that it names."""
        if self.scoring.lines:
            try:
                return list(self.totals(slots))
            except RulesError:
                if over:
                    raise
            return [sum(points or 0 for points in row) for row in self.lines(slots, over)]
        scores = [0] * len(self.seats)
        if over:
            for seat in self._named_winners(slots) or ():
                scores[seat] = 1
        return scores

    def _named_winners(self, slots: Slots) -> Sequence[int] | None:
        named: Sequence[int] | None = slots[self._named]
        return self._won_by(slots) if named is None and self._won_by else named

    def verdict(self, slots: Slots) -> Verdict:
        if (named := self._named_winners(slots)) is not None:
            return Verdict(sorted(set(named)), 1.0)
        sides = self.sides(slots, True)
        tie_break = None
        if self.scoring.order:
            scores = self.scores(slots, True)
            totals = [sum(scores[seat] for seat in side) for side in sides]
            best = max(totals) if self.scoring.order is Order.HIGHEST else min(totals)
            sides = [side for side, total in zip(sides, totals, strict=True) if total == best]
            for position, written in enumerate(self.scoring.tie_breaks if len(sides) > 1 else ()):
                keys = self._tie_breaks(slots)
                totals = [sum(keys[seat][position] for seat in side) for side in sides]
                if len(set(totals)) > 1:
                    sides, tie_break = (
                        [side for side, total in zip(sides, totals, strict=True) if total == min(totals)],
                        written.span.text,
                    )
        return Verdict(sorted(seat for side in sides for seat in side), 1 / len(sides), tie_break)

    def sides(self, slots: Slots, over: bool) -> list[list[int]]:
        """The teams; a player whose team is none, or who plays a game without teams, is a side alone."""
        if (teams := self.teams(slots, over)) is None:
            return [[seat] for seat in self.seats]
        sides: dict[Hashable, list[int]] = {}
        for seat, team in enumerate(teams):
            sides.setdefault(("alone", seat) if team is None else team, []).append(seat)
        return list(sides.values())
