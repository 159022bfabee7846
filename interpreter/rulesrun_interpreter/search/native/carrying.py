"""What is known of pieces as they leave one zone and come to another: the lower half of `knowledge.remembering`."""

from __future__ import annotations

from rulesrun_dsl.model.statements import Take
from rulesrun_interpreter.backend.wasm.library.primitives import Struct, Words
from rulesrun_interpreter.knowledge.origins import ANYTHING
from rulesrun_interpreter.search.native.beliefs import (
    Belief,
    as_kept,
    belief,
    holding,
    may_hold,
    placed,
    singles,
    with_masks,
    within,
)
from rulesrun_interpreter.search.native.heap import added, bag_of, copied, joined, nothing, repeated, take, without
from rulesrun_interpreter.search.native.masks import any_of, both, either, has, mask_from, only_piece
from rulesrun_interpreter.search.native.origins import (
    any_origin,
    eligible,
    narrowed_origins,
    origin,
    origins_of,
    uncounted,
    without_piece,
    without_unseen,
)
from rulesrun_interpreter.search.native.watching import recalled, sighting
from rulesrun_interpreter.search.native.zones import (
    FamilyRow,
    ZoneRow,
    blanked,
    family_in,
    in_any_state,
    mask_of,
    zone_at,
)

TAKES = list(Take)
TAKE_LIST = TAKES.index(Take.LIST)
TAKE_ALL = TAKES.index(Take.ALL)
TAKE_POSITION = TAKES.index(Take.POSITION)
TAKE_DEAL = TAKES.index(Take.DEAL)
_EVERY_ONE = 1 << 32


class Moving(Struct):
    """A move of pieces in the rules, as `MovePieces`. It `names` its pieces, or not; `among` is the bits of a mask."""

    how: int
    names: bool
    told: int
    source_veil: int
    target_veil: int
    shared: bool
    bottom: bool
    among: Words


class Load(Struct):
    """One move, as it happened and as one observer sees it. `left` is below 0 if the source was left empty."""

    move: Moving
    source: int
    target: int
    pieces: Words
    actor: int
    left: int
    positions: Words
    is_seen: bool
    is_counted: bool


def from_origins(origins: Words) -> Belief:
    return belief(nothing(), nothing(), origins, 0)


def _without_each(bag: Words, mask: int, count: int) -> Words:
    """Without so many of each piece of the mask."""
    left = take(len(bag))
    size = 0
    for at, piece in enumerate(bag):
        if not has(mask, piece) or (at >= count and bag[at - count] == piece):
            left[size] = piece
            size += 1
    return left[:size]


def _narrowed(family: FamilyRow, bag: Words, masks: Words) -> Words:
    if len(bag) == 0 or len(bag) < len(masks):
        return masks
    return within(masks, mask_of(family, bag))


def _origins_in(known: Belief) -> Words:
    if len(known.origins) > 0 or len(known.masks) == 0:
        return known.origins
    counts = take(2 * len(known.masks))
    for at, mask in enumerate(known.masks):
        counts[2 * at] = mask
        counts[2 * at + 1] = int(only_piece(mask) < 0)
    origins = origins_of(counts)
    for piece in without(known.bag, placed(known.masks)):
        origins = without_piece(origins, piece)
    return origins


def in_no_order(family: FamilyRow, known: Belief) -> Belief:
    origins = _origins_in(known)
    mask = any_of(_narrowed(family, known.bag, known.masks))
    is_mixed = len(origins) > 2 or (len(origins) == 2 and origins[0] != mask)
    return belief(known.bag, repeated(mask, len(known.masks)), origins if is_mixed else nothing(), known.lot)


def as_seen(load: Load, masks: Words, in_order: bool) -> Belief:
    goal = zone_at(load.target)
    bag = bag_of(load.pieces)
    if goal.is_bag:
        return belief(bag, nothing(), nothing(), 0)
    if in_order:
        return belief(bag, singles(load.pieces), nothing(), 0)
    before = masks if len(masks) > 0 else repeated(ANYTHING, len(bag))
    return belief(bag, _narrowed(family_in(goal), bag, before), nothing(), 0)


def take_from(load: Load) -> Belief:
    """Keep of the source what is still certain, and give what is known of the pieces that left."""
    zone = zone_at(load.source)
    family = family_in(zone)
    source = sighting(load.source)
    known = source.known
    # A move that names its pieces takes them from the box in whatever state it says.
    is_restated = zone.is_box and family.has_state and load.move.names
    count = len(load.pieces)
    if load.move.how == TAKE_ALL or (not zone.count_hidden and load.left < 0):
        source.known = belief(nothing(), nothing(), nothing(), known.lot)
        if zone.is_bag and not is_restated:
            if zone.count_hidden and len(known.origins) > 0:
                others = count - len(known.bag) if load.is_counted else 0
                return belief(known.bag, nothing(), origin(any_origin(known.origins), others), 0)
        elif load.move.names and not zone.is_slot:
            masks = repeated(in_any_state(family, may_hold(family, known)), count)
            return belief(nothing() if is_restated else known.bag, masks, nothing(), 0)
        return known
    if not zone.is_bag:
        return _take_in_order(load, family)
    if load.is_seen:
        gone = blanked(family, bag_of(load.pieces)) if zone.is_box else bag_of(load.pieces)
        left = holding(known, gone)
        source.known = belief(without(left.bag, gone), nothing(), left.origins, left.lot)
        return from_origins(nothing())
    mask = _take_unseen(load, zone)
    if count == 0 and load.is_counted:
        return from_origins(nothing())
    return from_origins(origin(in_any_state(family, mask) if is_restated else mask, count if load.is_counted else 0))


def _take_in_order(load: Load, family: FamilyRow) -> Belief:
    known = recalled(load.source)
    count = len(load.pieces)
    if count == 0:
        return from_origins(nothing())
    masks = known.masks if load.is_seen else _narrowed(family, known.bag, known.masks)
    if len(load.positions) > 0 and (load.move.how == TAKE_DEAL or load.move.how == TAKE_POSITION):
        # These take pieces that lie next to each other.
        start = load.positions[0]
        gone = masks[start : start + count]
        masks = joined(masks[:start], masks[start + count :])
    else:
        # Where in a hidden zone a named piece was found is not seen.
        gone = repeated(any_of(masks), count)
        masks = repeated(gone[0], len(masks) - count)
    certain = bag_of(load.pieces) if load.is_seen else placed(gone)
    bag = without(known.bag, certain)
    origins = nothing()
    if load.is_seen:
        origins = holding(known, certain).origins
    else:
        doubtful = 0
        for mask in gone:
            if only_piece(mask) < 0:
                doubtful = either(doubtful, mask)
        bag = _without_each(bag, doubtful, count - len(certain))
    sighting(load.source).known = with_masks(belief(bag, nothing(), origins, known.lot), masks)
    return belief(certain, gone, nothing(), 0)


def _take_unseen(load: Load, zone: ZoneRow) -> int:
    """Gives the mask of the pieces that left the bag."""
    known = recalled(load.source)
    allowed = mask_from(load.move.among)
    bag = _without_each(known.bag, allowed, len(load.pieces) if load.is_counted else _EVERY_ONE)
    lost = without(known.bag, bag)
    doubtful = mask_of(family_in(zone), lost)
    if not load.is_counted or zone.count_hidden:
        may_be = either(any_origin(known.origins), doubtful)
        origins = uncounted(may_be)
    else:
        # No face loses more than were taken, so none of those that are in doubt is sure to be left.
        origins = known.origins
        for _ in lost:
            origins = joined(origins, origin(doubtful, 1))
        may_be = eligible(origins, allowed)
        origins = without_unseen(origins, len(load.pieces), allowed)
    sighting(load.source).known = belief(bag, nothing(), origins, known.lot)
    return both(may_be, allowed)


def take_from_one_of(slots: Words, load: Load) -> Belief:
    """Each is a bag whose count is hidden, and any of them may have lost these pieces."""
    family = family_in(zone_at(load.source))
    may_be = 0
    for slot in slots:
        known = recalled(slot)
        may_be = either(may_be, may_hold(family, known))
        bag = without(known.bag, bag_of(load.pieces)) if load.is_seen else nothing()
        origins = uncounted(either(any_origin(known.origins), mask_of(family, without(known.bag, bag))))
        sighting(slot).known = belief(bag, nothing(), origins, known.lot)
    return from_origins(origin(may_be, len(load.pieces) if load.is_counted else 0))


def put_in_one_of(slots: Words, carried: Belief) -> None:
    for slot in slots:
        known = recalled(slot)
        may_be = either(any_origin(known.origins), may_hold(family_in(zone_at(slot)), carried))
        sighting(slot).known = belief(known.bag, known.masks, uncounted(may_be), known.lot)


def put(load: Load, carried: Belief) -> None:
    source = zone_at(load.source)
    # What may be anything in a zone for one type of piece is still of that type elsewhere.
    allowed = ANYTHING if source.holds_every_type else mask_from(source.holds)
    target = sighting(load.target)
    if zone_at(load.target).is_bag:
        target.known = _put_in_bag(zone_at(load.target), target.known, carried, allowed)
    else:
        target.known = _put_in_order(load, target.known, carried, allowed)


def _put_in_bag(goal: ZoneRow, there: Belief, carried: Belief, allowed: int) -> Belief:
    family = family_in(goal)
    origins = there.origins
    arriving = narrowed_origins(_origins_in(carried), allowed)
    if len(arriving) > 0:
        if goal.is_box:
            for at in range(0, len(arriving), 2):
                arriving[at] = in_any_state(family, arriving[at])
        origins = as_kept(goal, joined(origins, arriving))
    bag = blanked(family, carried.bag) if goal.is_box else carried.bag
    return belief(added(there.bag, bag), nothing(), origins, there.lot)


def _put_in_order(load: Load, there: Belief, carried: Belief, allowed: int) -> Belief:
    goal = zone_at(load.target)
    masks = carried.masks
    if len(masks) == 0:
        masks = repeated(may_hold(family_in(goal), carried), len(load.pieces))
    masks = within(masks, allowed)
    if goal.is_pile and not load.move.bottom:
        masks = joined(_reversed(masks) if load.move.how == TAKE_DEAL else masks, there.masks)
    else:
        masks = joined(there.masks, masks)
    mixed = nothing()
    if len(there.origins) > 0 or len(carried.origins) > 2:
        mixed = origins_of(joined(_origins_in(there), _origins_in(carried)))
    return with_masks(belief(added(there.bag, carried.bag), nothing(), mixed, there.lot), masks)


def _reversed(items: Words) -> Words:
    turned = copied(items)
    for at, item in enumerate(items):
        turned[len(items) - 1 - at] = item
    return turned
