"""What statements do to zones, in full. The back end writes out only the common cases of a move.

Each is given its site, the state's slots and, in the narrating build, what to call with its event.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from attrs import frozen

from rulesrun_dsl.checker.builtins.bags import quantity
from rulesrun_dsl.diagnostics import RulesError, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Expr
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.source import Span
from rulesrun_interpreter.ir.statements import Handling, Transfer
from rulesrun_interpreter.runtime import chance
from rulesrun_interpreter.runtime.layout import Layout

Emit = Callable[[tuple[Any, ...]], None] | None
Slots = list[Any]


@frozen(eq=False)
class Site:
    """A statement that can be told of. An event is a tuple of its site and its values."""

    kind: str
    statement: Any
    layout: Layout
    # For a move that the back end wrote out: whether its event carries a piece or a bag.
    carries: str = ""


def glimpse(zone: Zone, content: Any) -> Any:
    """All that an event keeps of what a zone holds: whether it is empty, and a pile's top."""
    return content and 1 if zone.kind == "bag" else content if zone.kind == "slot" else content[:1]


def zone_name(layout: Layout, slot: int) -> str:
    zone, index = layout.zone_at(slot)
    owners = zone.owner_names()[index]
    return f"{owners[0]}.{zone.name}{''.join(f'[{place}]' for place in owners[1:])}" if owners else zone.name


def transfer(
    site: Site, slots: Slots, emit: Emit, source: int, target: int, amount: Any, among: Any, actor: Any
) -> Any:
    move: Transfer = site.statement
    origin, goal = move.source.data, move.target.data
    family = origin.family
    positions = None
    if origin.kind == "bag":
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
    if goal.kind == "bag":
        slots[target] = there + (family.blanked(family.pack(moved)) if goal.is_box else family.pack(moved))
    elif goal.kind == "slot":
        if len(moved) + (there is not None) > 1:
            raise _slot_is_full(site, target, there, moved)
        slots[target] = moved[0] if moved else there
    else:
        slots[target] = _added(move, there, moved)
    if emit:
        emit((site, source, target, moved, actor, glimpse(origin, left), glimpse(goal, slots[target]), positions))
    return tuple(moved)


def deal(
    site: Site, slots: Slots, emit: Emit, source: int, shares: Sequence[tuple[int, int]], among: Any, actor: Any
) -> None:
    """As `transfer` for each share, a target and a count, of a deal from a bag; but drawing for all of them at once."""
    move: Transfer = site.statement
    family, goal, held = move.source.data.family, move.target.data, slots[source]
    pool, kind, width = family.unpack(held if among is None else held & among), goal.kind, family.width
    total, is_plain = 0, True
    for target, count in shares:
        total += count
        if count < 1 or target == source or (kind == "slot" and (count > 1 or slots[target] is not None)):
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
        slots[target] = there + taken if kind == "bag" else moved[0] if kind == "slot" else _added(move, there, moved)
        if emit:
            emit((site, source, target, moved, actor, held and 1, glimpse(goal, slots[target]), None))
    slots[source] = held


def draw(site: Site, slots: Slots, emit: Emit, source: int, target: int, count: int, actor: Any) -> None:
    """As `transfer`, for a deal from a pile or row into a zone that may hold all of its pieces."""
    move: Transfer = site.statement
    held, goal = slots[source], move.target.data
    if count < 0 or (count > len(held) and not move.up_to):
        transfer(site, slots, emit, source, target, count, None, actor)
        return
    moved, left = [*held[:count]], held[count:]
    slots[source] = left
    there = slots[target]
    slots[target] = there + goal.family.pack(moved) if goal.kind == "bag" else _added(move, there, moved)
    if emit:
        emit((site, source, target, moved, actor, left[:1], glimpse(goal, slots[target]), range(len(moved))))


def _added(move: Transfer, there: tuple[int, ...], moved: list[int]) -> tuple[int, ...]:
    if move.target.data.kind == "row" or move.bottom:
        return there + tuple(moved)
    # Dealt one at a time, the last piece ends on top; moved together, they keep their order.
    return tuple(reversed(moved) if move.how == "deal" else moved) + there


def _take_in_order(site: Site, source: int, content: Any, amount: Any) -> tuple[list[int], Any, Sequence[int]]:
    zone = site.statement.source.data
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


def _take_from_bag(site: Site, slots: Slots, source: int, amount: Any, among: Any) -> tuple[list[int], int]:
    move: Transfer = site.statement
    zone, held = move.source.data, slots[source]
    family = zone.family
    if move.how == "deal":
        pool = family.unpack(held if among is None else held & among)
        count = _how_many(site, source, amount, len(pool))
        moved = chance.draw(slots, site.layout.chance, pool, count, family.names.__getitem__)
        return moved, held - family.pack(moved)
    if move.how in ("all", "matching"):
        taken = held if move.how == "all" else held & amount
        return family.unpack(taken), held - taken
    moved = _named(move, amount)
    if move.up_to or len(moved) > family.total or not family.within(_as_held(zone, moved), held):
        wanted, moved, rest = moved, [], held
        for piece in wanted:
            if family.within(one := _as_held(zone, [piece]), rest):
                moved.append(piece)
                rest -= one
            elif not move.up_to:
                raise _is_short(site, source, wanted, family.unpack(held))
    return moved, held - _as_held(zone, moved)


def _as_held(zone: Zone, pieces: list[int]) -> int:
    """The box keeps pieces in their starting state, and gives them out in any."""
    bag = zone.family.pack(pieces)
    return zone.family.blanked(bag) if zone.is_box else bag


def _named(move: Transfer, amount: Any) -> list[int]:
    return (
        [amount]
        if move.how == "piece"
        else move.source.data.family.unpack(amount)
        if move.how == "bag"
        else list(amount)
    )


def _positions(site: Site, source: int, held: list[int], amount: Any) -> Sequence[int]:
    move: Transfer = site.statement
    if move.how == "deal":
        return range(_how_many(site, source, amount, len(held)))
    if move.how == "all":
        return range(len(held))
    if move.how == "position":
        return range(_position(site.layout, source, held, amount, move.amount.span), amount)
    if move.how == "matching":
        return [at for at, piece in enumerate(held) if amount >> move.source.data.family.width * piece & 1]
    wanted = _named(move, amount)
    found = _find(held, wanted)
    if len(found) < len(wanted) and not move.up_to:
        raise _is_short(site, source, wanted, held)
    return found


def _find(held: list[int], wanted: list[int]) -> list[int]:
    """The first position of each wanted piece that is there."""
    free: dict[int, list[int]] = {piece: [] for piece in wanted}
    for at in reversed(range(len(held))):
        if held[at] in free:
            free[held[at]].append(at)
    return [free[piece].pop() for piece in wanted if free[piece]]


def _position(layout: Layout, slot: int, held: list[int], position: int, span: Span) -> int:
    if not 1 <= position <= len(held):
        raise mistake(f"`{zone_name(layout, slot)}` has no position {position}: it holds {len(held)}", span)
    return position - 1


def _how_many(site: Site, source: int, count: int, there: int) -> int:
    move: Transfer = site.statement
    if quantity(move.span, count) > there and not move.up_to:
        hint = "write `deal up to`, or refill it with a `runs short` trigger"
        has = f"has only {there}" if there else "is empty"
        raise mistake(f"this deals {count}, and `{zone_name(site.layout, source)}` {has}", move.span, hint)
    return min(count, there)


def _spelt(zone: Expr, pieces: list[int]) -> str:
    return t.spell(t.Bag(zone.data.holds), zone.data.family.pack(pieces[: zone.data.family.capacity]))[1:-1]


def _is_short(site: Site, source: int, wanted: list[int], held: list[int]) -> RulesError:
    statement = site.statement
    zone = statement.source if isinstance(statement, Transfer) else statement.zones[0]
    has = _spelt(zone, [piece for piece in held if piece in wanted])
    has = f"only {has}" if has else "none"
    hint = "guard it with `spend`, or write `move up to`" if isinstance(statement, Transfer) else ""
    title = f"this needs {_spelt(zone, wanted)} from `{zone_name(site.layout, source)}`, which has {has}"
    return mistake(title, statement.span, hint)


def _slot_is_full(site: Site, target: int, there: int | None, moved: list[int]) -> RulesError:
    move: Transfer = site.statement
    state = "holds only one" if there is None else f"already holds `{move.target.data.family.names[there]}`"
    return mistake(
        f"this moves `{_spelt(move.source, moved)}` to the slot `{zone_name(site.layout, target)}`, which {state}",
        move.span,
    )


def shuffle(site: Site, slots: Slots, emit: Emit, slot: int) -> None:
    names = site.statement.zones[0].data.family.names
    slots[slot] = tuple(
        chance.draw(slots, site.layout.chance, sorted(slots[slot]), len(slots[slot]), names.__getitem__)
    )
    if emit:
        emit((site, slot, slots[slot][:1]))


def _picked(site: Site, slot: int, held: list[int], how: str, which: Any) -> Sequence[int]:
    statement: Handling = site.statement
    if how == "all":
        return range(len(held))
    if how == "position":
        return [_position(site.layout, slot, held, which, statement.span)]
    wanted = statement.zones[0].data.family.unpack(which)
    found = _find(held, wanted)
    if len(found) < len(wanted):
        raise _is_short(site, slot, wanted, held)
    return found


@lru_cache(maxsize=1024)
def _with_state(type: PieceType, piece: int, part_name: str, value: Any) -> int:
    state = zip(type.changing, type.state_of(piece), strict=True)
    return type.piece(type.face_of(piece), [value if part.name == part_name else old for part, old in state])


def restate(site: Site, slots: Slots, emit: Emit, slot: int, which: Any, value: Any) -> None:
    zone, (how, part_name) = site.statement.zones[0].data, site.statement.data
    family, held = zone.family, zone.pieces(slots[slot])
    positions = _picked(site, slot, held, how, which)
    for at in positions:
        if part_name is None:
            states = family.type_of[held[at]].all_states(held[at])
            held[at] = chance.pick(slots, site.layout.chance, states, family.names.__getitem__)
        else:
            held[at] = _with_state(family.type_of[held[at]], held[at], part_name, value)
    slots[slot] = zone.content(held)
    if emit:
        emit((site, slot, [held[at] for at in positions], positions, glimpse(zone, slots[slot])))


def swap(site: Site, slots: Slots, emit: Emit, first: int, second: int, actor: Any) -> None:
    _exchange(site, slots, emit, [(first, second), (second, first)] if first != second else [])


def rotate(site: Site, slots: Slots, emit: Emit, distance: int, actor: Any) -> None:
    ring = site.layout.slots(site.statement.data)
    _exchange(site, slots, emit, [(slot, ring[(at + distance) % len(ring)]) for at, slot in enumerate(ring)])


def _exchange(site: Site, slots: Slots, emit: Emit, ways: list[tuple[int, int]]) -> None:
    carried = [(source, target, slots[source]) for source, target in ways]
    for _, target, content in carried:
        slots[target] = content
    if emit:
        emit((site, carried))


def show(site: Site, slots: Slots, emit: Emit, slot: int, which: Any, viewers: Any) -> None:
    held = site.statement.zones[0].data.pieces(slots[slot])
    positions = _picked(site, slot, held, site.statement.data, which)
    if emit:
        emit((site, slot, [held[at] for at in positions], positions, viewers))


def point(site: Site, slots: Slots, emit: Emit, slot: int, matching: tuple[int, ...]) -> None:
    if emit:
        held, wanted = site.statement.zones[0].data.pieces(slots[slot]), set(matching)
        emit((site, slot, matching, [at for at, piece in enumerate(held) if piece in wanted]))


def random_item(site: Site, slots: Slots, emit: Emit, items: tuple[Any, ...]) -> Any:
    expr: Expr = site.statement
    if not items:
        raise mistake("there is nothing here to pick from", expr.span)
    item = chance.pick(slots, site.layout.chance, items, lambda each: t.spell(expr.data, each))
    if emit:
        emit((site, item))
    return item


HANDLERS: dict[str, Callable[..., None]] = {
    each.__name__: each for each in (shuffle, restate, swap, rotate, show, point)
}
