"""Raw events: what the narrating build leaves in the history.

Play makes plain tuples, for speed. Each has the layout of one of the classes here, and is read only through that.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Any, Generic, NamedTuple, TypeVar, assert_never

from attrs import frozen

from rulesrun_dsl.model.expressions import Random
from rulesrun_dsl.model.statements import Point, Restate, Rotate, Show, ShowNone, Shuffle, Swap, ZoneEffect
from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.model.values import Items, Value
from rulesrun_dsl.source import Span
from rulesrun_interpreter.ir.statements import Transfer
from rulesrun_interpreter.ir.topics import (
    Announcement,
    AnyTopic,
    BranchTaken,
    EffectRuns,
    LineRuns,
    MoveMade,
    PhaseBegins,
    PointsAwarded,
    TriggerRuns,
    TurnBegins,
    VariableSet,
)
from rulesrun_interpreter.runtime.layout import Layout, RawMove

RawEvent = tuple[Any, ...]
Emit = Callable[[RawEvent], None] | None
Subject = Transfer | ZoneEffect | Random | AnyTopic
_Subject = TypeVar("_Subject", bound=Subject, covariant=True)


class Cargo(Enum):
    """The form in which a move's event has its pieces: whichever the move had to hand."""

    PIECE = auto()
    BAG = auto()
    LIST = auto()


@frozen(eq=False)
class Site(Generic[_Subject]):
    """A place in the rules that can be told of. `cause` is the trigger that it is part of."""

    subject: _Subject
    layout: Layout
    span: Span
    cause: str | None = None
    cargo: Cargo = Cargo.LIST


def site_of(event: RawEvent) -> Site[Subject]:
    site: Site[Subject] = event[0]
    return site


def glimpse(zone: Zone, content: Any) -> Value:
    """All that an event keeps of what a zone holds: whether it is empty, and a pile's top."""
    kept: Value = content and 1 if zone.is_bag else content if zone.is_slot else content[:1]
    return kept


class Moved(NamedTuple):
    """`left` and `arrived` are glimpses of the two zones afterwards, but `left` is all of a bag that is being shared.

    A bag has no `positions` to take from.
    """

    site: Site[Transfer]
    source: int
    target: int
    cargo: Any
    actor: int | None
    left: Value
    arrived: Value
    positions: Sequence[int] | None

    def pieces(self) -> list[int]:
        if type(self.cargo) is list:
            return self.cargo
        return (
            [self.cargo] if self.site.cargo is Cargo.PIECE else self.site.subject.source.zone.family.unpack(self.cargo)
        )


class Shuffled(NamedTuple):
    site: Site[Shuffle]
    slot: int
    pieces: tuple[int, ...]
    actor: int | None


class Restated(NamedTuple):
    site: Site[Restate]
    slot: int
    pieces: list[int]
    positions: Sequence[int]
    top: Value
    actor: int | None


class Exchanged(NamedTuple):
    """`ways` has the source, the target and the content of each zone that was passed on."""

    site: Site[Swap | Rotate]
    ways: list[tuple[int, int, Value]]
    actor: int | None


class Revealed(NamedTuple):
    site: Site[Show]
    slot: int
    pieces: list[int]
    positions: Sequence[int]
    viewers: tuple[int, ...] | None
    actor: int | None


class Pointed(NamedTuple):
    site: Site[Point]
    slot: int
    matching: tuple[int, ...]
    positions: Sequence[int]


class Denied(NamedTuple):
    site: Site[ShowNone]
    slot: int
    matching: tuple[int, ...]


class Drawn(NamedTuple):
    site: Site[Random]
    item: Value


class Played(NamedTuple):
    site: Site[MoveMade]
    seat: int
    move: RawMove


class TurnBegan(NamedTuple):
    site: Site[TurnBegins]
    seat: int


class EffectRan(NamedTuple):
    site: Site[EffectRuns]
    seat: int


class Assigned(NamedTuple):
    site: Site[VariableSet]
    owner: int
    value: Value


class Announced(NamedTuple):
    site: Site[Announcement]
    values: Items


class Scored(NamedTuple):
    site: Site[PointsAwarded]
    seat: int
    points: int


class Passed(NamedTuple):
    """Play came by, and there is no more to say."""

    site: Site[PhaseBegins | TriggerRuns | LineRuns | BranchTaken]


Handled = Shuffled | Restated | Exchanged | Revealed | Pointed | Denied
Happening = Moved | Handled | Drawn | Played | TurnBegan | EffectRan | Assigned | Announced | Scored | Passed


def decode(event: RawEvent) -> Happening:
    match subject := site_of(event).subject:
        case Transfer():
            return Moved._make(event)
        case MoveMade():
            return Played._make(event)
        case TurnBegins():
            return TurnBegan._make(event)
        case EffectRuns():
            return EffectRan._make(event)
        case VariableSet():
            return Assigned._make(event)
        case Announcement():
            return Announced._make(event)
        case PointsAwarded():
            return Scored._make(event)
        case PhaseBegins() | TriggerRuns() | LineRuns() | BranchTaken():
            return Passed._make(event)
        case Random():
            return Drawn._make(event)
        case Shuffle():
            return Shuffled._make(event)
        case Restate():
            return Restated._make(event)
        case Swap() | Rotate():
            return Exchanged._make(event)
        case Show():
            return Revealed._make(event)
        case Point():
            return Pointed._make(event)
        case ShowNone():
            return Denied._make(event)
        case _:
            assert_never(subject)
