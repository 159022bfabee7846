"""Whether the moves that `undo` would take back have told a human anything that was hidden."""

from __future__ import annotations

from functools import cached_property

from rulesrun.saves.save import legal_move
from rulesrun.terminal.course import Course
from rulesrun_dsl.analysis.secrecy.flow import SecretTest, secret_tests
from rulesrun_dsl.model.statements import MovePieces, Take
from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.source import Span
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.knowledge.events import Event


class Reveals:
    def __init__(self, game: Game, seed: int, course: Course, humans: list[int]) -> None:
        self._game, self._seed, self._course, self._humans = game, seed, course, humans

    def any_since(self, decision: int) -> bool:
        state = self._course.state
        recent = state.decisions - decision
        told = (self._reveals(event, seat) for seat in self._humans for event in state.events(seat, recent))
        return any(told) or self._has_tested_a_secret(recent)

    def _reveals(self, event: Event, seat: int) -> bool:
        if event.kind in ("rolled", "shown", "pointed", "random", "revealed", "value"):
            return event.kind not in ("rolled", "shown") or event.pieces is not None
        if event.kind != "moved" or not event.pieces or event.source is None:
            return False
        if event.target and (event.source.name, event.target.name) in self._drawn_by_chance:
            return True
        zone = self._game.program.stores.get(event.source.name)
        if not isinstance(zone, Zone) or zone.viewers is None:
            return False
        return seat not in zone.viewers[zone.owner_names().index(event.source.owners)]

    @cached_property
    def _drawn_by_chance(self) -> set[tuple[str, str]]:
        """The zones between which the rules `deal` from a bag."""
        return {
            (each.source.zone.name, each.target.zone.name)
            for each in self._game.program.statements()
            if isinstance(each, MovePieces) and each.how is Take.DEAL and each.source.zone.is_bag
        }

    def _has_tested_a_secret(self, recent: int) -> bool:
        """Even a test after which nothing happens tells something, so this goes by the lines that ran."""
        if not self._tests:
            return False
        state = self._traced.start(self._seed)
        for made in self._course.decisions:
            state.apply(legal_move(state, made.move))
        running = {event.span for event in state.events() if event.kind == "line"}
        if any(test.outlasts_decisions and span in running for span, test in self._tests.items()):
            return True
        mover = None
        for event in state.events(None, recent):
            if event.kind in ("played", "revealed"):
                mover = event.seat
            test = self._tests.get(event.span) if event.kind == "line" and event.span else None
            if test and not (test.is_seen_by_mover and self._humans == [mover]):
                return True
        return False

    @cached_property
    def _tests(self) -> dict[Span, SecretTest]:
        return secret_tests(self._game.program) if self._game.has_secrets else {}

    @cached_property
    def _traced(self) -> Game:
        return self._game if self._game.trace else Game(self._game.checked, trace=True)
