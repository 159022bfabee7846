"""The passes in their order, and what runs them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate, groupby

from attrs import frozen

from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.model.evaluator import Evaluator
from rulesrun_dsl.model.expressions import Expr
from rulesrun_dsl.model.statements import Block, walk
from rulesrun_interpreter.ir.unit import Unit
from rulesrun_interpreter.passes import (
    fusion,
    hoisting,
    inlining,
    lazy_hoisting,
    masking,
    memoisation,
    metering,
    move_caching,
    nesting,
    subset_index,
    tabulation,
    unrolling,
)
from rulesrun_interpreter.passes.simplify import Simplifier

# The parts of costly values that are taken through the passes: no more, so that loading stays quick.
MOST_OPTIMISED = 50_000


@frozen(eq=False)
class ValuePass:
    """From one expression to another. It is run on each that is costly, and is given the passes that follow it."""

    name: str
    run: Callable[[Expr, Pipeline], Expr]


@frozen(eq=False)
class UnitPass:
    name: str
    run: Callable[[Unit, Evaluator], None]


Pass = ValuePass | UnitPass


def _simplify(expr: Expr, rest: Pipeline) -> Expr:
    return Simplifier(rest.evaluator).value(expr)


def _simplify_segments(unit: Unit, evaluator: Evaluator) -> None:
    for segment in unit.segments:
        segment.body = Simplifier(evaluator).block(segment.body)


PASSES: list[Pass] = [
    UnitPass("move_caching", lambda unit, _: move_caching.cache_moves(unit)),
    ValuePass("simplify", _simplify),
    ValuePass("masking", lambda expr, _: masking.masked(expr)),
    ValuePass("tabulation", lambda expr, _: tabulation.tabulated(expr)),
    ValuePass("subset_index", lambda expr, _: subset_index.indexed(expr)),
    ValuePass("simplify", _simplify),
    ValuePass("memoisation", lambda expr, rest: memoisation.memoised(expr, rest.value)),
    ValuePass("fusion", lambda expr, _: fusion.fused(expr)),
    ValuePass("simplify", _simplify),
    ValuePass("hoisting", lambda expr, _: hoisting.hoisted(expr)),
    ValuePass("lazy_hoisting", lambda expr, _: lazy_hoisting.lazily_hoisted(expr)),
    ValuePass("unrolling", lambda expr, _: unrolling.unrolled(expr)),
    ValuePass("simplify", _simplify),
    UnitPass("inlining", lambda unit, _: inlining.inline(unit)),
    UnitPass("simplify", _simplify_segments),
]


def prepare(unit: Unit, passes: Sequence[Pass]) -> list[Expr]:
    """Make a unit ready for a back end, and give the values that had to go without the passes.

    Steps are counted last, so work that a pass removes costs nothing.
    """
    nesting.refuse_deep_loops(unit)
    evaluator, left_out = Evaluator(), list[Expr]()
    for of_values, group in groupby(passes, lambda each: isinstance(each, ValuePass)):
        run = list(group)
        if of_values:
            left_out += Pipeline([each for each in run if isinstance(each, ValuePass)], evaluator).unit(unit)
        for each in run:
            if isinstance(each, UnitPass):
                each.run(unit, evaluator)
    metering.meter(unit)
    return left_out


def prepared(expr: Expr, passes: Sequence[Pass]) -> Expr:
    """The same, for a value that is worked out apart from play."""
    nesting.refuse_deep_value(expr)
    if expr.size <= MOST_OPTIMISED:
        expr = Pipeline([each for each in passes if isinstance(each, ValuePass)], Evaluator()).if_costly(expr) or expr
    return metering.metered(expr)


@frozen
class Pipeline:
    """Takes each expression through all of its passes before it starts on the next."""

    passes: Sequence[ValuePass]
    evaluator: Evaluator

    def unit(self, unit: Unit) -> list[Expr]:
        """Gives the costly values that are left as they were."""
        left_out, beyond_means = list[Expr](), _beyond_means(unit)

        def change(expr: Expr) -> Expr:
            changed = None if id(expr) in beyond_means else self.if_costly(expr)
            if changed is None:
                left_out.append(expr)
            return changed or expr

        def block(statements: Block) -> Block:
            return tuple(each.with_expressions(change).with_blocks(block) for each in statements)

        for segment in unit.segments:
            segment.body = block(segment.body)
        for listing in unit.listings.values():
            listing.moves = change(listing.moves)
        return left_out

    def if_costly(self, expr: Expr) -> Expr | None:
        """None if the passes make it longer than the limit on chains."""
        try:
            return self.value(expr) if self.passes and memoisation.is_costly(expr) else expr
        except RulesError:
            return None

    def value(self, expr: Expr) -> Expr:
        for done, each in enumerate(self.passes, 1):
            expr = each.run(expr, Pipeline(self.passes[done:], self.evaluator))
        return expr


def _beyond_means(unit: Unit) -> dict[int, Expr]:
    """By identity, the largest costly values, which are left out so that all the rest can be afforded."""
    values = [expr for segment in unit.segments for each in walk(segment.body) for expr in each.expressions()]
    values += [listing.moves for listing in unit.listings.values()]
    if sum(each.size for each in values) <= MOST_OPTIMISED:
        return {}
    costly = sorted(filter(memoisation.is_costly, values), key=lambda each: each.size)
    totals = accumulate(each.size for each in costly)
    return {id(each): each for each, total in zip(costly, totals, strict=True) if total > MOST_OPTIMISED}
