"""Declare a zone or a variable."""

from __future__ import annotations

from collections import Counter
from math import prod
from typing import assert_never

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.attributes import declared_attributes
from rulesrun_dsl.checker.declarations.types import named_type, piece_called, type_of
from rulesrun_dsl.checker.regions import Region
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_players, bag_of, stored
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.expressions import Expr, const
from rulesrun_dsl.model.stores import BOX, Owner, Store, Variable, Zone, ZoneKind
from rulesrun_dsl.model.values import Value, as_int, as_items
from rulesrun_dsl.source import Span


def declare_store(context: Context, node: s.Zone | s.Variable) -> Store:
    if node.name.text in (BOX, "me"):
        raise mistake(f"every game has `{node.name.text}` already", node.name.span, "pick another name")
    owners = tuple(_owner(context, name, node.name) for name in node.owners)
    if len(owners) > 1 and (len(owners) > 2 or not owners[0].is_player or owners[1].is_player):
        hint = "a personal board is `each Player:` with `each PLACE:` inside it"
        raise mistake("`each` blocks cannot nest like this", node.owners[-1].span, hint)
    if prod(len(owner.names) for owner in owners) > limits.SLOTS:
        raise mistake(f"this makes more than the limit of {limits.SLOTS:,} zones and variables", node.span)
    name, span = node.name.text, node.name.span
    if isinstance(node, s.Variable):
        type, initial = _typed_start(Scope(context, Region.FIRST_VALUE), node)
        return Variable(name, type, initial, owners=owners, span=span, doc=node.doc)
    named = [piece_called(context, each) for each in node.holds]
    holds = t.Piece(tuple(type for type in named[0].family.types if any(type in each.types for each in named)))
    kind, words = ZoneKind(node.kind), [sight.word for sight in node.sights]
    return Zone(
        name,
        _contents_type(kind, bag_of(holds, node.span)),
        kind,
        holds,
        viewers=_viewers(context, node, owners),
        top_shown="top shown" in words,
        count_hidden="count hidden" in words,
        only_zone_of=_only_zone_of(context, node),
        owners=owners,
        span=span,
        doc=node.doc,
    )


def _contents_type(kind: ZoneKind, bag: t.Bag) -> t.Type:
    match kind:
        case ZoneKind.BAG:
            return bag
        case ZoneKind.SLOT:
            return t.Maybe(bag.item)
        case ZoneKind.PILE | ZoneKind.ROW:
            return t.List(bag.item, bag.family.total)
        case _:
            assert_never(kind)


def _only_zone_of(context: Context, node: s.Zone) -> str | None:
    board = context.symbols.types.get(node.owners[-1].text) if node.owners else None
    zones = (each.owners for each in context.rules.components.values() if isinstance(each, s.Zone))
    is_only = context.lazy.table("zones by owner", node.span, lambda: Counter(zones), 0)[node.owners] == 1
    return board.name if isinstance(board, Domain) and board.is_board and is_only else None


def _owner(context: Context, name: s.Name, owned: s.Name) -> Owner:
    declared = named_type(context, name)
    taken = [attribute.name.text for attribute in declared_attributes(context, declared)]
    if owned.text in taken + list(declared.own_fields if isinstance(declared, Domain) else ()):
        raise mistake(f"each {name.text} has a `{owned.text}` already", owned.span, "pick another name")
    if isinstance(declared, Domain):
        return Owner(t.Named(declared), declared.names)
    if declared.changing:
        raise mistake("a piece with a changing state cannot own zones or variables", name.span)
    return Owner(t.Piece((declared,)), tuple(face.name for face in declared.faces), declared.first)


def _typed_start(scope: Scope, node: s.Variable) -> tuple[t.Type, Value]:
    name = node.name.text
    type, value = starting_value(scope, name, node.type, node.initial, node.span)
    return type, scope.known(value, node.initial.span if node.initial else node.span).value


def starting_value(
    scope: Scope, name: str, written: s.Node | None, initial: s.Node | None, span: Span
) -> tuple[t.Type, Expr]:
    """A variable's type and its first value, from whichever of the two are written."""
    type = type_of(scope, written) if written else None
    if initial is None:
        if isinstance(type, t.Maybe | t.List):
            return type, const(type, None if isinstance(type, t.Maybe) else ())
        if isinstance(type, t.Bag):
            return type, const(type, type.family.pack([]))
        raise mistake(f"`{name}` needs a value to start with", span, "add `= VALUE`, or `or none`")
    value = scope.value(initial, type)
    inner = type = type or t.widened(value.type)
    while isinstance(inner, t.List):
        inner = inner.item
    if inner in (t.NONE, t.NO_ITEM):
        example = "Player or none" if inner is t.NONE else "list of Player"
        raise mistake(f"say what `{name}` will hold", span, f"give its type, as in `{name}: {example}`")
    return type, stored(value, type, initial.span)


def _viewers(context: Context, node: s.Zone, owners: tuple[Owner, ...]) -> tuple[frozenset[int], ...] | None:
    sights = {sight.word: sight for sight in node.sights}
    if len(sights) < len(node.sights) or {"hidden", "seen by"} <= sights.keys():
        raise mistake("this says twice who sees the zone", node.sights[-1].span)
    if "top shown" in sights and ZoneKind(node.kind) is not ZoneKind.PILE:
        raise mistake(f"a {node.kind} has no top to show", sights["top shown"].span, "make it a pile")
    if "count hidden" in sights and ZoneKind(node.kind) is not ZoneKind.BAG:
        raise mistake(f"the count of a {node.kind} cannot be hidden", sights["count hidden"].span, "make it a bag")
    count = prod(len(owner.names) for owner in owners)
    seen_by = sights["seen by"].viewers if "seen by" in sights else None
    if seen_by is None:
        return (frozenset[int](),) * count if sights else None
    scope, seats = Scope(context, Region.VIEWERS), range(len(context.symbols.players.names))
    scopes = [scope]
    if owners and owners[0].is_player:
        scopes = [
            scope.binding(s.Name("owner"), const(context.player, seat)).acting(const(context.player, seat))
            for seat in seats
        ]
    elif isinstance(seen_by, s.Name) and seen_by.text in ("owner", "others"):
        raise mistake("no player owns this zone", seen_by.span, "declare it under `each Player:`")
    lists = [inner.known(as_players(inner.value(seen_by), context.player), seen_by.span) for inner in scopes]
    viewers = [frozenset(map(as_int, as_items(each.value))) for each in lists]
    return tuple(each for each in viewers for _ in range(count // len(viewers)))
