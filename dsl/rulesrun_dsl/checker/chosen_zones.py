"""A zone that a condition chooses: how to tell one, and how to keep the choice under a name."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import count

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import truth_of
from rulesrun_dsl.model.builders.conversions import unconverted
from rulesrun_dsl.model.builders.locals import shared
from rulesrun_dsl.model.expressions import CHANCE, Apply, Bind, Expr, Local, Var, ZoneRead, const, number
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.statements import Let
from rulesrun_dsl.source import NOWHERE

_WAY = t.Number(0)


def as_choice(value: Expr, kept: Mapping[Var, Expr]) -> Expr | None:
    """The value as `if`s and `let`s that all end in zones, if it is such. `kept` has the locals that name one."""
    value = unconverted(value)
    if isinstance(value, ZoneRead):
        return value.retyped(value.zone.type)
    if isinstance(value, Local):
        return kept.get(value.var)
    if isinstance(value, Bind):
        named = as_choice(value.source, kept)
        body = as_choice(value.body, {**kept, value.var: named} if named and CHANCE not in named.reads else kept)
        return body and value.with_args(value.source, body)
    if value.op is Op.IF:
        then, otherwise = (as_choice(each, kept) for each in value.args[1:])
        return then and otherwise and value.with_args(value.args[0], then, otherwise)
    return None


def keep_choice(var: Var, value: Expr, kept: dict[Var, Expr]) -> list[Let]:
    """The `let`s that fix which zone the local means, whatever changes afterwards."""
    choice, lets = as_choice(value, kept), list[Let]()
    if choice is None or CHANCE in choice.reads:
        return lets
    zones, ways = list(_zones(choice)), count()
    way = shared(_with_each(choice, _WAY, lambda _: number(next(ways))), "way", lets, NOWHERE)
    fixed = [read.with_args(_owner(choice, position, lets)) for position, read in enumerate(zones)]
    result: Expr = fixed[-1]
    for position in reversed(range(len(fixed) - 1)):
        result = Apply(Op.IF, (truth_of(Op.EQUAL, way, number(position)), fixed[position], result), value.type)
    kept[var] = result
    return lets


def _owner(choice: Expr, position: int, lets: list[Let]) -> Expr:
    """Whose zone this one is. It is worked out only if it is the one chosen."""
    index, ways = list(_zones(choice))[position].index, count()
    if index.is_atom and index.free <= choice.free:
        return index
    unused = const(index.type, t.any_value(index.type))
    owner = _with_each(choice, index.type, lambda _: index if next(ways) == position else unused)
    return shared(owner, "owner", lets, NOWHERE)


def _zones(choice: Expr) -> Iterator[ZoneRead]:
    if isinstance(choice, ZoneRead):
        yield choice
    else:
        for branch in choice.args[1:]:
            yield from _zones(branch)


def _with_each(choice: Expr, type: t.Type, change: Callable[[ZoneRead], Expr]) -> Expr:
    if isinstance(choice, ZoneRead):
        return change(choice)
    return choice.rebuilt(
        (choice.args[0], *[_with_each(each, type, change) for each in choice.args[1:]]), type, choice.span
    )
