"""`=`, `+=` and `-=`."""

from __future__ import annotations

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.expressions import zones
from rulesrun_dsl.checker.expressions.operators import combined
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.diagnostics import did_you_mean, mistake
from rulesrun_dsl.model.builders.conversions import stored
from rulesrun_dsl.model.builders.locals import pinned
from rulesrun_dsl.model.builders.stores import over_variables
from rulesrun_dsl.model.expressions import VariableRead, ZoneRead
from rulesrun_dsl.model.statements import Assign, Let, Statement
from rulesrun_dsl.model.stores import Variable


def check_assign(scope: Scope, node: s.Assign) -> list[Statement]:
    lets: list[Let] = []

    def assign(target: VariableRead) -> list[Statement]:
        value = scope.value(node.value, target.type)
        if node.operator != "=":
            target = pinned(target, lets)
            value = combined(node.operator[0], target, value, node.span)
        return [Assign(target, stored(value, target.variable.type, node.value.span), span=node.span)]

    if isinstance(node.target, s.Each):
        variable = zones.each_store(scope, node.target, s.Variable)
        assert isinstance(variable, Variable)
        return over_variables(variable, node.span, assign)
    if isinstance(node.target, s.Name) and not zones.is_known(scope, node.target.text):
        known = [name for name, each in scope.context.rules.components.items() if isinstance(each, s.Variable)]
        hint = did_you_mean(node.target.text, known) or "declare it in `components:`, or name a value with `let`"
        raise scope.context.reporter.unknown("variable", node.target, known, hint)
    target = scope.value(node.target)
    if isinstance(target, ZoneRead):
        raise mistake("a zone is not given a value", node.target.span, "pieces get there by `move` or `deal`")
    is_named = isinstance(node.target, s.Name) and node.target.text in {*scope.locals, *scope.context.rules.terms}
    if not isinstance(target, VariableRead) or target.variable.own or is_named:
        hint = "only a variable from `components:` can"
        if isinstance(node.target, s.Field):
            hints = {"score": "write `award POINTS to PLAYER for LINE`", "eliminated": "write `eliminate PLAYER`"}
            hint = hints.get(node.target.name.text, "a piece's state is changed with `set NAME of ZONE to VALUE`")
        raise mistake(f"`{node.target.span.text}` cannot be changed", node.target.span, hint)
    made = assign(target)
    return [*lets, *made]
