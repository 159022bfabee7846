"""The order in which components are declared: each type when first needed, then attributes, zones and variables."""

from __future__ import annotations

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.context import Thing, World
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import bag_of
from rulesrun_dsl.model.expressions import const
from rulesrun_dsl.model.pieces import Domain, Family, PieceType
from rulesrun_dsl.model.stores import BOX, Store, Zone
from rulesrun_dsl.source import NOWHERE


def declare_all(world: World) -> None:
    from rulesrun_dsl.checker.declarations.attributes import fill_attributes

    for domain in (world.players, world.direction):
        add_places(world, domain, "player" if domain is world.players else "direction")
    _group_families(world)
    declared = [node for node in world.rules.components.values() if isinstance(node, s.Declaration)]
    for node in declared:
        if isinstance(node, s.Piece | s.Board):
            with world.going_on():
                named_type(world, node.name)
    world.all_types_started = True
    for family in dict.fromkeys(world.families.values()):
        family.is_complete = True
        if family.types:
            holds = t.Piece(tuple(family.types))
            world.boxes[family] = Zone(BOX, t.Bag(holds), "bag", holds, (frozenset(),))
    for node in declared:
        with world.going_on():
            if isinstance(node, s.Zone | s.Variable):
                store(world, node.name)
            elif node.name.text in world.types:
                fill_attributes(world, world.types[node.name.text])
    world.stores = {name: world.stores[name] for name in world.rules.components if name in world.stores}
    slots = 0
    for each in world.stores.values():
        if (slots := slots + each.count) > limits.SLOTS:
            raise mistake(
                f"counting each owner's, there are more than the limit of {limits.SLOTS:,} zones and variables",
                each.span,
            )


def _group_families(world: World) -> None:
    components = world.rules.components
    world.families = {name: Family() for name, node in components.items() if isinstance(node, s.Piece)}
    for node in components.values():
        if isinstance(node, s.Zone) and len(node.holds) > 1:
            together = [world.families[name.text] for name in node.holds if name.text in world.families]
            world.families = {
                name: together[0] if family in together else family for name, family in world.families.items()
            }


def add_places(world: World, domain: Domain, category: str) -> None:
    rows = world.rules.rows.get(domain.name, {})
    for index, name in enumerate(domain.names):
        row = rows.get(name)
        thing = Thing(const(t.Named(domain), index), category, row.span if row else domain.span, row.doc if row else "")
        world.things.setdefault(name, []).append(thing)


def named_type(world: World, name: s.Name) -> Domain | PieceType:
    from rulesrun_dsl.checker.declarations.boards import declare_board
    from rulesrun_dsl.checker.declarations.pieces import declare_piece

    if name.text == world.players.name:
        world.refer(name, "type", NOWHERE, doc="The players, in seat order.")
        return world.players
    node = world.rules.components.get(name.text)
    if node is None and name.text == world.direction.name:
        return world.direction
    if not isinstance(node, s.Piece | s.Board):
        known = [key for key, each in world.rules.components.items() if isinstance(each, s.Piece | s.Board)]
        raise world.unknown("piece, board or kind", name, [*known, world.players.name, "number"])

    def declare() -> Domain | PieceType:
        declared = declare_piece(world, node) if isinstance(node, s.Piece) else declare_board(world, node)
        world.types[name.text] = declared
        return declared

    result = world.once(("type", name.text), name, declare)
    if name is not node.name:
        world.refer(name, "type", node.name.span, doc=node.doc)
    return result


def things_called(world: World, name: s.Name) -> list[Thing]:
    """While types are still being declared, those that list the name go first, and the rest only if need be."""
    if world.all_types_started:
        return world.things.get(name.text, [])
    waiting = [
        key for key in world.rules.rows if key in world.rules.components and not world.has_started(("type", key))
    ]
    for listing_it in (True, False):
        for key in waiting:
            if name.text in world.rules.rows[key] if listing_it else name.text not in world.things:
                declared = world.rules.components[key]
                assert isinstance(declared, s.Declaration)
                named_type(world, declared.name)
    return world.things.get(name.text, [])


def may_be_undeclared_thing(world: World, name: s.Name) -> bool:
    """Whether a type whose own declaration was a mistake may be what has this name."""
    return any(
        key in world.rules.components
        and key not in world.types
        and (name.text in rows or not rows or "of each" in rows)
        for key, rows in world.rules.rows.items()
    ) and bool(world.problems)


def store(world: World, name: s.Name) -> Store:
    from rulesrun_dsl.checker.declarations.stores import declare_store

    node = world.rules.components[name.text]
    assert isinstance(node, s.Zone | s.Variable)
    world.stores[name.text] = world.once(("store", name.text), name, lambda: declare_store(world, node))
    return world.stores[name.text]


def type_of(scope: Scope, node: s.Node) -> t.Type:
    """The type that a declaration spells."""
    match node:
        case s.OptionalType(inner):
            return t.maybe(type_of(scope, inner))
        case s.ListType(item):
            return t.List(type_of(scope, item))
        case s.BagType(name):
            return bag_of(piece_called(scope.world, name), node.span)
        case s.NamedType(s.Name("number")):
            return t.NUMBER
        case s.NamedType(s.Name() as name):
            return value_type(named_type(scope.world, name))
        case s.NamedType(s.Binary(low, "..", high)):
            numbers = t.Number(scope.constant(low, t.NUMBER).data, scope.constant(high, t.NUMBER).data)
            if numbers.low > numbers.high:
                raise mistake(f"there is no number from {numbers.low} up to {numbers.high}", node.span)
            return numbers
        case s.TruthType():
            return t.TRUTH
    raise mistake("a type is needed here", node.span, "such as `number`, `1..6`, `yes or no` or `Player`")


def value_type(declared: Domain | PieceType) -> t.Named | t.Piece:
    return t.Named(declared) if isinstance(declared, Domain) else t.Piece((declared,))


def piece_called(world: World, name: s.Name) -> t.Piece:
    type = value_type(named_type(world, name))
    if not isinstance(type, t.Piece):
        raise mistake(f"`{name.text}` is not a piece", name.span, "zones and bags hold only pieces")
    return type
