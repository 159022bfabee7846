"""Who sees a zone, and who learns which pieces a move carried."""

from __future__ import annotations

from rulesrun_dsl.model.statements import Audience, Take
from rulesrun_dsl.model.stores import Zone
from rulesrun_interpreter.runtime.raw_events import Moved

# An observer is a seat, PUBLIC for somebody who sees only what everyone does, or None for one who sees all.
PUBLIC = -1


Observer = int | None


def sees(observer: Observer, zone: Zone, index: int) -> bool:
    return observer is None or zone.seen_by(observer, index)


def is_seen_by(moved: Moved, observer: Observer) -> bool:
    """Whether the observer learns which pieces these are."""
    move, layout = moved.site.subject, moved.site.layout
    if is_told(moved, observer):
        return True
    (origin, at), (goal, to) = layout.zone_at(moved.source), layout.zone_at(moved.target)
    if sees(observer, goal, to):
        return True
    # Of a bag that is dealt out among several, only the whole is seen to go.
    if sees(observer, origin, at) and not (move.shared and origin.is_bag):
        return True
    from_top = origin.top_shown and move.how in (Take.DEAL, Take.ALL)
    return (from_top or (goal.top_shown and not move.bottom)) and len(moved.pieces()) == 1


def is_told(moved: Moved, observer: Observer) -> bool:
    """Whether the rules name the pieces in a way that the observer can follow."""
    told = moved.site.subject.told
    return told is Audience.EVERYONE or (told is Audience.OWNER and observer == moved.actor)


def is_counted_by(moved: Moved, observer: Observer) -> bool:
    move = moved.site.subject
    return not (move.source.zone.count_hidden and move.target.zone.count_hidden) or is_seen_by(moved, observer)
