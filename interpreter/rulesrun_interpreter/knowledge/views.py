"""A state as plain data: all of it, what one seat sees, and what one seat remembers."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.program import Program
from rulesrun_dsl.model.stores import BOX, Store, Zone
from rulesrun_interpreter.knowledge.memory import Memory, only_piece
from rulesrun_interpreter.knowledge.sight import Observer, sees
from rulesrun_interpreter.runtime.layout import Layout, Slots


def by_owner(store: Store, value: Callable[[int], object]) -> object:
    if not store.owners:
        return value(0)
    if len(store.owners) == 1:
        return {name: value(index) for index, name in enumerate(store.owners[0].names)}
    players, places = (owner.names for owner in store.owners)
    return {
        player: {place: value(seat * len(places) + at) for at, place in enumerate(places)}
        for seat, player in enumerate(players)
    }


def seen(store: Store, index: int, content: Any, observer: Observer) -> Any:
    """One owner's zone or variable, as it is in a view."""
    if not isinstance(store, Zone):
        return t.plain(store.type, content)
    if sees(observer, store, index):
        return [store.family.names[piece] for piece in store.pieces(content)]
    if store.count_hidden:
        return None
    top = [store.family.names[piece] for piece in content[:1]] if store.top_shown else []
    return top + [None] * (store.size(content) - len(top))


def view(program: Program, layout: Layout, slots: Slots, observer: Observer) -> dict[str, Any]:
    def shown(store: Store, index: int) -> Any:
        return seen(store, index, slots[layout.start[store] + index], observer)

    data = {name: by_owner(store, partial(shown, store)) for name, store in program.stores.items()}
    data[BOX] = [piece for box in program.boxes.values() for piece in shown(box, 0)]
    return data


def remembered(program: Program, layout: Layout, memory: Memory) -> dict[str, Any]:
    """Shaped like a view, for the zones that are not public; None where the seat sees the zone anyway."""

    def known(zone: Zone, index: int) -> dict[str, Any] | None:
        entry = memory.get(layout.start[zone] + index)
        if entry is None:
            return None
        names = zone.family.names
        return {
            "known": [names[piece] for piece in zone.family.unpack(entry.bag)],
            "positions": [possible(zone, mask) for mask in entry.masks],
        }

    @cache
    def possible(zone: Zone, mask: int) -> list[str] | None:
        pieces = zone.holds.pieces
        one = only_piece(mask)
        fitting = [piece for piece in pieces if mask >> piece & 1] if one is None else [one]
        return None if len(fitting) == len(pieces) > 1 else [zone.family.names[piece] for piece in fitting]

    zones = [zone for zone in program.zones if zone.viewers is not None and not zone.is_box]
    data = {zone.name: by_owner(zone, partial(known, zone)) for zone in zones}
    boxed = [name for box in program.boxes.values() for name in (known(box, 0) or {})["known"]]
    return data | {BOX: {"known": boxed, "positions": []}}
