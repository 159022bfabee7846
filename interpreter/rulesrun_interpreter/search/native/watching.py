"""Each observer's memory, and what `knowledge.sight.Watcher` keeps from one decision to the next.

All of it is read and changed for one observer at a time: the one whom `watch_as` last named.
"""

from __future__ import annotations

from rulesrun_dsl.model.statements import Audience
from rulesrun_interpreter.backend.wasm.library.primitives import (
    Facts,
    Struct,
    Words,
    address,
    buffer,
    constant,
    size_of,
    static,
)
from rulesrun_interpreter.backend.wasm.library.rules import PLAYERS
from rulesrun_interpreter.backend.wasm.subset.names import fields_of
from rulesrun_interpreter.knowledge.sight import PUBLIC
from rulesrun_interpreter.search.native.beliefs import Belief, belief, combined, with_top
from rulesrun_interpreter.search.native.heap import copied, nothing, start_afresh, take, words_taken
from rulesrun_interpreter.search.native.masks import forget_masks
from rulesrun_interpreter.search.native.zones import REMEMBERED, family_in, is_seen, zone_at

# The heap is swept when it has grown by this much, and by as much again as was kept last time.
_LITTLE = 1 << 14


class Sighting(Struct):
    """One zone, for one observer. All but `known` is forgotten at each decision.

    A zone that `is_face_down` has been shuffled in sight: it `is_whole` until some of it goes unseen, and will show its
    `top` again. One that `is_unordered` is in sight, but has been given pieces in an order that nobody has seen yet.
    `dealt_out` is the mask of all that a bag in sight was seen to hold while it was dealt out.
    """

    known: Belief
    decision: int
    is_face_down: bool
    is_whole: bool
    top: int
    is_unordered: bool
    dealt_out: int


class _Watch(Struct):
    """`observers` has a bit for each who keeps a memory, an onlooker's first."""

    observers: int
    observer: int
    decision: int
    any_face_down: bool
    kept: int


def _words_of_sightings(game: Facts) -> int:
    return (len(game.program.players.names) + 1) * game.layout.winners * len(fields_of(Sighting))


WATCH = static(_Watch)
_ZONE_SLOTS = constant(lambda game: game.layout.winners)
_SIGHTINGS = buffer(_words_of_sightings)


def watch_as(observer: int) -> bool:
    """False if this observer keeps no memory."""
    WATCH.observer = observer
    return WATCH.observers >> observer - PUBLIC & 1 != 0


def sighting(slot: int) -> Sighting:
    at = ((WATCH.observer - PUBLIC) * _ZONE_SLOTS + slot) * size_of(Sighting)
    found = Sighting(address(_SIGHTINGS[at : at + 1]))
    if found.decision != WATCH.decision:
        found.decision = WATCH.decision
        found.is_face_down = False
        found.top = -1
        found.is_unordered = False
        found.dealt_out = 0
    return found


def recalled(slot: int) -> Belief:
    return sighting(slot).known


def sees(slot: int) -> bool:
    return is_seen(slot, WATCH.observer)


def is_among(audience: int, actor: int) -> bool:
    return audience == Audience.EVERYONE or (audience == Audience.OWNER and WATCH.observer == actor)


def can_tell(slot: int, veil: int, actor: int) -> bool:
    return is_among(veil, actor) or sees(slot)


def see_top(slot: int, top: int) -> None:
    """`top` is below 0 if the zone is empty."""
    seen = sighting(slot)
    if seen.is_face_down:
        seen.top = top
    elif seen.known and top >= 0 and zone_at(slot).top_shown:
        seen.known = with_top(seen.known, top)


def start_watching(seats: int) -> None:
    """Before the setup, for these seats and an onlooker. Every piece is in the box."""
    WATCH.observers = seats << 1 | 1 if seats != 0 else 0
    WATCH.decision += 1
    WATCH.any_face_down = False
    WATCH.kept = 0
    start_afresh()
    forget_masks()
    for observer in range(PUBLIC, PLAYERS):
        if watch_as(observer):
            for slot in REMEMBERED:
                zone = zone_at(slot)
                bag = family_in(zone).everything if zone.is_box else nothing()
                sighting(slot).known = Belief(0) if sees(slot) else belief(bag, nothing(), nothing(), 0)


def look_again() -> None:
    """At a decision, all that lay face down is seen as it is declared."""
    for observer in range(PUBLIC, PLAYERS):
        if WATCH.any_face_down and watch_as(observer):
            for slot in REMEMBERED:
                seen = sighting(slot)
                if seen.is_face_down:
                    seen.is_face_down = False
                    if sees(slot):
                        seen.known = Belief(0)
                    else:
                        see_top(slot, seen.top)
    WATCH.any_face_down = False
    WATCH.decision += 1


def sweep() -> None:
    """Keep nothing in the heap but the memories."""
    if words_taken() < _LITTLE + 2 * WATCH.kept:
        return
    start_afresh()
    for observer in range(PUBLIC, PLAYERS):
        if watch_as(observer):
            for slot in REMEMBERED:
                known = recalled(slot)
                if known:
                    kept = belief(copied(known.bag), copied(known.masks), copied(known.origins), known.lot)
                    sighting(slot).known = kept
    WATCH.kept = words_taken()


def memory_of(observer: int) -> Words:
    memory = take(len(REMEMBERED))
    watch_as(observer)
    for at, slot in enumerate(REMEMBERED):
        memory[at] = int(recalled(slot))
    return memory


def all_known_to(seat: int) -> Words:
    """What the seat's samples are dealt from: its own memory with an onlooker's."""
    memory = memory_of(seat)
    for at, public in enumerate(memory_of(PUBLIC)):
        if memory[at] != 0:
            memory[at] = int(combined(Belief(memory[at]), Belief(public)))
    return memory
