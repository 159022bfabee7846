"""Boards whose places are joins: routes, each between two places of another board."""

from __future__ import annotations

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.attributes import declared_attributes, fill_attributes
from rulesrun_dsl.checker.declarations.types import named_type
from rulesrun_dsl.checker.scope import Context
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.domains import Domain, Shape
from rulesrun_dsl.model.values import as_int


def board_of_joins(type: t.Type) -> Domain | None:
    type = t.definite(type)
    return type.domain if isinstance(type, t.Named) and type.domain.shape is Shape.JOINS else None


def boards_joining(context: Context, name: str) -> list[s.Board]:
    """The boards of joins whose ends are declared to be places of this board."""
    return [
        node
        for node in context.rules.components.values()
        if isinstance(node, s.Board) and node.shape and node.shape.ends
        for attribute in node.attributes or ()
        if attribute.name.text == node.shape.ends[0].text
        and isinstance(attribute.type, s.NamedType)
        and isinstance(attribute.type.value, s.Name)
        and attribute.type.value.text == name
    ]


def _outlining(context: Context, grid: Domain, word: str) -> list[s.Board]:
    """The boards of a grid's `corners`, or of its `edges`."""
    return [
        node
        for node in context.rules.components.values()
        if isinstance(node, s.Board) and node.shape and node.shape.word == word
        if node.shape.grid and node.shape.grid.text == grid.name
    ]


def _declared_between(context: Context, places: Domain) -> list[s.Board]:
    """Edges join the first board of their grid's corners."""
    declared = boards_joining(context, places.name)
    if places.grid and places.shape is Shape.GRAPH:
        first, *_ = _outlining(context, places.grid, "corners")
        if first.name.text == places.name:
            return [*_outlining(context, places.grid, "edges"), *declared]
    return declared


def joins_of(context: Context, places: Domain) -> list[Domain]:
    """The boards of joins between these places. Once they are known, so are all the places' neighbours."""
    found = []
    for node in context.lazy.table(("joining", places), places.span, lambda: _declared_between(context, places), 0):
        joins = named_type(context, node.name)
        assert isinstance(joins, Domain)
        fill_ends(context, joins)
        found.append(joins)
    return found


def fill_ends(context: Context, joins: Domain) -> Domain:
    """Work out what each join links, and give the board that they link."""
    return context.lazy.once(("ends", joins), s.Name(joins.name, span=joins.span), lambda: _fill(context, joins))


def _fill(context: Context, joins: Domain) -> Domain:
    node = context.rules.components[joins.name]
    assert isinstance(node, s.Board) and node.shape
    if joins.grid:
        return _corners_at_the_ends(context, joins, joins.grid)
    fill_attributes(context, joins)
    one, other = node.shape.ends
    places = _board_at(context, joins, one)
    if _board_at(context, joins, other) is not places or one.text == other.text:
        raise mistake(f"the other end must be another attribute that is a place of `{places.name}`", other.span)
    pairs = zip(joins.attributes[one.text].values, joins.attributes[other.text].values, strict=True)
    ends = [(as_int(first), as_int(second)) for first, second in pairs]
    links = [dict.fromkeys(each) for each in places.links]
    for name, (first, second) in zip(joins.names, ends, strict=True):
        if first == second:
            row = context.rules.rows[joins.name][name]
            raise mistake(f"`{name}` joins `{places.names[first]}` to itself", row.span, "a join has two ends")
        links[first][second] = links[second][first] = None
    places.links = tuple(map(tuple, links))
    joins.between, joins.ends = places, tuple((min(pair), max(pair)) for pair in ends)
    return places


def _corners_at_the_ends(context: Context, edges: Domain, grid: Domain) -> Domain:
    declared = _outlining(context, grid, "corners")
    if not declared:
        hint = f"declare `board Corner: corners of {grid.name}`"
        raise mistake(f"the ends of `{edges.name}` are asked for, but no board has those corners", edges.span, hint)
    corners = named_type(context, declared[0].name)
    assert isinstance(corners, Domain)
    edges.between = corners
    return corners


def _board_at(context: Context, joins: Domain, end: s.Name) -> Domain:
    declared = {attribute.name.text: attribute for attribute in declared_attributes(context, joins)}
    if end.text not in declared:
        raise context.reporter.unknown(f"attribute of {joins.name}", end, declared)
    type = joins.attributes[end.text].type
    context.symbols.refer(end, "attribute", declared[end.text].name.span, type)
    if not isinstance(type, t.Named) or type.domain.shape is not Shape.GRAPH:
        raise mistake(
            f"`{end.text}` is {t.describe(type)}, and an end must be a place on a board of named places",
            end.span,
            "such as `board Town: york, hull`",
        )
    return type.domain
