"""Passes over the intermediate form, one to a file. None changes how a game plays: only how much work that takes."""

from __future__ import annotations

from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.model.evaluator import Evaluator
from rulesrun_dsl.model.expressions import Expr
from rulesrun_dsl.model.statements import Block, with_blocks, with_expressions
from rulesrun_interpreter.ir.statements import Unit
from rulesrun_interpreter.passes import (
    fusion,
    hoisting,
    inlining,
    lazy_hoisting,
    masking,
    memoisation,
    metering,
    move_caching,
    subset_index,
    tabulation,
    unrolling,
)
from rulesrun_interpreter.passes.simplify import Simplifier

# A larger program is left as it is, so that loading stays quick.
_LARGEST_OPTIMISED = 50_000


def prepare(unit: Unit, optimise: bool) -> None:
    metering.refuse_deep_loops(unit)
    size = sum(inlining.size_of(each.body) for each in unit.segments) + sum(
        each.moves.size for each in unit.listings.values()
    )
    if optimise and size <= _LARGEST_OPTIMISED:
        optimiser = _Optimiser()
        unit.rewrite(optimiser.block, lambda moves: optimiser.value(move_caching.as_one_list(moves)))
        inlining.inline(unit)
        unit.rewrite(lambda block: Simplifier(optimiser.evaluator).block(block), lambda clause: clause)
    metering.meter(unit)


def prepared(expr: Expr, optimise: bool) -> Expr:
    """The same, for a value that is worked out apart from play."""
    metering.refuse_deep_value(expr)
    return metering.metered(_Optimiser().value(expr) if optimise and expr.size <= _LARGEST_OPTIMISED else expr)


class _Optimiser:
    def __init__(self) -> None:
        self.evaluator = Evaluator()

    def block(self, block: Block) -> Block:
        return tuple(with_blocks(with_expressions(each, self.value), self.block) for each in block)

    def value(self, expr: Expr) -> Expr:
        try:
            return self._optimised(expr) if memoisation.is_costly(expr) else expr
        except RulesError:
            # The passes have made it longer than the limit on chains.
            return expr

    def _optimised(self, expr: Expr) -> Expr:
        expr = self._simplified(subset_index.shelved(tabulation.tabulated(masking.masked(self._simplified(expr)))))
        return self._as_loops(memoisation.remembering(expr, self.evaluator, self._as_loops))

    def _as_loops(self, expr: Expr) -> Expr:
        return self._simplified(
            unrolling.unrolled(lazy_hoisting.shared(hoisting.hoisted(self._simplified(fusion.fused(expr)))))
        )

    def _simplified(self, expr: Expr) -> Expr:
        return Simplifier(self.evaluator).value(expr)
