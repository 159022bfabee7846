"""Declare a board or a kind."""

from __future__ import annotations

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.growing import lay_growing
from rulesrun_dsl.checker.declarations.joins import boards_joining
from rulesrun_dsl.checker.declarations.types import add_places, named_type
from rulesrun_dsl.checker.regions import Region
from rulesrun_dsl.checker.reporter import already_reported
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model.domains import Domain, Shape
from rulesrun_dsl.model.outlines import corners_of, edge_ends, edges_of

_MADE_OF = {"hexagon": Shape.HEX, "corners": Shape.GRAPH, "edges": Shape.JOINS}


def declare_board(context: Context, node: s.Board) -> Domain:
    name = node.name.text
    rows = [row for row in context.rules.rows[name].values() if isinstance(row, s.Place)]
    if node.shape:
        shape = _MADE_OF.get(node.shape.word) or Shape(node.shape.word)
    else:
        shape = Shape.GRAPH if any(row.joins for row in rows) or boards_joining(context, name) else Shape.LIST
    board = Domain(name, shape, tuple(row.name.text for row in rows), span=node.name.span, doc=node.doc)
    if node.shape and node.shape.around:
        lay_growing(context, board, node, node.shape.around)
        _within_limit(context, len(board.names), node)
    elif node.shape and node.shape.grid:
        _lay_outlines(context, board, node.shape.grid)
        _within_limit(context, len(board.names), node)
    elif node.shape and node.shape.width and node.shape.word == "hexagon":
        side = _size(context, node.shape.width)
        _within_limit(context, 3 * side * (side - 1) + 1, node)
        _lay_hexagon(board, side)
    elif node.shape and node.shape.width:
        columns, height = (
            _size(context, node.shape.width),
            _size(context, node.shape.height) if node.shape.height else 1,
        )
        _within_limit(context, columns * height, node)
        board.columns = columns
        board.names = tuple(
            f"{_column_name(column)}{row + 1}" if board.is_grid else str(column + 1)
            for row in range(height)
            for column in range(columns)
        )
    else:
        _within_limit(context, len(rows), node)
    if not board.names:
        if name in context.reporter.unread or any(isinstance(row, s.Broken) for row in node.body):
            raise already_reported()
        raise mistake(f"`{name}` has nothing in it", node.span, "list names, or give a shape such as `ring of 12`")
    index = {place: position for position, place in enumerate(board.names)}
    links: list[dict[int, None]] = [{} for _ in board.names]
    for one, other_end in edge_ends(board.grid) if board.grid and shape is Shape.GRAPH else ():
        links[one][other_end] = links[other_end][one] = None
    for row in rows:
        for place in (row.name, *(row.joins or ())):
            if place.text not in index:
                raise context.reporter.unknown(f"{name}", place, index)
        if row.joins and shape is not Shape.GRAPH:
            what = "board of joins" if shape is Shape.JOINS else shape
            raise mistake(f"the places of a {what} are not joined by hand", row.span)
        for other in row.joins or ():
            links[index[row.name.text]][index[other.text]] = links[index[other.text]][index[row.name.text]] = None
    board.links = tuple(map(tuple, links))
    add_places(context, board, "place" if board.is_board else "value")
    return board


def _lay_hexagon(board: Domain, side: int) -> None:
    """A hex board with its two sharp corners cut off."""
    board.columns = 2 * side - 1
    across = range(1, 2 * side)
    board.cells = tuple((column, row) for row in across for column in across if side < column + row < 3 * side)
    board.names = tuple(f"{_column_name(column - 1)}{row}" for column, row in board.cells)


def _lay_outlines(context: Context, board: Domain, name: s.Name) -> None:
    grid = named_type(context, name)
    if not isinstance(grid, Domain) or not grid.is_grid:
        hint = "only a `grid`, `hex` or `hexagon` has, and not one that grows"
        raise mistake(f"`{name.text}` has no corners or edges", name.span, hint)
    names = corners_of(grid) if board.shape is Shape.GRAPH else edges_of(grid)
    board.grid, board.outlines, board.names = grid, tuple(names), tuple(names.values())
    board.ends = edge_ends(grid) if board.shape is Shape.JOINS else ()


def _size(context: Context, node: s.Node) -> int:
    size = Scope(context, Region.BOARD_SIZE).whole_number(node)
    if size < 1:
        raise mistake(f"this is {size}, and a board is at least 1 across", node.span)
    return size


def _within_limit(context: Context, places: int, node: s.Board) -> None:
    places += context.quota.totals["places"]
    if places > limits.PLACES:
        raise mistake(f"this makes {places:,} places, past the limit of {limits.PLACES:,}", node.span)
    context.quota.totals["places"] = places


def _column_name(column: int) -> str:
    """a to z, then aa, as in a spreadsheet."""
    before, letter = divmod(column, 26)
    return (_column_name(before - 1) if before else "") + chr(ord("a") + letter)
