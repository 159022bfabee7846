"""Which events tell a seat something that it could not have known before."""

from __future__ import annotations

from functools import cached_property

from attrs import define

from rulesrun_dsl.analysis.secrecy.flow import SecretTest, secret_tests
from rulesrun_dsl.model.program import Program
from rulesrun_dsl.model.statements import MovePieces, Take, walk
from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.source import Span
from rulesrun_interpreter.knowledge.events import Event


@define(slots=False)
class Disclosure:
    program: Program
    has_secrets: bool

    def is_news(self, event: Event, seat: int) -> bool:
        if event.kind in ("rolled", "shown", "pointed", "random", "revealed", "value"):
            return event.kind not in ("rolled", "shown") or event.pieces is not None
        if event.kind != "moved" or not event.pieces or event.source is None:
            return False
        if event.target and (event.source.name, event.target.name) in self._drawn_by_chance:
            return True
        zone = self.program.stores.get(event.source.name)
        if not isinstance(zone, Zone) or zone.viewers is None:
            return False
        return seat not in zone.viewers[zone.owner_names().index(event.source.owners)]

    @cached_property
    def _drawn_by_chance(self) -> set[tuple[str, str]]:
        """The zones between which the rules `deal` from a bag."""
        return {
            (each.source.zone.name, each.target.zone.name)
            for each in self.program.statements()
            if isinstance(each, MovePieces) and each.how is Take.DEAL and each.source.zone.is_bag
        }

    @cached_property
    def tests(self) -> dict[Span, SecretTest]:
        return secret_tests(self.program) if self.has_secrets else {}

    @cached_property
    def blind_tests(self) -> set[Span]:
        """Those of a secret that is not the mover's."""
        return {span for span, test in self.tests.items() if not test.is_seen_by_mover}

    @cached_property
    def blind_actions(self) -> set[str]:
        actions = self.program.actions.values()
        return {action.name for action in actions if any(each.span in self.blind_tests for each in walk(action.body))}
