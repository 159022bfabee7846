"""Windows, in which the players may use the groups of actions that are open at any time."""

from __future__ import annotations

from typing import NamedTuple

from attrs import evolve

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.expressions.calls import actions_called
from rulesrun_dsl.checker.regions import Region
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import negated, truth_of
from rulesrun_dsl.model.builders.numbers import arithmetic
from rulesrun_dsl.model.builders.stores import read_variable
from rulesrun_dsl.model.expressions import NO, YES, Around, Var, VariableRead, const, local, number
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.program import Action
from rulesrun_dsl.model.statements import Assign, Choose, If, IfAble, Let, Statements, While
from rulesrun_dsl.source import NOWHERE
from rulesrun_dsl.syntax.declarations import CARRY_ON


class _Round(NamedTuple):
    """How far a window has gone round the table. No window opens inside another, so all share these."""

    still_to_pass: VariableRead
    onward: VariableRead
    has_passed: VariableRead


def _round(context: Context) -> _Round:
    types = {"still to pass": t.NUMBER, "next to be asked": context.player, "passed": t.TRUTH}
    return context.lazy.once(
        "windows",
        s.Name(""),
        lambda: _Round(*(context.symbols.scratch_variable(name, type, NOWHERE) for name, type in types.items())),
    )


def window(scope: Scope, before: s.Node) -> Statements:
    """That which opens before a decision, or before a step of this name: round the table until all pass in a row."""
    context = scope.context
    groups = {
        group: each
        for group, each in context.rules.windows.items()
        if not isinstance(before, s.Name) or any(step.text == before.text for step in each.steps or ())
    }
    if not groups or scope.region is not Region.FLOW or scope.is_reacting:
        return []
    span, seats = next(iter(groups.values())).span, len(context.symbols.players.names)
    actions = tuple(name for group in groups for name in actions_called(context, s.Name(group)))
    (waiting, onward, passed), player = _round(context), Var("asked", context.player)
    asking = (
        Assign(passed, NO),
        Choose(tuple(dict.fromkeys((*actions, CARRY_ON))), local(player), is_window=True, span=span),
        If(negated(passed), (Assign(waiting, number(seats)),)),
    )
    is_out = read_variable(context.symbols.own.eliminated, player=local(player))
    one_seat = (
        Let(player, onward),
        Assign(onward, Around(local(player), number(1), seats, context.player)),
        Assign(waiting, arithmetic("-", waiting, number(1)).retyped(t.NUMBER)),
        If(negated(is_out), (IfAble(actions, player, asking),)),
    )
    return [
        Assign(onward, scope.me or const(context.player, 0)),
        Assign(waiting, number(seats)),
        While(truth_of(Op.LESS, number(0), waiting), one_seat),
    ]


def check_windows(context: Context) -> None:
    rules = context.rules
    if rules.windows:
        _round(context)
    steps = {name: each for name, each in rules.terms.items() if isinstance(each, s.Step)}
    for name in (name for each in rules.windows.values() for name in each.steps or ()):
        if step := steps.get(name.text):
            context.symbols.refer(name, "step", step.name.span, doc=step.doc)
        else:
            is_offered = name.text in rules.actions or name.text in rules.groups
            hint = "a window opens before each decision of the flow anyway" if is_offered else ""
            context.reporter.report(context.reporter.unknown("step", name, steps, hint))


def noting_a_pass(context: Context, action: Action) -> Action:
    """`carry_on` tells a window that the player has passed."""
    if action.name != CARRY_ON or not context.rules.windows:
        return action
    if action.parameters or action.head:
        title = f"`{CARRY_ON}` lets a window pass, and so must always be legal"
        raise mistake(title, action.span, "give this action another name")
    return evolve(action, body=(Assign(_round(context).has_passed, YES), *action.body))
