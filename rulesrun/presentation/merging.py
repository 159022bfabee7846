"""Join the small events that a person would tell as one."""

from __future__ import annotations

from collections.abc import Iterable

from attrs import evolve

from rulesrun_interpreter.knowledge.events import Event

_UNTOLD = ("set", "trigger", "line", "branch")
_LOOK_BACK = 64


def merged(events: Iterable[Event]) -> list[Event]:
    """Pieces that go the same way are added up, and those that only pass through a zone go straight on."""
    told: list[Event] = []
    for event in events:
        if event.kind not in _UNTOLD and not (event.kind == "moved" and _joins(told, event)):
            told.append(event)
    return told


def _joins(told: list[Event], event: Event) -> bool:
    for at in range(len(told) - 1, max(-1, len(told) - _LOOK_BACK), -1):
        earlier = told[at]
        if earlier.kind != "moved" or earlier.cause != event.cause or earlier.target is None:
            return False
        if (earlier.source, earlier.target) == (event.source, event.target):
            if (earlier.pieces is None) != (event.pieces is None) or not (earlier.count and event.count):
                return False
            pieces = earlier.pieces and event.pieces and earlier.pieces + event.pieces
            told[at] = evolve(earlier, count=earlier.count + event.count, pieces=pieces)
            return True
        if (
            earlier.target == event.source
            and not earlier.target.owners
            and not earlier.target.of_some
            and event.pieces == earlier.pieces is not None
        ):
            told[at] = evolve(earlier, target=event.target)
            return True
    return False
