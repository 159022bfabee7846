"""How things are spoken of at one point of the rules: who is acting, and what the locals are called."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, TypeVar

from attrs import Factory, evolve, frozen

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.document import defined, mark
from rulesrun.rulebook.facts import Facts, item_of, noun_of
from rulesrun_dsl import syntax as s
from rulesrun_dsl.english import is_adjective
from rulesrun_dsl.merging.layers import Layer
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.index import Calls
from rulesrun_dsl.model.values import as_int

Known = int | bool | str
_Wording = TypeVar("_Wording", bound=Callable[..., str])
VALUES: dict[type, Callable[[Voice, Any], str]] = {}
CLAUSES: dict[type, Callable[[Voice, Any, bool], str]] = {}
_PLAIN_NODES = s.Number | s.Literal | s.Name | s.Call | s.Minus | s.Not | s.Binary | s.Conditional
_PLAIN_NAMES = ("option", "place", "value", "player", "direction", "type")
ARITHMETIC = ("+", "-", "*", "/", "%", "reduced by")


def words_for(table: dict[type, Any], *kinds: type[s.Node]) -> Callable[[_Wording], _Wording]:
    """Register how a kind of node is put: in VALUES as a noun phrase, or in CLAUSES as something that is so or not."""

    def register(wording: _Wording) -> _Wording:
        table.update(dict.fromkeys(kinds, wording))
        return wording

    return register


@frozen
class Local:
    phrase: str
    noun: str = ""
    is_known: bool = False
    is_chosen: bool = False


@frozen
class Voice:
    """`layer` is the variant whose work has been marked already, and `phases` those that the flow is inside."""

    facts: Facts
    me: str = e.YOU
    locals: dict[str, Local] = Factory(dict)
    layer: Layer | None = None
    phases: tuple[str, ...] = ()
    # Where the steps that are being written out are used.
    calls: Calls = ()
    step: str = ""

    def value(self, node: s.Node) -> str:
        known = self.known(node)
        if isinstance(known, int) and not isinstance(node, s.Name):
            return self.number(node, known)
        if type(node) not in VALUES or (isinstance(node, s.Binary) and self.facts.type_of(node) is t.TRUTH):
            return f"whether {self.clause(node)}"
        return VALUES[type(node)](self, node)

    def number(self, node: s.Node, known: int) -> str:
        return (("yes" if known else "no") if isinstance(known, bool) else str(known)) + self.option_marks(node)

    def operand(self, node: s.Node) -> str:
        """A value inside a longer phrase: in brackets, if it could be misread there."""
        node = self.decided(node)
        loose = isinstance(node, s.Conditional | s.Cases) or (
            isinstance(node, s.Binary) and node.operator in ARITHMETIC and not self.is_named(node)
        )
        words = self.value(node)
        loose = loose or self.is_default(node)
        loose = loose or (isinstance(node, s.Call | s.Query) and ", for each " in words and not words.endswith(")"))
        return f"({words})" if loose and self.known(node) is None else words

    def clause(self, node: s.Node, holds: bool = True) -> str:
        node = self.decided(node)
        if (known := self.known(node)) is not None:
            return f"this is {'always' if known == holds else 'never'} so{self.option_marks(node)}"
        if type(node) in CLAUSES:
            return CLAUSES[type(node)](self, node, holds)
        return f"{self.operand(node)} is {'yes' if holds else 'no'}"

    def subject(self, node: s.Node, singular: str) -> str:
        words = self.value(node) if isinstance(node, s.Binary) else self.operand(node)
        is_many = item_of(self.facts.type_of(node)) is not None and e.looks_plural(words.partition(" of ")[0])
        return e.verb(words, singular, is_many)

    def is_default(self, node: s.Node) -> bool:
        """Whether it is `VALUE or DEFAULT`, and not a condition."""
        return isinstance(node, s.Binary) and node.operator == "or" and self.facts.type_of(node) not in (None, t.TRUTH)

    def is_named(self, node: s.Node) -> bool:
        return isinstance(self.facts.type_of(node), t.Named)

    def known(self, node: s.Node) -> Known | None:
        """The value, if numbers, options and the count of players decide it. A place or a player is its name."""
        node = self.decided(node)
        constant = self.facts.index.constant_of(node, self.calls)
        if constant is None or not all(map(self._is_plain, s.descendants(node))):
            return None
        if isinstance(constant.type, t.Named):
            return t.spell(constant.type, constant.value)
        is_sayable = isinstance(constant.type, t.Number) or constant.type is t.TRUTH
        return as_int(constant.value) if is_sayable else None

    def _is_plain(self, node: s.Node) -> bool:
        """The checker works out more than this, but a term or an attribute is better told by its name."""
        if not isinstance(node, s.Name):
            return isinstance(node, _PLAIN_NODES)
        if node.text in self.locals:
            return self.locals[node.text].is_known
        category = self.facts.category(node)
        return category in _PLAIN_NAMES or (category, node.text) == ("built-in", "count")

    def decided(self, node: s.Node) -> s.Node:
        """Without the alternatives and conditions that the options have settled."""
        if isinstance(node, s.Conditional) and (known := self.known(node.condition)) is not None:
            return self.decided(node.then if known else node.otherwise)
        if isinstance(node, s.Binary) and node.operator in ("and", "or") and not self.is_default(node):
            for side, other in ((node.left, node.right), (node.right, node.left)):
                if (known := self.known(side)) is not None:
                    return self.decided(other if known == (node.operator == "and") else side)
        return node

    def changed_options(self, node: s.Node) -> list[str]:
        names = dict.fromkeys(
            each.text
            for each in s.descendants(node)
            if self.facts.category(each) == "option" and isinstance(each, s.Name)
        )
        return [name for name in names if self.facts.option_mark(name)]

    def option_marks(self, node: s.Node) -> str:
        changed = self.changed_options(node)
        return mark(f"changed with {e.series(f'“{e.spoken(name)}”' for name in changed)}") if changed else ""

    def binding(self, name: s.Name, local: Local) -> Voice:
        return evolve(self, locals={**self.locals, name.text: local})

    def is_taken(self, noun: str, besides: s.Name) -> bool:
        return any(local.noun == noun for name, local in self.locals.items() if name != besides.text)

    def noun_for(self, name: s.Name, type: t.Type | None = None) -> str:
        """What to call a local: `village`, `start sail`, or for a name such as `p`, `player`."""
        type = type or self.facts.type_of(name)
        words, noun = e.spoken(name.text), noun_of(type)
        if item_of(type) and is_adjective(words):
            return f"{words} {e.plural(noun_of(item_of(type)))}"
        if t.parts_of(type) and len(words) > 2:
            return words
        if not isinstance(type, t.Named | t.Piece):
            return f"number of {words}" if isinstance(type, t.Number) and e.looks_plural(words) else words
        if type == self.facts.index.player and len(words) > 4 and words.endswith(("er", "or", "al", "ent")):
            return f"{words} player" if words == "other" else words
        if re.fullmatch("[a-z][a-z0-9]?|one|here", words):
            return f"{noun} {words.upper()}" if self.is_taken(noun, name) else noun
        return f"{words} {noun}" if noun not in words and (isinstance(type, t.Named) or is_adjective(words)) else words

    def naming(self, name: s.Name, type: t.Type | None = None) -> tuple[Voice, str]:
        noun = self.noun_for(name, type)
        phrase = defined(noun) if re.fullmatch("[a-z][a-z0-9]?", noun) else f"the {noun}"
        return self.binding(name, Local(phrase, noun)), phrase

    def choosing(self, name: s.Name) -> Voice:
        """A number that was chosen is told from an attribute of the same name."""
        voice, phrase = self.naming(name)
        noun = voice.locals[name.text].noun
        is_number = isinstance(self.facts.type_of(name), t.Number) and phrase.startswith("the ")
        return voice.binding(name, Local(f"the chosen {noun}" if is_number else phrase, noun, is_chosen=True))

    def beside_another(self, noun: str) -> Voice:
        """`the die` becomes `the chosen die` where there is also `that die`."""
        clearer = {
            name: evolve(local, phrase=f"the chosen {noun}")
            for name, local in self.locals.items()
            if local.is_chosen and local.phrase == f"the {noun}"
        }
        return evolve(self, locals=self.locals | clearer)

    def within(self, node: s.Node) -> Voice:
        return evolve(self, layer=self.facts.origin(node))
