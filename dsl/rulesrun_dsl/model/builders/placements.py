"""Offsets, placements that have to be worked out in play, and lists of places as an action's choices."""

from __future__ import annotations

from attrs import evolve

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import negated, truth_of
from rulesrun_dsl.model.builders.conversions import bounded, in_64_bits, without_repeats
from rulesrun_dsl.model.builders.locals import shared, under
from rulesrun_dsl.model.builders.numbers import arithmetic, position_of
from rulesrun_dsl.model.builders.queries import where, yielding
from rulesrun_dsl.model.builders.records import record
from rulesrun_dsl.model.domains import Domain, Point
from rulesrun_dsl.model.expressions import (
    NONE,
    Bind,
    Collect,
    Collector,
    Const,
    Expr,
    Lookup,
    Loop,
    OnBoard,
    Var,
    const,
    is_local,
    list_type,
    local,
    number,
)
from rulesrun_dsl.model.folding import folded, make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.shapes import orientations
from rulesrun_dsl.model.statements import Let
from rulesrun_dsl.model.values import Value, as_int, as_items
from rulesrun_dsl.source import Span


def offset(cell: Expr, columns: Expr, rows: Expr, span: Span) -> Expr:
    assert isinstance(cell.type, t.Named)
    board, lets = cell.type.domain, list[Let]()
    column, row = _coordinates(_points(board), shared(cell, "cell", lets, span))
    moved = (in_64_bits(arithmetic("+", column, columns, span)), in_64_bits(arithmetic("+", row, rows, span)))
    return under(lets, folded(OnBoard(Op.CELL_AT, board, moved, t.Maybe(cell.type), span)))


def _points(board: Domain) -> list[Point]:
    return [board.coordinates(cell) for cell in range(len(board.names))]


def _coordinates(points: list[Point], index: Expr) -> list[Expr]:
    tables = zip(*points, strict=True)
    return [folded(Lookup(table, index, t.Number(min(table), max(table)), index.span)) for table in tables]


def placements_in_play(shape: Expr, board: Domain, turned: bool, flipped: bool, span: Span) -> Expr:
    """What `shapes.placements` gives, in its order, as a query: the shape's first cell is tried on every `anchor`."""
    type, drawn_on, lets = list_type(shape), t.grid_of(shape.type), list[Let]()
    assert drawn_on is not None
    cells = shared(without_repeats(shape), "shape", lets, span)
    ways = list(orientations(_points(drawn_on), board, turned, flipped))
    way, anchor = Var("way", t.Number(0, len(ways) - 1)), Var("anchor", t.Named(board))

    def turned_point(cell: Expr) -> list[Expr]:
        start = arithmetic("*", local(way), number(len(drawn_on.names)))
        return _coordinates([point for each in ways for point in each], arithmetic("+", start, position_of(cell)))

    cell, first = Var("cell", type.item), make(Op.ITEM, [cells, number(1)], type.item, span)
    across, up = (arithmetic("-", *pair) for pair in zip(turned_point(local(cell)), turned_point(first), strict=True))
    laid = Var("laid", t.List(t.Maybe(anchor.type), type.longest))
    laying = Collect(
        Collector.LIST, Loop(cell, cells, yielding(offset(local(anchor), across, up, span))), laid.type, span
    )
    placement = _in_order(local(laid, span).retyped(t.List(anchor.type, type.longest, True)))
    if_inside = where(negated(truth_of(Op.MEMBER, NONE, local(laid))), yielding(placement))
    anchors = const(t.List(anchor.type), tuple(range(len(board.names))), span)
    clause: Expr = Loop(anchor, anchors, Bind(laid, laying, if_inside, t.CLAUSE, span))
    clause = Loop(way, const(t.List(way.type), tuple(range(len(ways))), span), clause)
    clause = where(truth_of(Op.LESS, number(0), make(Op.LENGTH, [cells], t.Number(0, type.longest), span)), clause)
    found = Collect(Collector.LIST, clause, t.List(placement.type, len(ways) * len(board.names)), span)
    return under(lets, bounded(without_repeats(found)))


def _in_order(places: Expr) -> Expr:
    """Each place once, in the order of their board."""
    places = without_repeats(places)
    type = evolve(list_type(places), exact=False)
    place = Var("place", type.item)
    row = record([position_of(local(place)), local(place)], places.span)
    rows = Collect(Collector.LIST, Loop(place, places, yielding(row)), t.List(row.type, type.longest), places.span)
    return make(Op.RANKED, [rows], type, places.span)


def each_in_order(groups: Expr) -> Expr:
    """A list of lists of places, with each of those in order, so that the same places always make the same move."""
    if _are_in_order(groups):
        return groups
    type = list_type(groups)
    group = Var("group", type.item)
    ordered = _in_order(local(group, groups.span))
    return Collect(
        Collector.LIST, Loop(group, groups, yielding(ordered)), t.List(ordered.type, type.longest), groups.span
    )


def _are_in_order(groups: Expr) -> bool:
    """True only if that can be told before play."""
    match groups:
        case Const():
            return _is_each_ascending(groups.value)
        case Lookup():
            return all(map(_is_each_ascending, groups.table))
        case Bind():
            return _are_in_order(groups.body)
        case Collect(collector=Collector.LIST, clause=Loop() as loop):
            last = loop.body
            while last.op in (Op.WHERE, Op.WHILE, Op.BIND):
                last = last.args[1]
            return last.op is Op.YIELD and is_local(last.args[0], loop.var) and _are_in_order(loop.source)
    if groups.op in (Op.SOME, Op.BOUNDED, Op.BOUNDED_THROUGHOUT, Op.DISTINCT, Op.CONCAT):
        return all(map(_are_in_order, groups.args))
    return groups.op is Op.IF and all(map(_are_in_order, groups.args[1:]))


def _is_each_ascending(groups: Value) -> bool:
    lists = ([*map(as_int, as_items(group))] for group in as_items(groups or ()))
    return all(places == sorted(set(places)) for places in lists)
