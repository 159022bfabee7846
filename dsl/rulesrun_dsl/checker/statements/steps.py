"""Where steps are used, on a line of their own or for their results; and their own variables."""

from __future__ import annotations

from attrs import Factory, define, evolve

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.stores import starting_value
from rulesrun_dsl.checker.expressions.names import called, given_values
from rulesrun_dsl.checker.reporter import already_reported
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.checker.statements.recursive_steps import run_recursive
from rulesrun_dsl.checker.statements.step_bodies import check_step, gives_a_result
from rulesrun_dsl.checker.statements.windows import window
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import negated
from rulesrun_dsl.model.builders.locals import shared
from rulesrun_dsl.model.expressions import Expr
from rulesrun_dsl.model.statements import (
    Assign,
    If,
    Let,
    Statements,
)
from rulesrun_dsl.source import Span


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
    symbols, lets = scope.context.symbols, list[Let]()
    symbols.refer(name, "step", step.name.span, doc=step.doc)
    opening = window(scope, name)
    if step.depth:
        statements, result = run_recursive(scope, name, step, given_values(scope, name, step, arguments))
    else:
        checked = check_step(called(scope, name, step, arguments, lets), step)
        result = checked.result_variable(checked.result_type)
        statements = [*lets, *checked.head, *checked.finished(result)]
    symbols.refer(name, "step", step.name.span, result.type if result else None, step.doc)
    return [*opening, *statements], result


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
        if result is None and gives_a_result(step):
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
