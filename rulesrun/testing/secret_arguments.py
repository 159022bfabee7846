"""The other seats learn nothing from a `secret` argument: a move is made with each of several values of it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from attrs import evolve, frozen

from rulesrun.testing.escapes import Step, is_in_sight, may_glimpse, steps, where_memories_part
from rulesrun.testing.random_games import Probe, expect_same, failure
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.source import Span
from rulesrun_interpreter.game import game_of
from rulesrun_interpreter.knowledge.events import Event
from rulesrun_interpreter.knowledge.log import sentence
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.text.moves import Move
from rulesrun_interpreter.text.words import PLAIN, ZoneName

_MOVES_LOOKED_AT, _OTHER_VALUES = 200, 2


def check_secret_arguments(probe: Probe) -> None:
    state = probe.state
    if not state.game.program.secrets.arguments:
        return
    for moves in _alike_to_the_others(probe):
        try:
            one, other = (_after(state, move) for move in moves)
        except RulesError:
            continue  # The check of moves reports a mistake in the rules.
        for seat in range(state.game.players):
            if seat != state.to_move:
                _Comparison(one, other, moves, seat, one.decisions - state.decisions).check(probe.seed())


def _alike_to_the_others(probe: Probe) -> Iterator[tuple[Move, Move]]:
    """For each action, a few pairs of legal moves that differ only in their secret arguments."""
    groups: dict[str, dict[str, list[Move]]] = {}
    for move in probe.state.moves()[:_MOVES_LOOKED_AT]:
        if secret := move.secret_arguments:
            told = [value for name, value in move.arguments.items() if name not in secret]
            groups.setdefault(move.action, {}).setdefault(repr(told), []).append(move)
    for by_what_is_told in groups.values():
        for moves in probe.some([each for each in by_what_is_told.values() if len(each) > 1], 1):
            first, *others = probe.some(moves, 1 + _OTHER_VALUES)
            yield from ((first, other) for other in others)


def _after(state: State, move: Move) -> State:
    """A choice made `together` has its effects only when the others have chosen too."""
    state = state.copy()
    state.apply(move)
    while state.slots[state.game.layout.pending] and not state.over:
        state.apply(state.moves()[0])
    return state


@frozen
class _Comparison:
    """Two states, reached in the `last` decisions by `moves` that the seat should not be able to tell apart."""

    one: State
    other: State
    moves: tuple[Move, Move]
    seat: int
    last: int

    @property
    def title(self) -> str:
        first, second = self.moves
        return f"{PLAIN.player(self.seat)} can tell `{first}` from `{second}`, which differ only in a secret argument"

    def check(self, seed: int) -> None:
        seat, courses = self.seat, [steps(each, self.last) for each in (self.one, self.other)]
        used, pieces_differ = self.one.game.program.actions[self.moves[0].action].span, False
        for number, (step, twin) in enumerate(zip_longest(*courses)):
            if step is None or twin is None or step.span != twin.span:
                if not (pieces_differ or self._may_part([*courses[0][:number], *filter(None, (step, twin))])):
                    self._same_to_the_seat((step or twin).span, seed)
                return
            whole, others = step.whole(), twin.whole()
            if whole == others:
                continue
            if any(event.kind in ("played", "chose", "revealed") for event in whole):
                self._same_told(step, twin)
                continue
            if self._is_warned_of(step.span) or self._is_shown(whole, others):
                return
            if pieces_differ and not self._names_an_argument(step.span) and step.told(seat) != twin.told(seat):
                return  # The rules tell of what a zone holds, which is theirs to do, whatever put it there.
            self._same_told(step, twin)
            used, pieces_differ = step.span, True
        if not (pieces_differ and may_glimpse(self.one, self.last)):
            self._same_to_the_seat(used, seed, ran_alike=pieces_differ)

    def _same_told(self, step: Step, twin: Step) -> None:
        told = step.told(self.seat), twin.told(self.seat)
        if told[0] != told[1]:
            notes = [f"after `{move}`: {_said(each)}" for move, each in zip(self.moves, told, strict=True)]
            raise failure(self.title, *notes, moves=self.moves[:1], span=step.span)

    def _same_to_the_seat(self, span: Span, seed: int, ran_alike: bool = False) -> None:
        one, other, seat = self.one, self.other, self.seat
        if ran_alike and one.memory(seat) != other.memory(seat):
            span = where_memories_part(one, other, seat)
        expect_same(self.title, self._known(one, seed), self._known(other, seed), self.moves[:1], span)

    def _known(self, state: State, seed: int) -> dict[str, Any]:
        seat = self.seat
        known = {"log": state.events(seat, self.last), "view": state.view(seat), "memory": state.memory(seat)}
        try:
            return known | {"samples": state.sample(seat, seed).snapshot()}
        except RulesError:
            return known | {"samples": None}

    def _names_an_argument(self, span: Span) -> bool:
        return not set(re.findall(r"\w+", span.text)).isdisjoint(self.moves[0].secret_arguments)

    def _is_warned_of(self, span: Span) -> bool:
        places = (each.span for each in game_of(self.one).checked.warnings)
        return any((place.source, place.line) == (span.source, span.line) for place in places)

    def _may_part(self, before: Sequence[Step]) -> bool:
        """An `if` may test a secret, and the table sees what follows. Only a trace tells that from a loop."""
        return not self.one.game.trace or any(self._is_warned_of(step.span) for step in before)

    def _is_shown(self, whole: list[Event], others: list[Event]) -> bool:
        """By `show`, by an `if`, or by pieces that go where the seat sees them."""
        for event in whole + others:
            if event.kind in ("value", "branch"):
                return True
            if event.kind == "shown" and (event.viewers is None or self.seat in event.viewers):
                return True
        if _without_pieces(whole) == _without_pieces(others):
            return any(is_in_sight(self.one, self.seat, end) for end in _ends(whole))
        # Which zone, or how many: what the whole table sees of these needs a warning.
        table = range(self.one.game.players)
        return any(
            is_in_sight(self.one, self.seat, end) and not all(is_in_sight(self.one, seat, end) for seat in table)
            for end in _ends(whole + others)
        )


def _without_pieces(events: list[Event]) -> list[Event]:
    return [evolve(event, pieces=None) for event in events]


def _ends(events: list[Event]) -> list[ZoneName | None]:
    return [end for event in events for end in (event.source, event.target)]


def _said(events: Sequence[Event]) -> str:
    return "; ".join(f'"{sentence(event) or event.kind}"' for event in events) or "nothing"
