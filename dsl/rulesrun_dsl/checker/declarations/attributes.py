"""The constant attributes of faces and places."""

from __future__ import annotations

from typing import Any

from attrs import evolve

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.context import World
from rulesrun_dsl.checker.declarations.options import setting
from rulesrun_dsl.checker.declarations.pieces import maker_name
from rulesrun_dsl.checker.declarations.types import type_of
from rulesrun_dsl.checker.scope import Scope, already_reported
from rulesrun_dsl.diagnostics import Label, RulesError, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import stored
from rulesrun_dsl.model.expressions import Expr, const
from rulesrun_dsl.model.pieces import Attribute, Domain, PieceType


def declared_attributes(world: World, owner: Domain | PieceType) -> tuple[s.Attribute, ...]:
    node = world.rules.components.get(owner.name)
    return node.attributes or () if isinstance(node, s.Piece | s.Board) else ()


def fill_attributes(world: World, owner: Domain | PieceType, asking: s.Name | None = None) -> None:
    world.once(("attributes", owner), asking or s.Name(owner.name, span=owner.span), lambda: _fill(world, owner))


def _fill(world: World, owner: Domain | PieceType) -> None:
    scope, declared = Scope(world, "an attribute"), declared_attributes(world, owner)
    first = {attribute.name.text: attribute for attribute in reversed(declared)}
    for attribute in declared:
        if first[attribute.name.text] is not attribute:
            raise mistake(f"two attributes are called `{attribute.name.text}`", attribute.name.span)
        if attribute.changing and isinstance(owner, Domain):
            raise mistake(
                "only a piece has a changing state", attribute.span, f"use a variable under `each {owner.name}:`"
            )
    fixed = {attribute: type_of(scope, attribute.type) for attribute in declared if not attribute.changing}
    names = owner.names if isinstance(owner, Domain) else [face.name for face in owner.faces]
    maker = world.makers.get(maker_name(owner.name))
    listed_values = {face: values for values, face in maker[2].items()} if maker and maker[0] is owner else {}
    world.count(len(names) * len(fixed) // 4, owner.span)
    table: list[list[Any]] = []
    for index, name in enumerate(names):
        try:
            row = world.rules.rows[owner.name].get(name)
            table.append(_values(scope, owner, name, row, fixed, listed_values.get(index)))
        except RulesError as error:
            world.report(error)
    if len(table) < len(names):
        raise already_reported()
    for column, (attribute, type) in enumerate(fixed.items()):
        owner.attributes[attribute.name.text] = Attribute(
            attribute.name.text, type, tuple(row[column] for row in table)
        )


def _values(
    scope: Scope,
    owner: Domain | PieceType,
    name: str,
    row: s.Node | None,
    fixed: dict[s.Attribute, t.Type],
    listed_values: tuple[Any, ...] | None,
) -> list[Any]:
    given = _given(scope, owner, row.arguments or () if isinstance(row, s.Face | s.Place) else (), list(fixed))
    listed = iter(listed_values or ())
    inner, values = evolve(scope, locals={}), []
    for attribute, type in fixed.items():
        value: Expr
        if listed_values is not None and not attribute.default:
            value = const(type, next(listed))
        elif node := given.get(attribute.name.text, attribute.default):
            # A default may use the attributes before it.
            reading = inner if node is attribute.default else scope
            value = reading.known(stored(reading.value(node, type), type, node.span), node.span)
            value = setting(scope, f"{name}.{attribute.name.text}", type) or value
        else:
            declared = [Label(attribute.span, "this has no default")]
            raise mistake(f"`{name}` needs a `{attribute.name.text}`", row.span if row else owner.span, others=declared)
        inner.locals[attribute.name.text] = value.retyped(value.type, attribute.name.span)
        values.append(value.data)
    return values


def _given(
    scope: Scope, owner: Domain | PieceType, arguments: tuple[s.Node, ...], fixed: list[s.Attribute]
) -> dict[str, s.Node]:
    names = [attribute.name.text for attribute in fixed]
    given: dict[str, s.Node] = {}
    for position, argument in enumerate(arguments):
        if isinstance(argument, s.NamedArgument):
            if argument.name.text not in names:
                raise scope.world.unknown(f"attribute of {owner.name}", argument.name, names)
            name, value = argument.name.text, argument.value
        elif position < len(names):
            name, value = names[position], argument
        else:
            raise mistake(f"this is one value too many: {owner.name} has {len(names)}", argument.span)
        if name in given:
            raise mistake(f"`{name}` is given twice", argument.span)
        given[name] = value
    return given
