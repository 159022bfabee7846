"""The words of a move's arguments, so that no two moves have the same.

The short spelling runs the arguments together, with a `/` before each bag but the first. Where an argument can be left
out, several moves may have one short spelling. The first of them keeps it, and the others are spelt in full: a `/`
between all arguments, `-` for one that is left out, and `[]` for an empty bag. No spelling depends on the position.

A list of places is spelt as a bag is.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from attrs import define

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.evaluator import Evaluator, Locals
from rulesrun_dsl.model.expressions import Const, Expr
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.program import Action
from rulesrun_dsl.model.statements import Parameter, Require
from rulesrun_dsl.model.values import Items, Value, as_int, as_items
from rulesrun_interpreter.text.words import PLAIN, Words

BETWEEN_BAGS, LEFT_OUT, EMPTY_BAG = "/", "-", "[]"
_MOST_TRIES = 5_000


def short_spelling(arguments: Iterable[object], words: Words = PLAIN) -> list[str]:
    """`arguments` are plain data, as `Move.arguments` has them."""
    spelt: list[str] = []
    is_after_a_bag = False
    for value in arguments:
        if isinstance(value, list):
            if is_after_a_bag:
                spelt.append(BETWEEN_BAGS)
            is_after_a_bag = True
        spelt += _words_of(value, words)
    return spelt


def full_spelling(arguments: Iterable[object], words: Words = PLAIN) -> list[str]:
    spelt: list[str] = []
    for value in arguments:
        if spelt:
            spelt.append(BETWEEN_BAGS)
        spelt += _words_of(value, words) or [LEFT_OUT if value is None else EMPTY_BAG]
    return spelt


def _words_of(value: object, words: Words) -> list[str]:
    if value is None:
        return []
    if isinstance(value, list):
        return [words.name("thing", each) for each in value]
    if isinstance(value, bool):
        return [words.name("thing", "yes" if value else "no")]
    return [words.name("thing", value) if isinstance(value, str) else str(value)]


class Speller:
    """Which moves of one action a spelling stands for, word for word."""

    def __init__(self, action: Action) -> None:
        self.action = action
        self.has_optional = any(each.when for each in action.parameters)

    def keeps_short_spelling(self, arguments: Items) -> bool:
        if not self.has_optional:
            return True
        plain = map(t.plain, (each.var.type for each in self.action.parameters), arguments)
        return next(self._read_short(short_spelling(plain)), None) == arguments

    def readings(self, spelt: Sequence[str]) -> Iterator[Items]:
        """The arguments of each move with this short or full spelling. The move whose own text it is comes first."""
        yield from self._read_short(spelt)
        if self.has_optional and (arguments := self._read_full(spelt)) is not None:
            yield arguments

    def _read_short(self, spelt: Sequence[str]) -> Iterator[Items]:
        # A move that the rules never allow takes no spelling from one that they may.
        if self.has_optional:
            yield from _Search(self, spelt, only_possible=True).onward((), 0, False)
        yield from _Search(self, spelt, only_possible=False).onward((), 0, False)

    def _read_full(self, spelt: Sequence[str]) -> Items | None:
        parts = [part.split() for part in " ".join(spelt).split(f" {BETWEEN_BAGS} ")]
        if len(parts) != len(self.action.parameters):
            return None
        arguments: list[Value] = []
        for index, (parameter, part) in enumerate(zip(self.action.parameters, parts, strict=True)):
            if part == [LEFT_OUT] and parameter.when:
                arguments.append(None)
                continue
            wanted = [] if part == [EMPTY_BAG] else part
            whole = [value for value, end in self.values_at(index, wanted, 0) if end == len(wanted)]
            if not whole:
                return None
            arguments.append(whole[0])
        return tuple(arguments)

    def values_at(self, index: int, spelt: Sequence[str], at: int) -> list[tuple[Value, int]]:
        """Each value of an argument that the words from `at` can start with, and where it ends: the longest first."""
        type, named = t.definite(self.action.parameters[index].var.type), self._values_by_name[index]
        if isinstance(type, t.Bag):
            bags: list[tuple[Value, int]] = [(0, at)]
            piece = 0
            for word in spelt[at : at + type.family.capacity]:
                # A bag is spelt in the order of declaration.
                if word not in named or as_int(named[word]) < piece:
                    break
                piece = as_int(named[word])
                bag, end = bags[-1]
                bags.append((as_int(bag) + type.family.pack([piece]), end + 1))
            return bags[::-1]
        if isinstance(type, t.List):
            places: list[int] = []
            # Places are spelt in the order of their board.
            for word in spelt[at : at + type.longest]:
                if word not in named or (places and as_int(named[word]) <= places[-1]):
                    break
                places.append(as_int(named[word]))
            return [(tuple(places[:size]), at + size) for size in range(len(places), -1, -1)]
        if at == len(spelt):
            return []
        if not isinstance(type, t.Number):
            return [(named[spelt[at]], at + 1)] if spelt[at] in named else []
        with suppress(ValueError):
            number = int(spelt[at][: 2 * limits.DIGITS])
            if str(number) == spelt[at] and type.low <= number <= type.high:
                return [(number, at + 1)]
        return []

    @cached_property
    def _values_by_name(self) -> list[dict[str, Value]]:
        types = [t.definite(each.var.type) for each in self.action.parameters]
        items = [each.item if isinstance(each, t.Bag | t.List) else each for each in types]
        return [
            {} if isinstance(item, t.Number) else {t.spell(item, value): value for value in t.values_of(item) or ()}
            for item in items
        ]

    def is_possible(self, arguments: Items) -> bool:
        """False if the last of these first arguments fails a condition that reads nothing but arguments."""
        parameters = self.action.parameters[: len(arguments)]
        known: Locals = {each.var: value for each, value in zip(parameters, arguments, strict=True)}
        guards = (each.condition for each in self.action.head if isinstance(each, Require))
        return _may_be_chosen(parameters[-1], known) and all(_settled(each, known) is not False for each in guards)


@define
class _Search:
    """Reads a short spelling. An earlier argument takes as many words as it can, and is left out before it is empty."""

    speller: Speller
    spelt: Sequence[str]
    only_possible: bool
    tries: int = 0

    def onward(self, arguments: Items, at: int, is_after_a_bag: bool) -> Iterator[Items]:
        parameters, index = self.speller.action.parameters, len(arguments)
        if index == len(parameters):
            if at == len(self.spelt):
                yield arguments
            return
        is_bag = isinstance(t.definite(parameters[index].var.type), t.Bag | t.List)
        ways: list[tuple[Value, int]] = []
        if not (is_bag and is_after_a_bag):
            ways = self.speller.values_at(index, self.spelt, at)
        elif at < len(self.spelt) and self.spelt[at] == BETWEEN_BAGS:
            ways = self.speller.values_at(index, self.spelt, at + 1)
        if parameters[index].when:
            ways.insert(sum(end > at for _, end in ways), (None, at))
        for value, end in ways:
            self.tries += 1
            if self.tries > _MOST_TRIES:
                return
            if not self.only_possible or self.speller.is_possible((*arguments, value)):
                yield from self.onward((*arguments, value), end, is_after_a_bag or (is_bag and value is not None))


def _may_be_chosen(parameter: Parameter, known: Locals) -> bool:
    value = known[parameter.var]
    is_asked = _settled(parameter.when, known) if parameter.when else True
    if value is None:
        return is_asked is not True
    if isinstance(parameter.domain, Const) and value not in as_items(parameter.domain.value):
        return False
    return is_asked is not False and (parameter.where is None or _settled(parameter.where, known) is not False)


def _settled(condition: Expr, known: Locals) -> bool | None:
    """Whether a condition holds, or None if that depends on more than these arguments."""
    if not condition.reads and condition.free <= known.keys():
        with suppress(RulesError):
            return bool(Evaluator().value(condition, dict(known)))
    elif condition.op in (Op.AND, Op.OR):
        deciding = condition.op is Op.OR
        if any(_settled(part, known) is deciding for part in condition.args):
            return deciding
    return None
