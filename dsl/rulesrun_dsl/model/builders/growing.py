"""Find the way round a board that grows."""

from __future__ import annotations

from collections.abc import Callable

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import is_none, negated, truth_of
from rulesrun_dsl.model.builders.numbers import arithmetic, position_of
from rulesrun_dsl.model.builders.queries import where, yielding
from rulesrun_dsl.model.builders.stores import read_variable
from rulesrun_dsl.model.expressions import (
    Apply,
    Bind,
    Collect,
    Collector,
    Expr,
    Loop,
    Part,
    Reach,
    Some,
    Var,
    known_int,
    list_type,
    local,
    number,
)
from rulesrun_dsl.model.folding import make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.stores import Growth
from rulesrun_dsl.source import Span


def those_of(items: Expr, test: Callable[[Expr], Expr], span: Span, collector: Collector = Collector.LIST) -> Expr:
    """The items that pass, as a list; or the `FIRST` of them, or whether there are `ANY`."""
    type = list_type(items)
    item = Var("item", type.item)
    results = {Collector.FIRST: t.maybe(type.item), Collector.ANY: t.TRUTH}
    result = results.get(collector, t.List(type.item, type.longest, type.distinct))
    return Collect(collector, Loop(item, items, where(test(local(item)), yielding(local(item))), span), result, span)


def position(growth: Growth, place: Expr, span: Span) -> Expr:
    """Its column and row, as a list."""
    kept = read_variable(growth.position, span, place)
    return Some(kept, "", t.definite(kept.type), span, f"this uses a place of {growth.board.name} that is not in play")


def coordinate(growth: Growth, place: Expr, axis: int, span: Span) -> Expr:
    return Part(position(growth, place, span), axis, t.NUMBER, span)


def toward(growth: Growth, place: Expr, direction: Expr, span: Span) -> Expr:
    links = read_variable(growth.links, span, place)
    if (known := known_int(direction)) is not None:
        return Part(links, known, list_type(links).item, span)
    return make(Op.ITEM, [links, arithmetic("+", position_of(direction), number(1))], list_type(links).item, span)


def neighbours(growth: Growth, place: Expr, span: Span) -> Expr:
    type, sides = t.Named(growth.board), growth.board.sides
    links = Var("links", growth.links.type)
    beside = (Part(local(links), side, t.Maybe(type), span) for side in sides)
    each = tuple(where(negated(is_none(one)), yielding(one.retyped(type))) for one in beside)
    found = Collect(Collector.LIST, Apply(Op.EACH, each, t.CLAUSE, span), t.List(type, len(sides), True), span)
    return Bind(links, read_variable(growth.links, span, place), found, found.type, span)


def ray(growth: Growth, start: Expr, direction: Expr, span: Span) -> Expr:
    type = t.List(start.type, len(growth.board.names), True)
    here, heading = Var("here", start.type), Var("direction", direction.type)
    step = toward(growth, local(here), local(heading), span)
    onward = make(Op.PRESENT_ONES, [step], t.List(start.type, 1, True), span)
    cells = Reach(here, make(Op.LIST, [start], t.List(start.type, 1, True), span), onward, type, span)
    return Bind(heading, direction, make(Op.REST, [cells], type, span), type, span)


def place_at(growth: Growth, places: Expr, column: Expr, row: Expr, span: Span) -> Expr:
    """The one of these places that lies there, or none."""
    wanted = Var("position", t.definite(growth.position.type))
    found = those_of(
        places,
        lambda place: truth_of(Op.EQUAL, read_variable(growth.position, span, place), local(wanted), span),
        span,
        Collector.FIRST,
    )
    return Bind(wanted, make(Op.LIST, [column, row], wanted.type, span), found, found.type, span)
