"""The `translations` section: other words for the texts and names of the rules.

A translation is found by the text that it translates. So it holds for whichever variants are in play, and a text that
has been edited since is shown as it now stands, and never in a translation that is out of date.
"""

from __future__ import annotations

import operator
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from attrs import Factory, define, evolve, fields

from rulesrun_dsl import syntax as s
from rulesrun_dsl.diagnostics import Diagnostic, Label, RulesError, closest, mistake
from rulesrun_dsl.english import listed
from rulesrun_dsl.source import composed

TRANSLATIONS = "translations"
_VALUE = re.compile(r"\{([^{}]*)\}|[{}]")


def key_of(text: str) -> str:
    """A text in quotes can hold no `"` and no line break, so `'` and a space stand for those."""
    return " ".join(re.sub('["“”]', "'", composed(text)).split())


def paragraphs_of(doc: str) -> list[str]:
    return [each for each in doc.split("\n\n") if each.strip()]


def written(node: s.Node) -> str | None:
    """The words of a node that a player reads, apart from its `##` text."""
    match node:
        case s.Message():
            return node.span.text[1:-1]
        case s.Example(title) | s.Header(title=title):
            return title.value
    return None


def _nodes_in(files: Iterable[s.File]) -> Iterator[s.Node]:
    for top in (node for file in files for node in file.body):
        yield from [top] if isinstance(top, s.Example) else s.descendants(top)


@define
class Translations:
    texts: dict[str, s.Translation] = Factory(dict)
    names: dict[str, s.Translation] = Factory(dict)
    problems: list[Diagnostic] = Factory(list)

    def __bool__(self) -> bool:
        return bool(self.texts or self.names)

    def add(self, body: s.Body) -> None:
        """Those of one layer, which take the place of an earlier layer's."""
        sections = [node for node in body if isinstance(node, s.Section) and node.kind == TRANSLATIONS]
        own: dict[tuple[bool, str], s.Translation] = {}
        for line in (each for section in sections for each in section.body if isinstance(each, s.Translation)):
            is_name = isinstance(line.original, s.Name)
            key = line.original.text if isinstance(line.original, s.Name) else key_of(line.original.value)
            first = own.setdefault((is_name, key), line)
            if first is not line:
                others = (Label(first.original.span, "first translated here"),)
                self.problems.append(Diagnostic("this is translated twice", line.original.span, others=others))
            # An empty one is still to be written.
            if line.text.strip():
                (self.names if is_name else self.texts)[key] = line

    def text(self, original: str) -> str:
        found = self.texts.get(key_of(original))
        return found.text if found else original

    def applied(self, file: s.File) -> s.File:
        return evolve(file, body=self._applied(file.body)) if self.texts else file

    def _applied(self, item: Any) -> Any:
        if isinstance(item, tuple):
            applied = tuple(map(self._applied, item))
            return item if all(map(operator.is_, applied, item)) else applied
        if not isinstance(item, s.Node) or isinstance(item, s.Translation | s.Name):
            return item
        if isinstance(item, s.Message):
            return self._message(item)
        # An example's own lines hold nothing for a player to read.
        inside = [] if isinstance(item, s.Example) else [each.name for each in fields(type(item)) if not each.kw_only]
        parts = ((name, getattr(item, name)) for name in inside)
        changes = {name: new for name, old in parts if (new := self._applied(old)) is not old}
        if item.doc:
            changes["doc"] = "\n\n".join(map(self.text, paragraphs_of(item.doc)))
        if isinstance(item, s.Example | s.Header):
            changes["title"] = evolve(item.title, value=self.text(item.title.value))
        return evolve(item, **changes) if changes else item

    def _message(self, message: s.Message) -> s.Message:
        found = self.texts.get(key_of(message.span.text[1:-1]))
        try:
            return evolve(message, parts=_parts(found, message)) if found else message
        except RulesError as error:
            self.problems += [each for each in error.diagnostics if each not in self.problems]
            return message

    def unused(self, files: Iterable[s.File]) -> Iterator[Diagnostic]:
        """A warning for each line that translates nothing, whichever variants are in play."""
        nodes = list(_nodes_in(files))
        texts = {key_of(text) for node in nodes for text in (*paragraphs_of(node.doc), written(node)) if text}
        for key, line in self.texts.items():
            if key not in texts:
                near = closest(key, [each for each in texts if each not in self.texts])
                hint = f'it may now read "{near}"' if near else "write it word for word, or delete this line"
                yield Diagnostic(
                    "the rules have no such text to translate", line.original.span, hint, severity="warning"
                )
        own = {id(node.original) for node in nodes if isinstance(node, s.Translation)}
        names = {node.text for node in nodes if isinstance(node, s.Name) and id(node) not in own}
        for name, line in self.names.items():
            if name not in names:
                near = closest(name, names)
                title, hint = f"the rules have no `{name}` to translate", f"did you mean `{near}`?" if near else ""
                yield Diagnostic(title, line.original.span, hint, severity="warning")


def _parts(translation: s.Translation, message: s.Message) -> tuple[str | s.Node, ...]:
    """It has the very values of the original, so that it can change no rule and tell no secret."""
    originals = [found[1] for found in _VALUE.finditer(message.span.text[1:-1])]
    values = dict(zip(map(_bare, originals), (each for each in message.parts if isinstance(each, s.Node)), strict=True))
    pieces = _VALUE.split(translation.text)
    if Counter(_bare(each or "") for each in pieces[1::2]) != Counter(map(_bare, originals)):
        wanted = listed((f"`{{{each}}}`" for each in originals), "and")
        hint = f"it needs just {wanted}, in any order" if originals else "the text has none: leave out the braces"
        raise mistake("a translation must have the same values as its text", translation.body[0].span, hint)
    return tuple(values[_bare(piece)] if at % 2 else piece for at, piece in enumerate(pieces) if piece)


def _bare(value: str) -> str:
    return "".join(value.split())
