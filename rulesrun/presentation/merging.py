"""Join the small events that a person would tell as one."""

from __future__ import annotations

from collections.abc import Iterable

from attrs import evolve

from rulesrun_dsl.model.stores import BOX
from rulesrun_interpreter.knowledge.events import Event

MOVES = ("played", "chose", "revealed")
_UNTOLD = ("trigger", "line", "branch")
_LOOK_BACK = 64


def runs_of(events: Iterable[Event]) -> list[list[Event]]:
    """Neighbours that are told together. A `set` parts none of them: it is a run of its own, after theirs."""
    runs: list[list[Event]] = []
    last: list[Event] = []
    for event in _merged(events):
        if event.kind == "set":
            runs.append([event])
        elif last and (key := _alike(event)) and key == _alike(last[0]):
            last.append(event)
        else:
            runs.append(last := [event])
    return runs


def _alike(event: Event) -> object:
    if event.kind == "moved" and event.source and event.target:
        return event.cause, event.target.name, event.source.name if event.target.name != BOX else None
    if event.kind in ("turned", "rolled", "shuffled") and event.source:
        return event.kind, event.source.name
    return event.kind if event.kind in ("award", "phase") else None


def _merged(events: Iterable[Event]) -> list[Event]:
    """Pieces that go the same way are added up, and those that only pass through a zone go straight on."""
    told: list[Event] = []
    for event in events:
        if event.kind not in _UNTOLD and not (event.kind == "moved" and _joins(told, event)):
            told.append(event)
    return told


def _joins(told: list[Event], event: Event) -> bool:
    for at in range(len(told) - 1, max(-1, len(told) - _LOOK_BACK), -1):
        earlier = told[at]
        if earlier.kind == "set":
            continue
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
