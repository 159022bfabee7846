"""How things are spoken of at one point of the rules: who is acting, and what the locals are called."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, TypeVar

from attrs import Factory, evolve, frozen

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.document import defined, mark, unmarked, unstyled
from rulesrun.rulebook.facts import Facts, item_of
from rulesrun.rulebook.phrasing import tr
from rulesrun_dsl import syntax as s
from rulesrun_dsl.english import is_adjective
from rulesrun_dsl.merging.layers import Layer
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.values import as_int

Known = int | bool | str
_Wording = TypeVar("_Wording", bound=Callable[..., str])
VALUES: dict[type, Callable[[Voice, Any], str]] = {}
CLAUSES: dict[type, Callable[[Voice, Any, bool], str]] = {}
_PLAIN_NODES = s.Number | s.Literal | s.Name | s.Call | s.Minus | s.Not | s.Binary | s.Conditional
_PLAIN_NAMES = ("option", "place", "value", "player", "direction", "type")
_ARITHMETIC = ("+", "-", "*", "/", "%", "reduced by")
# The most that a reader is asked to hold in mind for one phrase.
_MOST_OPERATIONS, _MOST_LETTERS = 7, 130


class NotPlain(Exception):
    """This has no plain sentence, so it is left to the author's `##` text and to the appendix."""


def words_for(table: dict[type, Any], *kinds: type[s.Node]) -> Callable[[_Wording], _Wording]:
    """Register how a kind of node is put: in VALUES as a noun phrase, or in CLAUSES as something that is so or not."""

    def register(wording: _Wording) -> _Wording:
        table.update(dict.fromkeys(kinds, wording))
        return wording

    return register


@frozen
class Voice:
    """`layer` is the variant whose work has been marked already, and `phases` those that the flow is inside."""

    facts: Facts
    me: str = Factory(e.you)
    locals: dict[str, str] = Factory(dict)
    layer: Layer | None = None
    phases: tuple[str, ...] = ()

    def value(self, node: s.Node) -> str:
        known, decided = self.known(node), self.decided(node)
        if isinstance(known, int) and not isinstance(node, s.Name):
            return self.facts.said(t.TRUTH if isinstance(known, bool) else t.NUMBER, known) + self.option_marks(node)
        if decided is not node:
            return self.value(decided) + self.option_marks(node.condition if isinstance(node, s.Conditional) else node)
        if self.facts.type_of(node) is t.TRUTH and not isinstance(node, s.Name | s.Literal | s.Each | s.Index):
            return tr("whether {clause}", clause=self.clause(node))
        if type(node) not in VALUES or self._operations(node) > _MOST_OPERATIONS:
            raise NotPlain
        words = VALUES[type(node)](self, node)
        return words if isinstance(node, s.Name | s.Message | s.Picture) else _if_short(words)

    def operand(self, node: s.Node) -> str:
        """A value inside a longer phrase, where one that would need brackets is not plain."""
        inner = self.decided(node)
        is_sum = isinstance(inner, s.Binary) and inner.operator in _ARITHMETIC and not self.is_named(inner)
        if (is_sum or isinstance(inner, s.Conditional) or self.is_default(inner)) and self.known(inner) is None:
            raise NotPlain
        return self.value(node)

    def clause(self, node: s.Node, holds: bool = True) -> str:
        node = self.decided(node)
        if type(node) not in CLAUSES or self.known(node) is not None or self._operations(node) > _MOST_OPERATIONS:
            raise NotPlain
        return _if_short(CLAUSES[type(node)](self, node, holds))

    def _operations(self, node: s.Node) -> int:
        if isinstance(node, s.ListOf):
            return max(map(self._operations, node.items), default=0)
        heavy = s.Binary | s.Call | s.Query | s.Conditional | s.Index | s.Field | s.Can
        return sum(isinstance(each, heavy) and self.known(each) is None for each in s.descendants(node))

    def is_default(self, node: s.Node) -> bool:
        """Whether it is `VALUE or DEFAULT`, and not a condition."""
        return isinstance(node, s.Binary) and node.operator == "or" and self.facts.type_of(node) not in (None, t.TRUTH)

    def is_named(self, node: s.Node) -> bool:
        return isinstance(self.facts.type_of(node), t.Named)

    def known(self, node: s.Node) -> Known | None:
        """The value, if numbers, options and the count of players decide it. A place or a player is its name."""
        node = self.decided(node)
        constant = self.facts.index.constant_of(node)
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
            return False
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

    def parts(self, node: s.Node, joiner: str) -> list[s.Node]:
        """Of a run of `and`s, or of `or`s."""
        node = self.decided(node)
        if isinstance(node, s.Binary) and node.operator == joiner:
            return [*self.parts(node.left, joiner), *self.parts(node.right, joiner)]
        return [node]

    def option_marks(self, node: s.Node) -> str:
        changed = [
            f"“{self.facts.word('', name)}”" for name in self.facts.options_in(node) if self.facts.option_mark(name)
        ]
        return mark(tr("changed with {options}", options=e.series(changed))) if changed else ""

    def binding(self, name: s.Name, phrase: str) -> Voice:
        return evolve(self, locals={**self.locals, name.text: phrase})

    def noun_for(self, name: s.Name, type: t.Type | None = None) -> str:
        """What to call a local: `village`, `start sail`, or for a name such as `p`, `player`."""
        type = type or self.facts.type_of(name)
        words, noun = self.facts.word("", name.text), self.facts.noun(type)
        if item_of(type) and is_adjective(words):
            return e.Many(f"{words} {e.plural(self.facts.noun(item_of(type)))}")
        if isinstance(type, t.Number) and is_amount(words):
            return tr("number of {things}", things=words)
        if not isinstance(type, t.Named | t.Piece) or t.parts_of(type):
            return e.Many(words) if e.looks_plural(words) else words
        if re.fullmatch("[a-z][a-z0-9]?|one|here", words):
            return noun
        return f"{words} {noun}" if is_adjective(words) or words in ("start", "end", "next") else words

    def naming(self, name: s.Name, type: t.Type | None = None) -> Voice:
        """The local is `the card`, unless another is so already."""
        noun = self.noun_for(name, type)
        if re.fullmatch("[a-z][a-z0-9]?", noun):
            return self.binding(name, defined(noun))
        return self.binding(name, self.unlike_others(name, e.the(noun), noun))

    def unlike_others(self, name: s.Name, phrase: str, noun: str) -> str:
        if any(taken == phrase for key, taken in self.locals.items() if key != name.text):
            return f"{noun} {defined(e.spoken(name.text))}"
        return phrase

    def within(self, node: s.Node) -> Voice:
        return evolve(self, layer=self.facts.origin(node))


def _if_short(phrase: str) -> str:
    if len(unstyled(unmarked(phrase))) > _MOST_LETTERS:
        raise NotPlain
    return phrase


def is_amount(words: str) -> bool:
    """Whether the name of a number reads as what is counted: `hints`, `cards played`."""
    return e.looks_plural(words.split()[0]) or (e.looks_plural(words) and " " not in words)
