"""Pieces, and bags of them."""

from __future__ import annotations

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins.definition import builtin
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_bag, mismatch, present
from rulesrun_dsl.model.expressions import Const, Expr, Lookup, ZoneRead, const, family_of
from rulesrun_dsl.model.folding import folded, make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.values import as_int
from rulesrun_dsl.source import Span


def as_filter(scope: Scope, node: s.Node, want: t.Type | None = None) -> Expr:
    """The mask for a piece type, a piece or a bag. A type or a face named alone matches in any state."""
    which = as_bag(scope.value(node, want), want)
    family = family_of(which)
    if (
        isinstance(which, Const)
        and isinstance(node, s.Name)
        and node.text not in {*scope.locals, *scope.context.rules.terms}
    ):
        named = [piece for piece, _ in family.counts(as_int(which.value))]
        which = const(which.type, family.pack(each for p in named for each in family.type_of[p].all_states(p)))
    return make(Op.MASK, [which], which.type, node.span)


def same_family(first: Expr, second: Expr) -> None:
    if family_of(first) is not family_of(second):
        raise mismatch(second, t.bare_name(t.pieces_in(first.type) or first.type))


def count_among(scope: Scope, span: Span, node: s.Node, which: s.Node) -> Expr:
    # The box takes its type from what is counted; anything else lends its type to that.
    if isinstance(node, s.Name) and node.text == "box":
        mask = as_filter(scope, which)
        bag = as_bag(scope.value(node, mask.type))
    else:
        bag = as_bag(scope.value(node))
        mask = as_filter(scope, which, bag.type)
    same_family(bag, mask)
    family = family_of(bag)
    result = t.Number(0, family.total if isinstance(bag, ZoneRead) else family.capacity)
    if mask.op is Op.MASK and mask.args[0].op is Op.SINGLE:
        return make(Op.TALLY, [bag, mask.args[0].args[0]], result, span)
    return make(Op.SIZE, [make(Op.ONLY, [bag, mask], bag.type, span)], result, span)


@builtin("copies(piece)")
def _copies(scope: Scope, span: Span, node: s.Node) -> Expr:
    """How many pieces with this face the game has."""
    piece = present(scope.value(node))
    if not isinstance(piece.type, t.Piece):
        raise mismatch(piece, "a piece")
    table = tuple(type.faces[type.face_of(each)].copies for each, type in enumerate(piece.type.family.type_of))
    return folded(Lookup(table, piece, t.Number(0, max(table)), span))


@builtin("parts(pieces)", "parts(pieces, size)")
def _parts(scope: Scope, span: Span, node: s.Node, size: s.Node | None = None) -> Expr:
    """Every different bag that can be picked from these pieces: of any size, the empty one too, or of just one size."""
    bag = as_bag(scope.value(node))
    wanted = const(t.NONE, None) if size is None else scope.typed(size, t.NUMBER)
    return make(Op.PARTS, [bag, wanted], t.List(bag.type, limits.CANDIDATES, True), span)
