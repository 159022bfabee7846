"""Find which of a long table of bags are within another bag without testing each.

Neighbours in the table that use the same few pieces share a shelf, which remembers its answers.
"""

from __future__ import annotations

from typing import Any

from attrs import evolve

from rulesrun_dsl.checker.builtins.bags import family_of
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import list_type, loop
from rulesrun_dsl.model.evaluator import operation
from rulesrun_dsl.model.expressions import Expr, Var, local
from rulesrun_dsl.model.pieces import Family
from rulesrun_interpreter.passes.fusion import ends_its_loop
from rulesrun_interpreter.passes.inputs import as_function
from rulesrun_interpreter.passes.simplify import is_harmless

_LONG, _PIECES_A_SHELF, _MOST_ANSWERS = 24, 3, 256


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


@operation("shelved")
def _shelved(expr: Expr, bags: tuple[int, ...]) -> tuple[tuple[int, Shelf], ...]:
    family, shelves = family_of(expr.args[0]), list[Shelf]()
    for bag in bags:
        mask = family.mask(bag)
        if not shelves or ((shelves[-1].mask | mask) & family.ones).bit_count() > _PIECES_A_SHELF:
            shelves.append(Shelf(family))
        shelves[-1].bags.append(bag)
        shelves[-1].mask |= mask
    return tuple((shelf.mask, shelf) for shelf in shelves)


@operation("fitting")
def _fitting(_: Expr, shelf: Shelf, held: int) -> Any:
    return shelf[held]


def shelved(expr: Expr) -> Expr:
    expr = expr.map(shelved)
    test = expr.args[1].args[0] if expr.op == "for" and expr.args[1].op == "where" else expr
    if test is expr or test.op != "within" or test.args[0].data is not expr.data or ends_its_loop(expr.args[1]):
        return expr
    source, held, bags = expr.args[0], test.args[1], list_type(expr.args[0])
    # Only a table that seldom changes is worth sorting: not one that is made from the very bag that it is tested on.
    function = as_function(source)
    if bags.longest < _LONG or function is None or len(function[0]) > 1 or source.reads & held.reads:
        return expr
    if expr.data in held.free or not is_harmless(held):
        return expr
    row, mask, shelf = Var("row", t.List(t.INTERNAL, 2, exact=True)), Var("mask", held.type), Var("shelf", t.INTERNAL)
    # There are no more bags on all the shelves than in the table, so each is counted as holding one.
    fitting = Expr(
        "fitting", (local(shelf), Expr("only", (held, local(mask)), held.type)), evolve(bags, longest=1, exact=False)
    )
    clause = expr.with_args(fitting, expr.args[1].args[1])
    for position, var in ((1, shelf), (0, mask)):
        clause = Expr("let", (Expr("part", (local(row),), var.type, data=position), clause), t.INTERNAL, expr.span, var)
    return loop(row, Expr("shelved", (source,), t.List(row.type, bags.longest), source.span), clause, expr.span)
