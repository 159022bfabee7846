"""What an observer knows of the zones that it cannot see. It is worked out from the events, and only when asked for.

Memory follows pieces that move in sight or all together. It draws no inferences from play.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import and_
from typing import NamedTuple, assert_never

from rulesrun_dsl.model.expressions import Const, Random
from rulesrun_dsl.model.pieces import Family
from rulesrun_dsl.model.statements import NAMING, Pick, Point, Restate, Rotate, Show, Shuffle, Swap, Take
from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.model.values import Value, as_int
from rulesrun_interpreter.ir.statements import Transfer
from rulesrun_interpreter.ir.topics import Topic
from rulesrun_interpreter.knowledge.sight import is_counted_by, is_seen_by, is_told, sees
from rulesrun_interpreter.runtime.layout import Layout, Slots
from rulesrun_interpreter.runtime.raw_events import (
    Exchanged,
    Moved,
    Pointed,
    RawEvent,
    Restated,
    Revealed,
    Shuffled,
    site_of,
)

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


def blank_memory(layout: Layout, zones: Iterable[Zone], slots: Slots, observer: int) -> Memory:
    """Of a position with no past: only what can be seen in it."""
    memory = {}
    for zone in zones:
        for index, slot in enumerate(layout.slots(zone)):
            if not zone.seen_by(observer, index):
                memory[slot] = Known(0, () if zone.is_bag else (ANYTHING,) * zone.size(slots[slot]))
                _see_top(memory, zone, slot, slots[slot])
    return memory


def remember(memory: Memory, event: RawEvent, observer: int) -> None:
    match subject := site_of(event).subject:
        case Topic() | Random():
            # These change no zone, and show nothing of one.
            pass
        case Transfer():
            moved = Moved._make(event)
            if moved.source in memory or moved.target in memory:
                _moved(memory, moved, observer)
        case Swap() | Rotate():
            _exchanged(memory, Exchanged._make(event))
        case Shuffle():
            _handled(memory, Shuffled._make(event), observer)
        case Restate():
            _handled(memory, Restated._make(event), observer)
        case Show():
            _handled(memory, Revealed._make(event), observer)
        case Point():
            _handled(memory, Pointed._make(event), observer)
        case _:
            assert_never(subject)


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


def _see_top(memory: Memory, zone: Zone, slot: int, content: Value) -> None:
    if zone.top_shown and content and slot in memory:
        top = zone.pieces(content)[0]
        memory[slot] = _settled(zone.family, memory[slot].bag, (1 << top, *memory[slot].masks[1:]))


def _exact(family: Family, pieces: Sequence[int]) -> Known:
    return Known(family.pack(pieces), tuple(1 << piece for piece in pieces))


def _moved(memory: Memory, event: Moved, observer: int) -> None:
    move, layout = event.site.subject, event.site.layout
    (origin, at), (goal, _) = layout.zone_at(event.source), layout.zone_at(event.target)
    family, pieces = origin.family, event.pieces()
    count = len(pieces)
    seen = is_seen_by(event, observer)
    carried = (
        _take(memory, event, pieces, seen, is_counted_by(event, observer))
        if event.source in memory
        else Known(0, (ANYTHING,) * count)
    )
    if seen:
        in_sight = sees(observer, origin, at) and not origin.is_bag and move.how is not Take.LIST
        in_order = count == 1 or in_sight or is_told(event, observer)
        carried = _exact(family, pieces) if in_order else Known(family.pack(pieces), carried.masks)
    _see_top(memory, origin, event.source, event.left)
    if event.target in memory:
        there = memory[event.target]
        masks = () if goal.is_bag else there.masks + carried.masks
        if goal.is_pile and not move.bottom:
            masks = (carried.masks[::-1] if move.how is Take.DEAL else carried.masks) + there.masks
        memory[event.target] = Known(there.bag + (family.blanked(carried.bag) if goal.is_box else carried.bag), masks)
        _see_top(memory, goal, event.target, event.arrived)


def _take(memory: Memory, event: Moved, pieces: list[int], seen: bool, counted: bool) -> Known:
    """Reduce what is known of the source to what is still certain, and give what is known of the pieces that left."""
    move, zone = event.site.subject, event.site.layout.zone_at(event.source)[0]
    family, count, (bag, masks) = zone.family, len(pieces), memory[event.source]
    gone = (ANYTHING,) * count
    if event.positions is not None:
        if move.how in (Take.DEAL, Take.ALL, Take.POSITION) or zone.is_slot:
            # These take pieces that lie next to each other.
            start = event.positions[0] if count else 0
            gone, masks = masks[start : start + count], masks[:start] + masks[start + count :]
        elif count:
            # Where in a hidden zone a named piece was found is not seen.
            masks = (ANYTHING,) * (len(masks) - count)
    if move.how is Take.ALL or (not zone.count_hidden and not zone.size(event.left)):
        memory[event.source] = Known(0, ())
        # A move that names its pieces takes them from the box in whatever state it says.
        is_restated = zone.is_box and family.has_state and move.how in NAMING
        return Known(0 if is_restated else bag, gone)
    certain = family.pack(pieces) if seen else placed(family, gone)
    bag = family.without(bag, family.blanked(certain) if zone.is_box else certain)
    if not seen:
        unknown = sum(only_piece(mask) is None for mask in gone) if counted else family.capacity
        among = as_int(move.among.value) if isinstance(move.among, Const) else -1
        bag = family.without(bag, unknown * family.ones & among)
    memory[event.source] = _settled(family, bag, masks)
    return Known(certain, gone)


def _exchanged(memory: Memory, event: Exchanged) -> None:
    layout, carried = event.site.layout, event.ways
    before = {source: memory.get(source) for source, _, _ in carried}
    for source, target, content in carried:
        if target in memory:
            zone = layout.zone_at(target)[0]
            known = before[source] or _exact(zone.family, zone.pieces(content))
            memory[target] = Known(known.bag, () if zone.is_bag else known.masks)
            _see_top(memory, zone, target, content)


def _handled(memory: Memory, event: Shuffled | Restated | Revealed | Pointed, observer: int) -> None:
    if event.slot not in memory:
        return
    zone = event.site.layout.zone_at(event.slot)[0]
    family, (bag, masks), top = zone.family, memory[event.slot], None
    match event:
        case Shuffled():
            masks, top = (ANYTHING,) * len(masks), event.top
        case Restated():
            by_position = event.site.subject.pick is Pick.POSITION
            masks = tuple(
                mask if by_position and at not in event.positions else ANYTHING for at, mask in enumerate(masks)
            )
            bag, top = 0, event.top
        case Pointed():
            matching, pointed = sum(1 << piece for piece in event.matching), set(event.positions)
            everything = (1 << len(family.names)) - 1
            masks = tuple(
                mask & everything & (matching if at in pointed else ~matching) for at, mask in enumerate(masks)
            )
        case Revealed():
            if event.viewers is None or observer in event.viewers:
                bag = family.union(bag, family.pack(event.pieces))
                if event.site.subject.pick is not Pick.BAG:
                    shown = dict(zip(event.positions, event.pieces, strict=True))
                    masks = tuple(1 << shown[at] if at in shown else mask for at, mask in enumerate(masks))
        case _:
            assert_never(event)
    memory[event.slot] = _settled(family, bag, masks)
    _see_top(memory, zone, event.slot, top)
