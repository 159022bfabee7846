"""All that is done to zones but moving pieces, and the draws of `random`.

Each is given its site, the slots, what to tell of its event, and the values of its statement's expressions.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import assert_never

from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Random
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.statements import Pick, Point, Restate, Rotate, Show, ShowNone, Shuffle, Swap, ZoneEffect
from rulesrun_dsl.model.values import Items, Value, as_int
from rulesrun_interpreter.runtime import chance
from rulesrun_interpreter.runtime.layout import Slots
from rulesrun_interpreter.runtime.picking import checked_position, find_pieces, shortage, spelt_pieces, zone_name
from rulesrun_interpreter.runtime.raw_events import Emit, Site, glimpse


def shuffle(site: Site[Shuffle], slots: Slots, emit: Emit, slot: int, actor: Value) -> None:
    names = site.subject.zone.zone.family.names
    slots[slot] = tuple(
        chance.draw(slots, site.layout.chance, sorted(slots[slot]), len(slots[slot]), names.__getitem__)
    )
    if emit:
        emit((site, slot, slots[slot], actor))


def _picked(site: Site[Restate | Show], slot: int, held: list[int], which: Value) -> Sequence[int]:
    match pick := site.subject.pick:
        case Pick.ALL:
            return range(len(held))
        case Pick.POSITION:
            return [checked_position(site.layout, slot, held, as_int(which), site.span)]
        case Pick.BAG:
            wanted = site.subject.zone.zone.family.unpack(as_int(which))
            found = find_pieces(held, wanted)
            if len(found) < len(wanted):
                raise shortage(site, slot, wanted, held)
            return found
        case _:
            assert_never(pick)


@lru_cache(maxsize=1024)
def _with_state(type: PieceType, piece: int, part_name: str, value: Value) -> int:
    state = zip(type.changing, type.state_of(piece), strict=True)
    return type.piece(type.face_of(piece), [value if part.name == part_name else old for part, old in state])


def restate(site: Site[Restate], slots: Slots, emit: Emit, slot: int, which: Value, value: Value, actor: Value) -> None:
    zone, part_name = site.subject.zone.zone, site.subject.part
    family, held = zone.family, zone.pieces(slots[slot])
    positions = _picked(site, slot, held, which)
    for at in positions:
        if part_name is None:
            states = family.type_of[held[at]].all_states(held[at])
            held[at] = chance.pick(slots, site.layout.chance, states, family.names.__getitem__)
        else:
            held[at] = _with_state(family.type_of[held[at]], held[at], part_name, value)
    slots[slot] = zone.content(held)
    if emit:
        emit((site, slot, [held[at] for at in positions], positions, glimpse(zone, slots[slot]), actor))


def swap(site: Site[Swap], slots: Slots, emit: Emit, first: int, second: int, actor: Value) -> None:
    _exchange(site, slots, emit, [(first, second), (second, first)] if first != second else [], actor)


def rotate(site: Site[Rotate], slots: Slots, emit: Emit, distance: int, actor: Value) -> None:
    ring = site.layout.slots(site.subject.zone)
    _exchange(site, slots, emit, [(slot, ring[(at + distance) % len(ring)]) for at, slot in enumerate(ring)], actor)


def _exchange(site: Site[Swap | Rotate], slots: Slots, emit: Emit, ways: list[tuple[int, int]], actor: Value) -> None:
    carried = [(source, target, slots[source]) for source, target in ways]
    for _, target, content in carried:
        slots[target] = content
    if emit:
        emit((site, carried, actor))


def show(site: Site[Show], slots: Slots, emit: Emit, slot: int, which: Value, viewers: Value, actor: Value) -> None:
    held = site.subject.zone.zone.pieces(slots[slot])
    positions = _picked(site, slot, held, which)
    if emit:
        emit((site, slot, [held[at] for at in positions], positions, viewers, actor))


def point(site: Site[Point], slots: Slots, emit: Emit, slot: int, matching: tuple[int, ...]) -> None:
    if emit:
        held, wanted = site.subject.zone.zone.pieces(slots[slot]), set(matching)
        emit((site, slot, matching, [at for at, piece in enumerate(held) if piece in wanted]))


def show_none(site: Site[ShowNone], slots: Slots, emit: Emit, slot: int, matching: tuple[int, ...]) -> None:
    zone = site.subject.zone.zone
    if found := set(zone.pieces(slots[slot])).intersection(matching):
        where, what = zone_name(site.layout, slot), spelt_pieces(zone, sorted(found))
        raise mistake(
            f"this shows that there is none, and `{where}` has {what}",
            site.span,
            "put it under an `if` that makes sure",
        )
    if emit:
        emit((site, slot, matching))


def random_item(site: Site[Random], slots: Slots, emit: Emit, items: Items) -> Value:
    expr = site.subject
    if not items:
        raise mistake("there is nothing here to pick from", expr.span)
    item = chance.pick(slots, site.layout.chance, items, lambda each: t.spell(expr.item, each))
    if emit:
        emit((site, item))
    return item


def handler_of(effect: ZoneEffect) -> Callable[..., None]:
    match effect:
        case Shuffle():
            return shuffle
        case Restate():
            return restate
        case Swap():
            return swap
        case Rotate():
            return rotate
        case Show():
            return show
        case Point():
            return point
        case ShowNone():
            return show_none
        case _:
            assert_never(effect)
