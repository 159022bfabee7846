"""Steps: where they are used, their own variables, and their results."""

from __future__ import annotations

from functools import partial
from typing import Self

from attrs import Factory, define, evolve, frozen

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.actions import split_head, with_reactions
from rulesrun_dsl.checker.declarations.stores import starting_value
from rulesrun_dsl.checker.expressions.names import called
from rulesrun_dsl.checker.reporter import already_reported
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.diagnostics import Label, RulesError, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import negated
from rulesrun_dsl.model.builders.conversions import convert, in_64_bits, mismatch
from rulesrun_dsl.model.builders.locals import shared
from rulesrun_dsl.model.expressions import Args, Expr, VariableRead, const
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
)
from rulesrun_dsl.model.values import Value
from rulesrun_dsl.source import Span


@frozen(eq=False)
class Returning(Statement):
    """A `return`, until the type of all the results of its step is known."""

    label: object
    value: Expr | None

    def expressions(self) -> Args:
        return (self.value,) if self.value else ()

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, value=self.value and change(self.value))


def check_run_step(scope: Scope, node: s.RunStep) -> Statements:
    rules, name = scope.context.rules, node.name
    if not isinstance(step := rules.terms.get(name.text), s.Step):
        if step or name.text in rules.actions:
            hint = "its value is not used" if step else f"to offer it, write `choose {name.text}`"
            raise mistake(f"`{name.text}` is {'a term' if step else 'an action'}, not a step", name.span, hint)
        steps = [key for key, each in rules.terms.items() if isinstance(each, s.Step)]
        raise scope.context.reporter.unknown("step", name, [*steps, "cancel", "return"])
    return _run(scope, name, step, node.arguments)[0]


def _run(
    scope: Scope, name: s.Name, step: s.Step, arguments: tuple[s.Node, ...] | None
) -> tuple[Statements, Expr | None]:
    """The step, written out; and what has its result afterwards, if it gives one."""
    context, label, lets = scope.context, object(), list[Let]()
    context.symbols.refer(name, "step", step.name.span, doc=step.doc)
    inner = called(scope, name, step, arguments, lets)
    problems = len(context.reporter.problems)
    head, body = split_head(evolve(inner, returns=label).block(step.body))
    returns = [each for each in walk(body) if isinstance(each, Returning) and each.label is label]
    result = None
    if returns:
        is_whole = len(context.reporter.problems) == problems
        try:
            result = _result(inner, step, returns, is_whole and not _always_leaves(body))
            body = (Cancellable("return", label, _with_returns(body, label, result), returns=True, span=step.span),)
        except RulesError as error:
            raise inner.located(error) from None
        context.symbols.refer(name, "step", step.name.span, result.type if result else None, step.doc)
    if name.text not in context.rules.actions and name.text not in context.rules.asked:
        body = with_reactions(inner, name.text, body)
    # A trigger that cancels the step leaves it with the plainest result: no, 0 or none.
    start = [Assign(result, const(result.type, _plainest(result.type)))] if result else []
    return [*lets, *head, *start, *body], result


def _plainest(type: t.Type) -> Value:
    return None if isinstance(type, t.Maybe) else t.any_value(type)


def _result(scope: Scope, step: s.Step, returns: list[Returning], can_run_out: bool) -> VariableRead | None:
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
    return scope.context.symbols.scratch_variable(
        name, evolve(type, exact=False) if isinstance(type, t.List) else type, step.name.span
    )


def _can_be_cancelled(scope: Scope, name: str) -> bool:
    return any(
        isinstance(trigger.event, s.Around)
        and s.Name(name) in trigger.event.names
        and any(isinstance(each, s.Cancel) for each in s.descendants(trigger))
        for trigger in scope.context.rules.triggers.values()
    )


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
            made.append(Assign(result, convert(each.value, result.type), span=each.span))
        made.append(Cancel(label, span=each.span))
    return tuple(made)


def check_return(scope: Scope, node: s.Return) -> Statements:
    if scope.returns is None:
        raise mistake("`return` belongs in a step", node.word.span, "put the rest under an `if`, or make this a step")
    return [Returning(scope.returns, in_64_bits(scope.value(node.value)) if node.value else None, span=node.span)]


def check_own_variable(scope: Scope, node: s.OwnVariable) -> tuple[Scope, Statements]:
    type, value = starting_value(scope, node.name.text, node.type, node.initial, node.span)
    variable = scope.context.symbols.scratch_variable(node.name.text, type, node.name.span)
    return scope.binding(node.name, variable), [Assign(variable, value, span=node.span)]


def with_steps_run(scope: Scope, node: s.Node) -> tuple[Statements, Scope, s.Node]:
    runner = _Runner(scope)
    match node:
        case s.Let(value=value) | s.Assign(value=value) | s.Return(value=s.Node() as value) if runner.is_in(value):
            node = evolve(node, value=runner.named(value))
        case s.OwnVariable(initial=s.Node() as value) if runner.is_in(value):
            node = evolve(node, initial=runner.named(value))
        case s.If(condition=value) if runner.is_in(value):
            node = evolve(node, condition=runner.named(value))
    return runner.statements, runner.scope, node


@define
class _Runner:
    """Takes the steps out of a value, where it is sure how often each is to run."""

    scope: Scope
    statements: Statements = Factory(list)

    def _step(self, node: s.Node) -> tuple[s.Name, s.Step] | None:
        name = node.name if isinstance(node, s.Call) else node
        if not isinstance(name, s.Name) or (name is node and name.text in self.scope.locals):
            return None
        step = self.scope.context.rules.terms.get(name.text)
        return (name, step) if isinstance(step, s.Step) else None

    def is_in(self, node: s.Node) -> bool:
        match node:
            case s.Not(operand) | s.Minus(operand):
                return self.is_in(operand)
            case s.Binary(left, _, right):
                return self.is_in(left) or self.is_in(right)
        return self._step(node) is not None

    def named(self, node: s.Node) -> s.Node:
        match node:
            case s.Not(operand) | s.Minus(operand):
                return evolve(node, operand=self.named(operand))
            case s.Binary(_, "and" | "or", right) if self.is_in(right):
                return self._name_for(self._lazily(node), node.span)
            case s.Binary(left, _, right) if self.is_in(right):
                return evolve(node, left=self._as_it_is_now(self.named(left)), right=self.named(right))
            case s.Binary(left):
                return evolve(node, left=self.named(left))
        if (found := self._step(node)) is None:
            return node
        name, step = found
        statements, result = _run(self.scope, name, step, node.arguments if isinstance(node, s.Call) else None)
        if result is None and any(isinstance(each, s.Return) and each.value for each in s.descendants(step)):
            raise already_reported()
        if result is None:
            raise mistake(f"`{name.text}` is a step, and has no value", name.span, "give it one with `return VALUE`")
        self.statements += statements
        self.scope.note(node, result)
        return self._name_for(result, node.span)

    def _as_it_is_now(self, node: s.Node) -> s.Node:
        """A step further right may change what this reads."""
        value, lets = self.scope.value(node), list[Let]()
        if not value.reads:
            return node
        value = shared(value, "left", lets, node.span)
        self.statements += lets
        return self._name_for(value, node.span)

    def _lazily(self, node: s.Binary) -> Expr:
        """The steps on the right run only if the left does not settle it."""
        left = self.named(node.left)
        holds = self.scope.context.symbols.scratch_variable(node.operator, t.TRUTH, node.span)
        self.statements.append(Assign(holds, self.scope.typed(left, t.TRUTH), span=node.left.span))
        rest = _Runner(self.scope)
        right = rest.named(node.right)
        then = (*rest.statements, Assign(holds, rest.scope.typed(right, t.TRUTH), span=node.right.span))
        self.statements.append(If(holds if node.operator == "and" else negated(holds), then))
        self.scope.note(node, holds)
        return holds

    def _name_for(self, value: Expr, span: Span) -> s.Name:
        # No file can write this name, since it has a space.
        name = s.Name(f"result {len(self.scope.locals)}", span=span)
        self.scope = evolve(self.scope, locals={**self.scope.locals, name.text: value})
        return name
