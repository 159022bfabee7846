"""What the checker learnt of the syntax tree, what the author calls things, and what variants and settings changed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import PurePath
from typing import Any

from rulesrun.presentation.look import Look
from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.document import drawing, link, mark, prose, strong, text
from rulesrun.rulebook.phrasing import tr, trc
from rulesrun_dsl import syntax as s
from rulesrun_dsl import wording
from rulesrun_dsl.merging.layers import Layer
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.display import Template
from rulesrun_dsl.model.domains import Domain, Shape
from rulesrun_dsl.model.index import Reference
from rulesrun_dsl.model.pieces import PieceType, maker_name
from rulesrun_dsl.model.shapes import picture
from rulesrun_dsl.source import Span
from rulesrun_interpreter.game import Game


def item_of(type: t.Type | None) -> t.Type | None:
    type = type and t.definite(type)
    return t.definite(type.item) if isinstance(type, t.Bag | t.List) else None


def pictured(cells: Iterable[int], board: Domain) -> str:
    rows = picture(cells, board)
    if board.shape is Shape.GRID:
        return drawing(["".join("■" if each else "□" for each in row) for row in rows])
    lines = ["\xa0".join("●" if each else "○" for each in row) for row in rows]
    # Each row of hexes stands half a cell to the right of the one below.
    return drawing(["\xa0" * (len(rows) - at) + line for at, line in enumerate(lines, 1)])


class Facts:
    """`cited` gathers the parts of the rules that have been pointed to, by their anchors."""

    def __init__(self, game: Game) -> None:
        checked = game.checked
        self.checked, self.program, self.index = checked, checked.program, checked.index
        self.rules = checked.rules
        self.variants = [layer for layer in checked.stack.layers if layer.kind == "variant"]
        self.cited: dict[str, list[s.Node]] = {}
        self.is_translated = checked.display.language != wording.ENGLISH
        self._labels = Look(game, self.program.players.names).words.labels if self.is_translated else {}

    def doc(self, node: s.Node) -> str:
        return prose(node.doc)

    def word(self, category: str, name: str) -> str:
        """What a name is called. The category is one of `display`'s, or empty.

        In English only a thing goes by its label, since the others' are headings for a screen: `left`, `to beat`.
        """
        label = self.checked.display.get(category, name, "label")
        if isinstance(label, Template) and (category in ("thing", "game") or self.is_translated):
            parts = [part for phrase in label.phrases for part in phrase.parts]
            if all(isinstance(part, str) for part in parts) and (words := text("".join(map(str, parts)))):
                return words
        if category == "thing" and name in self.checked.display.labels:
            return text(self.checked.display.labels[name])
        # A piece is made by its type's name in lower case.
        made = (each for each in self.program.piece_types if category == "piece" and maker_name(each) == name)
        if translated := self._labels.get((category, name)) or self.checked.display.names.get(next(made, name)):
            return text(translated)
        return text(self.program.title if category == "game" else e.spoken(name))

    def title(self, category: str, name: str) -> str:
        return e.capital(self.word(category, name))

    def noun(self, type: t.Type | None) -> str:
        match type := type and t.definite(type):
            case t.Named(domain) if domain.parts:
                return trc("rulebook", "pair")
            case t.Named(domain) if domain.shape is Shape.PLAYERS:
                return trc("rulebook", "player")
            case t.Named(domain):
                return self.word("board", domain.name)
            case t.Piece(types):
                return self.word("piece", types[0].name) if len(types) == 1 else trc("rulebook", "piece")
            case t.Number():
                return trc("rulebook", "number")
            case t.List(is_shape=True):
                return trc("rulebook", "shape")
            case t.Bag() | t.List():
                return trc("rulebook", "group")
        return trc("rulebook", "value")

    def said(self, type: t.Type, value: Any) -> str:
        """A value that is known before the game starts."""
        match t.definite(type):
            case _ if value is None:
                return trc("rulebook", "none")
            case t.Named(domain) as pair if domain.parts:
                return f"({', '.join(self.said(*part) for part in t.pair_parts(pair, value))})"
            case t.Named(domain) if domain.shape is Shape.PLAYERS:
                return tr("player {number}", number=value + 1)
            case t.Named(domain):
                return self.word("thing", domain.names[value])
            case t.Piece() as piece:
                return self.word("thing", piece.family.names[value])
            case t.Bag(item) as bag:
                counts = [(self.said(item, each), count) for each, count in bag.family.counts(value)]
                if all(count == 1 for _, count in counts):
                    return e.series(name for name, _ in counts)
                return e.series(f"{count} × {name}" for name, count in counts)
            case t.List() if value and t.is_shape(type) and (board := t.grid_of(type)):
                return pictured(value, board)
            case t.List(item):
                return e.series(self.said(item, each) for each in value)
            case t.TRUTH:
                return trc("rulebook", "yes") if value else trc("rulebook", "no")
        return text(t.spell(type, value))

    def cite(self, node: s.Node) -> str:
        """A pointer to the appendix, by the number of the line. That of any file but the game's names its file."""
        source, line = node.span.source, node.span.line
        anchor = self.anchor(source.name, line)
        self.cited.setdefault(anchor, []).append(node)
        is_own = source.name == self.program.span.source.name
        return link(anchor, f"§{line}" if is_own else f"§{file_stem(source.name)}:{line}")

    def anchor(self, file: str, line: int) -> str:
        return f"line-{[each.source.name for each in self.index.files].index(file)}-{line}"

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
        return link(f"action-{name}", strong(self.word("action", name)))

    def actions_called(self, names: Iterable[s.Name]) -> list[str]:
        """By their own names, or their groups'."""
        actions = self.rules.actions.items()
        return list({key: None for name in names for key, action in actions if name.text in (key, action.group)})

    def triggers(self, *events: s.Node) -> list[s.Trigger]:
        def single(event: s.Node) -> list[s.Node]:
            return [s.Around(event.moment, (name,)) for name in event.names] if isinstance(event, s.Around) else [event]

        return [each for each in self.general_triggers if any(event in events for event in single(each.event))]

    @cached_property
    def general_triggers(self) -> list[s.Trigger]:
        """Without those that stand under a face, or only comment on the play."""
        triggers = (each for each in self.rules.triggers.values() if not each.held)
        return [each for each in triggers if not all(isinstance(line, s.Say) for line in each.body)]

    @cached_property
    def faces(self) -> list[s.Face]:
        return [row for rows in self.rules.rows.values() for row in rows.values() if isinstance(row, s.Face)]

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
        if self.is_replacement(node):
            return mark(tr("changed by the variant “{variant}”", variant=self.variant_name(layer)))
        return mark(tr("added by the variant “{variant}”", variant=self.variant_name(layer)))

    def option_mark(self, name: str) -> str:
        option = self.program.options[name]
        if option.value != option.default:
            return mark(tr("changed from {value}", value=self.said(option.type, option.default)))
        return self.change_mark(self.rules.options[name])

    def option_value(self, name: str) -> str:
        option = self.program.options[name]
        return link("options", self.said(option.type, option.value)) + self.option_mark(name)

    def options_in(self, node: s.Node) -> list[str]:
        names = (each for each in s.descendants(node) if isinstance(each, s.Name))
        return list(dict.fromkeys(each.text for each in names if self.category(each) == "option"))

    def variant_name(self, layer: Layer) -> str:
        return text(self.checked.display.names.get(layer.title) or layer.title.replace("_", " "))


def file_stem(name: str) -> str:
    return text(PurePath(name).stem)
