"""Statements name zones, one at a time or `each` of a kind."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from attrs import evolve

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.chosen_zones import as_choice
from rulesrun_dsl.checker.declarations.types import store_called
from rulesrun_dsl.checker.expressions.names import unknown_name
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.locals import shared
from rulesrun_dsl.model.builders.stores import over_zones
from rulesrun_dsl.model.expressions import Bind, Expr, Local, VariableRead, ZoneRead
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.statements import If, Let, Statement, Statements
from rulesrun_dsl.model.stores import BOX, Store, Zone
from rulesrun_dsl.source import Span


def is_box(scope: Scope, node: s.Node) -> bool:
    return isinstance(node, s.Name) and node.text == BOX and BOX not in scope.locals


def mentions_box(scope: Scope, node: s.Node) -> bool:
    """Whether it is the box, or may be under some condition."""
    if isinstance(node, s.Conditional):
        return mentions_box(scope, node.then) or mentions_box(scope, node.otherwise)
    return is_box(scope, node)


class _Undecided(Exception):
    """A statement has come to a zone that a condition chooses."""

    def __init__(self, span: Span, choice: Expr) -> None:
        self.span, self.choice = span, choice


def for_each_choice(scope: Scope, check: Callable[[Scope], Iterable[Statement]]) -> Statements:
    """A statement that names a zone by a condition is an `if`, with the statement for each zone under it."""
    try:
        return list(check(scope))
    except _Undecided as undecided:
        span, whole = undecided.span, undecided.choice

    def ways(choice: Expr) -> Statements:
        if isinstance(choice, ZoneRead):
            scope.context.quota.count_statements(1, span)
            return for_each_choice(evolve(scope, zones={**scope.zones, span: choice}), check)
        if isinstance(choice, Bind):
            return [Let(choice.var, choice.source), *ways(choice.body)]
        condition, then, otherwise = choice.args
        return [If(condition, tuple(ways(then)), tuple(ways(otherwise)), span=span)]

    return ways(whole)


def chosen(scope: Scope, node: s.Node, pieces: t.Type | None = None) -> Expr:
    """The value of what may be a zone. If a condition chooses the zone, it is the one now being checked for."""
    if node.span in scope.zones:
        return scope.zones[node.span]
    value = scope.value(node, pieces if mentions_box(scope, node) else None)
    if isinstance(node, s.Index) and value.op is Op.ITEM and not isinstance(value.args[0], ZoneRead):
        row = chosen(scope, node.owner)
        return (
            value.with_args(row, value.args[1]) if isinstance(row, ZoneRead) and isinstance(row.type, t.List) else value
        )
    choice = as_choice(value, scope.context.symbols.chosen_zones)
    if choice and not isinstance(choice, ZoneRead):
        raise _Undecided(node.span, choice)
    return choice or value


def zone(scope: Scope, node: s.Node, pieces: t.Type | None = None) -> ZoneRead:
    """One zone. `pieces` says which part of the box is meant."""
    if is_several(scope, node):
        hint = "say whose" if isinstance(node, s.Each) else f"say which, as in `{node.span.text}[place]`"
        raise mistake("this is several zones, and only one can stand here", node.span, hint)
    if isinstance(node, s.Name) and not is_known(scope, node.text):
        raise unknown_name(scope, node, "zone")
    value = chosen(scope, node, pieces)
    if not isinstance(value, ZoneRead):
        hint = "`let` keeps what a zone holds, not the zone" if isinstance(value, Local) else ""
        if isinstance(value, VariableRead) and isinstance(value.type, t.Bag):
            hint = "a variable only counts pieces: change it with `+=` and `-=`, or declare a zone, with no `=`"
        raise mistake(f"this is {t.describe(value.type)}, where a zone is needed", node.span, hint)
    return value.at(node.span)


def is_known(scope: Scope, name: str) -> bool:
    rules = scope.context.rules
    return name in (BOX, "me") or any(
        name in table
        for table in (scope.locals, rules.components, rules.terms, rules.options, scope.context.symbols.things)
    )


def each_store(scope: Scope, node: s.Each, kind: type[s.Zone | s.Variable] = s.Zone) -> Store:
    components = scope.context.rules.components
    declared = components.get(node.name.text)
    if not isinstance(declared, kind):
        known = {name: each.owners[0] for name, each in components.items() if isinstance(each, kind) and each.owners}
        owned = [name for name in known if known[name] == node.name]
        hint = f"name what each {node.name.text} has, as in `each {owned[0]}`" if owned else ""
        raise scope.context.reporter.unknown(kind.__name__.lower(), node.name, known, hint)
    if not declared.owners:
        raise mistake(f"there is only one `{node.name.text}`", node.span, "leave out `each`")
    return store_called(scope.context, node.name)


def declared_zone(scope: Scope, node: s.Node, pieces: t.Type | None = None) -> Zone:
    if isinstance(node, s.Each):
        return each_zone(scope, node)
    return _personal_board(scope, node) or zone(scope, node, pieces).zone


def each_zone(scope: Scope, node: s.Each) -> Zone:
    store = each_store(scope, node, s.Zone)
    assert isinstance(store, Zone)
    return store


def _personal_board(scope: Scope, node: s.Node) -> Zone | None:
    declared = scope.context.rules.components.get(node.name.text) if isinstance(node, s.Field) else None
    if isinstance(node, s.Field) and isinstance(declared, s.Zone) and len(declared.owners) == 2:
        board = store_called(scope.context, node.name)
        assert isinstance(board, Zone)
        return board
    return None


def is_several(scope: Scope, node: s.Node) -> bool:
    """Whether this is `each ZONE`, or the whole of one player's board."""
    return isinstance(node, s.Each) or _personal_board(scope, node) is not None


def over(scope: Scope, node: s.Node, pieces: t.Type | None, body: Callable[[ZoneRead], Statements]) -> list[Statement]:
    """Do something with one zone, or with `each` of a name in its owners' order."""
    if isinstance(node, s.Each):
        return over_zones(each_zone(scope, node), node.span, body)
    if isinstance(node, s.Field) and (board := _personal_board(scope, node)):
        lets: list[Let] = []
        player = shared(scope.typed(node.owner, scope.context.player), "player", lets, node.span)
        return [*lets, *over_zones(board, node.span, body, player)]
    return list(body(zone(scope, node, pieces)))
