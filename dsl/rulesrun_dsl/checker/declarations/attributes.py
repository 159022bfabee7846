"""The constant attributes of faces and places."""

from __future__ import annotations

from attrs import evolve

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.columns import Columns
from rulesrun_dsl.checker.declarations.options import setting
from rulesrun_dsl.checker.declarations.shapes import refuse_repeated_cells
from rulesrun_dsl.checker.declarations.types import type_of
from rulesrun_dsl.checker.regions import Region
from rulesrun_dsl.checker.reporter import already_reported
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.diagnostics import Label, RulesError, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import stored
from rulesrun_dsl.model.domains import Attribute, Domain
from rulesrun_dsl.model.expressions import const
from rulesrun_dsl.model.pieces import PieceType, maker_name
from rulesrun_dsl.model.values import Items, Value


def declared_attributes(context: Context, owner: Domain | PieceType) -> tuple[s.Attribute, ...]:
    node = context.rules.components.get(owner.name)
    return node.attributes or () if isinstance(node, s.Piece | s.Board) else ()


def fill_attributes(context: Context, owner: Domain | PieceType, asking: s.Name | None = None) -> None:
    context.lazy.once(
        ("attributes", owner), asking or s.Name(owner.name, span=owner.span), lambda: _fill(context, owner)
    )


def _fill(context: Context, owner: Domain | PieceType) -> None:
    scope, declared = Scope(context, Region.ATTRIBUTE), declared_attributes(context, owner)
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
    maker = context.symbols.makers.get(maker_name(owner.name))
    listed_values = (
        {face: values for values, face in maker.faces.items()} if maker and maker.piece_type is owner else {}
    )
    context.quota.count(len(names) * len(fixed) // 4, owner.span)
    table: list[list[Value]] = []
    columns: dict[s.Headings, Columns] = {}
    for index, name in enumerate(names):
        try:
            row = context.rules.rows[owner.name].get(name)
            if (read := s.table_row(row)) and read.headings not in columns:
                columns[read.headings] = Columns(context, read.headings, fixed)
            cells = columns[read.headings].values(read) if read else {}
            table.append(_values(scope, owner, name, row, fixed, listed_values.get(index), cells))
        except RulesError as error:
            context.reporter.report(error)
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
    listed_values: Items | None,
    cells: dict[str, Value],
) -> list[Value]:
    written = row.arguments if isinstance(row, s.Face | s.Place) and not s.table_row(row) else None
    given = _given(scope, owner, written or (), list(fixed))
    listed = iter(listed_values or ())
    inner, values = evolve(scope, locals={}), []
    for attribute, type in fixed.items():
        if listed_values is not None and not attribute.default:
            value = const(type, next(listed))
        elif attribute.name.text in cells:
            value = setting(scope, f"{name}.{attribute.name.text}", type) or const(type, cells[attribute.name.text])
        elif node := given.get(attribute.name.text, attribute.default):
            # A default may use the attributes before it.
            reading = inner if node is attribute.default else scope
            value = reading.known(stored(reading.value(node, type), type, node.span), node.span)
            value = setting(scope, f"{name}.{attribute.name.text}", type) or value
        else:
            declared = [Label(attribute.span, "this has no default")]
            raise mistake(f"`{name}` needs a `{attribute.name.text}`", row.span if row else owner.span, others=declared)
        refuse_repeated_cells(value, type, row.span if row else attribute.span)
        inner.locals[attribute.name.text] = value.at(attribute.name.span)
        values.append(value.value)
    return values


def _given(
    scope: Scope, owner: Domain | PieceType, arguments: tuple[s.Node, ...], fixed: list[s.Attribute]
) -> dict[str, s.Node]:
    names = [attribute.name.text for attribute in fixed]
    given: dict[str, s.Node] = {}
    for position, argument in enumerate(arguments):
        if isinstance(argument, s.NamedArgument):
            if argument.name.text not in names:
                raise scope.context.reporter.unknown(f"attribute of {owner.name}", argument.name, names)
            name, value = argument.name.text, argument.value
        elif position < len(names):
            name, value = names[position], argument
        else:
            raise mistake(f"this is one value too many: {owner.name} has {len(names)}", argument.span)
        if name in given:
            raise mistake(f"`{name}` is given twice", argument.span)
        given[name] = value
    return given
