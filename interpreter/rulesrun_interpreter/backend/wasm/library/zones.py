"""Zones, by a slot that is known only when it runs: `runtime.transfers` and `runtime.handling`, without the words."""

from __future__ import annotations

from rulesrun_dsl.model.stores import Zone
from rulesrun_interpreter.backend.wasm.library.arena import allocate, copied, fill, zeroed
from rulesrun_interpreter.backend.wasm.library.bags import (
    Fields,
    add,
    blank,
    drawn,
    fields_of,
    packed,
    size,
    tally,
    unpacked,
)
from rulesrun_interpreter.backend.wasm.library.chance import draw
from rulesrun_interpreter.backend.wasm.library.lists import backwards, counting, joined, position
from rulesrun_interpreter.backend.wasm.library.primitives import (
    NONE,
    Facts,
    Fault,
    Known,
    Row,
    Struct,
    Words,
    inline,
    quotient,
    short_remainder,
    table,
    words_at,
)
from rulesrun_interpreter.backend.wasm.library.rules import SLOTS


class _Zone(Struct):
    fields: Fields
    is_bag: bool
    is_slot: bool
    is_pile: bool
    is_box: bool


class Changing(Struct):
    """One part of the state of a piece type, whose pieces start at `first`. The next value is `stride` pieces on."""

    first: int
    stride: int
    values: Words


def _zone_rows(game: Facts) -> Row:
    fields = {family: fields_of(game.forms.packing(family)) for family in game.program.boxes}
    return [(fields[zone.family], zone.is_bag, zone.is_slot, zone.is_pile, zone.is_box) for zone in game.program.zones]


def _zone_numbers(game: Facts) -> Row:
    numbers = {zone: at for at, zone in enumerate(game.program.zones)}
    return [numbers[store] if isinstance(store, Zone) else 0 for store, _ in game.layout.owner]


_ZONES, _ZONE_NUMBERS = table(_zone_rows), table(_zone_numbers)


@inline
def _zone_at(slot: int) -> _Zone:
    return _Zone(_ZONES[_ZONE_NUMBERS[slot]])


@inline
def _bag_at(zone: _Zone, slot: int) -> Words:
    return SLOTS[slot : slot + 1] if zone.fields.words == 1 else words_at(SLOTS[slot], zone.fields.words)


def count_in(slot: int) -> int:
    zone = _zone_at(slot)
    if zone.is_bag:
        return size(zone.fields, _bag_at(zone, slot))
    return int(SLOTS[slot] != NONE) if zone.is_slot else len(Words(SLOTS[slot]))


def pieces_in(slot: int) -> Words:
    """A pile's top first, and a bag's in the order of their declaration. They must not be changed."""
    zone = _zone_at(slot)
    if zone.is_bag:
        return unpacked(zone.fields, _bag_at(zone, slot))
    return copied(SLOTS[slot : slot + int(SLOTS[slot] != NONE)]) if zone.is_slot else Words(SLOTS[slot])


def set_pieces(slot: int, pieces: Words) -> None:
    """The list may lie anywhere: a pile or row takes a copy."""
    zone = _zone_at(slot)
    if zone.is_bag:
        bag = _bag_at(zone, slot)
        for at in range(len(bag)):
            bag[at] = 0
        for piece in pieces:
            add(zone.fields, bag, piece, 1)
    else:
        _set_in_order(slot, pieces if zone.is_slot else copied(pieces))


@inline
def _set_in_order(slot: int, pieces: Words) -> None:
    if _zone_at(slot).is_slot:
        SLOTS[slot] = pieces[0] if pieces else NONE
    else:
        SLOTS[slot] = int(pieces)


def glimpse(slot: int) -> int:
    """Below 0 if it is empty; else its first piece, or 0 for a bag."""
    if count_in(slot) == 0:
        return -1
    return 0 if _zone_at(slot).is_bag else pieces_in(slot)[0]


def deal_from_bag(slot: int, count: int, up_to: bool, among: Words) -> Words:
    """`among` is a mask, or has no words."""
    zone = _zone_at(slot)
    bag = pool = _bag_at(zone, slot)
    if among:
        pool = copied(bag)
        for at, word in enumerate(among):
            pool[at] &= word
    if count < 0:
        raise Fault
    moved = drawn(zone.fields, pool, count)
    if len(moved) < count and not up_to:
        raise Fault
    if among:
        for piece in moved:
            add(zone.fields, bag, piece, -1)
    return moved


def take_from_bag(slot: int, wanted: Words, up_to: bool) -> Words:
    zone = _zone_at(slot)
    bag, moved, count = _bag_at(zone, slot), allocate(len(wanted)), 0
    for piece in wanted:
        # The box keeps pieces in their starting state, and gives them out in any.
        held = blank(zone.fields, piece) if zone.is_box else piece
        if tally(zone.fields, bag, held) > 0:
            add(zone.fields, bag, held, -1)
            moved[count] = piece
            count += 1
        elif not up_to:
            raise Fault
    return moved[:count]


def take_first(slot: int, count: int, up_to: bool) -> Words:
    held = pieces_in(slot)
    if count < 0 or (count > len(held) and not up_to):
        raise Fault
    count = min(count, len(held))
    _set_in_order(slot, held[count:])
    return held[:count]


def all_positions(slot: int) -> Words:
    return counting(0, count_in(slot))


def one_position(slot: int, number: int) -> Words:
    if not 1 <= number <= count_in(slot):
        raise Fault
    return counting(number - 1, 1)


def positions_matching(slot: int, mask: Words) -> Words:
    held, fields = pieces_in(slot), _zone_at(slot).fields
    found, count = allocate(len(held) + 1), 0
    for at, piece in enumerate(held):
        found[count] = at
        count += int(tally(fields, mask, piece) > 0)
    return found[:count]


def positions_among(slot: int, pieces: Words) -> Words:
    fields = _zone_at(slot).fields
    mask = zeroed(fields.words)
    for piece in pieces:
        add(fields, mask, piece, int(tally(fields, mask, piece) == 0))
    return positions_matching(slot, mask)


def holds_any(slot: int, pieces: Words) -> bool:
    zone = _zone_at(slot)
    bag, found = _bag_at(zone, slot) if zone.is_bag else packed(zone.fields, pieces_in(slot)), 0
    for piece in pieces:
        found |= tally(zone.fields, bag, piece)
    return found != 0


def positions_of(slot: int, wanted: Words, up_to: bool) -> Words:
    """The first position of each wanted piece."""
    held, found, count = copied(pieces_in(slot)), allocate(len(wanted)), 0
    for piece in wanted:
        at = position(0, piece, held) - 1
        if at >= 0:
            held[at] = NONE
            found[count] = at
            count += 1
        elif not up_to:
            raise Fault
    return found[:count]


def pieces_at(slot: int, positions: Words) -> Words:
    held, found = pieces_in(slot), allocate(len(positions))
    for at, each in enumerate(positions):
        found[at] = held[each]
    return found


def take_at(slot: int, positions: Words) -> Words:
    moved, held, count = pieces_at(slot, positions), copied(pieces_in(slot)), 0
    for at in positions:
        held[at] = NONE
    for piece in held:
        held[count] = piece
        count += int(piece != NONE)
    _set_in_order(slot, held[:count])
    return moved


def put(slot: int, moved: Words, at_bottom: bool, one_by_one: bool) -> None:
    zone = _zone_at(slot)
    if zone.is_bag:
        bag = _bag_at(zone, slot)
        for piece in moved:
            add(zone.fields, bag, blank(zone.fields, piece) if zone.is_box else piece, 1)
    elif zone.is_slot:
        if len(moved) + int(SLOTS[slot] != NONE) > 1:
            raise Fault
        if moved:
            SLOTS[slot] = moved[0]
    elif at_bottom or not zone.is_pile:
        SLOTS[slot] = int(joined(Words(SLOTS[slot]), moved))
    else:
        SLOTS[slot] = int(joined(backwards(moved) if one_by_one else moved, Words(SLOTS[slot])))


def put_one(held: Words, piece: int, on_top: bool) -> Words:
    made = allocate(len(held) + 1)
    fill(made[int(on_top) :], held)
    made[0 if on_top else len(held)] = piece
    return made


def shuffle(slot: int) -> None:
    fields, held = _zone_at(slot).fields, Words(SLOTS[slot])
    SLOTS[slot] = int(drawn(fields, packed(fields, held), len(held)))


def restated(piece: int, parts: Words, value: int, is_rolled: Known) -> int:
    """`parts` has a `Changing` for each piece. A roll changes the whole state. A piece that lacks the part stays."""
    part = Changing(parts[piece])
    if len(part.values) == 0:
        return piece
    number = piece - part.first if is_rolled else quotient(piece - part.first, part.stride)
    after = draw(len(part.values)) if is_rolled else position(0, value, part.values) - 1
    if after < 0:
        raise Fault
    return piece + (after - short_remainder(number, len(part.values))) * part.stride


def restate(slot: int, positions: Words, parts: Words, value: int, is_rolled: Known) -> Words:
    """It gives the new pieces."""
    held, changed = copied(pieces_in(slot)), allocate(len(positions))
    for number, at in enumerate(positions):
        changed[number] = held[at] = restated(held[at], parts, value, is_rolled)
    set_pieces(slot, held)
    return changed


def swap(one: int, other: int) -> None:
    zone = _zone_at(one)
    ones = _bag_at(zone, one) if zone.is_bag else SLOTS[one : one + 1]
    others = _bag_at(zone, other) if zone.is_bag else SLOTS[other : other + 1]
    for at in range(len(ones)):
        ones[at], others[at] = others[at], ones[at]


def rotate(first: int, count: int, distance: int) -> Words:
    """It gives the slot that each zone's pieces went to."""
    zone, targets = _zone_at(first), allocate(count)
    words = zone.fields.words if zone.is_bag else 1
    ring = SLOTS[first : first + count] if words == 1 else words_at(SLOTS[first], count * words)
    before = copied(ring)
    for at in range(count):
        onward = (at + distance % count) % count
        fill(ring[onward * words :], before[at * words : (at + 1) * words])
        targets[at] = first + onward
    return targets
