"""What one observer is told of each thing that happens. All of it follows from the zones' declarations."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, Literal, assert_never

from attrs import evolve, field, frozen

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.statements import Pick, changed_zones
from rulesrun_dsl.model.stores import Store, Zone
from rulesrun_dsl.source import Span
from rulesrun_dsl.wording import marked
from rulesrun_interpreter.ir.topics import BranchTaken, LineRuns, PhaseBegins, TriggerRuns
from rulesrun_interpreter.knowledge.sight import (
    Observer,
    Watcher,
    is_counted_by,
    is_seen_by,
    is_shown_to,
    knows_the_ways,
)
from rulesrun_interpreter.runtime.raw_events import (
    Announced,
    Assigned,
    Denied,
    Drawn,
    EffectRan,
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
)
from rulesrun_interpreter.text.moves import Move, MoveTable
from rulesrun_interpreter.text.words import Said, Utterance, ZoneName, message_of, utterance

# Plain strings, since programs compare and store them.
EventKind = Literal[
    "played", "chose", "revealed", "moved", "shuffled", "rolled", "turned", "shown", "pointed", "lacks", "award", "set",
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
    shown     `count` `pieces` of `source`, at `positions` if it has an order, to `viewers` (None for everyone);
              with `secret_viewers`, there may be others, and who they are is a secret
    pointed   of the pieces in `source`, those at `positions`, and no others, are among `pieces`
    lacks     `source` has none of `pieces`; `name`, if any, is the one value of an attribute that they share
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
    secret_viewers: bool = field(default=False, repr=False)


def store_name(store: Store, index: int) -> ZoneName:
    owners = []
    for owner in reversed(store.owners):
        index, at = divmod(index, len(owner.names))
        owners.append(owner.names[at])
    return ZoneName(store.name, tuple(reversed(owners)), store.only_zone_of if isinstance(store, Zone) else None)


def told(events: Iterable[RawEvent], watcher: Watcher, moves: MoveTable) -> Iterator[Event]:
    """What is told of all that happened between two decisions."""
    sees_all = watcher.observer is None
    for event in map(decode, events):
        cause, span = event.site.cause, event.site.span if sees_all else None
        for each in _told(event, watcher, moves):
            yield evolve(each, cause=cause, span=span) if cause or sees_all else each
        watcher.follow(event)


def _exchanged(event: Exchanged, watcher: Watcher) -> Iterator[Event]:
    is_known = knows_the_ways(event, watcher)
    if not is_known:
        # That it happens is told in one way, whichever zones they are, and whether or not they are the same.
        first, *others = changed_zones(event.site.subject)
        yield Event("moved", source=_some(first), target=_some(others[0] if others else first))
    for source, target, content in event.ways:
        zones = [watcher.layout.zone_at(slot)[0] for slot in (source, target)]
        sees_source, sees_target = watcher.sees(source), watcher.sees(target)
        seen = sees_target or (sees_source and watcher.face_down.get(source, True))
        if is_known or sees_source or sees_target:
            ends = _name(watcher, source, is_known or sees_source), _name(watcher, target, is_known or sees_target)
            counted = seen or not all(zone.count_hidden for zone in zones)
            yield from _movement(zones[0], ends, zones[0].pieces(content), seen, counted)


def _told(event: Happening, watcher: Watcher, moves: MoveTable) -> Iterator[Event]:
    observer = watcher.observer
    match event:
        case Moved():
            move = event.site.subject
            source = _name(watcher, event.source, watcher.can_tell(event.source, move.veils.first, event.actor))
            target = _name(watcher, event.target, watcher.can_tell(event.target, move.veils.second, event.actor))
            seen, counted = is_seen_by(event, watcher), is_counted_by(event, watcher)
            yield from _movement(move.source.zone, (source, target), event.pieces(), seen, counted)
        case Played():
            yield _played(event, observer, moves[event.move])
        case TurnBegan():
            yield Event("turn", event.seat)
        case EffectRan():
            # It is only counted. What the effect does is told by its own events.
            pass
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
            picked = Said(event.site.subject.item, event.item)
            yield Event("random", message=utterance(marked("Chance picks {value}."), {"value": picked}))
        case Exchanged():
            yield from _exchanged(event, watcher)
        case Shuffled():
            is_known = watcher.can_tell(event.slot, event.site.subject.veils.first, event.actor)
            yield Event("shuffled", source=_name(watcher, event.slot, is_known))
        case Pointed():
            names = _names(event.site.subject.zone.zone, event.matching)
            yield Event(
                "pointed", source=_name(watcher, event.slot), pieces=names, positions=_from_one(event.positions)
            )
        case Denied():
            zone = event.site.subject.zone.zone
            name, names = _shared_value(zone, event.matching), _names(zone, event.matching)
            yield Event("lacks", name=name, source=_name(watcher, event.slot), pieces=names)
        case Restated():
            yield _picked("turned" if event.site.subject.part else "rolled", event, watcher)
        case Revealed():
            if not event.site.subject.is_implied:
                yield _shown(event, watcher)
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


def _picked(kind: EventKind, event: Restated | Revealed, watcher: Watcher, is_shown: bool = False) -> Event:
    subject = event.site.subject
    zone = subject.zone.zone
    # Its owner sees a zone change, but not that somebody has looked at it.
    is_noticed = isinstance(event, Restated) and watcher.sees(event.slot)
    is_known = is_shown or is_noticed or watcher.is_among(subject.veils.first, event.actor)
    seen = is_shown or (is_known and watcher.sees(event.slot) and event.slot not in watcher.face_down)
    return Event(
        kind,
        source=_name(watcher, event.slot, is_known),
        count=len(event.pieces) if seen or (is_known and not zone.count_hidden) else None,
        pieces=_names(zone, event.pieces) if seen else None,
        positions=_from_one(event.positions) if subject.pick is Pick.POSITION else None,
    )


def _names(zone: Zone, pieces: Iterable[int]) -> tuple[str, ...]:
    return tuple(zone.family.names[piece] for piece in pieces)


def _shared_value(zone: Zone, pieces: tuple[int, ...]) -> str | None:
    """`clubs`, if these are just the pieces whose suit is that."""
    if len(zone.holds.types) > 1 or len(pieces) < 2:
        return None
    [type] = zone.holds.types
    for attribute in type.attributes.values():
        value = attribute.values[type.face_of(pieces[0])]
        alike = tuple(piece for piece in type.pieces if attribute.values[type.face_of(piece)] == value)
        if alike == pieces and isinstance(t.definite(attribute.type), t.Named) and value is not None:
            return t.spell(attribute.type, value)
    return None


def _from_one(positions: Iterable[int]) -> tuple[int, ...]:
    return tuple(at + 1 for at in positions)


def _movement(
    zone: Zone, ends: tuple[ZoneName, ZoneName], pieces: list[int], seen: bool, counted: bool
) -> Iterator[Event]:
    if pieces or not counted:
        # In the order of declaration: the order of a deal may be a secret even when its pieces are not.
        names = _names(zone, sorted(pieces)) if seen else None
        yield Event("moved", source=ends[0], target=ends[1], count=len(pieces) if counted else None, pieces=names)


def _shown(event: Revealed, watcher: Watcher) -> Event:
    is_shown = is_shown_to(event, watcher)
    shown = evolve(_picked("shown", event, watcher, is_shown), viewers=event.viewers)
    if watcher.is_among(event.site.subject.veils.second, event.actor):
        return shown
    return evolve(
        shown, viewers=tuple(seat for seat in event.viewers or () if seat == watcher.observer), secret_viewers=True
    )


def _name(watcher: Watcher, slot: int, is_known: bool = True) -> ZoneName:
    zone, index = watcher.layout.zone_at(slot)
    return store_name(zone, index) if is_known else _some(zone)


def _some(zone: Zone) -> ZoneName:
    return ZoneName(zone.name, of_some=t.bare_name(zone.owners[-1].type)) if zone.owners else ZoneName(zone.name)
