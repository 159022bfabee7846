"""What an observer knows of one zone: `knowledge.memory`, function for function.

A memory is a list with a belief, or 0, for each of the `REMEMBERED` slots.
"""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.library.primitives import Struct, Words, address, size_of
from rulesrun_interpreter.knowledge.origins import ANYTHING
from rulesrun_interpreter.search.native.heap import added, are_equal, bag_of, copied, nothing, repeated, take, without
from rulesrun_interpreter.search.native.masks import any_of, both, either, only_piece, single
from rulesrun_interpreter.search.native.origins import (
    any_origin,
    count_of,
    origin,
    origins_of,
    uncounted,
    without_piece,
)
from rulesrun_interpreter.search.native.zones import FamilyRow, ZoneRow, mask_of


class Belief(Struct):
    """As `memory.Known`. It serves too for pieces on their way, which have `masks` only if they are in an order."""

    bag: Words
    masks: Words
    origins: Words
    lot: int


def belief(bag: Words, masks: Words, origins: Words, lot: int) -> Belief:
    made = Belief(address(take(size_of(Belief))))
    made.bag = bag
    made.masks = masks
    made.origins = origins
    made.lot = lot
    return made


def placed(masks: Words) -> Words:
    pieces = take(len(masks))
    count = 0
    for mask in masks:
        pieces[count] = only_piece(mask)
        count += int(pieces[count] >= 0)
    return bag_of(pieces[:count])


def singles(pieces: Words) -> Words:
    masks = take(len(pieces))
    for at, piece in enumerate(pieces):
        masks[at] = single(piece)
    return masks


def within(masks: Words, allowed: int) -> Words:
    narrower = take(len(masks))
    for at, mask in enumerate(masks):
        narrower[at] = both(mask, allowed)
    return narrower


def exactly(zone: ZoneRow, pieces: Words) -> Belief:
    return belief(bag_of(pieces), nothing() if zone.is_bag else singles(pieces), nothing(), 0)


def as_kept(zone: ZoneRow, counts: Words) -> Words:
    """The origins that a bag keeps of these."""
    return uncounted(any_origin(counts)) if zone.count_hidden else origins_of(counts)


def unknown(zone: ZoneRow, size: int, mask: int, lot: int) -> Belief:
    if zone.is_bag:
        return belief(nothing(), nothing(), as_kept(zone, origin(mask, size)), lot)
    return belief(nothing(), repeated(mask, size), nothing(), lot)


def may_hold(family: FamilyRow, known: Belief) -> int:
    if len(known.masks) > 0:
        return any_of(known.masks)
    return either(any_origin(known.origins), mask_of(family, known.bag))


def has_unknowns(known: Belief) -> bool:
    return len(known.origins) > 0 or len(known.masks) > len(known.bag)


def holding(known: Belief, bag: Words) -> Belief:
    news = without(bag, known.bag)
    origins = known.origins
    for piece in news:
        if len(origins) > 0:
            origins = without_piece(origins, piece)
    return belief(added(known.bag, news), known.masks, origins, known.lot)


def with_masks(known: Belief, masks: Words) -> Belief:
    made = holding(known, placed(masks))
    made.masks = masks
    return made


def with_top(known: Belief, top: int) -> Belief:
    masks = copied(known.masks) if len(known.masks) > 0 else take(1)
    masks[0] = single(top)
    return with_masks(known, masks)


def combined(own: Belief, public: Belief) -> Belief:
    if len(public.bag) == 0 and len(public.masks) == 0:
        return own
    is_alike = are_equal(own.bag, public.bag) and are_equal(own.masks, public.masks)
    if is_alike and are_equal(own.origins, public.origins) and own.lot == public.lot:
        return own
    masks = take(min(len(own.masks), len(public.masks)))
    for at in range(len(masks)):
        masks[at] = both(own.masks[at], public.masks[at])
    return with_masks(holding(own, public.bag), masks)


def without_origins(memory: Words) -> Words:
    vaguer = copied(memory)
    for at, each in enumerate(memory):
        known = Belief(each)
        if known and len(known.origins) > 0:
            vaguer[at] = int(belief(known.bag, known.masks, origin(ANYTHING, count_of(known.origins)), known.lot))
    return vaguer
