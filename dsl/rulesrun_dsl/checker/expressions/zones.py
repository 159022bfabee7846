"""Statements name zones, one at a time or `each` of a kind."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins.numbers import arithmetic, position_of
from rulesrun_dsl.checker.expressions import names
from rulesrun_dsl.checker.scope import Scope, shared
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_bag, collect, is_zone, loop, yielding
from rulesrun_dsl.model.expressions import Expr, Var, const, local, number
from rulesrun_dsl.model.statements import For, Let, Statement
from rulesrun_dsl.model.stores import BOX, Store, Zone
from rulesrun_dsl.source import Span

Body = Callable[[Expr], Sequence[Statement]]


def is_box(scope: Scope, node: s.Node) -> bool:
    return isinstance(node, s.Name) and node.text == BOX and BOX not in scope.locals


def zone(scope: Scope, node: s.Node, pieces: t.Type | None = None) -> Expr:
    """One zone. `pieces` says which part of the box is meant."""
    if is_several(scope, node):
        hint = "say whose" if isinstance(node, s.Each) else f"say which, as in `{node.span.text}[place]`"
        raise mistake("this is several zones, and only one can stand here", node.span, hint)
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
        known = {name: each.owners[0] for name, each in components.items() if isinstance(each, kind) and each.owners}
        owned = [name for name in known if known[name] == node.name]
        hint = f"name what each {node.name.text} has, as in `each {owned[0]}`" if owned else ""
        raise scope.world.unknown(kind.__name__.lower(), node.name, known, hint)
    if not declared.owners:
        raise mistake(f"there is only one `{node.name.text}`", node.span, "leave out `each`")
    return names.store_called(scope.world, node.name)


def declared_zone(scope: Scope, node: s.Node, pieces: t.Type | None = None) -> Zone:
    store = (
        each_store(scope, node)
        if isinstance(node, s.Each)
        else _personal_board(scope, node) or zone(scope, node, pieces).data
    )
    assert isinstance(store, Zone)
    return store


def _each_of(store: Store, player: Expr | None, span: Span) -> tuple[Var, Expr, Expr]:
    """A local, the list that it goes through, and the zone or variable that it picks: everybody's, or one player's."""
    count = len(store.owners[1].names) if player else store.count
    var = Var("owner", t.Number(0, count - 1))
    index = arithmetic("+", arithmetic("*", position_of(player), number(count)), local(var)) if player else local(var)
    return var, const(t.List(t.NUMBER), tuple(range(count)), span), names.read(store, index, span)


def all_together(store: Store, player: Expr | None, span: Span) -> Expr:
    """Several zones as one bag of all their pieces, or several variables as a list."""
    var, indexes, one = _each_of(store, player, span)
    one = as_bag(one) if isinstance(store, Zone) else one
    each = collect("list", loop(var, indexes, yielding(one), span), t.List(one.type, len(indexes.data)), span)
    return Expr("bag_sum", (each,), one.type, span, store) if isinstance(store, Zone) else each


def _personal_board(scope: Scope, node: s.Node) -> Store | None:
    declared = scope.world.rules.components.get(node.name.text) if isinstance(node, s.Field) else None
    if isinstance(node, s.Field) and isinstance(declared, s.Zone) and len(declared.owners) == 2:
        return names.store_called(scope.world, node.name)
    return None


def is_several(scope: Scope, node: s.Node) -> bool:
    """Whether this is `each ZONE`, or the whole of one player's board."""
    return isinstance(node, s.Each) or _personal_board(scope, node) is not None


def over_all(store: Store, span: Span, body: Body, player: Expr | None = None) -> list[Statement]:
    if not store.owners:
        return list(body(names.read(store, number(0), span)))
    var, indexes, one = _each_of(store, player, span)
    return [For(var, indexes, tuple(body(one)), span=span)]


def over(scope: Scope, node: s.Node, pieces: t.Type | None, body: Body) -> list[Statement]:
    """Do something with one zone, or with `each` of a name in its owners' order."""
    if isinstance(node, s.Each):
        return over_all(each_store(scope, node), node.span, body)
    if isinstance(node, s.Field) and (board := _personal_board(scope, node)):
        lets: list[Let] = []
        player = shared(scope.typed(node.owner, scope.world.player), "player", lets, node.span)
        return [*lets, *over_all(board, node.span, body, player)]
    return list(body(zone(scope, node, pieces)))
