"""What memory and dealing need to know of a game's zones and families of pieces."""

from __future__ import annotations

from rulesrun_dsl.model import pieces, stores
from rulesrun_dsl.model.program import Program
from rulesrun_interpreter.backend.wasm.library.primitives import Row, Struct, Words, inline, table
from rulesrun_interpreter.knowledge.dealing import secretly_changing
from rulesrun_interpreter.knowledge.origins import ANYTHING
from rulesrun_interpreter.knowledge.sight import PUBLIC
from rulesrun_interpreter.runtime.layout import Layout
from rulesrun_interpreter.search.native.heap import bag_of, take
from rulesrun_interpreter.search.native.masks import has, mask_from, mask_words, no_bits, set_bit, size_of_mask


class FamilyRow(Struct):
    """The lists from `blanks` to `is_rerolled` are by piece. A piece `is_rerolled` if its state can change unseen."""

    size: int
    has_state: bool
    has_rerolled: bool
    blanks: Words
    first_states: Words
    state_counts: Words
    types: Words
    is_rerolled: Words
    type_bits: Words
    everything: Words


class ZoneRow(Struct):
    """Its slots are `count` from `first`. `holds` has the bits of the pieces that it may hold."""

    family: int
    first: int
    count: int
    is_bag: bool
    is_slot: bool
    is_pile: bool
    is_box: bool
    top_shown: bool
    count_hidden: bool
    holds_every_type: bool
    holds: Words


def families_of(program: Program) -> list[pieces.Family]:
    return list(dict.fromkeys(zone.family for zone in program.zones))


def _family_rows(program: Program) -> list[Row]:
    rerolled = secretly_changing(program)
    return [
        (
            len(family.names),
            family.has_state,
            not rerolled.isdisjoint(family.types),
            family.blanks,
            [type.all_states(piece).start for piece, type in enumerate(family.type_of)],
            [type.states for type in family.type_of],
            [family.types.index(type) for type in family.type_of],
            [type in rerolled for type in family.type_of],
            [mask_words(program, type.bits) for type in family.types],
            family.unpack(family.everything),
        )
        for family in families_of(program)
    ]


def _zone_rows(layout: Layout) -> list[Row]:
    families = families_of(layout.program)
    return [
        (
            families.index(zone.family),
            layout.start[zone],
            zone.count,
            zone.is_bag,
            zone.is_slot,
            zone.is_pile,
            zone.is_box,
            zone.top_shown,
            zone.count_hidden,
            len(zone.holds.types) == len(zone.family.types),
            mask_words(layout.program, sum(type.bits for type in zone.holds.types)),
        )
        for zone in layout.program.zones
    ]


def _zone_numbers(layout: Layout) -> list[int]:
    numbers: dict[stores.Store, int] = {zone: at for at, zone in enumerate(layout.program.zones)}
    return [numbers.get(store, -1) for store, _ in layout.owner]


def _viewers(layout: Layout) -> list[int]:
    """By slot, a bit for each observer who sees it: an onlooker's first."""
    observers = range(PUBLIC, len(layout.program.players.names))
    return [
        sum(store.seen_by(each, index) << each - PUBLIC for each in observers) if isinstance(store, stores.Zone) else 0
        for store, index in layout.owner
    ]


def remembered_slots(layout: Layout) -> list[int]:
    """Those that somebody may have to remember: a zone in sight too, if it can lie face down after a shuffle."""
    zones = [zone for zone in layout.program.zones if zone.viewers is not None or zone.is_ordered]
    return sorted(slot for zone in zones for slot in layout.slots(zone))


_FAMILIES = table(lambda game: _family_rows(game.program))
_ZONES = table(lambda game: _zone_rows(game.layout))
_ZONE_NUMBERS = table(lambda game: _zone_numbers(game.layout))
_VIEWERS = table(lambda game: _viewers(game.layout))
REMEMBERED = table(lambda game: remembered_slots(game.layout))


@inline
def zone_at(slot: int) -> ZoneRow:
    return ZoneRow(_ZONES[_ZONE_NUMBERS[slot]])


@inline
def family_in(zone: ZoneRow) -> FamilyRow:
    return FamilyRow(_FAMILIES[zone.family])


@inline
def is_seen(slot: int, observer: int) -> bool:
    return _VIEWERS[slot] >> observer - PUBLIC & 1 != 0


@inline
def is_ordered(zone: ZoneRow) -> bool:
    return not zone.is_bag and not zone.is_slot


def _anything_if_full(family: FamilyRow, mask: int) -> int:
    return ANYTHING if family.size > 1 and size_of_mask(mask) == family.size else mask


def bits_of(items: Words) -> int:
    bits = no_bits()
    for piece in items:
        set_bit(bits, piece)
    return mask_from(bits)


def mask_of(family: FamilyRow, items: Words) -> int:
    return _anything_if_full(family, bits_of(items))


def in_any_state(family: FamilyRow, mask: int) -> int:
    if mask == ANYTHING or not family.has_state:
        return mask
    bits = no_bits()
    piece = 0
    while piece < family.size:
        if has(mask, piece):
            first = family.first_states[piece]
            piece = first + family.state_counts[piece]
            for state in range(first, piece):
                set_bit(bits, state)
        else:
            piece += 1
    return _anything_if_full(family, mask_from(bits))


def blanked(family: FamilyRow, bag: Words) -> Words:
    if not family.has_state:
        return bag
    blanks = take(len(bag))
    for at, piece in enumerate(bag):
        blanks[at] = family.blanks[piece]
    return bag_of(blanks)
