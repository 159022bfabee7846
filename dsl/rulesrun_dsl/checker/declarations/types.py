"""Look up a type, thing, zone or variable by its name, declaring it first if need be."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.shapes import shape_type
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import bag_of
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.expressions import const
from rulesrun_dsl.model.index import Thing
from rulesrun_dsl.model.pieces import PieceType, maker_name
from rulesrun_dsl.model.stores import Store, Zone
from rulesrun_dsl.source import NOWHERE


def add_places(context: Context, domain: Domain, category: str) -> None:
    rows = context.rules.rows.get(domain.name, {})
    for index, name in enumerate(domain.names):
        row = rows.get(name)
        thing = Thing(const(t.Named(domain), index), category, row.span if row else domain.span, row.doc if row else "")
        context.symbols.things.setdefault(name, []).append(thing)


def named_type(context: Context, name: s.Name) -> Domain | PieceType:

    if name.text == context.symbols.players.name:
        context.symbols.refer(name, "type", NOWHERE, doc="The players, in seat order.")
        return context.symbols.players
    node = context.rules.components.get(name.text)
    if node is None and name.text == context.symbols.direction.name:
        return context.symbols.direction
    if not isinstance(node, s.Piece | s.Board):
        known = [key for key, each in context.rules.components.items() if isinstance(each, s.Piece | s.Board)]
        raise context.reporter.unknown("piece, board or kind", name, [*known, context.symbols.players.name, "number"])

    def declare() -> Domain | PieceType:
        declared = context.checks.named_type(context, node)
        context.symbols.types[name.text] = declared
        return declared

    result = context.lazy.once(("type", name.text), name, declare)
    if name is not node.name:
        context.symbols.refer(name, "type", node.name.span, doc=node.doc)
    return result


def things_called(context: Context, name: s.Name) -> list[Thing]:
    """While types are still being declared, those that list the name go first, and the rest only if need be."""
    if context.symbols.all_types_started:
        return context.symbols.things.get(name.text, [])
    waiting = [
        key
        for key in context.rules.rows
        if key in context.rules.components and not context.lazy.has_started(("type", key))
    ]
    for listing_it in (True, False):
        for key in waiting:
            if name.text in context.rules.rows[key] if listing_it else name.text not in context.symbols.things:
                declared = context.rules.components[key]
                assert isinstance(declared, s.Declaration)
                if listing_it or _surely_makes(declared, name.text):
                    named_type(context, declared.name)
                else:
                    context.lazy.attempt(("type", key), partial(named_type, context, declared.name))
    return context.symbols.things.get(name.text, [])


def _surely_makes(declared: s.Declaration, name: str) -> bool:
    return isinstance(declared, s.Piece) and name == maker_name(declared.name.text)


def may_be_undeclared_thing(context: Context, name: s.Name) -> bool:
    """Whether a type whose own declaration was a mistake may be what has this name."""
    return any(
        key in context.rules.components
        and key not in context.symbols.types
        and (name.text in rows or not rows or "of each" in rows)
        for key, rows in context.rules.rows.items()
    ) and bool(context.reporter.problems)


def declared_store(context: Context, name: s.Name) -> Store:

    node = context.rules.components[name.text]
    assert isinstance(node, s.Zone | s.Variable)
    context.symbols.stores[name.text] = context.lazy.once(
        ("store", name.text), name, lambda: context.checks.store(context, node)
    )
    return context.symbols.stores[name.text]


def type_of(scope: Scope, node: s.Node) -> t.Type:
    """The type that a declaration spells."""
    match node:
        case s.OptionalType(inner):
            return t.maybe(type_of(scope, inner))
        case s.ListType(item):
            return t.List(type_of(scope, item))
        case s.ShapeType(board):
            return shape_type(named_type(scope.context, board), board)
        case s.BagType(name):
            return bag_of(piece_called(scope.context, name), node.span)
        case s.NamedType(s.Name("number")):
            return t.NUMBER
        case s.NamedType(s.Name() as name):
            return t.of_declared(named_type(scope.context, name))
        case s.NamedType(s.Binary(low, "..", high)):
            numbers = t.Number(scope.whole_number(low), scope.whole_number(high))
            if numbers.low > numbers.high:
                raise mistake(f"there is no number from {numbers.low} up to {numbers.high}", node.span)
            return numbers
        case s.NamedType(s.Pair(parts) as pair):
            return pair_type(pair, [type_of(scope, s.NamedType(each, span=each.span)) for each in parts])
        case s.TruthType():
            return t.TRUTH
    raise mistake("a type is needed here", node.span, "such as `number`, `1..6`, `yes or no` or `Player`")


def pair_type(node: s.Pair, parts: Sequence[t.Type]) -> t.Named:
    if len(parts) != 2:
        raise mistake(f"a pair has two parts, and this has {len(parts)}", node.span, "a list is written `[a, b, c]`")
    for type, written in zip(parts, node.parts, strict=True):
        if isinstance(type, t.Number) and t.values_of(type) is None:
            hint = "declare what it comes from with a range, such as `0..9`"
            raise mistake("this number may have too many values to be part of a pair", written.span, hint)
        if t.values_of(type) is None:
            hint = "a part is a player, a place, a value of a kind, a piece, a number, yes or no, or a pair"
            raise mistake(f"{t.describe(type)} cannot be part of a pair", written.span, hint)
    if (pair := t.pair_of(*parts)) is None:
        raise mistake(f"there are more pairs like this than the limit of {limits.PAIRS:,}", node.span)
    return pair


def piece_called(context: Context, name: s.Name) -> t.Piece:
    type = t.of_declared(named_type(context, name))
    if not isinstance(type, t.Piece):
        raise mistake(f"`{name.text}` is not a piece", name.span, "zones and bags hold only pieces")
    return type


def store_called(context: Context, name: s.Name) -> Store:
    store = declared_store(context, name)
    context.symbols.refer(name, "zone" if isinstance(store, Zone) else "variable", store.span, store.type, store.doc)
    return store


def watched_zone(context: Context, node: s.Watched) -> Zone:
    zones = {name: each for name, each in context.rules.components.items() if isinstance(each, s.Zone)}
    if node.zone.text not in zones:
        raise context.reporter.unknown("zone", node.zone, zones)
    zone = store_called(context, node.zone)
    assert isinstance(zone, Zone)
    if node.owners and len(node.owners) != len(zone.owners):
        spelt = [zone.name, f"owner.{zone.name}", f"player.{zone.name}[place]"][len(zone.owners)]
        raise mistake(f"`{zone.name}` is not owned in this way", node.span, f"write `{spelt}`")
    return zone
