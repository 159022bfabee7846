"""Read zones and variables: one, or those of every owner."""

from __future__ import annotations

from collections.abc import Callable

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_bag, as_list, present
from rulesrun_dsl.model.builders.numbers import arithmetic, position_of
from rulesrun_dsl.model.builders.queries import yielding
from rulesrun_dsl.model.expressions import (
    Collect,
    Collector,
    Expr,
    Loop,
    Pool,
    Read,
    Var,
    VariableRead,
    ZoneRead,
    const,
    family_of,
    list_type,
    local,
    number,
)
from rulesrun_dsl.model.folding import make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.statements import For, Statements
from rulesrun_dsl.model.stores import Store, Variable, Zone, growth_of
from rulesrun_dsl.source import NOWHERE, Span

_FIRST = number(0)


def read(store: Store, index: Expr = _FIRST, span: Span = NOWHERE) -> Read:
    if isinstance(store, Zone):
        return read_zone(store, index, span)
    assert isinstance(store, Variable)
    return VariableRead(store, index, store.type, span)


def read_zone(zone: Zone, index: Expr = _FIRST, span: Span = NOWHERE) -> ZoneRead:
    return ZoneRead(zone, index, zone.type, span)


def read_variable(variable: Variable, span: Span = NOWHERE, player: Expr | None = None) -> VariableRead:
    return VariableRead(variable, position_of(player) if player else _FIRST, variable.type, span)


def size_of(items: Expr, span: Span) -> Expr:
    if isinstance(t.definite(items.type), t.Bag):
        family = family_of(items)
        return make(
            Op.SIZE,
            [present(items)],
            t.Number(0, family.total if isinstance(items, ZoneRead) else family.capacity),
            span,
        )
    items = as_list(items)
    return make(Op.LENGTH, [items], t.Number(0, list_type(items).longest), span)


def _each_owner(store: Store, player: Expr | None, span: Span) -> tuple[Var, Expr, Expr]:
    """A local, the list that it goes through, and the index that it picks: of everybody's, or of one player's."""
    count = len(store.owners[1].names) if player else store.count
    var = Var("owner", t.Number(0, count - 1))
    index = arithmetic("+", arithmetic("*", position_of(player), number(count)), local(var)) if player else local(var)
    if (growth := growth_of(store.owners[-1].type)) and (player or len(store.owners) == 1):
        return var, read_variable(growth.in_play, span).retyped(t.List(var.type, count, True)), index
    return var, const(t.List(t.NUMBER), tuple(range(count)), span), index


def all_together(store: Store, player: Expr | None, span: Span) -> Expr:
    """Several zones as one bag of all their pieces, or several variables as a list."""
    var, indexes, index = _each_owner(store, player, span)
    one = as_bag(read(store, index, span)) if isinstance(store, Zone) else read(store, index, span)
    type = t.List(one.type, list_type(indexes).longest)
    each = Collect(Collector.LIST, Loop(var, indexes, yielding(one), span), type, span)
    return Pool(store, each, one.type, span) if isinstance(store, Zone) else each


def _over_indexes(store: Store, span: Span, body: Callable[[Expr], Statements], player: Expr | None) -> Statements:
    if not store.owners:
        return body(_FIRST)
    var, indexes, index = _each_owner(store, player, span)
    return [For(var, indexes, tuple(body(index)), span=span)]


def over_zones(
    zone: Zone, span: Span, body: Callable[[ZoneRead], Statements], player: Expr | None = None
) -> Statements:
    """Do something with each owner's zone, or with each on one player's board."""
    return _over_indexes(zone, span, lambda index: body(read_zone(zone, index, span)), player)


def over_variables(variable: Variable, span: Span, body: Callable[[VariableRead], Statements]) -> Statements:
    return _over_indexes(variable, span, lambda index: body(VariableRead(variable, index, variable.type, span)), None)
