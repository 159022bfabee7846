"""`a.b`, `a[b]` and `a(b)`: attributes, owned zones, items, terms and built-ins."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from itertools import product
from typing import Any

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins.numbers import arithmetic, position_of
from rulesrun_dsl.checker.builtins.registry import BUILTINS
from rulesrun_dsl.checker.context import World
from rulesrun_dsl.checker.declarations import types as components
from rulesrun_dsl.checker.declarations.attributes import declared_attributes, fill_attributes
from rulesrun_dsl.checker.declarations.scoring import score_of
from rulesrun_dsl.checker.declarations.stores import own_fields
from rulesrun_dsl.checker.expressions.names import read, store_called, unknown_name, use_term
from rulesrun_dsl.checker.expressions.zones import all_together, each_store
from rulesrun_dsl.checker.scope import Scope, checks_value
from rulesrun_dsl.checker.statements.turn_order import own
from rulesrun_dsl.diagnostics import RulesError, counted, did_you_mean, listed, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_list, convert, list_type, mismatch, present
from rulesrun_dsl.model.evaluator import make
from rulesrun_dsl.model.expressions import Expr, const, number
from rulesrun_dsl.model.pieces import Domain, PieceType
from rulesrun_dsl.model.stores import Owner, Store
from rulesrun_dsl.source import Span


@checks_value(s.Field)
def _field(scope: Scope, node: s.Field, want: t.Type | None) -> Expr:
    world, name, span = scope.world, node.name, node.span
    if isinstance(node.owner, s.Field) and node.owner.name.text == "score":
        player = present(scope.value(node.owner.owner))
        if player.type == world.player:
            return score_of(scope, player, name, span)
    if isinstance(node.owner, s.Name) and node.owner.text in world.types and node.owner.text not in scope.locals:
        return _qualified(world, node.owner, name)
    owner = present(scope.value(node.owner), node.owner.span)
    if isinstance(owner.type, t.Named) and name.text in own_fields(owner.type.domain):
        return _own_field(scope, owner, owner.type.domain, node)
    if not isinstance(owner.type, t.Named | t.Piece):
        hint = f"write `{name.text}(...)`" if name.text in BUILTINS else ""
        raise mistake(f"this is {t.describe(owner.type)}, which has no `{name.text}`", node.owner.span, hint)
    if value := _attribute(world, owner, name, span):
        return value
    if name.text not in _stores_of(world, owner.type, [name.text]):
        raise _no_such_field(world, owner.type, name)
    store = store_called(world, name)
    if len(store.owners) > 1:
        return all_together(store, owner, span)
    return read(store, owner_index(store.owners[0], owner), span)


def _qualified(world: World, type_name: s.Name, name: s.Name) -> Expr:
    type = components.value_type(components.named_type(world, type_name))
    for thing in world.things.get(name.text, ()):
        if thing.value.type == type:
            world.refer(name, thing.category, thing.span, type, thing.doc)
            return thing.value
    names = [key for key, things in world.things.items() if any(thing.value.type == type for thing in things)]
    raise world.unknown(type_name.text, name, names)


def _own_field(scope: Scope, owner: Expr, domain: Domain, node: s.Field) -> Expr:
    name, span, places = node.name.text, node.span, range(len(domain.names))
    if name == "score":
        return score_of(scope, owner, None, span)
    if name == "eliminated":
        return own(scope.world.own.eliminated, span, owner)
    if name == "number":
        return arithmetic("+", position_of(owner), number(1), span)
    table = tuple((place % domain.columns if name == "column" else place // domain.columns) + 1 for place in places)
    return make("lookup", [owner], t.Number(1, max(table)), span, table)


def _declared_types(type: t.Named | t.Piece) -> tuple[Domain | PieceType, ...]:
    return (type.domain,) if isinstance(type, t.Named) else type.types


def _attribute(world: World, owner: Expr, name: s.Name, span: Span) -> Expr | None:
    type = owner.type
    assert isinstance(type, t.Named | t.Piece)
    nodes = [
        each
        for declared in _declared_types(type)
        for each in declared_attributes(world, declared)
        if each.name.text == name.text
    ]
    if not nodes:
        return None
    size = len(type.domain.names if isinstance(type, t.Named) else type.family.names)
    result, table = world.table(("attribute", type, name.text), span, lambda: _attribute_table(world, type, name), size)
    world.refer(name, "attribute", nodes[0].name.span, result)
    return make("lookup", [owner], result, span, table)


def _attribute_table(world: World, owner: t.Named | t.Piece, name: s.Name) -> tuple[t.Type, tuple[Any, ...]]:
    table: list[Any] = [None] * len(owner.domain.names if isinstance(owner, t.Named) else owner.family.names)
    found: list[t.Type] = []
    for declared in _declared_types(owner):
        node = next((each for each in declared_attributes(world, declared) if each.name.text == name.text), None)
        if node is None:
            found.append(t.NONE)
            continue
        if isinstance(declared, PieceType) and node.changing:
            part = [each.name for each in declared.changing].index(name.text)
            found.append(declared.changing[part].type)
            table[declared.first : declared.pieces.stop] = [declared.state_of(piece)[part] for piece in declared.pieces]
        else:
            fill_attributes(world, declared, name)
            attribute = declared.attributes[name.text]
            found.append(attribute.type)
            if isinstance(declared, Domain):
                table = list(attribute.values)
            else:
                table[declared.first : declared.pieces.stop] = [
                    attribute.values[declared.face_of(p)] for p in declared.pieces
                ]
    type = found[0]
    for other in found[1:]:
        wider = t.join(type, other)
        if wider is None or isinstance(t.definite(wider), t.Bag) != all(
            isinstance(t.definite(x), t.Bag) for x in found if x is not t.NONE
        ):
            raise mistake(f"`{name.text}` has a different type in each of {t.bare_name(owner)}", name.span)
        type = wider
    if isinstance(type, t.Number):
        type = t.Number(min(v for v in table if v is not None), max(v for v in table if v is not None))
    return type, tuple(table)


def _stores_of(world: World, type: t.Named | t.Piece, among: Iterable[str]) -> list[str]:
    names = [declared.name for declared in _declared_types(type)]
    return [
        name
        for name in among
        if isinstance(node := world.rules.components.get(name), s.Zone | s.Variable)
        and node.owners
        and node.owners[0].text in names
    ]


def _no_such_field(world: World, type: t.Named | t.Piece, name: s.Name) -> RulesError:
    known = _stores_of(world, type, world.rules.components) + list(
        own_fields(type.domain) if isinstance(type, t.Named) else ()
    )
    known += [each.name.text for declared in _declared_types(type) for each in declared_attributes(world, declared)]
    hint = did_you_mean(name.text, known) or (f"it has {listed(known, 'and')}" if known else "")
    return world.unknown("", name, known, hint, f"{t.describe(type)} has nothing called `{name.text}`")


def owner_index(owner: Owner, value: Expr) -> Expr:
    index = arithmetic("-", position_of(convert(value, owner.type)), number(owner.first), value.span)
    return index if index.is_const else index.retyped(t.Number(0, len(owner.names) - 1))


def personal_index(store: Store, player: Expr, place: Expr) -> Expr:
    start = arithmetic("*", owner_index(store.owners[0], player), number(len(store.owners[1].names)))
    return arithmetic("+", start, owner_index(store.owners[1], place), place.span)


@checks_value(s.Index)
def _index(scope: Scope, node: s.Index, want: t.Type | None) -> Expr:
    world, owner, span = scope.world, node.owner, node.span
    declared = world.rules.components.get(owner.name.text) if isinstance(owner, s.Field) else None
    board = world.types.get(owner.text) if isinstance(owner, s.Name) else None
    if isinstance(board, Domain) and board.is_grid and len(node.indexes) == 2:
        components.named_type(world, owner)  # type: ignore[arg-type]
        at = [scope.typed(index, t.NUMBER) for index in node.indexes]
        return make("cell_at", at, t.Maybe(t.Named(board)), span, board)
    if len(node.indexes) > 1:
        raise mistake("only a grid is picked from by two numbers", node.indexes[1].span)
    if isinstance(owner, s.Field) and isinstance(declared, s.Zone | s.Variable) and len(declared.owners) == 2:
        store = store_called(world, owner.name)
        player, place = scope.typed(owner.owner, world.player), scope.typed(node.indexes[0], store.owners[1].type)
        return read(store, personal_index(store, player, place), span)
    items = scope.value(owner)
    if isinstance(t.definite(items.type), t.Bag):
        raise mistake("a bag is in no order, so it has no positions", owner.span, "declare the zone as a `row`")
    items = as_list(items)
    return make("item", [items, scope.typed(node.indexes[0], t.NUMBER)], list_type(items).item, span)


@checks_value(s.Call)
def _call(scope: Scope, node: s.Call, want: t.Type | None) -> Expr:
    world, name, arguments = scope.world, node.name, node.arguments
    for argument in arguments:
        if isinstance(argument, s.NamedArgument):
            raise mistake("values are given here in order, without names", argument.span, "to compare, write `==`")
    if name.text in world.rules.terms:
        return use_term(scope, name, arguments, node.span)
    faces = [thing for thing in components.things_called(world, name) if thing.category == "face"]
    if name.text in world.makers:
        piece_type, types, made = world.makers[name.text]
        world.refer(name, "type", piece_type.span, t.Piece((piece_type,)), piece_type.doc)
        return _piece(scope, node, piece_type, types, made)
    if faces and isinstance(type := faces[0].value.type, t.Piece) and type.types[0].changing:
        world.refer(name, "face", faces[0].span, type, faces[0].doc)
        return _piece(scope, node, type.types[0], [], {(): type.types[0].face_of(faces[0].value.data)})
    if builtin := BUILTINS.get(name.text):
        if not builtin.takes(len(arguments)):
            forms = listed(f"`{form}`" for form in builtin.forms)
            raise mistake(
                f"`{name.text}` cannot be given {counted(len(arguments), 'value')}", node.span, f"write {forms}"
            )
        world.refer(name, "built-in", node.span, doc=builtin.doc)
        return builtin.check(scope, node.span, *arguments)
    if faces or name.text in {*scope.locals, *world.rules.options, *world.rules.components}:
        raise mistake(f"`{name.text}` takes no values in brackets", name.span)
    raise unknown_name(scope, name, "term")


def _piece(
    scope: Scope, node: s.Call, piece_type: PieceType, types: list[t.Type], faces: dict[tuple[Any, ...], int]
) -> Expr:
    """A piece from its attributes and then, if they are given, the parts of its state."""
    parts = piece_type.changing if len(node.arguments) > len(types) else ()
    wanted = [*types, *(part.type for part in parts)]
    if len(node.arguments) != len(wanted):
        takes = listed(map(t.describe, wanted), "and")
        raise mistake(f"`{node.name.text}` takes {takes}, and is given {len(node.arguments)}", node.span)
    values = [scope.typed(argument, type) for argument, type in zip(node.arguments, wanted, strict=True)]
    table = {
        (*key, *state): piece_type.piece(face, state or None)
        for key, face in faces.items()
        for state in product(*(part.values for part in parts))
    }
    result = t.Piece((piece_type,))
    possible = t.values_of(values[0].type) if len(values) == 1 and isinstance(values[0].type, t.Named) else None
    if possible and all((value,) in table for value in possible):
        return make("lookup", values, result, node.span, tuple(table[value,] for value in possible))
    piece = make("make_piece", values, result, node.span, table)
    return scope.known(piece, node.span) if all(value.is_const for value in values) else piece


@checks_value(s.Can)
def _can(scope: Scope, node: s.Can, want: t.Type | None) -> Expr:
    player = scope.typed(node.player, scope.world.player) if node.player else scope.player(node.span)
    asked = [Expr("can", (player,), t.TRUTH, node.span, name) for name in actions_called(scope.world, node.name)]
    return reduce(lambda a, b: make("or", [a, b], t.TRUTH, node.span), asked, const(t.TRUTH, False))


def actions_called(world: World, name: s.Name) -> list[str]:
    """One action, or each action of a group."""
    actions = world.rules.actions
    if name.text in actions:
        world.refer(name, "action", actions[name.text].name.span, doc=actions[name.text].doc)
        return [name.text]
    if name.text not in world.rules.groups:
        raise world.unknown("action", name, [*actions, *world.rules.groups])
    members = [key for key, action in actions.items() if action.group == name.text]
    if members:
        world.refer(name, "group", actions[members[0]].name.span, doc=f"The actions {listed(members, 'and')}.")
    return members


@checks_value(s.Each)
def _each(scope: Scope, node: s.Each, want: t.Type | None) -> Expr:
    declared = scope.world.rules.components.get(node.name.text)
    return all_together(
        each_store(scope, node, s.Variable if isinstance(declared, s.Variable) else s.Zone), None, node.span
    )


@checks_value(s.Walk)
def _walk(scope: Scope, node: s.Walk, want: t.Type | None) -> Expr:
    raise mismatch(const(t.Simple("a search for `reachable`"), None), "a value", node.span)
