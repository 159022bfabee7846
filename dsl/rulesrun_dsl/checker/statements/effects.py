"""`do effect of`, and the guards that a face's effect opens with, which join the head of the action that does it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from attrs import evolve

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.actions import split_head
from rulesrun_dsl.checker.regions import Region
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.diagnostics import Label, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import truth_of
from rulesrun_dsl.model.builders.conversions import mismatch, present
from rulesrun_dsl.model.expressions import YES, Const, Expr, const
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.statements import DoEffect, If, Statement


def check_do_effect(scope: Scope, node: s.DoEffect) -> Iterator[Statement]:
    if scope.region.runs_through:
        raise mistake(f"an effect cannot be done in {scope.whereabouts}", node.span)
    piece = present(scope.value(node.piece, t.NO_ITEM))
    if not isinstance(piece.type, t.Piece):
        raise mismatch(piece, "a piece")
    if guards := tuple(_guards(scope, node, piece, piece.type)):
        yield If(YES, guards, span=node.span)
    yield DoEffect(piece, scope.player(node.span), span=node.span)


def _guards(scope: Scope, node: s.DoEffect, piece: Expr, type: t.Piece) -> Iterator[Statement]:
    for piece_type in type.types:
        for index, face in enumerate(piece_type.faces):
            row = scope.context.rules.rows[piece_type.name].get(face.name)
            if not isinstance(row, s.Face) or not (opening := _opening(scope.context, row.body or ())):
                continue
            pieces = tuple(each for each in piece_type.pieces if piece_type.face_of(each) == index)
            if isinstance(piece, Const) and piece.value not in pieces:
                continue
            if scope.region is not Region.ACTION:
                title = f"the effect of `{face.name}` has a guard, and so cannot be done in {scope.whereabouts}"
                hint = "only an action can be refused: offer one with `choose`, or put the effect under an `if`"
                raise mistake(title, node.span, hint, [Label(opening[-1].span, "the guard")])
            inner = evolve(scope, region=Region.EFFECT, locals={}, cancels=None, returns=None)
            is_face = truth_of(Op.MEMBER, piece, const(t.List(type, len(pieces)), pieces))
            yield If(is_face, split_head(inner.block(opening))[0])


def _opening(context: Context, body: s.Body) -> s.Body:
    """The lines up to the last of the guards that they start with."""
    lines = list(takewhile(lambda line: isinstance(line, s.Let) or _guards_in(context, line), body))
    while lines and isinstance(lines[-1], s.Let):
        lines.pop()
    return tuple(lines)


def _guards_in(context: Context, line: s.Node, seen: frozenset[str] = frozenset()) -> bool:
    for each in s.descendants(line):
        if isinstance(each, s.Require | s.Spend):
            return True
        if isinstance(each, s.RunStep) and (name := each.name.text) not in seen:
            step = context.rules.terms.get(name)
            if isinstance(step, s.Step) and _guards_in(context, step, seen | {name}):
                return True
    return False
