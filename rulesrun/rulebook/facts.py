"""What the checker learnt of the syntax tree, and what variants and settings changed."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from rulesrun.rulebook import english as e
from rulesrun.rulebook.document import link, mark, strong, text
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.context import Reference
from rulesrun_dsl.compiler import Checked
from rulesrun_dsl.merging.layers import Layer
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.pieces import Domain, PieceType
from rulesrun_dsl.source import Span

_PICKS = ("first", "last", "top", "sole", "random")


def item_of(type: t.Type | None) -> t.Type | None:
    type = type and t.definite(type)
    return t.definite(type.item) if isinstance(type, t.Bag | t.List) else None


def noun_of(type: t.Type | None) -> str:
    match type := type and t.definite(type):
        case t.Named(domain):
            return e.spoken(domain.name)
        case t.Piece(types):
            return e.spoken(types[0].name) if len(types) == 1 else "piece"
        case t.Number():
            return "number"
        case t.Bag():
            return "group"
        case t.List():
            return "list"
    return "answer" if type is t.TRUTH else "item"


def value_type(declared: Domain | PieceType) -> t.Type:
    return t.Named(declared) if isinstance(declared, Domain) else t.Piece((declared,))


def said(type: t.Type, value: Any) -> str:
    """A value that is known before the game starts."""
    match t.definite(type):
        case _ if value is None:
            return "none"
        case t.Named(domain):
            return f"player {value + 1}" if domain.shape == "players" else e.spoken(domain.names[value])
        case t.Piece() as piece:
            return e.spoken(piece.family.names[value])
        case t.Bag(item) as bag:
            counts = [*bag.family.counts(value)]
            shows_counts = any(count > 1 for _, count in counts)
            return e.series(f"{count} × " * shows_counts + said(item, each) for each, count in counts)
        case t.List(item):
            return e.series(said(item, each) for each in value)
    return text(t.spell(type, value))


class Facts:
    """`terms` gathers those that the rulebook has mentioned, for its glossary."""

    def __init__(self, checked: Checked) -> None:
        self.checked, self.program, self.world = checked, checked.program, checked.world
        self.rules = checked.world.rules
        self.variants = [layer for layer in checked.stack.layers if layer.kind == "variant"]
        self.terms: dict[str, None] = {}
        self._references = {each.span: each for each in checked.world.references.values()}

    def reference(self, node: s.Node) -> Reference | None:
        name = node.name if isinstance(node, s.Field | s.Call | s.Each) else node
        return self._references.get(name.span) if isinstance(name, s.Name) else None

    def category(self, node: s.Node) -> str:
        reference = self.reference(node)
        return reference.category if reference else ""

    def declared_type(self, name: str) -> Domain | PieceType | None:
        return self.world.players if name == self.world.players.name else self.world.types.get(name)

    def type_of(self, node: s.Node) -> t.Type | None:
        """Near enough to choose words by, or None."""
        reference = self.reference(node)
        if reference and reference.type and reference.category != "built-in":
            if self.is_gathered(node):
                item = item_of(reference.type) if reference.category == "zone" else None
                return t.List(item or t.definite(reference.type))
            return t.definite(reference.type)
        match node:
            case s.Name("me" | "next_player"):
                return self.world.player
            case s.Name("others") | s.Call(s.Name("clockwise")):
                return t.List(self.world.player)
            case s.Name(name) if declared := self.declared_type(name):
                return t.List(value_type(declared))
            case s.Call(s.Name(name), (first, *_)):
                return self._result_of(name, first)
            case s.Index(s.Field(name=name)) if self.is_personal(node):
                return t.definite(self.program.stores[name.text].type)
            case s.Index(owner):
                return item_of(self.type_of(owner))
            case s.Binary(_, "..", _):
                return t.List(t.NUMBER)
            case s.Binary(_, "of", right):
                type = self.type_of(right)
                return t.Bag(type) if isinstance(type, t.Piece) else type
            case s.Binary(left, "+" | "-", _) if isinstance(piece := self.type_of(left), t.Piece):
                return t.Bag(piece)
            case s.Binary(left, "+" | "-" | "*" | "/" | "%", _) | s.Minus(left) | s.Walk(left):
                return self.type_of(left)
            case s.Binary() | s.Not() | s.Can() | s.Literal("yes" | "no"):
                return t.TRUTH
            case s.Conditional(then, _, otherwise):
                return self.type_of(then) or self.type_of(otherwise)
            case s.Cases(rows):
                return next(filter(None, (self.type_of(row.value) for row in rows if isinstance(row, s.Case))), None)
            case s.ListOf(items) if items:
                type = self.type_of(items[0])
                return type if isinstance(items[0], s.Binary) and isinstance(type, t.Bag) else type and t.List(type)
            case s.Query(s.Binary(name, "in", _), (s.FilterClause() | s.OrderClause(), *_)) | s.Query(name):
                return t.List(self.type_of(name) or t.NO_ITEM)
            case s.Number() | s.Field():
                return t.NUMBER
        return None

    def _result_of(self, builtin: str, first: s.Node) -> t.Type | None:
        given = self.type_of(first)
        match builtin:
            case _ if builtin in _PICKS:
                return item_of(given)
            case "any" | "all":
                return t.TRUTH
            case "distinct" | "reversed":
                return given
            case "directions":
                return t.List(t.Named(self.world.direction))
            case "neighbours" | "ray" | "reachable" | "parts" | "lines":
                return given and t.List(given)
        return t.NUMBER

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
        return {node.span: layer for layer in self.variants for top in layer.body for node in s.descendants(top)}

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
