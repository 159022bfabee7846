"""Boards of joins: the routes at a place, and the longest path along some."""

from __future__ import annotations

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins.definition import builtin
from rulesrun_dsl.checker.builtins.lists import clauses_of
from rulesrun_dsl.checker.declarations.joins import board_of_joins, fill_ends, joins_of
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.english import listed
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import bounded, in_64_bits, present, stored
from rulesrun_dsl.model.builders.queries import with_yield, yielding
from rulesrun_dsl.model.builders.records import record
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.expressions import Collect, Collector, Expr, Lookup, Loop, OnBoard, const, local, number
from rulesrun_dsl.model.folding import folded
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.source import Span

_HOW_TO_DECLARE = "joins are declared like `board Road(start: Town, goal: Town): joins start and goal`"


@builtin("joins(place)")
def _joins(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The places of a board of joins that have this place as an end."""
    place = present(scope.value(node))
    boards = joins_of(scope.context, place.type.domain) if isinstance(place.type, t.Named) else []
    if not boards:
        raise mistake(f"this is {t.describe(place.type)}, which no board of joins links", node.span, _HOW_TO_DECLARE)
    board = boards[0]
    if len(boards) > 1:
        names = listed((f"`{each.name}`" for each in boards), "and")
        hint = f"say which: `[way in {board.name} where {node.span.text} in way.ends]`"
        raise mistake(f"these places are joined by {names}", span, hint)
    places = fill_ends(scope.context, board)
    table = scope.context.lazy.table(("joins", board), span, lambda: _joins_at(places, board), len(board.names))
    return folded(Lookup(table, place, t.List(t.Named(board), max(map(len, table)), True), span))


def _joins_at(places: Domain, board: Domain) -> tuple[tuple[int, ...], ...]:
    found: list[list[int]] = [[] for _ in places.names]
    for join, ends in enumerate(board.ends):
        for end in ends:
            found[end].append(join)
    return tuple(map(tuple, found))


@builtin("longest_path(joins)", "longest_path(length for join in joins)", "longest_path(joins, stops)")
def _longest_path(scope: Scope, span: Span, node: s.Node, stops_node: s.Node | None = None) -> Expr:
    """The length of the longest path along these joins, which uses each at most once but may pass a place again.

    Each join counts 1, or the `length` that the query gives it, which may not be below 0. With no joins it is 0.
    The path may end at a place in the list `stops`, but not go through it.
    """
    clause, items = clauses_of(_unfolded(scope, node))
    item = t.definite(items.item)
    if item is t.NO_ITEM:
        return number(0)
    loop = _last_loop_over_joins(clause) if isinstance(node, s.Query) else None
    if board := board_of_joins(item):
        length = t.Number(1, 1)
        clause = with_yield(clause, lambda join: yielding(record([present(join), number(1)], span)))
    elif isinstance(item, t.Number) and loop and (board := board_of_joins(loop.var.type)):
        length, measured = t.Number(0, max(0, item.high)), present(local(loop.var, span))
        clause = with_yield(clause, lambda value: yielding(record([measured, stored(value, length)], span)))
    else:
        title = f"this gives {t.describe(items)}, where joins, or a query with a number for each, are needed"
        raise mistake(title, node.span, _HOW_TO_DECLARE)
    places = t.List(t.Named(fill_ends(scope.context, board)))
    stops = scope.typed(stops_node, places) if stops_node else const(places, ())
    lengths = Collect(Collector.LIST, clause, t.List(t.Record((t.Named(board), length)), items.longest), span)
    most = length.high * min(items.longest, len(board.names))
    return in_64_bits(OnBoard(Op.LONGEST_PATH, board, (bounded(lengths), stops), t.Number(0, most), span))


def _unfolded(scope: Scope, node: s.Node) -> Expr:
    """A query keeps its loops, even if it is known before play: they say which join each length is of."""
    if not isinstance(node, s.Query):
        return scope.value(node)
    with scope.context.quota.deeper(node.span):
        query = scope.context.checks.value(scope, node, None)
    scope.note(node, query)
    return query


def _last_loop_over_joins(clause: Expr) -> Loop | None:
    found = None
    while clause.op is not Op.YIELD:
        if isinstance(clause, Loop) and board_of_joins(clause.var.type):
            found = clause
        clause = clause.args[1]
    return found
