"""Bring one observer's memory up to date with an event: `knowledge.remembering`, to which the tests hold it.

Each function is called just after its event, and so reads from the live state what Python's events carry with them.
"""

from __future__ import annotations

from rulesrun_dsl.model.statements import Audience
from rulesrun_interpreter.backend.wasm.library.primitives import Struct, Words
from rulesrun_interpreter.backend.wasm.library.zones import count_in, pieces_in
from rulesrun_interpreter.knowledge.memory import COMMON_LOT
from rulesrun_interpreter.knowledge.origins import ANYTHING
from rulesrun_interpreter.search.native.beliefs import (
    Belief,
    as_kept,
    belief,
    exactly,
    has_unknowns,
    holding,
    may_hold,
    placed,
    unknown,
    with_masks,
    within,
)
from rulesrun_interpreter.search.native.carrying import (
    TAKE_ALL,
    TAKE_DEAL,
    TAKE_LIST,
    Load,
    as_seen,
    from_origins,
    in_no_order,
    put,
    put_in_one_of,
    take_from,
    take_from_one_of,
)
from rulesrun_interpreter.search.native.heap import bag_of, copied, copy_into, joined, nothing, position_of, take
from rulesrun_interpreter.search.native.masks import both, either, has, mask_from, no_bits, set_bit, single
from rulesrun_interpreter.search.native.origins import any_origin, narrowed_origins, origin, origins_of, uncounted
from rulesrun_interpreter.search.native.watching import WATCH, can_tell, is_among, recalled, see_top, sees, sighting
from rulesrun_interpreter.search.native.zones import (
    REMEMBERED,
    FamilyRow,
    ZoneRow,
    bits_of,
    family_in,
    in_any_state,
    is_ordered,
    mask_of,
    zone_at,
)


class Handling(Struct):
    """Any other statement on zones. `zones` has the first slot of each that it changes."""

    first_veil: int
    second_veil: int
    picks_all: bool
    picks_position: bool
    zones: Words


def _top_of(slot: int) -> int:
    return pieces_in(slot)[0] if zone_at(slot).is_pile and count_in(slot) > 0 else -1


def _candidates(slot: int, is_known: bool) -> Words:
    """The remembered zones that this may be, as far as the observer can tell."""
    first = slot if is_known else zone_at(slot).first
    slots = take(1 if is_known else zone_at(slot).count)
    count = 0
    for each in range(first, first + len(slots)):
        if recalled(each):
            slots[count] = each
            count += 1
    return slots[:count]


def _set_lot(slot: int, lot: int) -> None:
    known = recalled(slot)
    if known.lot != lot:
        sighting(slot).known = belief(known.bag, known.masks, known.origins, lot)


def _new_lot() -> int:
    last = COMMON_LOT
    for slot in REMEMBERED:
        if recalled(slot):
            last = max(last, recalled(slot).lot)
    return last + 1


def _mix(slots: Words, with_unseen_source: bool) -> None:
    """Pieces are about to go among these zones unseen, which makes one lot of them."""
    lots = take(len(slots) + 1)
    lots[0] = COMMON_LOT
    count = int(with_unseen_source)
    for slot in slots:
        known = recalled(slot)
        if has_unknowns(known) and position_of(lots[:count], known.lot) < 0:
            lots[count] = known.lot
            count += 1
    lot = bag_of(lots[:count])[0] if count > 0 else _new_lot()
    if count > 1:
        for slot in REMEMBERED:
            if recalled(slot) and position_of(lots[:count], recalled(slot).lot) >= 0:
                _set_lot(slot, lot)
    for slot in slots:
        _set_lot(slot, lot)


def _is_seen(load: Load) -> bool:
    """As `sight.is_seen_by`."""
    move = load.move
    if is_among(move.told, load.actor) or sees(load.target):
        return True
    zone = zone_at(load.source)
    source = sighting(load.source)
    if sees(load.source):
        if source.is_face_down:
            if move.how == TAKE_ALL and source.is_whole:
                return True
        elif not (move.shared and zone.is_bag):
            return True
    from_top = zone.top_shown and not source.is_face_down and (move.how == TAKE_DEAL or move.how == TAKE_ALL)
    return (from_top or (zone_at(load.target).top_shown and not move.bottom)) and len(load.pieces) == 1


def remember_move(load: Load) -> None:
    move = load.move
    zone = zone_at(load.source)
    goal = zone_at(load.target)
    source = sighting(load.source)
    is_veiled = move.source_veil != Audience.EVERYONE or move.target_veil != Audience.EVERYONE
    if not (is_veiled or source.known or recalled(load.target) or is_ordered(goal)):
        return
    load.is_seen = _is_seen(load)
    load.is_counted = load.is_seen or not (zone.count_hidden and goal.count_hidden)
    # Nobody is told of a move of nothing, so no memory may hang on it.
    if not load.is_counted or len(load.pieces) > 0 or zone.count_hidden:
        _carry(load, can_tell(load.source, move.source_veil, load.actor))
    if not load.is_seen:
        source.is_whole = False


def _carry(load: Load, knows_source: bool) -> None:
    move = load.move
    source = sighting(load.source)
    knows_target = can_tell(load.target, move.target_veil, load.actor)
    if not (load.is_seen and knows_source and knows_target):
        ends = joined(_candidates(load.source, knows_source), _candidates(load.target, knows_target))
        _mix(ends, knows_source and not source.known and not load.is_seen)
    is_in_sight = not source.known and not source.is_unordered and not zone_at(load.source).is_bag
    if not knows_source:
        carried = take_from_one_of(_candidates(load.source, False), load)
    elif source.known:
        carried = take_from(load)
    else:
        may_be = _dealt_out(load) if move.shared and zone_at(load.source).is_bag else ANYTHING
        carried = from_origins(origin(may_be, len(load.pieces)) if len(load.pieces) > 0 else nothing())
    if load.is_seen:
        is_named = is_among(move.told, load.actor) and not source.is_face_down
        in_order = len(load.pieces) == 1 or is_named or (is_in_sight and move.how != TAKE_LIST)
        carried = as_seen(load, carried.masks, in_order)
    see_top(load.source, load.left)
    if not knows_target:
        put_in_one_of(_candidates(load.target, False), carried)
    elif recalled(load.target):
        put(load, carried)
        if not zone_at(load.target).is_bag:
            see_top(load.target, _top_of(load.target))
    elif is_ordered(zone_at(load.target)) and (len(carried.masks) == 0 or _has_open_positions(carried)):
        sighting(load.target).is_unordered = True


def _has_open_positions(known: Belief) -> bool:
    return len(placed(known.masks)) < len(known.masks)


def _dealt_out(load: Load) -> int:
    """It only grows, since what is left of the bag would tell which pieces went before these."""
    source = sighting(load.source)
    held = mask_of(family_in(zone_at(load.source)), joined(pieces_in(load.source), load.pieces))
    source.dealt_out = either(source.dealt_out, held)
    return source.dealt_out


def remember_exchange(handling: Handling, sources: Words, targets: Words, actor: int) -> None:
    if is_among(handling.first_veil, actor) and is_among(handling.second_veil, actor):
        _follow_the_ways(sources, targets)
        return
    slots = nothing()
    for first in handling.zones:
        slots = joined(slots, _candidates(first, False))
    family = family_in(zone_at(handling.zones[0]))
    may_be = 0
    for slot in slots:
        may_be = either(may_be, may_hold(family, recalled(slot)))
    for at, source in enumerate(sources):
        if not recalled(source):
            may_be = either(may_be, mask_of(family, pieces_in(targets[at])))
    _mix(slots, False)
    for slot in slots:
        size = count_in(slot) if position_of(targets, slot) >= 0 else len(recalled(slot).masks)
        sighting(slot).known = unknown(zone_at(slot), size, may_be, recalled(slot).lot)


def _follow_the_ways(sources: Words, targets: Words) -> None:
    before = take(len(sources))
    was_unordered = take(len(sources))
    was_face_down = take(len(sources))
    was_whole = take(len(sources))
    for at, slot in enumerate(sources):
        source = sighting(slot)
        known = source.known
        if not known:
            known = exactly(zone_at(slot), pieces_in(targets[at]))
            if source.is_unordered:
                known = in_no_order(family_in(zone_at(slot)), known)
        before[at] = int(known)
        was_unordered[at] = int(source.is_unordered)
        was_face_down[at] = int(source.is_face_down)
        was_whole[at] = int(source.is_whole)
    for at, slot in enumerate(targets):
        target = sighting(slot)
        target.is_face_down = was_face_down[at] != 0
        target.is_whole = was_whole[at] != 0
        target.is_unordered = False
        if not sees(slot) or target.is_face_down:
            target.known = _as_kept_in(zone_at(slot), Belief(before[at]), count_in(slot))
            see_top(slot, _top_of(slot))
        else:
            target.known = Belief(0)
            target.is_unordered = was_unordered[at] != 0 or _has_open_positions(Belief(before[at]))


def _as_kept_in(zone: ZoneRow, known: Belief, size: int) -> Belief:
    """Two bags that swap may differ in whether their counts are hidden."""
    if len(known.origins) == 0 or (not zone.count_hidden and known.origins[1] != 0):
        return known
    mask = any_origin(known.origins)
    origins = uncounted(mask) if zone.count_hidden else origins_of(origin(mask, size - len(known.bag)))
    return belief(known.bag, known.masks, origins, known.lot)


def remember_shuffle(handling: Handling, slot: int, actor: int) -> None:
    zone = zone_at(slot)
    shuffled = sighting(slot)
    if (sees(slot) or zone.top_shown) and count_in(slot) > 1 and not shuffled.is_face_down:
        shuffled.is_face_down = True
        shuffled.is_whole = True
        WATCH.any_face_down = True
    if shuffled.is_face_down and not shuffled.known:
        shuffled.known = exactly(zone, pieces_in(slot))
    for each in _candidates(slot, can_tell(slot, handling.first_veil, actor)):
        sighting(each).known = in_no_order(family_in(zone), recalled(each))
    see_top(slot, _top_of(slot))


def remember_restating(handling: Handling, slot: int, positions: Words, actor: int) -> None:
    zone = zone_at(slot)
    family = family_in(zone)
    slots = _candidates(slot, can_tell(slot, handling.first_veil, actor))
    for number, each in enumerate(slots):
        known = recalled(each)
        if zone.is_bag:
            changed = from_origins(as_kept(zone, _in_any_states(family, known)))
        else:
            masks = copied(known.masks)
            for at, mask in enumerate(known.masks):
                if not handling.picks_position or position_of(positions, at) >= 0:
                    masks[at] = in_any_state(family, mask)
            changed = with_masks(from_origins(nothing()), masks)
        _mix(slots[number : number + 1], False)
        changed.lot = recalled(each).lot
        sighting(each).known = changed
    see_top(slot, _top_of(slot))


def _in_any_states(family: FamilyRow, known: Belief) -> Words:
    counts = take(len(known.origins) + 2 * len(known.bag))
    copy_into(counts, 0, known.origins)
    for at, piece in enumerate(known.bag):
        counts[len(known.origins) + 2 * at] = single(piece)
        counts[len(known.origins) + 2 * at + 1] = 1
    for at in range(0, len(counts), 2):
        counts[at] = in_any_state(family, counts[at])
    return counts


def remember_showing(handling: Handling, slot: int, pieces: Words, positions: Words) -> None:
    if not recalled(slot):
        return
    known = holding(recalled(slot), bag_of(pieces))
    if handling.picks_all or handling.picks_position:
        masks = copied(known.masks)
        for at, position in enumerate(positions):
            if position < len(masks):
                masks[position] = single(pieces[at])
        known = with_masks(known, masks)
    if handling.picks_all:
        known.origins = nothing()
    sighting(slot).known = known


def _all_but(family: FamilyRow, pieces: Words) -> int:
    these = bits_of(pieces)
    bits = no_bits()
    for piece in range(family.size):
        if not has(these, piece):
            set_bit(bits, piece)
    return mask_from(bits)


def remember_pointing(slot: int, matching: Words, positions: Words) -> None:
    known = recalled(slot)
    if known:
        masks = within(known.masks, _all_but(family_in(zone_at(slot)), matching))
        for position in positions:
            if position < len(masks):
                masks[position] = both(known.masks[position], bits_of(matching))
        sighting(slot).known = with_masks(known, masks)


def remember_denial(slot: int, matching: Words) -> None:
    known = recalled(slot)
    if known:
        others = _all_but(family_in(zone_at(slot)), matching)
        origins = as_kept(zone_at(slot), narrowed_origins(known.origins, others))
        sighting(slot).known = with_masks(belief(known.bag, nothing(), origins, known.lot), within(known.masks, others))
