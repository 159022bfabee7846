"""What one observer is told of each thing that happens. All of it follows from the zones' declarations."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from attrs import evolve, field, frozen

from rulesrun_dsl.diagnostics import listed
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.stores import Store, Zone
from rulesrun_dsl.source import Span
from rulesrun_interpreter.knowledge.history import Moved, Observer, RawEvent, sees
from rulesrun_interpreter.runtime.layout import Layout
from rulesrun_interpreter.text.moves import MoveTable
from rulesrun_interpreter.text.words import PLAIN, Message, Said, Words, ZoneName, message_of

# Which of these happen may depend on a secret, so they are only for an observer who sees all.
_WORKINGS = ("trigger", "line", "branch")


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

    kind: str
    seat: int | None = None
    name: str | None = None
    arguments: dict[str, Any] | None = None
    move: Any = None
    source: ZoneName | None = None
    target: ZoneName | None = None
    count: int | None = None
    pieces: tuple[str, ...] | None = None
    positions: tuple[int, ...] | None = None
    viewers: tuple[int, ...] | None = None
    message: Message = ()
    cause: str | None = None
    span: Span | None = field(default=None, repr=False)


def store_name(store: Store, index: int) -> ZoneName:
    owners = []
    for owner in reversed(store.owners):
        index, at = divmod(index, len(owner.names))
        owners.append(owner.names[at])
    return ZoneName(store.name, tuple(reversed(owners)), store.only_zone_of if isinstance(store, Zone) else None)


def told(event: RawEvent, observer: Observer, moves: MoveTable) -> Iterator[Event]:
    site = event[0]
    if site.kind in _WORKINGS and observer is not None:
        return
    for each in _told(event, observer, moves):
        cause = getattr(site.statement, "cause", None)
        yield (
            evolve(each, cause=cause, span=site.statement.span if observer is None else None)
            if cause or observer is None
            else each
        )


def _told(event: RawEvent, observer: Observer, moves: MoveTable) -> Iterator[Event]:
    site, *values = event
    kind, statement, layout = site.kind, site.statement, site.layout
    if kind == "moved":
        moved = Moved.of(event)
        yield from _movement(
            layout, moved.source, moved.target, moved.pieces, moved.is_seen_by(observer), moved.is_counted_by(observer)
        )
    elif kind in ("swap", "rotate"):
        for source, target, content in values[0]:
            ends = [layout.zone_at(source), layout.zone_at(target)]
            seen = any(sees(observer, *end) for end in ends)
            counted = seen or not all(zone.count_hidden for zone, _ in ends)
            yield from _movement(layout, source, target, ends[0][0].pieces(content), seen, counted)
    elif kind in ("played", "chose", "revealed"):
        seat, move = values[0], moves[values[1]]
        if observer in (None, seat):
            yield Event(kind, seat, move.action, move.arguments, move)
        elif kind == "chose":
            yield Event(kind, seat)
        else:
            secret = move.secret_arguments
            yield Event(
                kind,
                seat,
                move.action,
                {k: v for k, v in move.arguments.items() if k not in secret},
                None if secret else move,
            )
    elif kind in ("shuffle", "restate", "show", "point"):
        yield _handled(event, observer)
    elif kind == "award":
        yield Event(kind, values[0][0], statement.data.data[-1], count=values[0][1])
    elif kind == "set":
        yield Event(kind, source=store_name(statement.data, values[0]), message=(Said(statement.data.type, values[1]),))
    elif kind == "random":
        yield Event(kind, message=("Chance picks ", Said(statement.data, values[0]), "."))
    elif kind == "turn":
        yield Event(kind, values[0])
    elif values:
        yield Event(kind, message=message_of(statement.data, values[0]))
    else:
        yield Event(kind, name=t.spell(t.TRUTH, statement.data) if kind == "branch" else statement.data)


def _movement(
    layout: Layout, source: int, target: int, pieces: list[int], seen: bool, counted: bool
) -> Iterator[Event]:
    if pieces or not counted:
        # In the order of declaration: the order of a deal may be a secret even when its pieces are not.
        names = tuple(layout.zone_at(source)[0].family.names[piece] for piece in sorted(pieces)) if seen else None
        ends = [store_name(*layout.zone_at(slot)) for slot in (source, target)]
        yield Event("moved", source=ends[0], target=ends[1], count=len(pieces) if counted else None, pieces=names)


def _handled(event: RawEvent, observer: Observer) -> Event:
    site, slot, *values = event
    zone, index = site.layout.zone_at(slot)
    where, seen = store_name(zone, index), sees(observer, zone, index)
    if site.kind == "shuffle":
        return Event("shuffled", source=where)
    names, positions = tuple(zone.family.names[piece] for piece in values[0]), tuple(at + 1 for at in values[1])
    if site.kind == "point":
        return Event("pointed", source=where, pieces=names, positions=positions)
    if site.kind == "restate":
        kind, how, viewers = "turned" if site.statement.data[1] else "rolled", site.statement.data[0], None
    else:
        kind, how, viewers = "shown", site.statement.data, values[2]
        seen = seen or viewers is None or observer in viewers
    count = len(names) if seen or not zone.count_hidden else None
    return Event(
        kind,
        source=where,
        count=count,
        pieces=names if seen else None,
        positions=positions if how == "position" else None,
        viewers=viewers,
    )


def sentence(event: Event, words: Words = PLAIN) -> str | None:
    """The event as a line of the log; None for those that only tools need."""
    who = "" if event.seat is None else words.player(event.seat)
    where = words.zone(event.source) if event.source else ""
    count = "some pieces" if event.count is None else f"{event.count} piece{'s' * (event.count != 1)}"
    what = count if event.pieces is None else words.pieces(event.pieces, event.kind != "moved")
    match event.kind:
        case "played" | "revealed" | "chose" if event.name:
            spelt = event.move.spelt(words) if event.move else _told_move(event, words)
            return f"{who} chooses: {spelt}" if event.kind == "chose" else f"{who}: {spelt}"
        case "chose":
            return f"{who} has chosen."
        case "moved" if event.target:
            return f"{what} from {where} to {words.zone(event.target)}"
        case "shuffled":
            return f"{where} is shuffled"
        case "rolled" | "turned":
            return f"{event.kind} in {where}: {what}"
        case "shown":
            audience = (
                "everyone" if event.viewers is None else listed(map(words.player, event.viewers), "and") or "nobody"
            )
            at = f", position {event.positions[0]}" if event.positions else ""
            return f"shown to {audience} from {where}{at}: {what}"
        case "pointed":
            return f"pointed out in {where}: " + (
                f"position {listed(map(str, event.positions), 'and', 100)}" if event.positions else "nothing"
            )
        case "award" if event.count:
            return f"{who} scores {event.count} for {words.name('line', event.name or '')}"
        case "phase":
            return f"Phase: {words.name('phase', event.name or '')}"
        case "say" | "order" | "value" | "random":
            return words.message(event.message)
    return None


def _told_move(event: Event, words: Words) -> str:
    values = [
        each for value in (event.arguments or {}).values() for each in (value if isinstance(value, list) else [value])
    ]
    spelt = [
        words.name("thing", t.spell(t.TRUTH, each) if isinstance(each, bool) else str(each))
        for each in values
        if each is not None
    ]
    return " ".join([words.name("action", event.name or ""), *spelt, "(in secret)"])
