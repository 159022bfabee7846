"""The geometry of boards."""

from __future__ import annotations

from math import isqrt

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins.definition import builtin
from rulesrun_dsl.checker.declarations.joins import joins_of
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_list, bounded, convert, mismatch, narrowed, present
from rulesrun_dsl.model.builders.growing import neighbours, ray
from rulesrun_dsl.model.domains import Domain, Shape
from rulesrun_dsl.model.expressions import Expr, Lookup, OnBoard, Reach, const, list_type
from rulesrun_dsl.model.folding import folded, make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.outlines import touching
from rulesrun_dsl.model.stores import growth_of
from rulesrun_dsl.source import Span

# North, northeast, east and southeast: with their opposites, these are every line through a cell.
_FORWARD = range(4)
_WIDENINGS = 2


def grid_named(scope: Scope, node: s.Node) -> Domain:
    board = scope.context.symbols.types.get(node.text) if isinstance(node, s.Name) else None
    places = scope.value(node)
    if isinstance(board, Domain) and board.growth:
        raise mistake("a board that grows has no fixed lines", node.span, "follow a `ray` from a cell")
    if not isinstance(board, Domain) or not board.is_grid:
        raise mismatch(places, "the name of a grid or hex board")
    return board


@builtin("neighbours(place)")
def _neighbours(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The places next to this one. On a square grid these are the four that share a side with it."""
    place = present(scope.value(node))
    if not isinstance(place.type, t.Named) or not place.type.domain.is_board:
        raise mismatch(place, "a place on a board")
    board = place.type.domain
    if growth := growth_of(place.type):
        return neighbours(growth, place, span)
    if board.shape is Shape.JOINS:
        raise mistake("a join has ends, and no neighbours", node.span, "use its `.ends`, and the `joins` of each")
    joins_of(scope.context, board)
    places = range(len(board.names))
    table = scope.context.lazy.table(
        ("neighbours", board), span, lambda: tuple(map(board.neighbours, places)), len(places)
    )
    return folded(Lookup(table, place, t.List(place.type, max(map(len, table)), True), span))


@builtin("touching(place, Board)")
def _touching(scope: Scope, span: Span, node: s.Node, board_node: s.Node) -> Expr:
    """The cells, corners or edges of `Board` that a cell, corner or edge has or lies on.

    Of its own sort, these are the others that share a corner with it.
    """
    place, places = present(scope.value(node)), scope.value(board_node)
    if not isinstance(place.type, t.Named) or not (place.type.domain.is_grid or place.type.domain.grid):
        raise mismatch(place, "a cell, corner or edge of a grid or hex board")
    own = place.type.domain
    grid = own.grid or own
    board = scope.context.symbols.types.get(board_node.text) if isinstance(board_node, s.Name) else None
    if not isinstance(board, Domain) or (board.grid or board) is not grid:
        raise mismatch(places, f"the name of `{grid.name}`, or of a board of its corners or edges")
    if board is own and own.shape is Shape.GRAPH:
        raise mistake("corners never touch each other", span, "those one edge away are its `neighbours`")
    table = scope.context.lazy.table(("touching", own, board), span, lambda: touching(own, board), 6 * len(own.names))
    return folded(Lookup(table, place, t.List(t.Named(board), max(map(len, table)), True), span))


@builtin("ray(cell, direction)")
def _ray(scope: Scope, span: Span, node: s.Node, direction: s.Node) -> Expr:
    """The cells from the next one in that direction to the edge of the board."""
    cell = present(scope.value(node))
    if not isinstance(cell.type, t.Named) or not cell.type.domain.has_directions:
        raise mismatch(cell, "a cell of a grid or hex board")
    board = cell.type.domain
    heading = scope.typed(direction, t.Named(scope.context.symbols.direction))
    if growth := growth_of(cell.type):
        return ray(growth, cell, heading, span)
    return folded(
        OnBoard(Op.RAY, board, (cell, heading), t.List(cell.type, max(board.columns, board.rows) - 1, True), span)
    )


@builtin("lines(Board, length)")
def _lines(scope: Scope, span: Span, node: s.Node, length_node: s.Node) -> Expr:
    """Every straight run of so many cells, diagonals included, each as a list."""
    board, length = grid_named(scope, node), scope.whole_number(length_node)
    if length < 1:
        raise mistake("a line has at least one cell", length_node.span)
    cells = 4 * len(board.names) * min(length, max(board.columns, board.rows))
    if cells > limits.LIST_ITEMS:
        raise mistake(f"these lines pass the limit of {limits.LIST_ITEMS:,} cells in all", span)
    return scope.context.lazy.table(("lines", board, length), span, lambda: _straight_runs(board, length), cells)


def _straight_runs(board: Domain, length: int) -> Expr:
    lines: dict[tuple[int, ...], None] = {}
    for start in range(len(board.names)):
        for direction in _FORWARD:
            cells = [start]
            while len(cells) < length and (onward := board.toward(cells[-1], direction)) is not None:
                cells.append(onward)
            if len(cells) == length:
                lines[tuple(cells)] = None
    return const(t.List(t.List(t.Named(board), length, True)), tuple(lines))


@builtin("reachable(here from start through onward)")
def _reachable(scope: Scope, span: Span, node: s.Node) -> Expr:
    """`start`, which is a place, a pair or a list of them, and all that can be reached from it.

    `onward` lists those one step from `here`.
    """
    if not isinstance(node, s.Walk):
        raise mistake(
            "this needs a start and a way onward", node.span, "write `reachable(here from START through LIST)`"
        )
    starts = present(scope.value(node.start))
    starts = (
        as_list(starts) if isinstance(starts.type, t.List) else make(Op.LIST, [starts], t.List(starts.type, 1), span)
    )
    starts = narrowed(starts)
    place = list_type(starts).item
    if not isinstance(place, t.Named):
        raise mismatch(starts, "a place, or a list of places", node.start.span)
    place = _all_that_is_reached(scope, node, place) if _may_widen(place) else place
    inner, var = scope.with_var(node.name, place)
    onward = convert(inner.value(node.onward, t.List(place)), t.List(place), node.onward.span)
    found = t.List(place, len(place.domain.names), True)
    return bounded(Reach(var, convert(starts, t.List(place)), onward, found, span))


def _may_widen(type: t.Type) -> bool:
    """Whether a pair may have a narrower type than those that are reached from it."""
    return any(isinstance(part, t.Number | t.Piece) or _may_widen(part) for part in t.parts_of(type))


def _all_that_is_reached(scope: Scope, node: s.Walk, start: t.Named) -> t.Named:
    """The start's type, widened until it holds each step too. A number that counts steps gets all the room there is."""
    type = start
    for _ in range(_WIDENINGS):
        onward = as_list(scope.with_var(node.name, type)[0].value(node.onward, t.List(type)))
        wider = t.join(type, t.definite(list_type(onward).item))
        if wider == type or not isinstance(wider, t.Named):
            return type
        type = wider
    parts = list(t.parts_of(type))
    numbers = [at for at, part in enumerate(parts) if isinstance(part, t.Number)]
    room = limits.PAIRS // len(type.domain.names)
    for at in numbers:
        part, times = parts[at], isqrt(room) if len(numbers) > 1 else room
        assert isinstance(part, t.Number)
        more = (min((part.high - part.low + 1) * times, limits.LIST_LENGTH) - (part.high - part.low + 1)) // 2
        parts[at] = t.Number(part.low - more, part.high + more)
    return t.pair_of(*parts) or type
