"""Statements name zones, one at a time or `each` of a kind."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rulesrun_dsl import syntax as s
from rulesrun_dsl import types as t
from rulesrun_dsl.checker import names
from rulesrun_dsl.checker.conversions import is_zone
from rulesrun_dsl.checker.scope import Scope, shared
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.expressions import Expr, Var, const, local, number
from rulesrun_dsl.source import Span
from rulesrun_dsl.statements import For, Let, Statement
from rulesrun_dsl.stores import BOX, Store, Zone

Body = Callable[[Expr], Sequence[Statement]]


def is_box(scope: Scope, node: s.Node) -> bool:
    return isinstance(node, s.Name) and node.text == BOX and BOX not in scope.locals


def zone(scope: Scope, node: s.Node, pieces: t.Type | None = None) -> Expr:
    """One zone. `pieces` says which part of the box is meant."""
    if isinstance(node, s.Each):
        raise mistake("only one zone can stand here, not `each`", node.span)
    if isinstance(node, s.Name) and not is_known(scope, node.text):
        raise names.unknown_name(scope, node, "zone")
    value = scope.value(node, pieces if is_box(scope, node) else None)
    if not is_zone(value):
        hint = "`let` keeps what a zone holds, not the zone" if value.op == "local" else ""
        raise mistake(f"this is {t.describe(value.type)}, where a zone is needed", node.span, hint)
    return value.retyped(value.type, node.span)


def is_known(scope: Scope, name: str) -> bool:
    rules = scope.world.rules
    return name in (BOX, "me") or any(
        name in table for table in (scope.locals, rules.components, rules.terms, rules.options, scope.world.things)
    )


def pinned(read: Expr, lets: list[Let]) -> Expr:
    """The same zone or variable, with its owner worked out once."""
    return read.with_args(shared(read.args[0], "owner", lets, read.span))


def each_store(scope: Scope, node: s.Each, kind: type[s.Zone | s.Variable] = s.Zone) -> Store:
    components = scope.world.rules.components
    declared = components.get(node.name.text)
    if not isinstance(declared, kind):
        known = [name for name, each in components.items() if isinstance(each, kind) and each.owners]
        raise scope.world.unknown(kind.__name__.lower(), node.name, known)
    if not declared.owners:
        raise mistake(f"there is only one `{node.name.text}`", node.span, "leave out `each`")
    return names.store_called(scope.world, node.name)


def declared_zone(scope: Scope, node: s.Node, pieces: t.Type | None = None) -> Zone:
    store = each_store(scope, node) if isinstance(node, s.Each) else zone(scope, node, pieces).data
    assert isinstance(store, Zone)
    return store


def over_all(store: Store, span: Span, body: Body) -> list[Statement]:
    if not store.owners:
        return list(body(names.read(store, number(0), span)))
    var = Var("owner", t.Number(0, store.count - 1))
    indexes = const(t.List(t.NUMBER), tuple(range(store.count)), span)
    return [For(var, indexes, tuple(body(names.read(store, local(var), span))), span=span)]


def over(scope: Scope, node: s.Node, pieces: t.Type | None, body: Body) -> list[Statement]:
    """Do something with one zone, or with `each` of a name in its owners' order."""
    if isinstance(node, s.Each):
        return over_all(each_store(scope, node), node.span, body)
    return list(body(zone(scope, node, pieces)))
