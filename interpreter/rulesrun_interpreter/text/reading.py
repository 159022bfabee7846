"""Read a typed move: any letter case, commas, counts, labels, and unambiguous beginnings of words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import TypeVar

from attrs import define

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import closest
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.program import Action, Program
from rulesrun_dsl.model.statements import Parameter
from rulesrun_dsl.model.values import Value, as_int
from rulesrun_dsl.source import composed, printable
from rulesrun_dsl.syntax import ENOUGH
from rulesrun_dsl.wording import listed, tr
from rulesrun_interpreter.runtime.layout import RawMove
from rulesrun_interpreter.text.moves import IllegalMove
from rulesrun_interpreter.text.spelling import BETWEEN_BAGS, EMPTY_BAG, LEFT_OUT
from rulesrun_interpreter.text.words import Words

# What each word can mean: an action, by its name, or a value.
_Meant = TypeVar("_Meant")
Vocabulary = dict[str, list[_Meant]]
_WORD = re.compile(r"(?:[^\s,/()]|\([^()]*\))+|[/()]")
_PART = re.compile(r"[0-9]+|[^\W\d_]+")
# A word this short may be a name's initials even where it also begins another name.
_SHORTHAND = 2
_NUMBER = re.compile(r"[-+]?[0-9]+")
# Korean puts a count after the name, as in `사자 2장` and `사자2`.
_NAME_AND_COUNT = re.compile("([가-힣_]+)([0-9]+)[가-힣]{0,2}")
_COUNT_AFTER = re.compile("([0-9]+)[가-힣]{1,2}")
_MOST_READINGS, _MOST_TRIES = 500, 100_000


def _folded(text: str) -> str:
    return composed(text, "NFKC").casefold()


def _as_word(label: str) -> str:
    return "_".join(_WORD.findall(_folded(label)))


@define
class Reader:
    program: Program
    words: Words
    _furthest: tuple[int, str] = (-1, "")
    _tries: int = 0

    def readings(self, text: str, offered: Sequence[str]) -> list[RawMove]:
        """Every move, legal or not, that the text can mean. Raises IllegalMove if there is none."""
        typed = self._split(text)
        usable = _either(f"`{self.words.name('action', name)}`" for name in offered)
        if not typed:
            raise IllegalMove(tr("type a move: {moves}", moves=usable))
        actions = self.program.actions
        known = _vocabulary(self.words, "action", {name: name for name in actions})
        on_offer = _vocabulary(self.words, "action", {name: name for name in offered})
        names = list(dict.fromkeys(on_offer.get(typed[0]) or known.get(typed[0]) or _matches(typed[0], on_offer)))
        if not names:
            guess = closest(typed[0], on_offer)
            advice = _did_you_mean(guess) if guess else tr("choose {moves}", moves=usable)
            raise IllegalMove(tr("there is no move called `{word}`; {advice}", word=_shown(typed[0]), advice=advice))
        if names[0] not in offered:
            label = self.words.name("action", names[0])
            raise IllegalMove(tr("`{move}` is not a move now; choose {moves}", move=label, moves=usable))
        if any(t.parts_of(t.definite(each.var.type)) for name in names for each in actions[name].parameters):
            typed = self._split(_without_loose_brackets(text))
        numbers = {name: number for number, name in enumerate(actions)}
        found = [
            (numbers[name], *arguments)
            for name in names
            for arguments in islice(self._arguments(actions[name], actions[name].parameters, typed, 1), _MOST_READINGS)
        ]
        if not found:
            labels = [self.words.name("action", name) for name in names]
            raise IllegalMove(_could_be(typed[0], labels) if len(names) > 1 else self._furthest[1])
        return list(dict.fromkeys(found))

    def picks(self, text: str, action: str, type: t.Bag) -> list[tuple[int, bool]] | None:
        """Each bag that may follow this action in the text, and whether `enough` ends it. None for other text."""
        typed = self._split(text)
        if len(typed) < 3 or not _matches(typed[0], _vocabulary(self.words, "action", {action: action})):
            return None
        stops = typed[-1] in _vocabulary(self.words, "action", {ENOUGH: ENOUGH})
        typed = typed[: len(typed) - stops]
        if bags := [(bag, stops) for bag, end in self._bags(type, typed, 1) if end == len(typed)]:
            return bags
        raise IllegalMove(self._furthest[1] or tr("`{words}` is not a list of pieces", words=_shown(*typed[1:])))

    def _split(self, text: str) -> list[str]:
        words = ["".join(word.split()) for word in _WORD.findall(_folded(text[: 40 * limits.PIECES]))]
        joined = f" {' '.join(words)} "
        labels = [label for (category, _), label in self.words.labels.items() if category not in ("word", "counter")]
        labels += [alias for aliases in self.words.aliases.values() for alias in aliases]
        phrases = {" ".join(_WORD.findall(_folded(label))) for label in labels}
        for phrase in sorted((each for each in phrases if " " in each), key=lambda each: (-len(each), each)):
            joined = re.sub(f"(?<= ){re.escape(phrase)}(?= )", lambda match: match[0].replace(" ", "_"), joined)
        return joined.split()

    def _failed(self, at: int, reason: str) -> None:
        if at > self._furthest[0]:
            self._furthest = (at, reason)

    def _arguments(
        self, action: Action, parameters: Sequence[Parameter], typed: list[str], at: int
    ) -> Iterator[RawMove]:
        name, usage = self.words.name("action", action.name), usage_of(action, self.words)
        if not parameters:
            if at == len(typed):
                yield ()
            self._failed(at, tr("`{words}` is more than `{usage}` takes", words=_shown(*typed[at:]), usage=usage))
            return
        type = parameters[0].var.type
        is_left_out = isinstance(type, t.Maybe) and typed[at : at + 1] == [LEFT_OUT]
        ways = [(None, at + 1)] if is_left_out else list(self._argument(t.definite(type), typed, at))
        if at == len(typed) and not ways and not isinstance(type, t.Maybe):
            wanted = self.words.word(parameters[0].var.name)
            self._failed(at, tr("{move} needs its {name}: type `{usage}`", move=name, name=wanted, usage=usage))
        if isinstance(type, t.Maybe):
            ways.insert(len(ways) if at < len(typed) else 0, (None, at))
        for value, onward in ways:
            if (tries := self._tries + 1) > _MOST_TRIES:
                return
            self._tries = tries
            onward += typed[onward : onward + 1] == [BETWEEN_BAGS]
            for rest in self._arguments(action, parameters[1:], typed, onward):
                yield (value, *rest)

    def _argument(self, type: t.Type, typed: list[str], at: int) -> Iterator[tuple[Value, int]]:
        if isinstance(type, t.Bag) and typed[at : at + 1] == [EMPTY_BAG]:
            yield 0, at + 1
        elif isinstance(type, t.Bag):
            yield from reversed(self._bags(type, typed, at))
        elif at < len(typed) and t.parts_of(type):
            yield from self._pairs(type, typed, at)
        elif isinstance(type, t.List):
            yield from [((), at + 1)] if typed[at : at + 1] == [EMPTY_BAG] else reversed(self._places(type, typed, at))
        elif at < len(typed) and isinstance(type, t.Number):
            if _NUMBER.fullmatch(typed[at]) and len(typed[at]) <= limits.DIGITS + 1:
                yield int(typed[at]), at + 1
            else:
                self._failed(at, tr("`{word}` is not a whole number that can be used here", word=_shown(typed[at])))
        elif at < len(typed):
            yield from ((value, at + 1) for value in self._named(type, _values(self.words, type), typed, at))

    def _pairs(self, type: t.Type, typed: list[str], at: int) -> Iterator[tuple[Value, int]]:
        """Its two parts, one after the other."""
        first_type, second_type = t.parts_of(type)
        for first, middle in self._argument(first_type, typed, at):
            if middle == len(typed):
                wanted = self._described(second_type)
                self._failed(middle, tr("{what} must follow `{word}`", what=wanted, word=_shown(typed[-1])))
            for second, end in self._argument(second_type, typed, middle):
                if (pair := t.pair_value(type, first, second)) is not None:
                    yield pair, end
                else:
                    self._failed(end, tr("`{words}` is not a pair that can be used here", words=_shown(*typed[at:end])))

    def _named(self, type: t.Type, known: Vocabulary[Value], typed: list[str], at: int) -> list[Value]:
        values = _matches(typed[at], known)
        if not values:
            guess = None if typed[at].isdigit() else closest(typed[at], known)
            names = [self.words.name("thing", t.spell(type, each)) for each in t.values_of(type) or ()]
            choices = tr("{first} to {last}", first=1, last=len(names)) if names[0] == "1" else _either(names)
            advice = _did_you_mean(guess) if guess else tr("it can be {choices}", choices=choices)
            word, what = _shown(typed[at]), self._described(type)
            self._failed(at, tr("`{word}` is not {what}; {advice}", word=word, what=what, advice=advice))
        return values

    def _described(self, type: t.Type) -> str:
        name = t.bare_name(type)
        if type is t.TRUTH:
            return tr("yes or no")
        if t.parts_of(type):
            return tr("a pair {types}", types=name)
        return tr("{type:a}", type=" or ".join(map(self.words.word, name.split(" or "))))

    def _places(self, type: t.List, typed: list[str], at: int) -> list[tuple[Value, int]]:
        """Each list of places that the next words can spell, in any order, with where it ends."""
        known, places = _values(self.words, type.item), list[int]()
        found: list[tuple[Value, int]] = [((), at)]
        while at < len(typed) and typed[at] != BETWEEN_BAGS and len(places) <= _MOST_READINGS + type.longest:
            meant = [as_int(each) for each in self._named(type.item, known, typed, at)]
            if len(meant) > 1:
                names = [self.words.name("thing", t.spell(type.item, each)) for each in meant]
                self._failed(at, _could_be(typed[at], names))
            elif meant and meant[0] in places:
                self._failed(at, tr("`{word}` is named twice", word=_shown(typed[at])))
            if len(meant) != 1 or meant[0] in places:
                break
            places, at = sorted(places + meant), at + 1
            found.append((tuple(places), at))
        return found

    def _bags(self, type: t.Bag, typed: list[str], at: int) -> list[tuple[int, int]]:
        """Each bag that the next words can spell, with where it ends."""
        family, known = type.family, _values(self.words, type.item)
        found, bags = [(0, at)], [0]
        while at < len(typed) and bags and typed[at] != BETWEEN_BAGS:
            count = 1
            # Where pieces are told by a number, as dice are, `2 6` is two of them and `2 of 6` is a count.
            following = typed[at + 1] if at + 1 < len(typed) else ""
            is_piece = typed[at] in known and (following.isdecimal() or following == BETWEEN_BAGS)
            if typed[at].isdecimal() and following and not is_piece:
                count, at = int(typed[at][: limits.DIGITS]), at + 1 + (typed[at + 1] == "of" and at + 2 < len(typed))
            if typed[at] not in known and (joined := _NAME_AND_COUNT.fullmatch(typed[at])) and joined[1] in known:
                pieces, count = known[joined[1]], int(joined[2][: limits.DIGITS])
            else:
                pieces = self._named(type.item, known, typed, at)
                if count == 1 and (after := _COUNT_AFTER.fullmatch(following)) and following not in known:
                    count, at = int(after[1][: limits.DIGITS]), at + 1
            if pieces and family.size(bags[0]) + count > family.total:
                self._failed(at + 1, tr("that is more pieces than the game has"))
                break
            bags = list(
                dict.fromkeys(bag + (count << family.width * as_int(piece)) for bag in bags for piece in pieces)
            )[:_MOST_READINGS]
            at += 1
            found += [(bag, at) for bag in bags]
        return found


def _without_loose_brackets(text: str) -> str:
    """Those of pairs, which may be left out. Those that follow a name, as in `die(3)`, are a part of it."""
    letters, are_loose = list(text), list[bool]()
    for at, letter in enumerate(text):
        if letter == "(":
            are_loose.append(not text[at - 1 : at].isalnum())
        if letter in "()" and are_loose and (are_loose[-1] if letter == "(" else are_loose.pop()):
            letters[at] = " "
    return "".join(letters)


def _vocabulary(words: Words, category: str, values: dict[str, _Meant]) -> Vocabulary[_Meant]:
    labels: Vocabulary[_Meant] = {}
    aliases: Vocabulary[_Meant] = {}
    names: Vocabulary[_Meant] = {}
    for name, value in values.items():
        names.setdefault(_folded(name), []).append(value)
        if (category, name) in words.labels:
            labels.setdefault(_as_word(words.name(category, name)), []).append(value)
        for alias in words.aliases.get((category, name), ()):
            aliases.setdefault(_as_word(alias), []).append(value)
    return aliases | labels | names


@lru_cache(maxsize=32)
def _values(words: Words, type: t.Type) -> Vocabulary[Value]:
    known = _vocabulary(words, "thing", {t.spell(type, value): value for value in t.values_of(type) or ()})
    return _with_short_names(known)


def _with_short_names(known: Vocabulary[Value]) -> Vocabulary[Value]:
    """A piece may be named by what is in its brackets: `10` for `card(10)`."""
    short: Vocabulary[Value] = {}
    for name, values in known.items():
        if name.endswith(")"):
            short.setdefault(name[:-1].partition("(")[2], []).extend(values)
    return short | known


def _matches(word: str, known: Vocabulary[_Meant]) -> list[_Meant]:
    """An exact word wins, and a number is never completed: `a1` is not the start of `a10`."""
    if word in known:
        return known[word]
    begun = [name for name in known if name.startswith(word) and not (word[-1].isdigit() and name[len(word)].isdigit())]
    if not begun or len(word) <= _SHORTHAND:
        begun += [name for name in known if _is_shorthand(word, _PART.findall(name)[:8])]
    return [] if word.isdigit() else list(dict.fromkeys(value for name in begun for value in known[name]))


def _is_shorthand(word: str, parts: list[str], is_first: bool = True) -> bool:
    """Whether the word is the beginnings of a name's parts run together, as `qs` is of `queen_spades`."""
    word = word.lstrip("_")
    if not word or not parts:
        return not word and not is_first
    part = parts[0]
    lengths = [len(part)] if part.isdigit() else range(1, len(part) + 1)
    return any(
        word.startswith(part[:n]) and _is_shorthand(word[n:], parts[1:], False) for n in lengths if n <= len(word)
    ) or (not is_first and _is_shorthand(word, parts[1:], False))


def usage_of(action: Action, words: Words) -> str:
    """`walk START`, with square brackets round what can be left out."""
    names = [(words.word(each.var.name).upper().replace(" ", "_"), each.when) for each in action.parameters]
    return " ".join([words.name("action", action.name), *(f"[{name}]" if when else name for name, when in names)])


def _either(words: Iterable[str]) -> str:
    return listed(words, "or", 12)


def _could_be(word: str, names: Iterable[str]) -> str:
    return tr("`{word}` could be {names}", word=_shown(word), names=_either(names))


def _did_you_mean(word: str) -> str:
    return tr("did you mean `{word}`?", word=_shown(word))


def _shown(*words: str) -> str:
    # A label was read as one word, with underscores for its spaces.
    word = " ".join(each if each.isascii() else each.replace("_", " ") for each in words)
    return printable(word if len(word) <= 40 else word[:40] + "…")
