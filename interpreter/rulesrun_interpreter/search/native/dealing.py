"""Deal the pieces that a seat cannot see again, keeping all that it remembers: the method of `knowledge.dealing`.

A dealer is made from nothing but what the seat knows. Of the true zones it reads only what a whole lot holds.
"""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.library.arena import allocate
from rulesrun_interpreter.backend.wasm.library.primitives import Struct, Words, address, size_of
from rulesrun_interpreter.backend.wasm.library.zones import pieces_in, set_pieces
from rulesrun_interpreter.search.native.assignment import PIN, Assignment, assignment, draw_deal
from rulesrun_interpreter.search.native.beliefs import Belief, placed, within
from rulesrun_interpreter.search.native.draws import draw_below, shuffle
from rulesrun_interpreter.search.native.heap import (
    are_alike,
    bag_of,
    copied,
    copy_into,
    nothing,
    repeated,
    take,
    without,
)
from rulesrun_interpreter.search.native.masks import both, either, has, mask_from, no_bits, only_piece, set_bit
from rulesrun_interpreter.search.native.origins import any_origin, count_of
from rulesrun_interpreter.search.native.zones import REMEMBERED, FamilyRow, ZoneRow, bits_of, family_in, zone_at


class _Hidden(Struct):
    """One unseen zone. `masks` are its holes, which begin at the dealer's hole `first`.

    `fixed` has, for each position, the piece that is known to be there, or -1. `loose` are known pieces that may be at
    any of the open positions, as may the holes if it `is_mixed`. Where the holes differ, the loose are `pinned` and
    dealt with the rest. A bag whose count is hidden takes the spare pieces that `takes_spare` allows.
    """

    slot: int
    zone: ZoneRow
    known: Belief
    unseen: Words
    masks: Words
    first: int
    fixed: Words
    loose: Words
    pinned: Words
    is_mixed: bool
    takes_spare: int


class _Dealer(Struct):
    family: FamilyRow
    zones: Words
    plan: Assignment
    homes: Words


def dealers_for(memory: Words) -> Words:
    """One for each lot of zones that can be dealt in more than one way."""
    waiting = copied(memory)
    dealers = take(len(memory))
    lot = take(len(memory))
    count = 0
    for first in range(len(memory)):
        if not _is_uncertain(Belief(waiting[first])):
            continue
        zone = zone_at(REMEMBERED[first])
        size = 0
        for at in range(first, len(memory)):
            known = Belief(waiting[at])
            is_in_lot = _is_uncertain(known) and known.lot == Belief(memory[first]).lot
            if is_in_lot and zone_at(REMEMBERED[at]).family == zone.family:
                lot[size] = int(_hidden(REMEMBERED[at], known))
                size += 1
                waiting[at] = 0
        # A box alone holds what is nowhere else.
        if (size > 1 or not zone.is_box) and _has_choices(lot[:size]):
            dealers[count] = int(_dealer(family_in(zone), copied(lot[:size])))
            count += 1
    return dealers[:count]


def _is_uncertain(known: Belief) -> bool:
    return int(known) != 0 and (len(known.origins) > 0 or len(known.masks) > 0)


def _has_choices(zones: Words) -> bool:
    for each in zones:
        hidden = _Hidden(each)
        if len(hidden.masks) > 0 or hidden.zone.count_hidden or len(hidden.loose) > 0:
            return True
    return False


def _hidden(slot: int, known: Belief) -> _Hidden:
    zone = zone_at(slot)
    hidden = _Hidden(address(take(size_of(_Hidden))))
    hidden.slot = slot
    hidden.zone = zone
    hidden.known = known
    hidden.unseen = without(bag_of(pieces_in(slot)), known.bag)
    hidden.fixed = nothing()
    hidden.loose = nothing()
    hidden.pinned = nothing()
    hidden.is_mixed = False
    hidden.takes_spare = 0
    if zone.count_hidden:
        hidden.takes_spare = both(_faces(family_in(zone), any_origin(known.origins)), mask_from(zone.holds))
    hidden.masks = _holes_of_bag(hidden) if zone.is_bag else _holes_in_order(hidden)
    if not hidden.is_mixed and not are_alike(hidden.masks):
        hidden.pinned = hidden.loose
        hidden.loose = nothing()
    return hidden


def _by_origin(origins: Words, allowed: int) -> Words:
    masks = take(count_of(origins))
    filled = 0
    for at in range(0, len(origins), 2):
        mask = both(origins[at], allowed)
        for _ in range(origins[at + 1]):
            masks[filled] = mask
            filled += 1
    return masks


def _holes_of_bag(hidden: _Hidden) -> Words:
    family = family_in(hidden.zone)
    origins = hidden.known.origins
    if not (hidden.zone.is_box and _mixes_types(family, origins)):
        return _by_origin(origins, mask_from(hidden.zone.holds))
    # How many of each type the box has is public.
    masks = take(len(hidden.unseen))
    may_be = any_origin(origins)
    for at, piece in enumerate(hidden.unseen):
        masks[at] = both(mask_from(Words(family.type_bits[family.types[piece]])), may_be)
    return masks


def _mixes_types(family: FamilyRow, origins: Words) -> bool:
    for at in range(0, len(origins), 2):
        for bits in family.type_bits[1:]:
            of_type = both(origins[at], mask_from(Words(bits)))
            if of_type != 0 and of_type != origins[at]:
                return True
    return False


def _holes_in_order(hidden: _Hidden) -> Words:
    known = hidden.known
    masks = within(known.masks, mask_from(hidden.zone.holds))
    if len(known.bag) == 0 and len(known.origins) == 0:
        return masks
    hidden.fixed = take(len(masks))
    hidden.loose = without(known.bag, placed(known.masks))
    count = 0
    for at, mask in enumerate(known.masks):
        hidden.fixed[at] = only_piece(mask)
        if hidden.fixed[at] < 0:
            masks[count] = masks[at]
            count += 1
    if count == 0 or not are_alike(masks[:count]):
        return masks[:count]
    by_origin = _by_origin(known.origins, masks[0])
    hidden.is_mixed = len(by_origin) > 0 and len(by_origin) + len(hidden.loose) == count
    return by_origin if hidden.is_mixed else masks[min(count, len(hidden.loose)) : count]


def _face(family: FamilyRow, piece: int) -> int:
    return family.blanks[piece] if family.is_rerolled[piece] != 0 else piece


def _faces(family: FamilyRow, mask: int) -> int:
    if not family.has_rerolled:
        return mask
    bits = no_bits()
    for piece in range(family.size):
        if has(mask, piece):
            set_bit(bits, _face(family, piece))
    return mask_from(bits)


def _pool(family: FamilyRow, zones: Words) -> Words:
    """It is sorted, so that nothing is left of where each piece truly lay."""
    size = 0
    for each in zones:
        size += len(_Hidden(each).unseen) + len(_Hidden(each).pinned)
    pool = take(size)
    size = 0
    for number, each in enumerate(zones):
        for piece in _Hidden(each).unseen:
            pool[size] = _face(family, piece)
            size += 1
        for piece in _Hidden(each).pinned:
            pool[size] = piece + (number + 1) * PIN
            size += 1
    return bag_of(pool)


def _dealer(family: FamilyRow, zones: Words) -> _Dealer:
    pool = _pool(family, zones)
    unpinned = len(pool)
    holes = 0
    can_be_spare = 0
    for each in zones:
        hidden = _Hidden(each)
        hidden.first = holes
        holes += len(hidden.masks)
        unpinned -= len(hidden.pinned)
        can_be_spare = either(can_be_spare, hidden.takes_spare)
    present = bits_of(pool[:unpinned])
    takes = take(holes)
    pins = repeated(0, holes)
    takes_pinned = repeated(0, holes)
    for number, each in enumerate(zones):
        hidden = _Hidden(each)
        pinned = bits_of(hidden.pinned)
        for at, mask in enumerate(hidden.masks):
            hole = hidden.first + at
            is_as_before = at > 0 and mask == hidden.masks[at - 1]
            takes[hole] = takes[hole - 1] if is_as_before else both(_faces(family, mask), present)
            takes_pinned[hole] = both(mask, pinned)
            pins[hole] = (number + 1) * PIN if takes_pinned[hole] != 0 else 0
    dealer = _Dealer(address(take(size_of(_Dealer))))
    dealer.family = family
    dealer.zones = zones
    dealer.plan = assignment(pool, takes, pins, takes_pinned, can_be_spare)
    dealer.homes = take(len(pool))
    return dealer


def deal(dealers: Words) -> bool:
    """Fill the unseen zones of the live state, unless there is no way to."""
    for each in dealers:
        dealer = _Dealer(each)
        if not draw_deal(dealer.plan):
            return False
        for at, piece in enumerate(dealer.plan.spare):
            dealer.homes[at] = _home_of(dealer, piece)
        for hidden in dealer.zones:
            if _Hidden(hidden).zone.is_bag:
                _fill_bag(dealer, _Hidden(hidden))
            else:
                _fill_in_order(dealer, _Hidden(hidden))
    return True


def _home_of(dealer: _Dealer, piece: int) -> int:
    """One of the bags with hidden counts that the piece may be in."""
    home = 0
    homes = 0
    for hidden in dealer.zones:
        if has(_Hidden(hidden).takes_spare, piece):
            homes += 1
            if draw_below(homes) == 0:
                home = hidden
    return home


def _piece_for(family: FamilyRow, item: int, mask: int) -> int:
    if item >= PIN or not family.has_rerolled or family.is_rerolled[item] == 0:
        return item & PIN - 1
    piece = item
    states = 0
    for state in range(family.first_states[item], family.first_states[item] + family.state_counts[item]):
        if has(mask, state):
            states += 1
            if draw_below(states) == 0:
                piece = state
    return piece


def _fill_bag(dealer: _Dealer, hidden: _Hidden) -> None:
    family = dealer.family
    count = len(hidden.known.bag)
    pieces = allocate(count + len(hidden.masks) + len(dealer.plan.spare))
    copy_into(pieces, 0, hidden.known.bag)
    for at, mask in enumerate(hidden.masks):
        item = dealer.plan.filled[hidden.first + at]
        pieces[count] = family.blanks[item] if hidden.zone.is_box else _piece_for(family, item, mask)
        count += 1
    if hidden.takes_spare != 0:
        may_be = any_origin(hidden.known.origins)
        for at, item in enumerate(dealer.plan.spare):
            if dealer.homes[at] == int(hidden):
                pieces[count] = _piece_for(family, item, may_be)
                count += 1
    set_pieces(hidden.slot, pieces[:count])


def _fill_in_order(dealer: _Dealer, hidden: _Hidden) -> None:
    pieces = allocate(len(hidden.masks) + len(hidden.loose))
    for at, mask in enumerate(hidden.masks):
        pieces[at] = _piece_for(dealer.family, dealer.plan.filled[hidden.first + at], mask)
    if len(hidden.loose) > 0 or hidden.is_mixed:
        copy_into(pieces, len(hidden.masks), hidden.loose)
        shuffle(pieces)
    if len(hidden.fixed) > len(pieces):
        filling = pieces
        pieces = allocate(len(hidden.fixed))
        used = 0
        for at, piece in enumerate(hidden.fixed):
            pieces[at] = piece if piece >= 0 else filling[used]
            used += int(piece < 0)
    set_pieces(hidden.slot, pieces)
