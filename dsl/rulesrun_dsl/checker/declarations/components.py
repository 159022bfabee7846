"""The order in which components are declared: each type when first needed, then attributes, zones and variables."""

from __future__ import annotations

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.attributes import fill_attributes
from rulesrun_dsl.checker.declarations.joins import fill_ends
from rulesrun_dsl.checker.declarations.types import add_places, declared_store, named_type
from rulesrun_dsl.checker.scope import Context
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.domains import Domain, Shape
from rulesrun_dsl.model.pieces import Family
from rulesrun_dsl.model.stores import BOX, Zone, ZoneKind, growth_of


def declare_all(context: Context) -> None:
    for domain in (context.symbols.players, context.symbols.direction):
        add_places(context, domain, "player" if domain is context.symbols.players else "direction")
    _group_families(context)
    declared = [node for node in context.rules.components.values() if isinstance(node, s.Declaration)]
    for node in declared:
        if isinstance(node, s.Piece | s.Board):
            with context.reporter.going_on():
                named_type(context, node.name)
    context.symbols.all_types_started = True
    for family in dict.fromkeys(context.symbols.families.values()):
        family.is_complete = True
        if family.types:
            holds = t.Piece(tuple(family.types))
            context.symbols.boxes[family] = Zone(BOX, t.Bag(holds), ZoneKind.BAG, holds, (frozenset(),))
    for node in declared:
        with context.reporter.going_on():
            if isinstance(node, s.Zone | s.Variable):
                declared_store(context, node.name)
            elif type := context.symbols.types.get(node.name.text):
                fill_attributes(context, type)
                if isinstance(type, Domain) and type.shape is Shape.JOINS and not type.grid:
                    fill_ends(context, type)
    context.symbols.stores = {
        name: context.symbols.stores[name] for name in context.rules.components if name in context.symbols.stores
    }
    # A view shows where the places of a growing board lie.
    for type in context.symbols.types.values():
        if growth := growth_of(t.of_declared(type)):
            context.symbols.stores[growth.position.name] = growth.position
    slots = 0
    for each in context.symbols.stores.values():
        if (slots := slots + each.count) > limits.SLOTS:
            raise mistake(
                f"counting each owner's, there are more than the limit of {limits.SLOTS:,} zones and variables",
                each.span,
            )


def _group_families(context: Context) -> None:
    components = context.rules.components
    context.symbols.families = {name: Family() for name, node in components.items() if isinstance(node, s.Piece)}
    for node in components.values():
        if isinstance(node, s.Zone) and len(node.holds) > 1:
            together = [
                context.symbols.families[name.text] for name in node.holds if name.text in context.symbols.families
            ]
            context.symbols.families = {
                name: together[0] if family in together else family for name, family in context.symbols.families.items()
            }
