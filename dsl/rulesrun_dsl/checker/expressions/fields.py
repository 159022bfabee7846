"""`a.b`, `a[b]` and `each a`: attributes, what players and places own, and the items of lists."""

from __future__ import annotations

from collections.abc import Iterable

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins import BUILTINS
from rulesrun_dsl.checker.declarations.attributes import declared_attributes, fill_attributes
from rulesrun_dsl.checker.declarations.joins import board_of_joins, fill_ends
from rulesrun_dsl.checker.declarations.scoring import score_of
from rulesrun_dsl.checker.declarations.types import named_type, store_called
from rulesrun_dsl.checker.expressions.pairs import part_called
from rulesrun_dsl.checker.expressions.zones import each_store
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.diagnostics import RulesError, did_you_mean, mistake
from rulesrun_dsl.english import listed
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_list, convert, in_64_bits, present
from rulesrun_dsl.model.builders.growing import coordinate, place_at
from rulesrun_dsl.model.builders.numbers import arithmetic, position_of
from rulesrun_dsl.model.builders.stores import all_together, read, read_variable
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.expressions import Expr, Lookup, OnBoard, list_type, number
from rulesrun_dsl.model.folding import folded, make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.stores import Owner, Store, growth_of
from rulesrun_dsl.model.values import Items, Value
from rulesrun_dsl.source import Span


def check_field(scope: Scope, node: s.Field, want: t.Type | None) -> Expr:
    context, name, span = scope.context, node.name, node.span
    if isinstance(node.owner, s.Field) and node.owner.name.text == "score":
        player = present(scope.value(node.owner.owner))
        if player.type == context.player:
            return score_of(scope, player, name, span)
    if (
        isinstance(node.owner, s.Name)
        and node.owner.text in context.symbols.types
        and node.owner.text not in scope.locals
    ):
        return _qualified(context, node.owner, name)
    owner = present(scope.value(node.owner), node.owner.span)
    if t.parts_of(owner.type):
        return part_called(owner, node)
    if isinstance(owner.type, t.Named) and name.text in owner.type.domain.own_fields:
        return _own_field(scope, owner, owner.type.domain, node)
    if not isinstance(owner.type, t.Named | t.Piece):
        hint = f"write `{name.text}(...)`" if name.text in BUILTINS else ""
        raise mistake(f"this is {t.describe(owner.type)}, which has no `{name.text}`", node.owner.span, hint)
    if value := _attribute(context, owner, name, span):
        return value
    if name.text not in _stores_of(context, owner.type, [name.text]):
        if name.text == "ends" and (joins := board_of_joins(owner.type)):
            places = t.Named(fill_ends(context, joins))
            return folded(Lookup(joins.ends, owner, t.List(places, 2, distinct=True), span))
        raise _no_such_field(context, owner.type, name)
    store = store_called(context, name)
    if len(store.owners) > 1:
        return all_together(store, owner, span)
    return read(store, owner_index(store.owners[0], owner), span)


def _qualified(context: Context, type_name: s.Name, name: s.Name) -> Expr:
    type = t.of_declared(named_type(context, type_name))
    for thing in context.symbols.things.get(name.text, ()):
        if thing.value.type == type:
            context.symbols.refer(name, thing.category, thing.span, type, thing.doc)
            return thing.value
    names = [key for key, things in context.symbols.things.items() if any(thing.value.type == type for thing in things)]
    raise context.reporter.unknown(type_name.text, name, names)


def _own_field(scope: Scope, owner: Expr, domain: Domain, node: s.Field) -> Expr:
    name, span, places = node.name.text, node.span, range(len(domain.names))
    if name == "score":
        return score_of(scope, owner, None, span)
    if name == "eliminated":
        return read_variable(scope.context.symbols.own.eliminated, span, owner)
    if name == "number":
        return arithmetic("+", position_of(owner), number(1), span)
    if growth := growth_of(owner.type):
        return coordinate(growth, owner, ("column", "row").index(name), span)
    table = tuple(column if name == "column" else row for column, row in map(domain.coordinates, places))
    return folded(Lookup(table, owner, t.Number(1, max(table)), span))


def _declared_types(type: t.Named | t.Piece) -> tuple[Domain | PieceType, ...]:
    return (type.domain,) if isinstance(type, t.Named) else type.types


def _attribute(context: Context, owner: Expr, name: s.Name, span: Span) -> Expr | None:
    type = owner.type
    assert isinstance(type, t.Named | t.Piece)
    nodes = [
        each
        for declared in _declared_types(type)
        for each in declared_attributes(context, declared)
        if each.name.text == name.text
    ]
    if not nodes:
        return None
    size = len(type.domain.names if isinstance(type, t.Named) else type.family.names)
    result, table = context.lazy.table(
        ("attribute", type, name.text), span, lambda: _attribute_table(context, type, name), size
    )
    context.symbols.refer(name, "attribute", nodes[0].name.span, result)
    return folded(Lookup(table, owner, result, span))


def _attribute_table(context: Context, owner: t.Named | t.Piece, name: s.Name) -> tuple[t.Type, Items]:
    table: list[Value] = [None] * len(owner.domain.names if isinstance(owner, t.Named) else owner.family.names)
    found: list[t.Type] = []
    for declared in _declared_types(owner):
        node = next((each for each in declared_attributes(context, declared) if each.name.text == name.text), None)
        if node is None:
            found.append(t.NONE)
            continue
        if isinstance(declared, PieceType) and node.changing:
            part = [each.name for each in declared.changing].index(name.text)
            found.append(declared.changing[part].type)
            table[declared.first : declared.pieces.stop] = [declared.state_of(piece)[part] for piece in declared.pieces]
        else:
            fill_attributes(context, declared, name)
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
        numbers = [each for each in table if isinstance(each, int)]
        type = t.Number(min(numbers), max(numbers))
    return type, tuple(table)


def _stores_of(context: Context, type: t.Named | t.Piece, among: Iterable[str]) -> list[str]:
    names = [declared.name for declared in _declared_types(type)]
    return [
        name
        for name in among
        if isinstance(node := context.rules.components.get(name), s.Zone | s.Variable)
        and node.owners
        and node.owners[0].text in names
    ]


def _no_such_field(context: Context, type: t.Named | t.Piece, name: s.Name) -> RulesError:
    known = _stores_of(context, type, context.rules.components) + list(
        type.domain.own_fields if isinstance(type, t.Named) else ()
    )
    known += [each.name.text for declared in _declared_types(type) for each in declared_attributes(context, declared)]
    known += ["ends"] if board_of_joins(type) else []
    hint = did_you_mean(name.text, known) or (f"it has {listed(known, 'and')}" if known else "")
    return context.reporter.unknown("", name, known, hint, f"{t.describe(type)} has nothing called `{name.text}`")


def owner_index(owner: Owner, value: Expr) -> Expr:
    index = arithmetic("-", position_of(convert(value, owner.type)), number(owner.first), value.span)
    return index if index.is_const else index.retyped(t.Number(0, len(owner.names) - 1))


def personal_index(store: Store, player: Expr, place: Expr) -> Expr:
    start = arithmetic("*", owner_index(store.owners[0], player), number(len(store.owners[1].names)))
    return arithmetic("+", start, owner_index(store.owners[1], place), place.span)


def check_index(scope: Scope, node: s.Index, want: t.Type | None) -> Expr:
    context, owner, span = scope.context, node.owner, node.span
    declared = context.rules.components.get(owner.name.text) if isinstance(owner, s.Field) else None
    board = context.symbols.types.get(owner.text) if isinstance(owner, s.Name) else None
    if isinstance(owner, s.Name) and isinstance(board, Domain) and board.is_grid and len(node.indexes) == 2:
        named_type(context, owner)
        at = [scope.typed(index, t.NUMBER) for index in node.indexes]
        return folded(OnBoard(Op.CELL_AT, board, tuple(at), t.Maybe(t.Named(board)), span))
    if isinstance(board, Domain) and (growth := growth_of(t.Named(board))) and len(node.indexes) < 3:
        places, at = scope.value(owner), [in_64_bits(scope.typed(index, t.NUMBER)) for index in node.indexes]
        return place_at(growth, places, at[0], at[1], span) if len(at) == 2 else convert(at[0], t.Named(board), span)
    if len(node.indexes) > 1:
        raise mistake("only a grid is picked from by two numbers", node.indexes[1].span)
    if isinstance(owner, s.Field) and isinstance(declared, s.Zone | s.Variable) and len(declared.owners) == 2:
        store = store_called(context, owner.name)
        player, place = scope.typed(owner.owner, context.player), scope.typed(node.indexes[0], store.owners[1].type)
        return read(store, personal_index(store, player, place), span)
    items = scope.value(owner)
    if isinstance(t.definite(items.type), t.Bag):
        raise mistake("a bag is in no order, so it has no positions", owner.span, "declare the zone as a `row`")
    items = as_list(items)
    return make(Op.ITEM, [items, scope.typed(node.indexes[0], t.NUMBER)], list_type(items).item, span)


def check_each(scope: Scope, node: s.Each, want: t.Type | None) -> Expr:
    declared = scope.context.rules.components.get(node.name.text)
    return all_together(
        each_store(scope, node, s.Variable if isinstance(declared, s.Variable) else s.Zone), None, node.span
    )
