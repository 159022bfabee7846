"""Moving pieces, in full. A back end writes out only the common cases.

Each function is given its site, the state's slots and, in the narrating build, what to call with its event.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final, assert_never

from rulesrun_dsl.diagnostics import RulesError, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.meanings.bags import quantity
from rulesrun_dsl.model.statements import Take
from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.model.values import Items, Value
from rulesrun_interpreter.ir.statements import Transfer
from rulesrun_interpreter.runtime import chance
from rulesrun_interpreter.runtime.layout import Slots
from rulesrun_interpreter.runtime.picking import checked_position, find_pieces, shortage, spelt_pieces, zone_name
from rulesrun_interpreter.runtime.raw_events import Emit, Site, glimpse

# Its form follows from how the move takes its pieces.
Amount = Any
# Naming a member of an enum takes as long as a call, and this is the hot path.
_PIECE: Final = Take.PIECE
_BAG: Final = Take.BAG
_LIST: Final = Take.LIST
_ALL: Final = Take.ALL
_MATCHING: Final = Take.MATCHING
_POSITION: Final = Take.POSITION
_DEAL: Final = Take.DEAL


def transfer(
    site: Site[Transfer],
    slots: Slots,
    emit: Emit,
    source: int,
    target: int,
    amount: Amount,
    among: int | None,
    actor: int | None,
) -> Items:
    move = site.subject
    origin, goal = move.source.zone, move.target.zone
    family = origin.family
    positions = None
    left: Value
    if origin.is_bag:
        moved, left = _take_from_bag(site, slots, source, amount, among)
    else:
        moved, left, positions = _take_in_order(site, source, slots[source], amount)
    if len(goal.holds.types) < len(family.types):
        for piece in moved:
            if family.type_of[piece] not in goal.holds.types:
                holds = t.bare_name(goal.holds)
                raise mistake(f"`{goal.name}` holds {holds}, and this moves `{family.names[piece]}`", move.span)
    slots[source] = left
    there = slots[target]
    if goal.is_bag:
        slots[target] = there + (family.blanked(family.pack(moved)) if goal.is_box else family.pack(moved))
    elif goal.is_slot:
        if len(moved) + (there is not None) > 1:
            raise _slot_is_full(site, target, there, moved)
        slots[target] = moved[0] if moved else there
    else:
        slots[target] = _added(move, there, moved)
    if emit:
        left = left if move.shared and origin.is_bag else glimpse(origin, left)
        emit((site, source, target, moved, actor, left, glimpse(goal, slots[target]), positions))
    return tuple(moved)


def deal(
    site: Site[Transfer],
    slots: Slots,
    emit: Emit,
    source: int,
    shares: Sequence[tuple[int, int]],
    among: int | None,
    actor: int | None,
) -> None:
    """As `transfer` for each share, a target and a count, of a deal from a bag; but drawing for all of them at once."""
    move = site.subject
    family, goal, held = move.source.zone.family, move.target.zone, slots[source]
    pool, width = family.unpack(held if among is None else held & among), family.width
    total, is_plain = 0, True
    for target, count in shares:
        total += count
        if count < 1 or target == source or (goal.is_slot and (count > 1 or slots[target] is not None)):
            is_plain = False
    if not is_plain or total > len(pool):
        for target, count in shares:
            transfer(site, slots, emit, source, target, count, among, actor)
        return
    drawn, start = chance.draw(slots, site.layout.chance, pool, total, family.names.__getitem__), 0
    for target, count in shares:
        moved, taken = drawn[start : start + count], 0
        for piece in moved:
            taken += 1 << width * piece
        start, held = start + count, held - taken
        there = slots[target]
        slots[target] = there + taken if goal.is_bag else moved[0] if goal.is_slot else _added(move, there, moved)
        if emit:
            left = held if move.shared else held and 1
            emit((site, source, target, moved, actor, left, glimpse(goal, slots[target]), None))
    slots[source] = held


def draw(
    site: Site[Transfer], slots: Slots, emit: Emit, source: int, target: int, count: int, actor: int | None
) -> None:
    """As `transfer`, for a deal from a pile or row into a zone that may hold all of its pieces."""
    move = site.subject
    held, goal = slots[source], move.target.zone
    if count < 0 or (count > len(held) and not move.up_to):
        transfer(site, slots, emit, source, target, count, None, actor)
        return
    moved, left = [*held[:count]], held[count:]
    slots[source] = left
    there = slots[target]
    slots[target] = there + goal.family.pack(moved) if goal.is_bag else _added(move, there, moved)
    if emit:
        emit((site, source, target, moved, actor, left[:1], glimpse(goal, slots[target]), range(len(moved))))


def _added(move: Transfer, there: tuple[int, ...], moved: list[int]) -> tuple[int, ...]:
    if not move.target.zone.is_pile or move.bottom:
        return there + tuple(moved)
    # Dealt one at a time, the last piece ends on top; moved together, they keep their order.
    return tuple(reversed(moved) if move.how is _DEAL else moved) + there


def _take_in_order(
    site: Site[Transfer], source: int, content: Value, amount: Amount
) -> tuple[list[int], Value, Sequence[int]]:
    zone = site.subject.source.zone
    held = zone.pieces(content)
    positions = _positions(site, source, held, amount)
    if type(positions) is range:
        moved = held[positions.start : positions.stop]
        del held[positions.start : positions.stop]
        return moved, zone.content(held), positions
    gone = set(positions)
    return (
        [held[at] for at in positions],
        zone.content([piece for at, piece in enumerate(held) if at not in gone]),
        positions,
    )


def _take_from_bag(
    site: Site[Transfer], slots: Slots, source: int, amount: Amount, among: int | None
) -> tuple[list[int], int]:
    move = site.subject
    zone, held = move.source.zone, slots[source]
    family = zone.family
    if move.how is _DEAL:
        pool = family.unpack(held if among is None else held & among)
        count = _how_many(site, source, amount, len(pool))
        moved = chance.draw(slots, site.layout.chance, pool, count, family.names.__getitem__)
        return moved, held - family.pack(moved)
    if move.how in (_ALL, _MATCHING):
        taken = held if move.how is _ALL else held & amount
        return family.unpack(taken), held - taken
    moved = _named(move, amount)
    if move.up_to or len(moved) > family.total or not family.within(_as_held(zone, moved), held):
        wanted, moved, rest = moved, [], held
        for piece in wanted:
            if family.within(one := _as_held(zone, [piece]), rest):
                moved.append(piece)
                rest -= one
            elif not move.up_to:
                raise shortage(site, source, wanted, family.unpack(held))
    return moved, held - _as_held(zone, moved)


def _as_held(zone: Zone, pieces: list[int]) -> int:
    """The box keeps pieces in their starting state, and gives them out in any."""
    bag = zone.family.pack(pieces)
    return zone.family.blanked(bag) if zone.is_box else bag


def _named(move: Transfer, amount: Amount) -> list[int]:
    if move.how is _PIECE:
        return [amount]
    return move.source.zone.family.unpack(amount) if move.how is _BAG else list(amount)


def _positions(site: Site[Transfer], source: int, held: list[int], amount: Amount) -> Sequence[int]:
    move, how = site.subject, site.subject.how
    if how is _DEAL:
        return range(_how_many(site, source, amount, len(held)))
    if how is _ALL:
        return range(len(held))
    if how is _POSITION:
        return range(checked_position(site.layout, source, held, amount, move.amount.span), amount)
    if how is _MATCHING:
        return [at for at, piece in enumerate(held) if move.source.zone.family.has(amount, piece)]
    if how is _PIECE or how is _BAG or how is _LIST:
        wanted = _named(move, amount)
        found = find_pieces(held, wanted)
        if len(found) < len(wanted) and not move.up_to:
            raise shortage(site, source, wanted, held)
        return found
    assert_never(how)


def _how_many(site: Site[Transfer], source: int, count: int, there: int) -> int:
    move = site.subject
    if quantity(move.span, count) > there and not move.up_to:
        hint = "write `deal up to`, or refill it with a `runs short` trigger"
        has = f"has only {there}" if there else "is empty"
        raise mistake(f"this deals {count}, and `{zone_name(site.layout, source)}` {has}", move.span, hint)
    return min(count, there)


def _slot_is_full(site: Site[Transfer], target: int, there: int | None, moved: list[int]) -> RulesError:
    move = site.subject
    state = "holds only one" if there is None else f"already holds `{move.target.zone.family.names[there]}`"
    what, where = spelt_pieces(move.source.zone, moved), zone_name(site.layout, target)
    return mistake(f"this moves `{what}` to the slot `{where}`, which {state}", move.span)
