"""Follow two courses of one move side by side, to find the line of the rules through which a secret escapes."""

from __future__ import annotations

from attrs import frozen

from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.source import NOWHERE, Span
from rulesrun_interpreter.knowledge.events import Event, told
from rulesrun_interpreter.knowledge.history import chapters
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.runtime.raw_events import site_of
from rulesrun_interpreter.text.words import ZoneName


@frozen
class Step:
    """One thing that happened: where in the rules, the whole of it, and what the seat was told."""

    span: Span
    whole: list[Event]
    told: list[Event]


def steps(state: State, seat: int, last: int = 1) -> list[Step]:
    """Those of the `last` decisions."""
    table = state.game.move_table
    return [
        Step(site_of(raw).span, list(told(raw, None, table)), list(told(raw, seat, table)))
        for events, _ in chapters(state.history, seat, last)
        for raw in events
    ]


def where_memories_part(one: State, other: State, seat: int) -> Span:
    """The line of the latest decision from which on the seat remembers the two differently."""
    events, others = (chapters(each.history, seat, 1)[0][0] for each in (one, other))
    for done in reversed(range(min(len(events), len(others)))):
        if _after(one, done).memory(seat) == _after(other, done).memory(seat):
            return site_of(events[done]).span
    return NOWHERE


def _after(state: State, done: int) -> State:
    """With only the first so many events of its latest decision in its history."""
    assert state.history
    (earlier, events), partway = state.history, state.copy()
    assert isinstance(events, list)
    partway.history = (earlier, events[:done])
    return partway


def is_in_sight(state: State, seat: int, name: ZoneName | None) -> bool:
    """Whether the seat sees the zone, or its top."""
    zone = state.game.program.stores.get(name.name) if name else None
    if not name or not isinstance(zone, Zone):
        return False
    return zone.top_shown or zone.seen_by(seat, zone.owner_names().index(name.owners))


def may_glimpse(state: State, last: int = 1) -> bool:
    """Whether a piece may have been seen for a moment on top of a pile, of which nothing is told."""
    piles = {zone.name for zone in state.game.program.zones if zone.top_shown}
    ends = (end for event in state.events(None, last) for end in (event.source, event.target))
    return bool(piles) and any(end and end.name in piles for end in ends)
