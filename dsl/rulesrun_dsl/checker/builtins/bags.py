"""Pieces, and bags of them."""

from __future__ import annotations

from itertools import combinations, combinations_with_replacement
from math import comb
from typing import Any

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins.registry import builtin
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import (
    as_bag,
    as_list,
    is_zone,
    list_type,
    mismatch,
    piece_type_in,
    present,
)
from rulesrun_dsl.model.evaluator import make, operation
from rulesrun_dsl.model.expressions import Expr, const
from rulesrun_dsl.model.pieces import Family
from rulesrun_dsl.source import Span

# A bag of very many faces is a large integer, so fewer of them may be listed at once.
_MOST_FIELDS = 100_000_000
_FEW_PIECES, _FEW_COMBINATIONS = 60, 1_000


def family_of(expr: Expr) -> Family:
    pieces = expr.type.item if type(expr.type) is t.Bag else piece_type_in(expr.type)
    assert pieces is not None
    return pieces.types[0].family


operation("single")(lambda expr, piece: 1 << family_of(expr).width * piece)
operation("unpack")(lambda expr, bag: tuple(family_of(expr).unpack(bag)))
operation("faces")(lambda expr, bag: tuple(family_of(expr).faces(bag)))
operation("size")(lambda expr, bag: family_of(expr.args[0]).size(bag))
operation("within")(lambda expr, part, whole: family_of(expr.args[0]).within(part, whole))
operation("mask")(lambda expr, bag: family_of(expr).mask(bag))
operation("only")(lambda _, bag, mask: bag & mask)
operation("blanked")(lambda expr, bag: family_of(expr).blanked(bag))


@operation("tally")
def _tally(expr: Expr, bag: int, piece: int) -> int:
    family = family_of(expr.args[0])
    return bag >> family.width * piece & family.full


operation("has")(lambda expr, bag, piece: _tally(expr, bag, piece) > 0)


def _room_for(expr: Expr, size: int) -> None:
    if size > (capacity := family_of(expr).capacity):
        raise mistake(f"this is {size:,} pieces, and {t.describe(expr.type)} holds at most {capacity:,}", expr.span)


@operation("pack", may_fail=True)
def _pack(expr: Expr, pieces: tuple[int, ...]) -> int:
    _room_for(expr, len(pieces))
    return family_of(expr).pack(pieces)


@operation("bag_sum", may_fail=True)
def _bag_sum(expr: Expr, bags: tuple[int, ...]) -> int:
    _room_for(expr, sum(map(family_of(expr).size, bags)))
    return sum(bags)


operation("bag_add", may_fail=True)(lambda expr, left, right: _bag_sum(expr, (left, right)))


@operation("bag_sub", may_fail=True)
def _bag_sub(expr: Expr, whole: int, part: int) -> int:
    if not family_of(expr).within(part, whole):
        taken, held = t.spell(expr.type, part), t.spell(expr.type, whole)
        raise mistake(f"this takes {taken} from {held}, which does not have it all", expr.span)
    return whole - part


def quantity(span: Span, count: int) -> int:
    if count < 0:
        raise mistake(f"this is {count} pieces, and a quantity cannot be below 0", span)
    return count


operation("quantity", may_fail=True)(lambda expr, count: quantity(expr.span, count))


@operation("times", may_fail=True)
def _times(expr: Expr, times: int, bag: int) -> int:
    """`data` says whether the bag is known to be a single piece."""
    _room_for(expr, quantity(expr.span, times) * family_of(expr).size(bag))
    return times * bag


@operation("narrow", may_fail=True)
def _narrow(expr: Expr, value: int) -> int:
    family, wanted = family_of(expr), piece_type_in(expr.type)
    assert wanted is not None
    for piece in family.unpack(value) if isinstance(expr.type, t.Bag) else [value]:
        if family.type_of[piece] not in wanted.types:
            raise mistake(f"`{family.names[piece]}` is not {t.describe(wanted)}", expr.span)
    return value


@operation("make_piece", may_fail=True)
def _make_piece(expr: Expr, *values: Any) -> int:
    """`data` has the piece for each set of attribute values."""
    if values not in expr.data:
        spelt = ", ".join(t.spell(arg.type, value) for arg, value in zip(expr.args, values, strict=True))
        raise mistake(f"there is no {t.bare_name(expr.type)} for {spelt}", expr.span)
    piece: int = expr.data[values]
    return piece


@operation("parts", may_fail=True)
def _all_parts(expr: Expr, bag: int, size: int | None) -> tuple[int, ...]:
    """Those with most of the first piece come first."""
    family = family_of(expr)
    left = family.size(bag)
    if size is not None and not 0 <= size <= left:
        return ()
    if size is not None and left <= _FEW_PIECES and comb(left, size) <= _FEW_COMBINATIONS:
        return _few_parts(family, bag, size)
    # The parts of the pieces so far, by size; with no size asked for, all under 0.
    most = min(limits.CANDIDATES, _MOST_FIELDS // len(family.names))
    found, step = {0: [0]}, size is not None
    for piece, count in reversed(list(family.counts(bag))):
        left -= count
        unit, grown, total = 1 << family.width * piece, dict[int, list[int]](), 0
        for taken in range(count if size is None else min(count, size), -1, -1):
            for held, parts in found.items():
                # Each part that is kept can be completed, so the limit holds for the work as well.
                if size is None or size - left <= held + taken <= size:
                    if (total := total + len(parts)) > most:
                        raise mistake(f"this bag has more parts than the limit of {most:,}", expr.span)
                    grown.setdefault(held + taken * step, []).extend(
                        map((taken * unit).__add__, parts) if taken else parts
                    )
        found = grown
    return tuple(found[size or 0])


def _few_parts(family: Family, bag: int, size: int) -> tuple[int, ...]:
    width, guards = family.width, family.guards
    units = [1 << width * piece for piece in family.faces(bag)]
    if bag == sum(units):
        return tuple(map(sum, combinations(units, size)))
    if comb(len(units) + size - 1, size) > _FEW_COMBINATIONS:
        return tuple(dict.fromkeys(map(sum, combinations([1 << width * piece for piece in family.unpack(bag)], size))))
    return tuple([part for part in map(sum, combinations_with_replacement(units, size)) if not bag - part & guards])


def size_of(items: Expr, span: Span) -> Expr:
    if isinstance(t.definite(items.type), t.Bag):
        family = family_of(items)
        return make("size", [present(items)], t.Number(0, family.total if is_zone(items) else family.capacity), span)
    items = as_list(items)
    return make("length", [items], t.Number(0, list_type(items).longest), span)


def as_filter(scope: Scope, node: s.Node, want: t.Type | None = None) -> Expr:
    """The mask for a piece type, a piece or a bag. A type or a face named alone matches in any state."""
    which = as_bag(scope.value(node, want), want)
    family = family_of(which)
    if which.is_const and isinstance(node, s.Name) and node.text not in {*scope.locals, *scope.world.rules.terms}:
        named = [piece for piece, _ in family.counts(which.data)]
        which = const(which.type, family.pack(each for p in named for each in family.type_of[p].all_states(p)))
    return make("mask", [which], which.type, node.span)


def same_family(first: Expr, second: Expr) -> None:
    if family_of(first) is not family_of(second):
        raise mismatch(second, t.bare_name(piece_type_in(first.type) or t.INTERNAL))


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
    result = t.Number(0, family.total if is_zone(bag) else family.capacity)
    if mask.op == "mask" and mask.args[0].op == "single":
        return make("tally", [bag, mask.args[0].args[0]], result, span)
    return make("size", [make("only", [bag, mask], bag.type, span)], result, span)


@builtin("copies(piece)")
def _copies(scope: Scope, span: Span, node: s.Node) -> Expr:
    """How many pieces with this face the game has."""
    piece = present(scope.value(node))
    if not isinstance(piece.type, t.Piece):
        raise mismatch(piece, "a piece")
    table = tuple(type.faces[type.face_of(each)].copies for each, type in enumerate(piece.type.family.type_of))
    return make("lookup", [piece], t.Number(0, max(table)), span, table)


@builtin("parts(pieces)", "parts(pieces, size)")
def _parts(scope: Scope, span: Span, node: s.Node, size: s.Node | None = None) -> Expr:
    """Every different bag that can be picked from these pieces: of any size, the empty one too, or of just one size."""
    bag = as_bag(scope.value(node))
    wanted = const(t.NONE, None) if size is None else scope.typed(size, t.NUMBER)
    return make("parts", [bag, wanted], t.List(bag.type, limits.CANDIDATES, True), span)
