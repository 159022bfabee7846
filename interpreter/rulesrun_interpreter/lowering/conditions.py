"""Whether a change has made a trigger's condition true."""

from __future__ import annotations

from collections.abc import Callable

from attrs import frozen

from rulesrun_dsl.model.builders.conditions import negated, truth_of
from rulesrun_dsl.model.expressions import Var, local
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.program import Trigger
from rulesrun_dsl.model.statements import Block, For, If, Let, Statement


@frozen
class Test:
    """The condition as it is `before` one change, and `after` it."""

    trigger: Trigger
    before: Let
    after: Let

    @staticmethod
    def of(trigger: Trigger) -> Test:
        assert trigger.condition
        type = trigger.condition.type
        return Test(trigger, Let(Var("held", type), trigger.condition), Let(Var("holds", type), trigger.condition))

    def if_it_came_true(self, fire: Callable[..., Block]) -> Statement:
        """`fire` is given the item for which it did, if the trigger goes through a list."""
        held, holds = local(self.before.var), local(self.after.var)
        if not self.trigger.parameters:
            return If(truth_of(Op.AND, holds, negated(held)), fire())
        item = Var("item", self.trigger.parameters[0].type)
        return For(item, holds, (If(negated(truth_of(Op.MEMBER, local(item), held)), fire(local(item))),))
