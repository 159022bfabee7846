"""The inside of a step: its head, its result, and the triggers that are written in before and after it."""

from __future__ import annotations

from functools import partial
from typing import Self

from attrs import evolve, frozen

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.actions import reactions, split_head, triggers_around, with_reactions
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.diagnostics import Label, RulesError, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import in_64_bits, mismatch, stored
from rulesrun_dsl.model.builders.locals import renamed
from rulesrun_dsl.model.expressions import Args, Expr, Var, VariableRead, ZoneRead, const, local
from rulesrun_dsl.model.statements import (
    Ask,
    Assign,
    Block,
    Cancel,
    Cancellable,
    Change,
    End,
    If,
    Let,
    Phase,
    Statement,
    Statements,
    Turns,
    walk,
    with_all_expressions,
)
from rulesrun_dsl.model.values import Value


@frozen(eq=False)
class Returning(Statement):
    """A `return`, until the type of all the results of its step is known."""

    label: object
    value: Expr | None

    def expressions(self) -> Args:
        return (self.value,) if self.value else ()

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, value=self.value and change(self.value))


@frozen
class StepBody:
    """A step's lines, checked. `body` still has its `return`s as they were written."""

    scope: Scope
    step: s.Step
    head: Block
    body: Block
    result_type: t.Type | None
    # The values that a `before` trigger may change.
    changeable: tuple[Var, ...]

    def result_variable(self, type: t.Type | None) -> VariableRead | None:
        name = self.step.name
        return self.scope.context.symbols.scratch_variable(name.text, type, name.span) if type else None

    def finished(self, result: VariableRead | None) -> Block:
        """All but the head."""
        body, label = self.body, self.scope.returns
        if _returns_in(body, label):
            try:
                body = (Cancellable("return", label, _with_returns(body, label, result), True, span=self.step.span),)
            except RulesError as error:
                raise self.scope.located(error) from None
        if _has_own_triggers(self.scope, self.step):
            body = self._with_triggers(body)
        # A trigger that cancels the step leaves it with the plainest result: no, 0 or none.
        return (Assign(result, const(result.type, _plainest(result.type))), *body) if result else body

    def _with_triggers(self, body: Block) -> Block:
        scope, name, symbols = self.scope, self.step.name.text, self.scope.context.symbols
        body = (*body, *reactions(scope, "after", name))
        if not self.changeable:
            return with_reactions(scope, name, body)
        variables = {var: symbols.scratch_variable(var.name, var.type, var.span) for var in self.changeable}
        changed = {var: Var(var.name, var.type, var.span) for var in self.changeable}
        body = with_all_expressions(body, partial(renamed, names=changed))
        scope = evolve(scope, locals=scope.locals | {var.name: each for var, each in variables.items()})
        return (
            *(Assign(each, local(var)) for var, each in variables.items()),
            *with_reactions(scope, name, (*(Let(changed[var], each) for var, each in variables.items()), *body)),
        )


def check_step(scope: Scope, step: s.Step) -> StepBody:
    """`scope` has the step's values."""
    reporter, lets = scope.context.reporter, list[Let]()
    for name in _changed_by_triggers(scope, step):
        if (value := scope.locals[name.text]) and not isinstance(value, ZoneRead):
            scope, var = scope.with_var(name, t.roomy(value.type))
            lets.append(Let(var, in_64_bits(value)))
    scope, problems = evolve(scope, returns=object()), len(reporter.problems)
    head, body = split_head(scope.block(step.body))
    can_run_out = len(reporter.problems) == problems and not _always_leaves(body)
    try:
        type = _result_type(scope, step, _returns_in(body, scope.returns), can_run_out)
    except RulesError as error:
        raise scope.located(error) from None
    return StepBody(scope, step, (*lets, *head), body, type, tuple(each.var for each in lets))


def gives_a_result(step: s.Step) -> bool:
    return any(isinstance(each, s.Return) and each.value for each in s.descendants(step))


def _has_own_triggers(scope: Scope, step: s.Step) -> bool:
    """A move of the same name has them, if there is one."""
    return step.name.text not in scope.context.rules.actions and step.name.text not in scope.context.rules.asked


def _changed_by_triggers(scope: Scope, step: s.Step) -> list[s.Name]:
    triggers = triggers_around(scope, "before", step.name.text) if _has_own_triggers(scope, step) else []
    targets = [each.target for trigger in triggers for each in s.descendants(trigger) if isinstance(each, s.Assign)]
    return [name for name in step.parameters or () if name in targets]


def _returns_in(body: Block, label: object) -> list[Returning]:
    return [each for each in walk(body) if isinstance(each, Returning) and each.label is label]


def _plainest(type: t.Type) -> Value:
    return None if isinstance(type, t.Maybe) else t.any_value(type)


def _result_type(scope: Scope, step: s.Step, returns: list[Returning], can_run_out: bool) -> t.Type | None:
    name, values = step.name.text, [each.value for each in returns if each.value]
    if not values:
        return None
    if bare := next((each for each in returns if each.value is None), None):
        raise mistake(
            f"`{name}` has a result, and this gives none", bare.span, others=[Label(values[0].span, "as here")]
        )
    if can_run_out:
        raise mistake(f"`{name}` can come to its end with no result", step.name.span, "end it with `return VALUE`")
    type = values[0].type
    for value in values[1:]:
        if (wider := t.join(type, value.type)) is None:
            raise mismatch(value, f"{t.describe(type)}, like `{values[0].span.text}`,")
        type = wider
    if _can_be_cancelled(scope, name):
        plainest = t.of_constant(t.NUMBER, 0) if isinstance(type, t.Number) else type
        type = t.join(type, t.NONE if isinstance(type, t.Named | t.Piece) else plainest) or type
    return evolve(type, exact=False) if isinstance(type, t.List) else type


def _can_be_cancelled(scope: Scope, name: str) -> bool:
    triggers = triggers_around(scope, "before", name)
    return any(isinstance(each, s.Cancel) for trigger in triggers for each in s.descendants(trigger))


def _always_leaves(block: Block) -> bool:
    return any(
        isinstance(each, Returning | End | Cancel)
        or (isinstance(each, If | Ask) and all(map(_always_leaves, each.blocks())))
        for each in block
    )


def _with_returns(
    block: Block, label: object, result: VariableRead | None, inside: Phase | Turns | None = None
) -> Block:
    made: Statements = []
    for each in block:
        if not (isinstance(each, Returning) and each.label is label):
            scope = each if isinstance(each, Phase | Turns) else inside
            made.append(each.with_blocks(partial(_with_returns, label=label, result=result, inside=scope)))
            continue
        if inside:
            what = "phase" if isinstance(inside, Phase) else "turn"
            raise mistake(f"`return` cannot leave a {what}", each.span, "keep the result in a `variable`, and `end` it")
        if result and each.value:
            made.append(Assign(result, stored(each.value, result.type), span=each.span))
        made.append(Cancel(label, span=each.span))
    return tuple(made)


def check_return(scope: Scope, node: s.Return) -> Statements:
    if scope.returns is None:
        raise mistake("`return` belongs in a step", node.word.span, "put the rest under an `if`, or make this a step")
    return [Returning(scope.returns, in_64_bits(scope.value(node.value)) if node.value else None, span=node.span)]
