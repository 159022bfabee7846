"""Statements that stand in a block only until it is cut into segments."""

from __future__ import annotations

from typing import Self

from attrs import define, evolve, frozen

from rulesrun_dsl.model.expressions import Args
from rulesrun_dsl.model.program import Trigger
from rulesrun_dsl.model.statements import Bare, Block, Change, Statement
from rulesrun_interpreter.ir.statements import Segment


@frozen(eq=False)
class RunTrigger(Statement):
    trigger: Trigger
    arguments: Args

    def expressions(self) -> Args:
        return self.arguments

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, arguments=tuple(map(change, self.arguments)))


@frozen(eq=False)
class Drain(Bare):
    """Run the queued triggers."""


@define(eq=False)
class Routine:
    """An action, trigger or effect. Unless its segment is plain, it goes back by the stack of returns."""

    segment: Segment
    block: Block
    times_written_in: int = 0


@frozen(eq=False)
class Run(Statement):
    routine: Routine
    arguments: Args

    def expressions(self) -> Args:
        return self.arguments

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, arguments=tuple(map(change, self.arguments)))
