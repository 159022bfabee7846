"""`knowledge.origins`, function for function. Origins are here a flat list: a mask, its count, the next mask."""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.library.primitives import Words
from rulesrun_interpreter.search.native.heap import copied, nothing, take
from rulesrun_interpreter.search.native.masks import both, either, has, mask_precedes, size_of_mask


def origin(mask: int, count: int) -> Words:
    origins = take(2)
    origins[0] = mask
    origins[1] = count
    return origins


def origins_of(counts: Words) -> Words:
    found = take(len(counts))
    size = 0
    for each in range(0, len(counts), 2):
        mask = counts[each]
        if counts[each + 1] == 0:
            continue
        at = 0
        while at < size and mask_precedes(found[at], mask):
            at += 2
        if at == size or found[at] != mask:
            for later in range(size - 1, at - 1, -1):
                found[later + 2] = found[later]
            found[at] = mask
            found[at + 1] = 0
            size += 2
        found[at + 1] += counts[each + 1]
    return found[:size]


def any_origin(origins: Words) -> int:
    mask = 0
    for at in range(0, len(origins), 2):
        mask = either(mask, origins[at])
    return mask


def count_of(origins: Words) -> int:
    count = 0
    for at in range(0, len(origins), 2):
        count += origins[at + 1]
    return count


def uncounted(mask: int) -> Words:
    return origin(mask, 0) if mask != 0 else nothing()


def narrowed_origins(origins: Words, allowed: int) -> Words:
    """They are left in their order, and apart."""
    narrower = copied(origins)
    for at in range(0, len(origins), 2):
        narrower[at] = both(origins[at], allowed)
    return narrower


def without_piece(origins: Words, piece: int) -> Words:
    if len(origins) == 2:
        if origins[1] == 0:
            return origins
        return origin(origins[0], origins[1] - 1) if origins[1] > 1 else nothing()
    taken = 0
    for at in range(0, len(origins), 2):
        if has(origins[at], piece) and (taken == 0 or size_of_mask(origins[at]) < size_of_mask(taken)):
            taken = origins[at]
    left = copied(origins)
    for at in range(0, len(origins), 2):
        if has(origins[at], piece):
            left[at] = either(origins[at], taken)
            left[at + 1] -= int(origins[at] == taken)
    return origins_of(left)


def eligible(origins: Words, among: int) -> int:
    """All the origins that `among` allows some of, as one mask."""
    mask = 0
    for at in range(0, len(origins), 2):
        if both(origins[at], among) != 0:
            mask = either(mask, origins[at])
    return mask


def without_unseen(origins: Words, count: int, among: int) -> Words:
    left = take(len(origins) + 2)
    mixed = -count
    for at in range(0, len(origins), 2):
        held = origins[at + 1]
        doubtful = min(held, count) if both(origins[at], among) != 0 else 0
        left[at] = origins[at]
        left[at + 1] = held - doubtful
        mixed += doubtful
    left[len(origins)] = eligible(origins, among)
    left[len(origins) + 1] = mixed
    return origins_of(left)
