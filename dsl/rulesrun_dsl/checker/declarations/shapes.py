"""Shapes as they are written: the type, and a picture in quotes."""

from __future__ import annotations

from rulesrun_dsl import syntax as s
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.expressions import Const, Expr, const
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.shapes import BadPicture, pictured
from rulesrun_dsl.model.values import as_items
from rulesrun_dsl.source import Span


def shape_type(board: Domain | PieceType, name: s.Name) -> t.List:
    if not isinstance(board, Domain) or not board.is_grid:
        raise mistake(f"`{name.text}` has no shapes", name.span, "they are made of the cells of a grid or hex board")
    return t.List(t.Named(board), is_shape=True)


def check_picture(node: s.Picture, want: t.Type | None) -> Expr:
    board = t.grid_of(want) if want else None
    if board is None:
        hint = "a name takes no quotes; a picture is for a `shape of` attribute, or for `placements`"
        raise mistake("text cannot stand here", node.span, hint)
    try:
        return const(t.List(t.Named(board)), pictured(node.text, board), node.span)
    except BadPicture as bad:
        raise mistake(f"this {bad.problem}", node.span, bad.hint) from None


def refuse_repeated_cells(value: Const, type: t.Type, span: Span) -> None:
    if t.is_shape(type) and value.value is not None:
        cells = as_items(value.value)
        if len(set(cells)) < len(cells):
            raise mistake("this shape lists a cell twice", span)
