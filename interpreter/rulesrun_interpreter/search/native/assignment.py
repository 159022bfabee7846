"""Put pieces into holes at random, each hole taking only what it allows: the method of `knowledge.assignment`.

An item of the pool is a piece; or, if it must stay in one zone, that piece with the zone's `pin` added.
"""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.library.primitives import Struct, Words, address, inline, size_of
from rulesrun_interpreter.search.native.draws import fraction, pick_first, shuffle
from rulesrun_interpreter.search.native.heap import copied, copy_into, sort, take
from rulesrun_interpreter.search.native.masks import both, has, size_of_mask

PIN = 1 << 32
_FAIR_TRIES = 100


class Group(Struct):
    """Holes that are alike. They take the pieces of `takes`, and those of `takes_pinned` that have their `pin`.

    `members` are the items in them, of which the first `forced` fit nowhere else. `most` is the most items that can be
    left to choose the others from.
    """

    takes: int
    pin: int
    takes_pinned: int
    size: int
    holes: Words
    members: Words
    forced: int
    most: int
    placed: int
    tried_for: int


class Assignment(Struct):
    """After a draw, `filled` has the item for each hole, and `spare` those that are left over."""

    pool: Words
    can_be_spare: int
    groups: Words
    free: Words
    forced: Words
    is_possible: bool
    scratch: Words
    filled: Words
    spare: Words


@inline
def _fits(group: Group, item: int) -> bool:
    if item < PIN:
        return has(group.takes, item)
    return item & -PIN == group.pin and has(group.takes_pinned, item & PIN - 1)


@inline
def _can_be_spare(plan: Assignment, item: int) -> bool:
    return item < PIN and has(plan.can_be_spare, item)


def assignment(pool: Words, takes: Words, pins: Words, takes_pinned: Words, can_be_spare: int) -> Assignment:
    """The three lists are by hole."""
    plan = Assignment(address(take(size_of(Assignment))))
    plan.pool = pool
    plan.can_be_spare = can_be_spare
    plan.scratch = copied(pool)
    plan.filled = take(len(takes))
    plan.groups = _grouped(takes, pins, takes_pinned)
    sort(plan.groups, _takes_less)
    _set_aside_the_forced(plan)
    for at, group in enumerate(plan.groups):
        Group(group).most = _most_to_choose_from(Group(group), plan.groups[:at], plan.free)
    return plan


def _grouped(takes: Words, pins: Words, takes_pinned: Words) -> Words:
    groups = take(len(takes))
    group_of = take(len(takes))
    count = 0
    for hole in range(len(takes)):
        at = count - 1
        while at >= 0 and not _is_of(Group(groups[at]), takes[hole], pins[hole], takes_pinned[hole]):
            at -= 1
        if at < 0:
            at = count
            count += 1
            group = Group(address(take(size_of(Group))))
            group.takes = takes[hole]
            group.pin = pins[hole]
            group.takes_pinned = takes_pinned[hole]
            group.size = 0
            groups[at] = int(group)
        group_of[hole] = groups[at]
        Group(groups[at]).size += 1
    for each in groups[:count]:
        group = Group(each)
        group.holes = take(group.size)
        group.members = take(group.size)
        group.placed = 0
    for hole, each in enumerate(group_of):
        group = Group(each)
        group.holes[group.placed] = hole
        group.placed += 1
    return groups[:count]


def _is_of(group: Group, takes: int, pin: int, takes_pinned: int) -> bool:
    return group.takes == takes and group.pin == pin and group.takes_pinned == takes_pinned


def _takes_less(one: int, other: int) -> bool:
    return size_of_mask(Group(one).takes) < size_of_mask(Group(other).takes)


def _set_aside_the_forced(plan: Assignment) -> None:
    """They are kept in `forced`, group after group."""
    homes = take(len(plan.pool))
    free = take(len(plan.pool))
    count = 0
    for at, item in enumerate(plan.pool):
        homes[at] = _only_home(plan, item)
        if homes[at] == 0:
            free[count] = item
            count += 1
    plan.free = free[:count]
    plan.forced = take(len(plan.pool) - count)
    plan.is_possible = True
    count = 0
    for each in plan.groups:
        start = count
        for at, home in enumerate(homes):
            if home == each:
                plan.forced[count] = plan.pool[at]
                count += 1
        Group(each).forced = count - start
        if count - start > Group(each).size:
            plan.is_possible = False


def _only_home(plan: Assignment, item: int) -> int:
    home = 0
    for group in plan.groups:
        if _fits(Group(group), item):
            if home != 0:
                return 0
            home = group
    return 0 if _can_be_spare(plan, item) else home


def _most_to_choose_from(group: Group, earlier: Words, free: Words) -> int:
    most = 0
    for item in free:
        most += int(_fits(group, item))
    for each in earlier:
        other = Group(each)
        if both(other.takes, group.takes) != 0:
            needed = other.size - other.forced
            for item in free:
                needed -= int(_fits(other, item) and not _fits(group, item))
            most -= max(0, needed)
    return most


def draw_deal(plan: Assignment) -> bool:
    """False if there is no way at all."""
    if not plan.is_possible:
        return False
    tries = 0
    while not _fair_deal(plan):
        tries += 1
        if tries == _FAIR_TRIES:
            if not _any_deal(plan):
                return False
            break
    for each in plan.groups:
        group = Group(each)
        shuffle(group.members)
        for at, hole in enumerate(group.holes):
            plan.filled[hole] = group.members[at]
    return True


def _fair_deal(plan: Assignment) -> bool:
    """Serve each group in turn. Giving up in proportion to the choices it lost makes every deal as likely."""
    pool = plan.scratch[: len(plan.free)]
    copy_into(pool, 0, plan.free)
    forced = plan.forced
    for each in plan.groups:
        group = Group(each)
        fitting = 0
        for at in range(len(pool)):
            if _fits(group, pool[at]):
                pool[fitting], pool[at] = pool[at], pool[fitting]
                fitting += 1
        need = group.size - group.forced
        if fitting < need or (fitting < group.most and fraction() >= _share_of_choices(fitting, group.most, need)):
            return False
        pick_first(pool[:fitting], need)
        copy_into(group.members, 0, forced[: group.forced])
        copy_into(group.members, group.forced, pool[:need])
        forced = forced[group.forced :]
        pool = pool[need:]
    plan.spare = pool
    for item in pool:
        if not _can_be_spare(plan, item):
            return False
    return True


def _share_of_choices(fitting: int, most: int, need: int) -> float:
    share = 1.0
    for taken in range(need):
        share *= float(fitting - taken) / float(most - taken)
    return share


def _any_deal(plan: Assignment) -> bool:
    """Some deal that fits, by augmenting paths, for masks so tangled that fair tries keep failing."""
    for each in plan.groups:
        Group(each).placed = 0
        Group(each).tried_for = -1
    order = plan.scratch
    copy_into(order, 0, plan.pool)
    shuffle(order)
    needed = 0
    for at in range(len(order)):
        if not _can_be_spare(plan, order[at]):
            order[needed], order[at] = order[at], order[needed]
            needed += 1
    spare = 0
    for at in range(len(order)):
        if not _place(plan, order[at], at):
            if at < needed:
                return False
            order[spare] = order[at]
            spare += 1
    plan.spare = order[:spare]
    return len(order) - spare == len(plan.filled)


def _place(plan: Assignment, item: int, attempt: int) -> bool:
    group = _untried_home(plan, item, attempt)
    while group:
        group.tried_for = attempt
        if group.placed < group.size:
            group.members[group.placed] = item
            group.placed += 1
            return True
        for at in range(group.size):
            if _place(plan, group.members[at], attempt):
                group.members[at] = item
                return True
        group = _untried_home(plan, item, attempt)
    return False


def _untried_home(plan: Assignment, item: int, attempt: int) -> Group:
    """A group with more room is the likelier, as it would be in a fair deal."""
    home = Group(0)
    best = -1.0
    for each in plan.groups:
        group = Group(each)
        if group.tried_for != attempt and _fits(group, item):
            weight = fraction() * float(group.size - group.placed)
            if weight > best:
                home = group
                best = weight
    return home
