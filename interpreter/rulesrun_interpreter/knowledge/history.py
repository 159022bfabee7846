"""All that has happened in a game, as a list that is linked backwards and so is shared between copies."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from attrs import frozen

from rulesrun_dsl.model.stores import Zone
from rulesrun_interpreter.ir.statements import Transfer
from rulesrun_interpreter.runtime.zones import Site

if TYPE_CHECKING:
    from rulesrun_interpreter.knowledge.memory import Memory

# An observer is a seat, PUBLIC for somebody who sees only what everyone does, or None for one who sees all.
PUBLIC = -1
Observer = int | None
RawEvent = tuple[Any, ...]


@frozen(eq=False)
class Restart:
    """Where a state was made up: sampled for `seat`, or arranged by an example (None). Memory starts afresh here."""

    seat: int | None
    memories: dict[int, Memory]

    def earlier(self, observer: Observer) -> Observer:
        """As whom an observer may read what came before: the real past of the other seats would leak."""
        return observer if self.seat is None else self.seat if observer in (self.seat, None) else PUBLIC


# (what came before, the events of one decision or a restart)
History = tuple[Any, list[RawEvent] | Restart] | None


def chapters(history: History, observer: Observer, most: int | None = None) -> list[tuple[list[RawEvent], Observer]]:
    """The events of the setup and of each decision, or of the `most` latest, with who reads each."""
    found: list[tuple[list[RawEvent], Observer]] = []
    while history is not None and len(found) != most:
        history, entry = history
        if isinstance(entry, Restart):
            observer = entry.earlier(observer)
        else:
            found.append((entry, observer))
    return found[::-1]


def sees(observer: Observer, zone: Zone, index: int) -> bool:
    return observer is None or zone.seen_by(observer, index)


class Moved(NamedTuple):
    """A move's event in full. `left` and `arrived` are glimpses of the two zones afterwards."""

    site: Site
    source: int
    target: int
    pieces: list[int]
    actor: int | None
    left: Any
    arrived: Any
    positions: Sequence[int] | None

    @staticmethod
    def of(event: RawEvent) -> Moved:
        site, source, target, moved, *rest = event
        if len(rest) == 3:
            zone = site.statement.source.data
            moved = [moved] if site.carries == "piece" else zone.family.unpack(moved)
            rest.append(None if zone.kind == "bag" else (0,))
        return Moved(site, source, target, moved, *rest)

    def is_seen_by(self, observer: Observer) -> bool:
        """Whether the observer learns which pieces these are."""
        move: Transfer = self.site.statement
        if move.told == "everyone" or (move.told == "actor" and observer == self.actor):
            return True
        (origin, at), (goal, to) = self.site.layout.zone_at(self.source), self.site.layout.zone_at(self.target)
        if sees(observer, goal, to):
            return True
        # Of a bag that is dealt out among several, only the whole is seen to go.
        if sees(observer, origin, at) and not (move.shared and origin.kind == "bag"):
            return True
        from_top = origin.top_shown and move.how in ("deal", "all")
        return len(self.pieces) == 1 and (from_top or (goal.top_shown and not move.bottom))

    def is_counted_by(self, observer: Observer) -> bool:
        move: Transfer = self.site.statement
        return not (move.source.data.count_hidden and move.target.data.count_hidden) or self.is_seen_by(observer)
