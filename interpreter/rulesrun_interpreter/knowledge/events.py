"""What one observer is told of each thing that happens. All of it follows from the zones' declarations."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, Literal, assert_never

from attrs import evolve, field, frozen

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.statements import Pick
from rulesrun_dsl.model.stores import Store, Zone
from rulesrun_dsl.source import Span
from rulesrun_interpreter.ir.topics import BranchTaken, LineRuns, PhaseBegins, TriggerRuns
from rulesrun_interpreter.knowledge.sight import Observer, is_counted_by, is_seen_by, sees
from rulesrun_interpreter.runtime.layout import Layout
from rulesrun_interpreter.runtime.raw_events import (
    Announced,
    Assigned,
    Drawn,
    Exchanged,
    Happening,
    Moved,
    Passed,
    Played,
    Pointed,
    RawEvent,
    Restated,
    Revealed,
    Scored,
    Shuffled,
    TurnBegan,
    decode,
    site_of,
)
from rulesrun_interpreter.text.moves import Move, MoveTable
from rulesrun_interpreter.text.words import Said, Utterance, ZoneName, message_of

# Plain strings, since programs compare and store them.
EventKind = Literal[
    "played", "chose", "revealed", "moved", "shuffled", "rolled", "turned", "shown", "pointed", "award", "set",
    "phase", "turn", "say", "order", "value", "random", "trigger", "line", "branch",
]  # fmt: skip


@frozen
class Event:
    """By `kind`, with what is not known to the observer left as None:

    played    `seat` made a move: `name` is its action, and `arguments` those that are told; `move` is the whole of it
    chose     the same, for a choice made `together`; a `revealed` follows for each once all have chosen
    moved     `count` `pieces` went from `source` to `target`
    shuffled  `source`
    rolled, turned    `count` pieces in `source` changed state, and are now `pieces`
    shown     `count` `pieces` of `source`, at `positions` if it has an order, to `viewers` (None for everyone)
    pointed   of the pieces in `source`, those at `positions`, and no others, are among `pieces`
    award     `seat` scored `count` for the line `name`
    set       the variable `source` became the one value in `message`
    phase     the phase `name` began;  turn: `seat`'s turn began
    say, order, value, random    `message`
    trigger   the trigger `name` ran;  line: a statement ran;  branch: an `if` went the way `name`, yes or no

    `cause` is the trigger that it is part of. `span` is its place in the rules, for an observer who sees all.
    """

    kind: EventKind
    seat: int | None = None
    name: str | None = None
    arguments: dict[str, Any] | None = None
    move: Move | None = None
    source: ZoneName | None = None
    target: ZoneName | None = None
    count: int | None = None
    pieces: tuple[str, ...] | None = None
    positions: tuple[int, ...] | None = None
    viewers: tuple[int, ...] | None = None
    message: Utterance = ()
    cause: str | None = None
    span: Span | None = field(default=None, repr=False)


def store_name(store: Store, index: int) -> ZoneName:
    owners = []
    for owner in reversed(store.owners):
        index, at = divmod(index, len(owner.names))
        owners.append(owner.names[at])
    return ZoneName(store.name, tuple(reversed(owners)), store.only_zone_of if isinstance(store, Zone) else None)


def told(event: RawEvent, observer: Observer, moves: MoveTable) -> Iterator[Event]:
    site = site_of(event)
    for each in _told(decode(event), observer, moves):
        if site.cause or observer is None:
            each = evolve(each, cause=site.cause, span=site.span if observer is None else None)
        yield each


def _told(event: Happening, observer: Observer, moves: MoveTable) -> Iterator[Event]:
    layout = event.site.layout
    match event:
        case Moved():
            seen, counted = is_seen_by(event, observer), is_counted_by(event, observer)
            yield from _movement(layout, event.source, event.target, event.pieces(), seen, counted)
        case Played():
            yield _played(event, observer, moves[event.move])
        case TurnBegan():
            yield Event("turn", event.seat)
        case Assigned():
            variable = event.site.subject.variable
            yield Event("set", source=store_name(variable, event.owner), message=(Said(variable.type, event.value),))
        case Passed():
            yield from _passed(event, observer)
        case Announced():
            subject = event.site.subject
            yield Event(subject.news.value, message=message_of(subject.wording, event.values))
        case Scored():
            yield Event("award", event.seat, event.site.subject.line, count=event.points)
        case Drawn():
            yield Event("random", message=("Chance picks ", Said(event.site.subject.item, event.item), "."))
        case Exchanged():
            for source, target, content in event.ways:
                ends = [layout.zone_at(source), layout.zone_at(target)]
                seen = any(sees(observer, *end) for end in ends)
                counted = seen or not all(zone.count_hidden for zone, _ in ends)
                yield from _movement(layout, source, target, ends[0][0].pieces(content), seen, counted)
        case Shuffled():
            yield Event("shuffled", source=store_name(*layout.zone_at(event.slot)))
        case Pointed():
            zone, index = layout.zone_at(event.slot)
            names = tuple(zone.family.names[piece] for piece in event.matching)
            yield Event("pointed", source=store_name(zone, index), pieces=names, positions=_from_one(event.positions))
        case Restated():
            yield _picked("turned" if event.site.subject.part else "rolled", event, observer)
        case Revealed():
            is_viewer = event.viewers is None or observer in event.viewers
            yield evolve(_picked("shown", event, None if is_viewer else observer), viewers=event.viewers)
        case _:
            assert_never(event)


def _played(event: Played, observer: Observer, move: Move) -> Event:
    stage, seat, secret = event.site.subject.stage, event.seat, move.secret_arguments
    if observer in (None, seat):
        return Event(stage, seat, move.action, move.arguments, move)
    if stage == "chose":
        return Event(stage, seat)
    arguments = {name: value for name, value in move.arguments.items() if name not in secret}
    return Event(stage, seat, move.action, arguments, None if secret else move)


def _passed(event: Passed, observer: Observer) -> Iterator[Event]:
    subject = event.site.subject
    if isinstance(subject, PhaseBegins):
        yield Event("phase", name=subject.name)
    elif observer is None:
        # Which of these happen may depend on a secret, so they are only for an observer who sees all.
        match subject:
            case TriggerRuns(name):
                yield Event("trigger", name=name)
            case LineRuns():
                yield Event("line")
            case BranchTaken(holds):
                yield Event("branch", name=t.spell(t.TRUTH, holds))
            case _:
                assert_never(subject)


def _picked(kind: EventKind, event: Restated | Revealed, observer: Observer) -> Event:
    zone, index = event.site.layout.zone_at(event.slot)
    seen = sees(observer, zone, index)
    return Event(
        kind,
        source=store_name(zone, index),
        count=len(event.pieces) if seen or not zone.count_hidden else None,
        pieces=tuple(zone.family.names[piece] for piece in event.pieces) if seen else None,
        positions=_from_one(event.positions) if event.site.subject.pick is Pick.POSITION else None,
    )


def _from_one(positions: Iterable[int]) -> tuple[int, ...]:
    return tuple(at + 1 for at in positions)


def _movement(
    layout: Layout, source: int, target: int, pieces: list[int], seen: bool, counted: bool
) -> Iterator[Event]:
    if pieces or not counted:
        # In the order of declaration: the order of a deal may be a secret even when its pieces are not.
        names = tuple(layout.zone_at(source)[0].family.names[piece] for piece in sorted(pieces)) if seen else None
        ends = [store_name(*layout.zone_at(slot)) for slot in (source, target)]
        yield Event("moved", source=ends[0], target=ends[1], count=len(pieces) if counted else None, pieces=names)
