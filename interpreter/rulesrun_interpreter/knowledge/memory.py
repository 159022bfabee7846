"""What an observer knows of the zones that it cannot see.

Memory follows where pieces go, and draws no inferences from play. `remembering` works it out from the events.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import and_
from typing import NamedTuple

from rulesrun_dsl.model.pieces import Family
from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.model.values import Value
from rulesrun_interpreter.knowledge.origins import (
    ANYTHING,
    Origins,
    any_of,
    any_origin,
    mask_of,
    origins_of,
    uncounted,
    without_piece,
)
from rulesrun_interpreter.runtime.layout import Layout, Slots

# The lot of everything about which no more is known.
COMMON_LOT = 0


class Known(NamedTuple):
    """`bag` is sure to be in the zone.

    An ordered zone has `masks`: for each position, a bit for each piece that it may hold. A bag has the `origins` of
    its other pieces, and so has an ordered zone in which pieces of several origins were mixed. Zones between which
    pieces have gone unseen are of one `lot`, and the observer can tell which pieces a lot holds in all, though not
    where.
    """

    bag: int
    masks: tuple[int, ...] = ()
    origins: Origins = ()
    lot: int = COMMON_LOT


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


def exactly(zone: Zone, pieces: Sequence[int]) -> Known:
    return Known(zone.family.pack(pieces), () if zone.is_bag else tuple(1 << piece for piece in pieces))


def unknown(zone: Zone, size: int, mask: int = ANYTHING) -> Known:
    if not zone.is_bag:
        return Known(0, (mask,) * size)
    return Known(0, (), uncounted(mask) if zone.count_hidden else origins_of([(mask, size)]))


def may_hold(family: Family, known: Known) -> int:
    """The mask of every piece that may be in the zone."""
    if known.masks:
        return any_of(known.masks)
    return any_origin(known.origins) | (mask_of(family, family.faces(known.bag)) if known.bag else 0)


def has_unknowns(family: Family, known: Known) -> bool:
    return bool(known.origins) or (bool(known.masks) and len(known.masks) > family.size(known.bag))


def with_masks(family: Family, known: Known, masks: tuple[int, ...]) -> Known:
    """A piece whose position is known is known to be there."""
    if known.origins:
        return holding(family, known, placed(family, masks))._replace(masks=masks)
    return Known(family.union(known.bag, placed(family, masks)), masks, (), known.lot)


def holding(family: Family, known: Known, bag: int) -> Known:
    """The zone turns out to hold at least these."""
    news, origins = family.without(bag, known.bag), known.origins
    for piece in family.unpack(news) if origins else ():
        origins = without_piece(origins, piece)
    return Known(known.bag + news, known.masks, origins, known.lot)


def starting_memory(layout: Layout, observer: int) -> Memory:
    """Every piece is in the box."""
    return {
        slot: Known(zone.family.everything if zone.is_box else 0)
        for zone in layout.program.zones
        for index, slot in enumerate(layout.slots(zone))
        if not zone.seen_by(observer, index)
    }


def blank_memory(layout: Layout, zones: Iterable[Zone], slots: Slots, observer: int) -> Memory:
    """Of a position with no past: only what can be seen in it."""
    memory = {}
    for zone in zones:
        for index, slot in enumerate(layout.slots(zone)):
            if not zone.seen_by(observer, index):
                memory[slot] = with_top(zone, unknown(zone, zone.size(slots[slot])), slots[slot])
    return memory


def with_top(zone: Zone, known: Known, content: Value) -> Known:
    """With the top piece of `content`, if the zone shows it."""
    if not (zone.top_shown and content):
        return known
    return with_masks(zone.family, known, (1 << zone.pieces(content)[0], *known.masks[1:]))


def combined(layout: Layout, own: Memory, public: Memory) -> Memory:
    """All that either holds. An onlooker can follow a known piece out of a zone whose owner loses track of it."""
    both = dict(own)
    for slot, known in own.items():
        if (other := public[slot]) != known and (other.bag or other.masks):
            family = layout.zone_at(slot)[0].family
            both[slot] = with_masks(
                family, holding(family, known, other.bag), tuple(map(and_, known.masks, other.masks))
            )
    return both


def without_origins(memory: Memory) -> Memory:
    return {
        slot: known._replace(origins=((ANYTHING, sum(count for _, count in known.origins)),) if known.origins else ())
        for slot, known in memory.items()
    }
