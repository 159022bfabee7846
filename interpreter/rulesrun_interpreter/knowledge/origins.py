"""Where the unknown pieces of a bag came from: for each set of faces, how many of them are one of those.

A set of faces is a mask with a bit for each piece. Every rule here may forget, and none may learn what is not so.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from operator import or_

from rulesrun_dsl.model.pieces import Family

ANYTHING = -1
# Masks with their counts, in order. In a bag whose count is hidden there is at most one, and its count is 0.
Origins = tuple[tuple[int, int], ...]


def origins_of(counts: Iterable[tuple[int, int]]) -> Origins:
    found: dict[int, int] = {}
    for mask, count in counts:
        if count:
            found[mask] = found.get(mask, 0) + count
    return tuple(sorted(found.items()))


def any_of(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def any_origin(origins: Origins) -> int:
    return origins[0][0] if len(origins) == 1 else any_of(mask for mask, _ in origins)


def uncounted(mask: int) -> Origins:
    return ((mask, 0),) if mask else ()


def mask_of(family: Family, pieces: Iterable[int]) -> int:
    mask = any_of(1 << piece for piece in pieces)
    return ANYTHING if mask.bit_count() == len(family.names) > 1 else mask


def pieces_of(family: Family, mask: int) -> list[int]:
    return [piece for piece in range(len(family.names)) if mask >> piece & 1]


def in_any_state(family: Family, mask: int) -> int:
    if mask == ANYTHING or not family.has_state:
        return mask
    faces = {family.blanks[piece] for piece in pieces_of(family, mask)}
    return mask_of(family, (state for face in faces for state in family.type_of[face].all_states(face)))


def without_piece(origins: Origins, piece: int) -> Origins:
    """One of the unknown pieces turns out to be this one."""
    if len(origins) == 1:
        mask, count = origins[0]
        return origins if count == 0 else ((mask, count - 1),) if count > 1 else ()
    fitting = [mask for mask, _ in origins if mask >> piece & 1]
    taken = min(fitting, key=lambda mask: (mask < 0, mask.bit_count()))
    # It may have been another's instead, and then the piece of this origin is now counted there.
    return origins_of((mask | taken if mask in fitting else mask, count - (mask == taken)) for mask, count in origins)


def without_unseen(origins: Origins, count: int, among: int) -> tuple[Origins, int]:
    """What is left after so many have gone unseen, of those that `among` allows; and what those that went may be."""
    eligible = [(mask, held) for mask, held in origins if mask & among]
    either = any_of(mask for mask, _ in eligible)
    sure = [(mask, held - count) for mask, held in eligible if held > count]
    mixed = sum(held for _, held in eligible) - count - sum(held for _, held in sure)
    return origins_of([*(each for each in origins if each not in eligible), *sure, (either, mixed)]), either & among
