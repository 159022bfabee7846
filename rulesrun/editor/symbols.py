"""What each word of a file means, and where that is declared."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from attrs import evolve, frozen
from lark import Token

from rulesrun.editor.declarations import Declared
from rulesrun.editor.study import Study
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins import BUILTINS
from rulesrun_dsl.checker.expressions.names import SPECIAL_NAMES
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.index import Reference
from rulesrun_dsl.parsing.lexer import RESERVED, end_of, is_word, start_of, tokens_of
from rulesrun_dsl.source import NOWHERE, Span

OWN_FIELDS = {
    "number": "Its position in its board or kind, or a player's seat, counting from 1.",
    "score": "A player's total. `.score.LINE` is one line of it.",
    "eliminated": "Whether the player is out of the game.",
    "column": "A cell's column, counting from 1 at the left.",
    "row": "A cell's row, counting from 1 at the bottom.",
}
EXAMPLE_NAMES = {
    "over": "In an example: whether the game has ended.",
    "winners": "In an example: the list of the players who have won.",
    "to_move": "In an example: the player who is to decide, or none.",
}
_ACTIONS, _STORES = ("action", "group"), ("zone", "variable")


@frozen
class Symbol:
    """One word. `declared` is NOWHERE for what the language itself provides."""

    span: Span
    name: str
    category: str
    declared: Span = NOWHERE
    type: t.Type | None = None
    doc: str = ""


def place_of(span: Span) -> tuple[str, int]:
    return span.source.name and os.path.realpath(span.source.name), span.start


def _expected(node: s.Node) -> Iterator[tuple[s.Name, tuple[str, ...]]]:
    """Names that the checker keeps no record of, or never comes to, with what they can be."""
    match node:
        case s.End(name) | s.Given(s.Name() as name) | s.Boundary(_, name, None) | s.Boundary(_, _, s.Name() as name):
            yield name, ("phase",)
        case s.WithVariant(name) | s.Variant(base=s.Name() as name):
            yield name, ("variant",)
        case s.Field(s.Field(name=s.Name("score")), name) | s.Award(line=name):
            yield name, ("scoring line",)
        case s.Field(name=name) | s.Each(name):
            yield name, (*_STORES, "attribute", "face", "place")
        case s.SetState(name) | s.NamedArgument(name):
            yield name, ("attribute",)
        case s.Can(name):
            yield name, _ACTIONS
        case s.Choose(names) | s.Around(_, names):
            yield from ((name, (*_ACTIONS, "step")) for name in names)
        case s.Property(name) | s.Display(s.Name() as name):
            yield name, ()


class Symbols:
    def __init__(self, study: Study) -> None:
        self.study = study
        self._by_name: dict[str, list[Declared]] = defaultdict(list)
        for each in study.declarations:
            self._by_name[each.name].append(each)
        self._by_place = {place_of(each.span): each for each in study.declarations}

    @cached_property
    def tokens(self) -> list[Token]:
        return tokens_of(self.study.source.text)

    @cached_property
    def by_start(self) -> dict[int, Symbol]:
        """Every word that is a name, by its offset."""
        study, found = self.study, {}
        used = {each.span.start: each for each in study.references if study.holds(each.span)}
        types = {place_of(each.declared): each.type for each in reversed(study.references) if each.type}
        own = {each.span.start: each for each in study.declarations if study.holds(each.span)}
        expected = {name.span.start: kinds for node in study.nodes for name, kinds in _expected(node)}
        by_syntax = study.alone.index.locals if study.alone.index else ()
        binders = {each.span.start: each.declared for each in by_syntax if study.holds(each.span)}
        for span in self._words(expected):
            if declared := own.get(span.start):
                symbol = self._declared(span, declared)
            elif reference := used.get(span.start):
                symbol = self._referred(reference)
            elif span.start in binders and span.start not in expected:
                symbol = Symbol(span, span.text, "local", binders[span.start])
            else:
                symbol = self._guessed(span, expected.get(span.start))
            found[span.start] = symbol if symbol.type else evolve(symbol, type=self._type_of(symbol, types))
        for span, source in study.links:
            found[span.start] = Symbol(span, span.text, "file", Span(source, 0, 0))
        return found

    def _words(self, expected: dict[int, tuple[str, ...]]) -> Iterator[Span]:
        source = self.study.source
        for node in self.study.nodes:
            if isinstance(node, s.Name) and node.span.source.name:
                yield node.span
            elif isinstance(node, s.Text) and source.text[node.span.start] not in '"“':
                expected[node.span.start] = (*_ACTIONS, "face")
                words = filter(is_word, tokens_of(source.text[node.span.start : node.span.end], node.span.start))
                yield from (Span(source, start_of(word), end_of(word)) for word in words)
        broken = {node.span.start for node in self.study.nodes if isinstance(node, s.Broken)}
        waiting = list(self.study.lines)
        while waiting:
            line = waiting.pop()
            if start_of(line.tokens[0]) not in broken:
                waiting += line.children
                continue
            for token in line.all_tokens():
                if token.type == "NAME" or (token in self._by_name and token not in RESERVED):
                    yield Span(source, start_of(token), end_of(token))

    def _type_of(self, symbol: Symbol, types: dict[tuple[str, int], t.Type]) -> t.Type | None:
        index = self.study.alone.index
        if index and symbol.category in _STORES and (store := index.stores.get(symbol.name)):
            return store.type
        if index and symbol.category == "option" and (option := index.options.get(symbol.name)):
            return option.type
        if index and symbol.category == "special" and symbol.name != "box":
            return t.List(index.player) if symbol.name == "others" else index.player
        return types.get(place_of(symbol.declared)) if symbol.declared.source.name else None

    def _declared(self, span: Span, declared: Declared) -> Symbol:
        return Symbol(span, declared.name, declared.category, declared.span, doc=declared.doc)

    def _referred(self, reference: Reference) -> Symbol:
        span, category, target = reference.span, reference.category, reference.declared
        if category == "built-in":
            return Symbol(span, reference.name, category, doc=reference.doc)
        if category == "group" and (
            groups := [each for each in self._by_name[reference.name] if each.category == category]
        ):
            target = groups[0].span
        declared = self._by_place.get(place_of(target))
        if declared and category == "subject":
            category = declared.category
        return Symbol(span, reference.name, category, target, reference.type, reference.doc)

    def _guessed(self, span: Span, categories: tuple[str, ...] | None) -> Symbol:
        """By its spelling alone: in an example, a term that is never used, or a line with a mistake."""
        name, index = span.text, self.study.alone.index
        is_field = self.study.source.text[span.start - 1 : span.start] == "."
        candidates = [each for each in self._by_name.get(name, ()) if categories is None or each.category in categories]
        candidates.sort(
            key=lambda each: (each.category in ("zone", "variable", "attribute") and bool(each.owner)) != is_field
        )
        if candidates:
            return self._declared(span, candidates[0])
        if is_field and name in OWN_FIELDS:
            return Symbol(span, name, "attribute", doc=OWN_FIELDS[name])
        if categories is None and name in SPECIAL_NAMES:
            return Symbol(span, name, "special", doc=SPECIAL_NAMES[name])
        if categories is None and name in EXAMPLE_NAMES:
            return Symbol(span, name, "built-in name", doc=EXAMPLE_NAMES[name])
        if name == "Player":
            return Symbol(span, name, "type", doc="The players, in seat order.")
        if index and name in index.makers:
            return Symbol(span, name, "type", index.makers[name].piece_type.span, doc=index.makers[name].piece_type.doc)
        if categories is None and name in BUILTINS:
            return Symbol(span, name, "built-in", doc=BUILTINS[name].doc)
        if index and (things := index.things.get(name)):
            return Symbol(span, name, things[0].category, things[0].span, things[0].value.type, things[0].doc)
        return Symbol(span, name, "keyword" if categories == () else "unknown")

    def at(self, offset: int) -> Symbol | None:
        """The cursor may also stand just after the word."""
        touching = [each for each in self.by_start.values() if each.span.start <= offset <= each.span.end]
        return max(touching, key=lambda each: each.span.start, default=None)

    def declaration(self, symbol: Symbol) -> Declared | None:
        return self._by_place.get(place_of(symbol.declared))

    def uses(self, symbol: Symbol) -> list[Span]:
        """In this file and those that it is played with, the declaration among them."""
        if not symbol.declared.source.name:
            return []
        target = (symbol.name, place_of(symbol.declared))
        elsewhere = [each for each in self.study.references if not self.study.holds(each.span)]
        everything: list[Symbol | Reference] = [*self.by_start.values(), *elsewhere]
        spans = [
            each.span
            for each in everything
            if each.name == symbol.name and (each.name, place_of(each.declared)) == target
        ]
        return [span for _, span in sorted({place_of(span): span for span in (symbol.declared, *spans)}.items())]
