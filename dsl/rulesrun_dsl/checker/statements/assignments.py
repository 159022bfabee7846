"""`=`, `+=` and `-=`, and `spend` from a variable."""

from __future__ import annotations

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.expressions import zones
from rulesrun_dsl.checker.expressions.operators import combined
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.diagnostics import did_you_mean, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_number, convert, in_64_bits, mismatch, stored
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
from rulesrun_dsl.model.statements import Assign, Let, Pay, Statement, Statements
from rulesrun_dsl.model.stores import Variable


def check_assign(scope: Scope, node: s.Assign) -> list[Statement]:
    if isinstance(node.target, s.Each):
        return _assign_each(scope, node, node.target)
    target = _changeable(scope, node.target)
    return _assigned(node, target, scope.value(node.value, target.type))


def _changeable(scope: Scope, node: s.Node) -> VariableRead:
    if isinstance(node, s.Name) and not zones.is_known(scope, node.text):
        known = [name for name, each in scope.context.rules.components.items() if isinstance(each, s.Variable)]
        hint = did_you_mean(node.text, known) or "declare it in `components:`, or name a value with `let`"
        raise scope.context.reporter.unknown("variable", node, known, hint)
    target = scope.value(node)
    if isinstance(target, ZoneRead):
        raise mistake("a zone is not given a value", node.span, "pieces get there by `move` or `deal`")
    if isinstance(target, VariableRead) and target.variable.is_scratch and _is_local(scope, node, target):
        return target
    is_named = isinstance(node, s.Name) and node.text in {*scope.locals, *scope.context.rules.terms}
    if not isinstance(target, VariableRead) or target.variable.own or is_named:
        hint = "only a variable from `components:` can, or one that is made with `variable`"
        if scope.is_reacting and isinstance(node, s.Name) and node.text in scope.locals:
            hint = "a move's arguments stay as they were chosen; a trigger before a step can change the step's values"
        if isinstance(node, s.Field):
            hints = {"score": "write `award POINTS to PLAYER for LINE`", "eliminated": "write `eliminate PLAYER`"}
            hint = hints.get(node.name.text, "a piece's state is changed with `set NAME of ZONE to VALUE`")
        raise mistake(f"`{node.span.text}` cannot be changed", node.span, hint)
    return target


def spends_a_variable(scope: Scope, node: s.Spend) -> bool:
    source = node.source
    if isinstance(source, s.Name) and not zones.is_known(scope, source.text):
        return node.destination is None
    if zones.is_several(scope, source) or zones.mentions_box(scope, source):
        return False
    value = scope.value(source)
    return isinstance(value, VariableRead) or isinstance(value.type, t.Number)


def check_spend_of_variable(scope: Scope, node: s.Spend) -> Statements:
    lets, span = list[Let](), node.span
    source = pinned(_spendable(scope, node.source), lets)
    if isinstance(source.type, t.Bag):
        cost = convert(scope.value(node.pieces, source.type), source.type)
    else:
        cost, type = as_number(scope.value(node.pieces, t.NUMBER))
        cost = cost if type.low >= 0 else make(Op.QUANTITY, [cost], t.Number(0, max(0, type.high)), node.pieces.span)
    cost = shared(cost, "cost", lets, span)
    reason = scope.value(node.reason) if node.reason else None
    left = stored(combined("-", source, cost, span), source.type, span)
    if node.destination is None:
        return [*lets, Pay(source, left, cost, reason, span=span)]
    if node.destination.bottom:
        raise mistake("a variable has no bottom", node.destination.span, "only a pile has")
    if isinstance(scope.value(node.destination.zone), ZoneRead):
        hint = "leave out `to`, or name another variable"
        raise mistake("what is spent from a variable cannot go to a zone", node.destination.span, hint)
    target = pinned(_spendable(scope, node.destination.zone), lets)
    more = stored(combined("+", target, cost, span), target.type, span)
    return [*lets, Pay(source, left, cost, reason, span=span), Pay(target, more, span=span)]


def _spendable(scope: Scope, node: s.Node) -> VariableRead:
    variable = _changeable(scope, node)
    if not isinstance(variable.type, t.Number | t.Bag):
        raise mismatch(variable, "a number or a bag", node.span)
    return variable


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
