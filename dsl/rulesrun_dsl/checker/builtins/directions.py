"""The directions of a board, and how they turn."""

from __future__ import annotations

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins.definition import builtin
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import mismatch
from rulesrun_dsl.model.builders.numbers import arithmetic, position_of
from rulesrun_dsl.model.domains import DIRECTIONS, Domain
from rulesrun_dsl.model.expressions import Around, Expr, Lookup, Some, const, number
from rulesrun_dsl.model.folding import folded
from rulesrun_dsl.source import Span


def _board_named(scope: Scope, node: s.Node) -> Domain:
    places = scope.value(node)
    board = scope.context.symbols.types.get(node.text) if isinstance(node, s.Name) else None
    if not isinstance(board, Domain) or not board.has_directions:
        raise mismatch(places, "the name of a grid or hex board")
    return board


def _direction(scope: Scope) -> t.Named:
    return t.Named(scope.context.symbols.direction)


@builtin("directions(Board)")
def _directions(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The eight directions of a square grid, or the six of a hex board, clockwise from the top."""
    return const(t.List(_direction(scope)), _board_named(scope, node).directions, span)


@builtin("sides(Board)")
def _sides(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The directions of a cell's four sides on a square grid, or of its six on a hex board, clockwise from the top."""
    return const(t.List(_direction(scope)), _board_named(scope, node).sides, span)


@builtin("opposite(direction)")
def _opposite(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The direction that points the other way."""
    return opposite(scope.typed(node, _direction(scope)), span)


def opposite(direction: Expr, span: Span) -> Expr:
    return folded(Around(direction, number(len(DIRECTIONS) // 2), len(DIRECTIONS), direction.type, span))


@builtin("turned(direction, turns, Board)")
def _turned(scope: Scope, span: Span, node: s.Node, turns_node: s.Node, board_node: s.Node) -> Expr:
    """The direction after so many turns clockwise: quarter turns on a square grid, and sixths on a hex board.

    A number below 0 turns it the other way.
    """
    direction, turns = scope.typed(node, _direction(scope)), scope.typed(turns_node, t.NUMBER)
    board, type = _board_named(scope, board_node), _direction(scope)
    ways = len(board.sides)
    table = tuple(board.turned(each, turn) for each in range(len(DIRECTIONS)) for turn in range(ways))
    start = arithmetic("*", position_of(direction), number(ways), span)
    index = arithmetic("+", start, arithmetic("%", turns, number(ways), span), span)
    if not board.is_hex:
        return folded(Lookup(table, index, type, span))
    found = folded(Lookup(table, index, t.Maybe(type), span))
    return folded(Some(found, "", type, span, "a hex board has no north or south to turn"))
