"""An index of bags, which finds those that are within another bag without testing each."""

from __future__ import annotations

from typing import cast

from rulesrun_dsl.model.expressions import Expr, family_of
from rulesrun_dsl.model.pieces import Family
from rulesrun_dsl.model.values import Items, Value

PIECES_A_SHELF, _MOST_ANSWERS = 3, 256


class Shelf(dict[int, tuple[int, ...]]):
    # A shelf is itself, whatever answers it holds so far.
    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__

    def __init__(self, family: Family) -> None:
        self.family, self.bags, self.mask = family, list[int](), 0

    def __missing__(self, held: int) -> tuple[int, ...]:
        if len(self) == _MOST_ANSWERS:
            self.clear()
        fitting = self[held] = tuple(bag for bag in self.bags if self.family.within(bag, held))
        return fitting


def shelve(expr: Expr, bags: tuple[int, ...]) -> Value:
    family, shelves = family_of(expr.args[0]), list[Shelf]()
    for bag in bags:
        mask = family.mask(bag)
        if not shelves or ((shelves[-1].mask | mask) & family.ones).bit_count() > PIECES_A_SHELF:
            shelves.append(Shelf(family))
        shelves[-1].bags.append(bag)
        shelves[-1].mask |= mask
    return cast(Value, tuple((shelf.mask, shelf) for shelf in shelves))


def fitting(_: Expr, shelf: Shelf, held: int) -> Items:
    return shelf[held]
