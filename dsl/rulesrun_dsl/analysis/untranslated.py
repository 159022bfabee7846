"""The texts and names that a player may come to read, and that the variants in play do not translate."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rulesrun_dsl import syntax as s
from rulesrun_dsl.merging.layers import Stack
from rulesrun_dsl.merging.translations import TRANSLATIONS, key_of, paragraphs_of
from rulesrun_dsl.model.display import Display, Template
from rulesrun_dsl.syntax.binding import binders_in

_NO_WORDS = ("alias", "color", "colour", "emoji", "image", "language")


def untranslated_texts(stack: Stack) -> list[str]:
    """In reading order, each as a line of `translations` must give it."""
    own = _translators_display(stack)
    texts = (key_of(text) for line in _lines(stack) for text in _texts(line, own))
    # One letter is a symbol.
    worded = (text for text in texts if re.search(r"[^\W\d_]{2}", re.sub(r"\{[^{}]*\}", "", text)))
    return [text for text in dict.fromkeys(worded) if text not in stack.translations.texts]


def untranslated_names(stack: Stack, display: Display) -> list[str]:
    labels = ((name, look.get("label")) for (category, name), look in display.looks.items() if category != "piece")
    # An empty label leaves out a heading on the table, and the name is still needed elsewhere.
    labelled = {name for name, label in labels if isinstance(label, Template) and _says(label)}
    names = (name for line in _lines(stack) for name in _names(line, display, labelled))
    return [name for name in dict.fromkeys(names) if name not in display.names]


def _says(label: Template) -> bool:
    return any(phrase.parts for phrase in label.phrases)


def _lines(stack: Stack) -> Iterator[s.Node]:
    """Of every variant, in play or not, since a translation may come to be played with any."""
    return (line for file in stack.untranslated.values() for line in file.body)


def _translators_display(stack: Stack) -> set[tuple[str, str]]:
    """The names and properties that are given anew in `display`, by the variants that translate."""
    layers = [[node for node in layer.body if isinstance(node, s.Section)] for layer in stack.layers]
    sections = (each for layer in layers if any(each.kind == TRANSLATIONS for each in layer) for each in layer)
    lines = (line for section in sections for line in section.body if isinstance(line, s.Display))
    return {(line.name.text, each.name.text) for line in lines for each in line.properties}


def _texts(top: s.Node, given_anew: set[tuple[str, str]]) -> Iterator[str]:
    if isinstance(top, s.Example):
        # Only one with `##` text is shown to players, as a worked example of the rulebook.
        yield from (top.title.value, *paragraphs_of(top.doc)) if top.doc else ()
        return
    passed_over: set[int] = set()
    for node in s.descendants(top):
        yield from paragraphs_of(node.doc)
        if isinstance(node, s.Header) and ("game", "label") not in given_anew:
            yield node.title.value
        elif isinstance(node, s.Display):
            for each in node.properties:
                if each.name.text in _NO_WORDS or (node.name.text, each.name.text) in given_anew:
                    passed_over.add(id(each.value))
        elif isinstance(node, s.Message) and id(node) not in passed_over:
            yield node.span.text[1:-1]


def _names(top: s.Node, display: Display, labelled: set[str]) -> Iterator[str]:
    if isinstance(top, s.Example):
        return
    covered = set(labelled)
    for node in s.descendants(top):
        match node:
            case s.Piece(name):
                yield name.text
                if display.get("piece", name.text, "label"):
                    covered |= {each.name.text for each in s.descendants(node) if isinstance(each, s.Face)}
            case s.Attribute(name=name):
                yield name.text
            case s.Term(name, parameters) | s.Step(name, parameters):
                yield from (each.text for each in (name, *(parameters or ())))
            case s.Declaration(name) | s.Phase(name) | s.Display(s.Name(), name) if name.text not in covered:
                yield from [name.text] if name.text.isidentifier() else []
            case s.SeveralFaces(names=names) | s.Awarded(names):
                yield from (name.text for name in names if name.text not in covered)
    yield from (name.text for name in binders_in(top))
