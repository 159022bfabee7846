"""Steps across a grid, blocks of cells, and the placements of a shape."""

from __future__ import annotations

from collections.abc import Sequence

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins.boards import grid_named
from rulesrun_dsl.checker.builtins.definition import builtin
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.diagnostics import did_you_mean, mistake
from rulesrun_dsl.model import shapes
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import mismatch, narrowed, present
from rulesrun_dsl.model.builders.placements import offset, placements_in_play
from rulesrun_dsl.model.domains import Domain, Point, Shape
from rulesrun_dsl.model.expressions import Const, Expr, Lookup, Some, const
from rulesrun_dsl.model.values import Items, Value, as_int, as_items
from rulesrun_dsl.source import Span

# What may follow the board in `placements`.
FREEDOMS = ("turned", "flipped")


@builtin("offset(cell, columns, rows)")
def _offset(scope: Scope, span: Span, node: s.Node, columns: s.Node, rows: s.Node) -> Expr:
    """The cell so many columns to the right and rows up, or left and down if below 0; none off the edge."""
    cell = present(scope.value(node))
    if not isinstance(cell.type, t.Named) or not cell.type.domain.is_grid:
        raise mismatch(cell, "a cell of a grid or hex board")
    return offset(cell, scope.typed(columns, t.NUMBER), scope.typed(rows, t.NUMBER), span)


@builtin("blocks(Board, columns, rows)")
def _blocks(scope: Scope, span: Span, node: s.Node, *sides: s.Node) -> Expr:
    """Every block of cells that is so many columns wide and rows high, each as a list."""
    board = grid_named(scope, node)
    columns, rows = map(scope.whole_number, sides)
    if min(columns, rows) < 1:
        raise mistake("a block is at least one cell wide and high", sides[columns >= 1].span)
    fits = columns <= board.columns and rows <= board.rows
    block = [(column, row) for column in range(columns) for row in range(rows)] if fits else []
    found = _placed(scope, block, board, (False, False), span)
    return const(_type_of([found], board), found, span)


@builtin("placements(shape, Board)", "placements(shape, Board, turned)", "placements(shape, Board, turned, flipped)")
def _placements(scope: Scope, span: Span, node: s.Node, board_node: s.Node, *words: s.Node) -> Expr:
    """Every way in which a shape can lie on the board, each once, as a list of cells.

    The words `turned` and `flipped` allow that too.
    """
    board, freedoms = grid_named(scope, board_node), _freedoms(words)
    shape = present(scope.value(node, t.List(t.Named(board))))
    shape = narrowed(shape) if isinstance(shape.type, t.List) else shape
    drawn_on = t.grid_of(shape.type)
    if drawn_on is None:
        raise mismatch(shape, "a shape, or a list of cells,", node.span)
    if drawn_on.shape is not board.shape:
        made_of = ["hexes" if each.shape is Shape.HEX else "squares" for each in (drawn_on, board)]
        raise mistake(f"this shape is made of {made_of[0]}, and `{board.name}` of {made_of[1]}", node.span)

    def of_shape(cells: Value) -> Items:
        return _placed(scope, [drawn_on.coordinates(as_int(each)) for each in as_items(cells)], board, freedoms, span)

    if isinstance(shape, Const):
        found = of_shape(shape.value)
        return const(_type_of([found], board), found, span)
    attribute = shape.args[0] if isinstance(shape, Some) else shape
    if not isinstance(attribute, Lookup):
        return placements_in_play(shape, board, *freedoms, span)
    known = attribute.table
    table = scope.context.lazy.table(
        ("placements", known, drawn_on, board, freedoms),
        span,
        lambda: tuple(None if cells is None else of_shape(cells) for cells in known),
        len(known),
    )
    type = _type_of([each for each in table if each is not None], board)
    if isinstance(shape, Some):
        return Some(Lookup(table, attribute.index, t.Maybe(type), span), shape.needed, type, shape.span)
    return Lookup(table, attribute.index, type, span)


def _freedoms(words: Sequence[s.Node]) -> tuple[bool, bool]:
    said: list[str] = []
    for word in words:
        text = word.text if isinstance(word, s.Name) else ""
        if text not in FREEDOMS:
            hint = did_you_mean(text, FREEDOMS) or "to forbid either, leave its word out"
            raise mistake("only the words `turned` and `flipped` can follow the board", word.span, hint)
        if text in said:
            raise mistake(f"`{text}` is said twice", word.span)
        said.append(text)
    return "turned" in said, "flipped" in said


def _placed(scope: Scope, points: list[Point], board: Domain, freedoms: tuple[bool, bool], span: Span) -> Items:
    def work_out() -> Items:
        ways = shapes.different_orientations(points, board, *freedoms)
        cells = len(ways) * len(points) * len(board.names)
        if cells > limits.LIST_ITEMS:
            raise mistake(f"trying this shape everywhere passes the limit of {limits.LIST_ITEMS:,} cells in all", span)
        scope.context.quota.count(cells // 20, span)
        found = tuple(shapes.placements(ways, board))
        if len(found) > limits.LIST_LENGTH:
            raise mistake(f"this makes {len(found):,} placements, past the limit of {limits.LIST_LENGTH:,}", span)
        return found

    return scope.context.lazy.table(
        ("placed", *points, board, freedoms), span, work_out, len(points) + len(board.names)
    )


def _type_of(lists: Sequence[Items], board: Domain) -> t.List:
    """Of any one of these lists of placements."""
    largest = max((len(as_items(each[0])) for each in lists if each), default=0)
    return t.List(t.List(t.Named(board), largest, True), max(map(len, lists), default=0), True)
