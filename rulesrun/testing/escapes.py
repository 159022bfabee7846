"""Follow two courses of one move side by side, to find the line of the rules through which a secret escapes."""

from __future__ import annotations

from attrs import frozen

from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.source import NOWHERE, Span
from rulesrun_interpreter.knowledge.events import Event
from rulesrun_interpreter.knowledge.history import History
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.runtime.raw_events import RawEvent, site_of
from rulesrun_interpreter.text.words import ZoneName


@frozen
class Step:
    """One thing that happened: the one at `number` among the `events` of a decision, which came after `earlier`."""

    state: State
    earlier: History
    events: list[RawEvent]
    number: int

    @property
    def span(self) -> Span:
        return site_of(self.events[self.number]).span

    def whole(self) -> list[Event]:
        return self._with([self.events[self.number]]).events(None, 1)

    def told(self, seat: int) -> list[Event]:
        before, after = (self._with(self.events[:end]).events(seat, 1) for end in (self.number, self.number + 1))
        return after[len(before) :]

    def memory_before(self, seat: int) -> object:
        return self._with(self.events[: self.number]).memory(seat)

    def _with(self, events: list[RawEvent]) -> State:
        partway = self.state.copy()
        partway.history = (self.earlier, events)
        return partway


def steps(state: State, last: int = 1) -> list[Step]:
    """Those of the `last` decisions."""
    found: list[Step] = []
    history = state.history
    for _ in range(last):
        assert history
        history, events = history
        assert isinstance(events, list), "a state that was just sampled has no decision of its own"
        found[:0] = [Step(state, history, events, number) for number in range(len(events))]
    return found


def where_logs_part(one: State, other: State, seat: int) -> Span:
    """The first line of the latest decision of which the seat is told two different things."""
    pairs = zip(steps(one), steps(other), strict=False)
    return next((step.span for step, twin in pairs if step.told(seat) != twin.told(seat)), NOWHERE)


def where_memories_part(one: State, other: State, seat: int) -> Span:
    """The line of the latest decision from which on the seat remembers the two differently."""
    pairs = reversed(list(zip(steps(one), steps(other), strict=False)))
    return next((step.span for step, twin in pairs if step.memory_before(seat) == twin.memory_before(seat)), NOWHERE)


def is_in_sight(state: State, seat: int, name: ZoneName | None) -> bool:
    """Whether the seat sees the zone, or its top."""
    zone = state.game.program.stores.get(name.name) if name else None
    if not name or not isinstance(zone, Zone):
        return False
    owners = zone.owner_names()
    return zone.top_shown or (name.owners in owners and zone.seen_by(seat, owners.index(name.owners)))


def may_glimpse(state: State, last: int = 1) -> bool:
    """Whether a piece may have been seen for a moment on top of a pile, of which nothing is told."""
    piles = {zone.name for zone in state.game.program.zones if zone.top_shown}
    ends = (end for event in state.events(None, last) for end in (event.source, event.target))
    return bool(piles) and any(end and end.name in piles for end in ends)
