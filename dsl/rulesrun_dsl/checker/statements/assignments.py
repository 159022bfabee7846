"""`=`, `+=` and `-=`."""

from __future__ import annotations

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.expressions import zones
from rulesrun_dsl.checker.expressions.operators import combined
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.diagnostics import did_you_mean, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import in_64_bits, stored
from rulesrun_dsl.model.builders.locals import pinned, shared
from rulesrun_dsl.model.builders.numbers import arithmetic
from rulesrun_dsl.model.builders.queries import yielding
from rulesrun_dsl.model.builders.stores import over_variables
from rulesrun_dsl.model.editions import each_assigns_at_once
from rulesrun_dsl.model.expressions import (
    CHANCE,
    HEADS,
    Collect,
    Collector,
    Expr,
    Loop,
    Var,
    VariableRead,
    ZoneRead,
    const,
    number,
)
from rulesrun_dsl.model.folding import make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.statements import Assign, Let, Statement, Statements
from rulesrun_dsl.model.stores import Variable


def check_assign(scope: Scope, node: s.Assign) -> list[Statement]:
    if isinstance(node.target, s.Each):
        return _assign_each(scope, node, node.target)
    if isinstance(node.target, s.Name) and not zones.is_known(scope, node.target.text):
        known = [name for name, each in scope.context.rules.components.items() if isinstance(each, s.Variable)]
        hint = did_you_mean(node.target.text, known) or "declare it in `components:`, or name a value with `let`"
        raise scope.context.reporter.unknown("variable", node.target, known, hint)
    target = scope.value(node.target)
    if isinstance(target, ZoneRead):
        raise mistake("a zone is not given a value", node.target.span, "pieces get there by `move` or `deal`")
    if isinstance(target, VariableRead) and target.variable.is_scratch and _is_local(scope, node.target, target):
        return _assigned(node, target, scope.value(node.value, target.type))
    is_named = isinstance(node.target, s.Name) and node.target.text in {*scope.locals, *scope.context.rules.terms}
    if not isinstance(target, VariableRead) or target.variable.own or is_named:
        hint = "only a variable from `components:` can, or one that is made with `variable`"
        if isinstance(node.target, s.Field):
            hints = {"score": "write `award POINTS to PLAYER for LINE`", "eliminated": "write `eliminate PLAYER`"}
            hint = hints.get(node.target.name.text, "a piece's state is changed with `set NAME of ZONE to VALUE`")
        raise mistake(f"`{node.target.span.text}` cannot be changed", node.target.span, hint)
    return _assigned(node, target, scope.value(node.value, target.type))


def _assigned(node: s.Assign, target: VariableRead, value: Expr) -> Statements:
    lets: list[Let] = []
    if node.operator != "=":
        target = pinned(target, lets)
        value = combined(node.operator[0], target, value, node.span)
    return [*lets, Assign(target, stored(value, target.variable.type, node.value.span), span=node.span)]


def _assign_each(scope: Scope, node: s.Assign, each: s.Each) -> Statements:
    """Every owner's value is worked out before any changes, and chance is drawn once an owner."""
    variable, span = zones.each_store(scope, each, s.Variable), node.span
    assert isinstance(variable, Variable)
    value, lets = scope.value(node.value, variable.type), list[Let]()
    if not value.reads & {variable, HEADS} or not each_assigns_at_once(scope.context.edition):
        return over_variables(variable, span, lambda target: _assigned(node, target, value))
    if CHANCE not in value.reads:
        once = shared(value, "value", lets, span)
        return [*lets, *over_variables(variable, span, lambda target: _assigned(node, target, once))]
    owners = const(t.List(t.NUMBER), tuple(range(variable.count)), span)
    draws = Loop(Var("owner", t.NUMBER), owners, yielding(in_64_bits(value)), span)
    drawn = shared(Collect(Collector.LIST, draws, t.List(value.type, variable.count), span), "values", lets, span)

    def own_draw(target: VariableRead) -> Statements:
        position = arithmetic("+", target.index, number(1))
        return _assigned(node, target, make(Op.ITEM, [drawn, position], value.type, value.span))

    return [*lets, *over_variables(variable, span, own_draw)]


def _is_local(scope: Scope, node: s.Node, variable: VariableRead) -> bool:
    return isinstance(node, s.Name) and node.text == variable.variable.name and node.text in scope.locals
