"""Whether the moves that `undo` would take back have told a human anything that was hidden."""

from __future__ import annotations

from functools import cached_property

from rulesrun.presentation.disclosure import Disclosure
from rulesrun.saves.save import legal_move
from rulesrun.terminal.course import Course
from rulesrun_interpreter.game import Game


class Reveals:
    def __init__(self, game: Game, seed: int, course: Course, humans: list[int]) -> None:
        self._game, self._seed, self._course, self._humans = game, seed, course, humans
        self._disclosure = Disclosure(game.program, game.has_secrets)

    def any_since(self, decision: int) -> bool:
        state = self._course.state
        recent = state.decisions - decision
        told = (self._disclosure.is_news(event, seat) for seat in self._humans for event in state.events(seat, recent))
        return any(told) or self._has_tested_a_secret(recent)

    def _has_tested_a_secret(self, recent: int) -> bool:
        """Even a test after which nothing happens tells something, so this goes by the lines that ran."""
        if not self._disclosure.tests:
            return False
        state = self._traced.start(self._seed)
        for made in self._course.decisions:
            state.apply(legal_move(state, made.move))
        running = {event.span for event in state.events() if event.kind == "line"}
        if any(test.outlasts_decisions and span in running for span, test in self._disclosure.tests.items()):
            return True
        mover = None
        for event in state.events(None, recent):
            if event.kind in ("played", "revealed"):
                mover = event.seat
            test = self._disclosure.tests.get(event.span) if event.kind == "line" and event.span else None
            if test and not (test.is_seen_by_mover and self._humans == [mover]):
                return True
        return False

    @cached_property
    def _traced(self) -> Game:
        return self._game if self._game.trace else Game(self._game.checked, trace=True)
