"""What an observer sees of the zones, and of each thing that is done to them."""

from __future__ import annotations

from rulesrun_dsl.model.statements import Audience, Take
from rulesrun_dsl.model.stores import Zone
from rulesrun_interpreter.runtime.layout import Layout
from rulesrun_interpreter.runtime.raw_events import Exchanged, Happening, Moved, Revealed, Shuffled

# An observer is a seat, PUBLIC for somebody who sees only what everyone does, or None for one who sees all.
PUBLIC = -1


Observer = int | None
# Naming a member of an enum is slow, and every move asks.
_EVERYONE, _OWNER = Audience.EVERYONE, Audience.OWNER


def sees(observer: Observer, zone: Zone, index: int) -> bool:
    return observer is None or zone.seen_by(observer, index)


class Watcher:
    """One observer, from one decision to the next.

    A zone that is shuffled lies face down until the next decision, however it is declared: nobody has seen its order.
    """

    __slots__ = ("face_down", "layout", "observer")

    def __init__(self, layout: Layout, observer: Observer) -> None:
        self.layout, self.observer = layout, observer
        # By slot: whether it still holds all that it held when it was last seen.
        self.face_down: dict[int, bool] = {}

    def sees(self, slot: int) -> bool:
        return sees(self.observer, *self.layout.zone_at(slot))

    def is_among(self, audience: Audience, actor: int | None) -> bool:
        return audience is _EVERYONE or self.observer is None or (audience is _OWNER and self.observer == actor)

    def can_tell(self, slot: int, veil: Audience, actor: int | None) -> bool:
        """Whether the observer knows whose zone is meant."""
        return self.is_among(veil, actor) or self.sees(slot)

    def follow(self, event: Happening) -> None:
        """Once the event has been told or remembered."""
        face_down = self.face_down
        if isinstance(event, Shuffled):
            is_in_sight = self.sees(event.slot) or event.site.subject.zone.zone.top_shown
            if is_in_sight and self.observer is not None and len(event.pieces) > 1:
                face_down.setdefault(event.slot, True)
        elif isinstance(event, Moved) and event.source in face_down:
            face_down[event.source] &= is_seen_by(event, self)
        elif isinstance(event, Exchanged) and face_down:
            before = {source: face_down.pop(source, None) for source, _, _ in event.ways}
            face_down |= {target: whole for source, target, _ in event.ways if (whole := before[source]) is not None}


def is_seen_by(moved: Moved, watcher: Watcher) -> bool:
    """Whether the observer learns which pieces these are."""
    move = moved.site.subject
    if watcher.is_among(move.told, moved.actor) or watcher.sees(moved.target):
        return True
    origin, goal = move.source.zone, move.target.zone
    is_face_down = moved.source in watcher.face_down
    if watcher.sees(moved.source):
        if is_face_down:
            # All of it is what was there before the shuffle, unless some has gone unseen.
            if move.how is Take.ALL and watcher.face_down[moved.source]:
                return True
        # Of a bag that is dealt out among several, only the whole is seen to go.
        elif not (move.shared and origin.is_bag):
            return True
    from_top = origin.top_shown and not is_face_down and move.how in (Take.DEAL, Take.ALL)
    return (from_top or (goal.top_shown and not move.bottom)) and len(moved.pieces()) == 1


def is_counted_by(moved: Moved, watcher: Watcher) -> bool:
    move = moved.site.subject
    return not (move.source.zone.count_hidden and move.target.zone.count_hidden) or is_seen_by(moved, watcher)


def is_shown_to(event: Revealed, watcher: Watcher) -> bool:
    return event.viewers is None or watcher.observer is None or watcher.observer in event.viewers


def knows_the_ways(event: Exchanged, watcher: Watcher) -> bool:
    """Whether the observer knows which zones have changed places."""
    return all(watcher.is_among(veil, event.actor) for veil in event.site.subject.veils)
