"""What the operations on pieces and bags do."""

from __future__ import annotations

from itertools import combinations, combinations_with_replacement
from math import comb

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Expr, MakePiece, family_of
from rulesrun_dsl.model.pieces import Family
from rulesrun_dsl.model.values import Value
from rulesrun_dsl.source import Span

# A bag of very many faces is a large integer, so fewer of them may be listed at once.
_MOST_FIELDS = 100_000_000


_FEW_PIECES, _FEW_COMBINATIONS = 60, 1_000


def tally(expr: Expr, bag: int, piece: int) -> int:
    family = family_of(expr.args[0])
    return bag >> family.width * piece & family.full


def _room_for(expr: Expr, size: int) -> None:
    if size > (capacity := family_of(expr).capacity):
        raise mistake(f"this is {size:,} pieces, and {t.describe(expr.type)} holds at most {capacity:,}", expr.span)


def pack(expr: Expr, pieces: tuple[int, ...]) -> int:
    _room_for(expr, len(pieces))
    return family_of(expr).pack(pieces)


def bag_sum(expr: Expr, bags: tuple[int, ...]) -> int:
    _room_for(expr, sum(map(family_of(expr).size, bags)))
    return sum(bags)


def bag_subtract(expr: Expr, whole: int, part: int) -> int:
    if not family_of(expr).within(part, whole):
        taken, held = t.spell(expr.type, part), t.spell(expr.type, whole)
        hint = "to take as much as there is, write `reduced by`"
        raise mistake(f"this takes {taken} from {held}, which does not have it all", expr.span, hint)
    return whole - part


def quantity(span: Span, count: int) -> int:
    if count < 0:
        raise mistake(f"this is {count} pieces, and a quantity cannot be below 0", span)
    return count


def times(expr: Expr, times: int, bag: int) -> int:
    _room_for(expr, quantity(expr.span, times) * family_of(expr).size(bag))
    return times * bag


def narrow(expr: Expr, value: int) -> int:
    family, wanted = family_of(expr), t.pieces_in(expr.type)
    assert wanted is not None
    for piece in family.unpack(value) if isinstance(expr.type, t.Bag) else [value]:
        if family.type_of[piece] not in wanted.types:
            raise mistake(f"`{family.names[piece]}` is not {t.describe(wanted)}", expr.span)
    return value


def make_piece(expr: MakePiece, *values: Value) -> int:
    if values not in expr.pieces:
        spelt = ", ".join(t.spell(arg.type, value) for arg, value in zip(expr.args, values, strict=True))
        raise mistake(f"there is no {t.bare_name(expr.type)} for {spelt}", expr.span)
    return expr.pieces[values]


def most_parts(family: Family) -> int:
    return min(limits.CANDIDATES, _MOST_FIELDS // max(1, len(family.names)))


def parts_of(expr: Expr, bag: int, size: int | None) -> tuple[int, ...]:
    """Those with most of the first piece come first."""
    family = family_of(expr)
    left = family.size(bag)
    if size is not None and not 0 <= size <= left:
        return ()
    if size is not None and left <= _FEW_PIECES and comb(left, size) <= _FEW_COMBINATIONS:
        return _few_parts(family, bag, size)
    # The parts of the pieces so far, by size; with no size asked for, all under 0.
    most = most_parts(family)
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
