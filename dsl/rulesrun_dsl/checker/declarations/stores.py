"""Declare a zone or a variable."""

from __future__ import annotations

from collections import Counter
from math import prod
from typing import Any

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.context import World
from rulesrun_dsl.checker.declarations.attributes import declared_attributes
from rulesrun_dsl.checker.declarations.types import named_type, piece_called, type_of
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_players, bag_of, stored
from rulesrun_dsl.model.expressions import const
from rulesrun_dsl.model.pieces import Domain
from rulesrun_dsl.model.stores import BOX, Owner, Store, Variable, Zone


def own_fields(domain: Domain) -> tuple[str, ...]:
    """What every player or place has without being declared."""
    return (
        "number",
        *(("score", "eliminated") if domain.shape == "players" else ()),
        *(("column", "row") if domain.is_grid else ()),
    )


def declare_store(world: World, node: s.Zone | s.Variable) -> Store:
    if node.name.text in (BOX, "me"):
        raise mistake(f"every game has `{node.name.text}` already", node.name.span, "pick another name")
    owners = tuple(_owner(world, name, node.name) for name in node.owners)
    if len(owners) > 1 and (len(owners) > 2 or not owners[0].is_player or owners[1].is_player):
        hint = "a personal board is `each Player:` with `each PLACE:` inside it"
        raise mistake("`each` blocks cannot nest like this", node.owners[-1].span, hint)
    if prod(len(owner.names) for owner in owners) > limits.SLOTS:
        raise mistake(f"this makes more than the limit of {limits.SLOTS:,} zones and variables", node.span)
    common: dict[str, Any] = {"owners": owners, "span": node.name.span, "doc": node.doc}
    if isinstance(node, s.Variable):
        return Variable(node.name.text, *_typed_start(Scope(world, "a variable's first value"), node), **common)
    named = [piece_called(world, name) for name in node.holds]
    holds = t.Piece(tuple(type for type in named[0].family.types if any(type in each.types for each in named)))
    bag = bag_of(holds, node.span)
    type = bag if node.kind == "bag" else t.Maybe(holds) if node.kind == "slot" else t.List(holds, holds.family.total)
    words = [sight.word for sight in node.sights]
    viewers = _viewers(world, node, owners)
    common["only_zone_of"] = _only_zone_of(world, node)
    return Zone(
        node.name.text, type, node.kind, holds, viewers, "top shown" in words, "count hidden" in words, **common
    )


def _only_zone_of(world: World, node: s.Zone) -> str | None:
    board = world.types.get(node.owners[-1].text) if node.owners else None
    zones = (each.owners for each in world.rules.components.values() if isinstance(each, s.Zone))
    is_only = world.table("zones by owner", node.span, lambda: Counter(zones), 0)[node.owners] == 1
    return board.name if isinstance(board, Domain) and board.is_board and is_only else None


def _owner(world: World, name: s.Name, owned: s.Name) -> Owner:
    declared = named_type(world, name)
    taken = [attribute.name.text for attribute in declared_attributes(world, declared)]
    if owned.text in taken + list(own_fields(declared) if isinstance(declared, Domain) else ()):
        raise mistake(f"each {name.text} has a `{owned.text}` already", owned.span, "pick another name")
    if isinstance(declared, Domain):
        return Owner(t.Named(declared), declared.names)
    if declared.changing:
        raise mistake("a piece with a changing state cannot own zones or variables", name.span)
    return Owner(t.Piece((declared,)), tuple(face.name for face in declared.faces), declared.first)


def _typed_start(scope: Scope, node: s.Variable) -> tuple[t.Type, Any]:
    name = node.name.text
    type = type_of(scope, node.type) if node.type else None
    if node.initial is None:
        if isinstance(type, t.Maybe | t.List):
            return type, None if isinstance(type, t.Maybe) else ()
        raise mistake(f"`{name}` needs a value to start with", node.span, "add `= VALUE`, or `or none`")
    value = scope.value(node.initial, type)
    type = type or t.widened(value.type)
    if isinstance(t.definite(type), t.Bag):
        raise mistake("a variable cannot hold a bag", node.span, f"declare a zone, as in `{name}: bag of Card`")
    inner = type
    while isinstance(inner, t.List):
        inner = inner.item
    if inner in (t.NONE, t.NO_ITEM):
        example = "Player or none" if inner is t.NONE else "list of Player"
        raise mistake(f"say what `{name}` will hold", node.span, f"give its type, as in `{name}: {example}`")
    return type, scope.known(stored(value, type, node.initial.span), node.initial.span).data


def _viewers(world: World, node: s.Zone, owners: tuple[Owner, ...]) -> tuple[frozenset[int], ...] | None:
    sights = {sight.word: sight for sight in node.sights}
    if len(sights) < len(node.sights) or {"hidden", "seen by"} <= sights.keys():
        raise mistake("this says twice who sees the zone", node.sights[-1].span)
    if "top shown" in sights and node.kind != "pile":
        raise mistake(f"a {node.kind} has no top to show", sights["top shown"].span, "make it a pile")
    if "count hidden" in sights and node.kind != "bag":
        raise mistake(f"the count of a {node.kind} cannot be hidden", sights["count hidden"].span, "make it a bag")
    count = prod(len(owner.names) for owner in owners)
    seen_by = sights["seen by"].viewers if "seen by" in sights else None
    if seen_by is None:
        return (frozenset[int](),) * count if sights else None
    scope, seats = Scope(world, "who sees a zone"), range(len(world.players.names))
    scopes = [scope]
    if owners and owners[0].is_player:
        scopes = [
            scope.binding(s.Name("owner"), const(world.player, seat)).acting(const(world.player, seat))
            for seat in seats
        ]
    elif isinstance(seen_by, s.Name) and seen_by.text in ("owner", "others"):
        raise mistake("no player owns this zone", seen_by.span, "declare it under `each Player:`")
    viewers = [
        frozenset(inner.known(as_players(inner.value(seen_by), world.player), seen_by.span).data) for inner in scopes
    ]
    return tuple(each for each in viewers for _ in range(count // len(viewers)))
