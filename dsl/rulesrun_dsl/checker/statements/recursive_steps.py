"""A step that uses itself is written out once where it is first used, and its own uses call that."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from attrs import evolve, frozen

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.actions import refuse_guards
from rulesrun_dsl.checker.expressions.recursive_terms import acting_as, declared_depth
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.checker.signatures import Signature, UnderWay, Widened, settled
from rulesrun_dsl.checker.statements.step_bodies import check_step, gives_a_result
from rulesrun_dsl.diagnostics import Diagnostic, Label, RulesError, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import stored
from rulesrun_dsl.model.expressions import Expr, Var, VariableRead, ZoneRead, local
from rulesrun_dsl.model.statements import Assign, Let, Phase, Recur, Recursive, Statements, Turns, walk


@frozen
class _Step(UnderWay):
    """Each call puts who is acting and its values in the `inputs`. Of a zone it gives only the owner."""

    label: object
    first_values: Sequence[Expr]
    inputs: Sequence[VariableRead]
    result: VariableRead | None


def run_recursive(
    scope: Scope, name: s.Name, step: s.Step, values: Sequence[Expr]
) -> tuple[Statements, VariableRead | None]:
    if isinstance(inside := scope.recursions.get(name.text), _Step):
        return _again(scope, name, inside, values)
    assert step.depth
    symbols, most, passed = scope.context.symbols, declared_depth(scope, step.depth), _passed(scope, values, values)
    noted, kept, asked = len(symbols.occurrences), len(symbols.scratch), dict(symbols.asked)

    def attempt(signature: Signature) -> tuple[tuple[_Step, Recursive], t.Type | None]:
        del symbols.occurrences[noted:], symbols.scratch[kept:]
        symbols.asked.clear()
        symbols.asked.update(asked)
        with _on_trial(scope.context.reporter.problems):
            inputs = [symbols.scratch_variable("value", type, name.span) for type in signature.parameters]
            result = symbols.scratch_variable(name.text, signature.result, step.name.span) if signature.result else None
            made = _Step(signature, object(), values, inputs, result)
            inner, lets = _inside(scope.entering(name), step, made)
            checked = check_step(inner, step)
            refuse_guards(checked.head, "cannot open a step that uses itself", "put it before the step is used")
            is_last = signature.result == signature.with_room_for(checked.result_type)
            body = (*lets, *checked.head, *checked.finished(result)) if is_last else ()
        return (made, Recursive(name.text, made.label, most, body, span=step.name.span)), checked.result_type

    (made, whole), signature = settled([each.type for each in passed], gives_a_result(step), attempt, step.name.span)
    if turns := next((each for each in walk(whole.body) if isinstance(each, Phase | Turns)), None):
        raise mistake("a step that uses itself cannot hold a phase, or turns", turns.span)
    return [*_given(made, list(map(stored, passed, signature.parameters))), whole], made.result


@contextmanager
def _on_trial(problems: list[Diagnostic]) -> Iterator[None]:
    """The mistakes in it are raised and not kept, since they may come only of a wrong guess at a type."""
    known = len(problems)
    try:
        yield
        if found := problems[known:]:
            raise RulesError(found)
    except (RulesError, Widened):
        del problems[known:]
        raise


def _passed(scope: Scope, values: Sequence[Expr], first_values: Sequence[Expr]) -> list[Expr]:
    passed = []
    for value, first in zip(values, first_values, strict=True):
        if not isinstance(first, ZoneRead):
            passed.append(value)
        elif isinstance(value, ZoneRead) and value.zone is first.zone:
            passed.append(value.index)
        else:
            others = [Label(first.span, "it is first given this")]
            raise mistake(f"this must be a zone called `{first.zone.name}` each time", value.span, others=others)
    return [*passed, scope.actor] if scope.me else passed


def _given(step: _Step, passed: Sequence[Expr]) -> Statements:
    return list(map(Assign, step.inputs, passed))


def _inside(scope: Scope, node: s.Step, step: _Step) -> tuple[Scope, list[Let]]:
    names = [*(node.parameters or ()), s.Name("me")]
    lets = [Let(Var(name.text, each.type, name.span), each) for name, each in zip(names, step.inputs, strict=False)]
    for name, first, let in zip(names, step.first_values, lets, strict=False):
        scope = scope.binding(name, first.with_args(local(let.var)) if isinstance(first, ZoneRead) else local(let.var))
    scope = acting_as(scope, local(lets[-1].var)) if scope.me else scope
    recursions = {**scope.recursions, node.name.text: step}
    # A `cancel` could not find its way out through the calls.
    return evolve(scope, recursions=recursions, calls_outside=len(scope.calls), cancels=None), lets


def _again(scope: Scope, name: s.Name, step: _Step, values: Sequence[Expr]) -> tuple[Statements, VariableRead | None]:
    passed = step.signature.passed(_passed(scope, values, step.first_values)[: len(step.inputs)])
    into = step.result and scope.context.symbols.scratch_variable(name.text, step.result.type, name.span)
    return [*_given(step, passed), Recur(step.label, step.result, into, span=name.span)], into
