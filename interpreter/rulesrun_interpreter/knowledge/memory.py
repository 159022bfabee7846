"""What an observer knows of the zones that it cannot see. It is worked out from the events, and only when asked for.

Memory follows pieces that move in sight or all together. It draws no inferences from play.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import and_
from typing import Any, NamedTuple

from rulesrun_dsl.model.pieces import Family
from rulesrun_dsl.model.stores import Zone
from rulesrun_interpreter.knowledge.history import Moved, RawEvent, sees
from rulesrun_interpreter.runtime.layout import Layout

ANYTHING = -1


class Known(NamedTuple):
    """`bag` is sure to be in the zone. `masks` has, for each position, a bit for each piece that it may hold."""

    bag: int
    masks: tuple[int, ...]


Memory = dict[int, Known]


def only_piece(mask: int) -> int | None:
    return mask.bit_length() - 1 if mask > 0 and not mask & mask - 1 else None


def placed(family: Family, masks: Iterable[int]) -> int:
    """The bag of the pieces whose positions are known."""
    bag = 0
    for mask in masks:
        if mask > 0 and not mask & mask - 1:
            bag += 1 << family.width * (mask.bit_length() - 1)
    return bag


def blank_memory(layout: Layout, zones: Iterable[Zone], slots: Sequence[Any], observer: int) -> Memory:
    """Of a position with no past: only what can be seen in it."""
    memory = {}
    for zone in zones:
        for index, slot in enumerate(layout.slots(zone)):
            if not zone.seen_by(observer, index):
                memory[slot] = Known(0, () if zone.kind == "bag" else (ANYTHING,) * zone.size(slots[slot]))
                _see_top(memory, zone, slot, slots[slot])
    return memory


def remember(memory: Memory, event: RawEvent, observer: int) -> None:
    site = event[0]
    if site.kind == "moved":
        if event[1] in memory or event[2] in memory:
            _moved(memory, Moved.of(event), observer)
    elif site.kind in ("swap", "rotate"):
        _exchanged(memory, site.layout, event[1], observer)
    elif site.kind in ("shuffle", "restate", "show", "point") and event[1] in memory:
        _handled(memory, event, observer)


def combined(layout: Layout, own: Memory, public: Memory) -> Memory:
    """All that either holds. An onlooker can follow a known piece out of a zone whose owner loses track of it."""
    both = dict(own)
    for slot, known in own.items():
        if (other := public[slot]) != known and (other.bag or other.masks):
            family = layout.zone_at(slot)[0].family
            masks = tuple(map(and_, known.masks, other.masks))
            both[slot] = _settled(family, family.union(known.bag, other.bag), masks)
    return both


def _settled(family: Family, bag: int, masks: tuple[int, ...]) -> Known:
    """A piece whose position is known is known to be there."""
    return Known(family.union(bag, placed(family, masks)), masks)


def _see_top(memory: Memory, zone: Zone, slot: int, content: Any) -> None:
    if zone.top_shown and content and slot in memory:
        memory[slot] = _settled(zone.family, memory[slot].bag, (1 << content[0], *memory[slot].masks[1:]))


def _exact(family: Family, pieces: Sequence[int]) -> Known:
    return Known(family.pack(pieces), tuple(1 << piece for piece in pieces))


def _moved(memory: Memory, event: Moved, observer: int) -> None:
    move, layout = event.site.statement, event.site.layout
    (origin, at), (goal, _) = layout.zone_at(event.source), layout.zone_at(event.target)
    family, count = origin.family, len(event.pieces)
    seen = event.is_seen_by(observer)
    carried = (
        _take(memory, event, seen, event.is_counted_by(observer))
        if event.source in memory
        else Known(0, (ANYTHING,) * count)
    )
    if seen:
        in_sight = sees(observer, origin, at) and origin.kind != "bag" and move.how != "list"
        in_order = (
            count == 1 or in_sight or move.told == "everyone" or (move.told == "actor" and observer == event.actor)
        )
        carried = _exact(family, event.pieces) if in_order else Known(family.pack(event.pieces), carried.masks)
    _see_top(memory, origin, event.source, event.left)
    if event.target in memory:
        there = memory[event.target]
        masks = () if goal.kind == "bag" else there.masks + carried.masks
        if goal.kind == "pile" and not move.bottom:
            masks = (carried.masks[::-1] if move.how == "deal" else carried.masks) + there.masks
        memory[event.target] = Known(there.bag + (family.blanked(carried.bag) if goal.is_box else carried.bag), masks)
        _see_top(memory, goal, event.target, event.arrived)


def _take(memory: Memory, event: Moved, seen: bool, counted: bool) -> Known:
    """Reduce what is known of the source to what is still certain, and give what is known of the pieces that left."""
    move, zone = event.site.statement, event.site.layout.zone_at(event.source)[0]
    family, count, (bag, masks) = zone.family, len(event.pieces), memory[event.source]
    gone = (ANYTHING,) * count
    if event.positions is not None:
        if move.how in ("deal", "all", "position") or zone.kind == "slot":
            # These take pieces that lie next to each other.
            start = event.positions[0] if count else 0
            gone, masks = masks[start : start + count], masks[:start] + masks[start + count :]
        elif count:
            # Where in a hidden zone a named piece was found is not seen.
            masks = (ANYTHING,) * (len(masks) - count)
    if move.how == "all" or (not zone.count_hidden and not zone.size(event.left)):
        memory[event.source] = Known(0, ())
        # A move that names its pieces takes them from the box in whatever state it says.
        is_restated = zone.is_box and family.has_state and move.how in ("piece", "bag", "list")
        return Known(0 if is_restated else bag, gone)
    certain = family.pack(event.pieces) if seen else placed(family, gone)
    bag = family.without(bag, family.blanked(certain) if zone.is_box else certain)
    if not seen:
        unknown = sum(only_piece(mask) is None for mask in gone) if counted else family.capacity
        among = move.among.data if move.among and move.among.is_const else -1
        bag = family.without(bag, unknown * family.ones & among)
    memory[event.source] = _settled(family, bag, masks)
    return Known(certain, gone)


def _exchanged(memory: Memory, layout: Layout, carried: list[tuple[int, int, Any]], observer: int) -> None:
    before = {source: memory.get(source) for source, _, _ in carried}
    for source, target, content in carried:
        if target in memory:
            zone = layout.zone_at(target)[0]
            known = before[source] or _exact(zone.family, zone.pieces(content))
            memory[target] = Known(known.bag, () if zone.kind == "bag" else known.masks)
            _see_top(memory, zone, target, content)


def _handled(memory: Memory, event: RawEvent, observer: int) -> None:
    site, slot, *values = event
    zone = site.layout.zone_at(slot)[0]
    family, (bag, masks) = zone.family, memory[slot]
    if site.kind == "shuffle":
        masks = (ANYTHING,) * len(masks)
    elif site.kind == "restate":
        by_position = site.statement.data[0] == "position"
        bag, masks = (
            0,
            tuple(mask if by_position and at not in values[1] else ANYTHING for at, mask in enumerate(masks)),
        )
    elif site.kind == "point":
        matching = sum(1 << piece for piece in values[0])
        pointed = set(values[1])
        everything = (1 << len(family.names)) - 1
        masks = tuple(mask & everything & (matching if at in pointed else ~matching) for at, mask in enumerate(masks))
    elif values[2] is None or observer in values[2]:
        bag = family.union(bag, family.pack(values[0]))
        if site.statement.data != "bag":
            shown = dict(zip(values[1], values[0], strict=True))
            masks = tuple(1 << shown[at] if at in shown else mask for at, mask in enumerate(masks))
    memory[slot] = _settled(family, bag, masks)
    if site.kind in ("shuffle", "restate"):
        _see_top(memory, zone, slot, values[-1])
