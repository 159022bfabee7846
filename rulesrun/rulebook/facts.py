"""What the checker learnt of the syntax tree, and what variants and settings changed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.document import drawing, link, mark, strong, text
from rulesrun_dsl import syntax as s
from rulesrun_dsl.compiler import Checked
from rulesrun_dsl.merging.layers import Layer
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.domains import Domain, Shape
from rulesrun_dsl.model.index import Reference
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.shapes import picture
from rulesrun_dsl.source import Span


def item_of(type: t.Type | None) -> t.Type | None:
    type = type and t.definite(type)
    return t.definite(type.item) if isinstance(type, t.Bag | t.List) else None


def noun_of(type: t.Type | None) -> str:
    match type := type and t.definite(type):
        case t.Named(domain) if domain.parts:
            return f"{'-and-'.join(map(noun_of, domain.parts))} pair"
        case t.Named(domain):
            return e.spoken(domain.name)
        case t.Piece(types):
            return e.spoken(types[0].name) if len(types) == 1 else "piece"
        case t.Number():
            return "number"
        case t.Bag():
            return "group"
        case t.List():
            return "shape" if type.is_shape else "list"
    return "answer" if type is t.TRUTH else "item"


def said(type: t.Type, value: Any) -> str:
    """A value that is known before the game starts."""
    match t.definite(type):
        case _ if value is None:
            return "none"
        case t.Named(domain) as pair if domain.parts:
            return f"({', '.join(said(*part) for part in t.pair_parts(pair, value))})"
        case t.Named(domain):
            return f"player {value + 1}" if domain.shape is Shape.PLAYERS else e.spoken(domain.names[value])
        case t.Piece() as piece:
            return e.spoken(piece.family.names[value])
        case t.Bag(item) as bag:
            counts = [*bag.family.counts(value)]
            shows_counts = any(count > 1 for _, count in counts)
            return e.series(f"{count} × " * shows_counts + said(item, each) for each, count in counts)
        case t.List() if value and t.is_shape(type) and (board := t.grid_of(type)):
            return pictured(value, board)
        case t.List(item):
            return e.series(said(item, each) for each in value)
    return text(t.spell(type, value))


def pictured(cells: Iterable[int], board: Domain) -> str:
    rows = picture(cells, board)
    if board.shape is Shape.GRID:
        return drawing(["".join("■" if each else "□" for each in row) for row in rows])
    lines = ["\xa0".join("●" if each else "○" for each in row) for row in rows]
    # Each row of hexes stands half a cell to the right of the one below.
    return drawing(["\xa0" * (len(rows) - at) + line for at, line in enumerate(lines, 1)])


class Facts:
    """`terms` gathers those that the rulebook has mentioned, for its glossary."""

    def __init__(self, checked: Checked) -> None:
        self.checked, self.program, self.index = checked, checked.program, checked.index
        self.rules = checked.rules
        self.variants = [layer for layer in checked.stack.layers if layer.kind == "variant"]
        self.terms: dict[str, None] = {}

    def reference(self, node: s.Node) -> Reference | None:
        name = node.name if isinstance(node, s.Field | s.Call | s.Each) else node
        return self.index.reference_at(name.span) if isinstance(name, s.Name) else None

    def category(self, node: s.Node) -> str:
        reference = self.reference(node)
        return reference.category if reference else ""

    def declared_type(self, name: str) -> Domain | PieceType | None:
        return self.index.players if name == self.index.players.name else self.index.types.get(name)

    def type_of(self, node: s.Node) -> t.Type | None:
        """What to choose words by: the type of an expression, or of a name where it is given, but never `or none`."""
        type = self.index.type_of(node)
        if type is None and (reference := self.reference(node)):
            type = reference.type
        if type and self.is_gathered(node) and (item := item_of(type)):
            return t.List(item)
        return type and t.definite(type)

    def is_personal(self, node: s.Index) -> bool:
        """Whether this is a player's zone or variable at a place."""
        store = self.program.stores.get(node.owner.name.text) if isinstance(node.owner, s.Field) else None
        return store is not None and len(store.owners) == 2

    def is_gathered(self, node: s.Node) -> bool:
        """Whether this names several zones or variables at once: `each hand`, or all of a personal board."""
        store = self.program.stores.get(node.name.text) if isinstance(node, s.Field) else None
        return isinstance(node, s.Each) or (store is not None and len(store.owners) == 2)

    def is_zone(self, node: s.Node) -> bool:
        if isinstance(node, s.Index):
            return self.is_personal(node) and self.is_zone(node.owner)
        return self.category(node) == "zone" or (node == s.Name("box") and not self.category(node))

    def action(self, name: str) -> str:
        return link(f"action-{name}", strong(e.spoken(name)))

    def actions_called(self, name: str) -> list[str]:
        return [key for key, action in self.rules.actions.items() if name in (key, action.group)]

    def triggers(self, *events: s.Node) -> list[s.Trigger]:
        def single(event: s.Node) -> list[s.Node]:
            return [s.Around(event.moment, (name,)) for name in event.names] if isinstance(event, s.Around) else [event]

        return [each for each in self.rules.triggers.values() if any(event in events for event in single(each.event))]

    @cached_property
    def nodes(self) -> list[s.Node]:
        """All that the rules may do in play."""
        rules = self.rules
        tables: list[Mapping[str, s.Node]] = [rules.terms, rules.actions, rules.triggers, *rules.rows.values()]
        tops = (*rules.flow, *(node for each in tables for node in each.values()))
        return [node for top in tops for node in s.descendants(top)]

    @cached_property
    def _origins(self) -> dict[Span, Layer]:
        written = {node.span: layer for layer in self.variants for top in layer.body for node in s.descendants(top)}
        changed = {change.span: change.layer for change in self.rules.changes}
        # A row of a variant's table is written in no rules file.
        rows = [row for rows in self.rules.rows.values() for row in rows.values() if isinstance(row, s.Declaration)]
        return {row.span: changed[row.name.span] for row in rows if row.name.span in changed} | written

    def origin(self, node: s.Node) -> Layer | None:
        """The variant in which a line is written, if any."""
        return self._origins.get(node.span)

    def is_replacement(self, node: s.Node) -> bool:
        named = node.name.span if isinstance(node, s.Declaration) else node.span
        return any(change.span == named and change.verb == "replace" for change in self.rules.changes)

    def change_mark(self, node: s.Node) -> str:
        if (layer := self.origin(node)) is None:
            return ""
        return mark(f"{'changed' if self.is_replacement(node) else 'added'} by {variant_name(layer)}")

    def option_mark(self, name: str) -> str:
        option = self.program.options[name]
        if option.value != option.default:
            return mark(f"changed from {said(option.type, option.default)}")
        return self.change_mark(self.rules.options[name])


def variant_name(layer: Layer) -> str:
    return f"the variant “{text(layer.title.replace('_', ' '))}”"
