"""Values, zones and moves in words, under the names that the rules give them or under labels."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from attrs import Factory, field, frozen

from rulesrun_dsl import limits
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Message, StockText
from rulesrun_dsl.model.values import Value, as_items
from rulesrun_dsl.wording import listed, tr, tr_template, with_particles


@frozen
class Said:
    """A value in a message."""

    type: t.Type
    value: Value


@frozen
class ZoneName:
    """`board` is given if the last owner is a place that has no other zone, so that the place can stand for it.

    Where it is a secret whose zone is meant, there are no `owners`, and `of_some` has the type of the last.
    """

    name: str
    owners: tuple[str, ...] = ()
    board: str | None = field(default=None, eq=False)
    of_some: str | None = field(default=None, repr=False)


# A message with its values.
Utterance = tuple[str | Said, ...]


def names_in_pair(name: str) -> tuple[str, str]:
    """`a1` and `die(2,3)`, of `(a1,die(2,3))`."""
    depth = 0
    for at, letter in enumerate(name):
        depth += (letter == "(") - (letter == ")")
        if letter == "," and depth == 1:
            return name[1:at], name[at + 1 : -1]
    return name[1:-1], ""


@frozen(eq=False)
class Words:
    """`labels` are by category and name: thing (a piece, place, value or player), zone, action, phase or line.

    Those of the category `word` are for any other name, and those of `counter` are the words that pieces are counted
    in. `aliases` are further words that may be typed.
    """

    labels: Mapping[tuple[str, str], str] = Factory(dict)
    aliases: Mapping[tuple[str, str], tuple[str, ...]] = Factory(dict)

    def word(self, name: str) -> str:
        """The name of an argument, a type, an attribute or a term."""
        return self.labels.get(("word", name), name)

    def name(self, category: str, name: str) -> str:
        if name.startswith("(") and self.labels:
            return f"({','.join(self.name(category, part) for part in names_in_pair(name))})"
        return self.labels.get((category, name), name)

    def player(self, seat: int) -> str:
        return self.name("thing", f"p{seat + 1}")

    def pieces(self, names: Iterable[str], in_order: bool = False) -> str:
        counts = [(name, 1) for name in names] if in_order else Counter(names).items()
        return listed((self._counted(name, count) for name, count in counts), "and", 100) or tr("nothing")

    def _counted(self, name: str, count: int) -> str:
        piece, counter = self.name("thing", name), self.labels.get(("counter", name))
        if count > 1 and counter:
            return tr("{count} {counter} {piece}", count=count, counter=counter, piece=piece)
        return tr("{count} {piece}", count=count, piece=piece) if count > 1 else piece

    def value(self, type: t.Type, value: Value) -> str:
        type = t.definite(type)
        if value is None or type is t.TRUTH:
            return tr("none") if value is None else tr("yes") if value else tr("no")
        if isinstance(type, t.Number):
            return t.spell(type, value)
        if isinstance(type, t.Bag):
            return self.pieces(t.plain(type, value))
        if isinstance(type, t.List):
            spelt = [t.plain(type.item, each) for each in as_items(value)]
            if (
                len(spelt) > 3
                and str(spelt[0]).isdigit()
                and list(map(str, spelt)) == [str(int(spelt[0]) + at) for at in range(len(spelt))]
            ):
                return tr("{first} to {last}", first=spelt[0], last=spelt[-1])
            nested = isinstance(type.item, t.Bag | t.List)
            return listed(
                (
                    f"({self.value(type.item, each)})" if nested else self.value(type.item, each)
                    for each in as_items(value)
                ),
                "and",
                20,
            ) or tr("nothing")
        return self.name("thing", t.plain(type, value))

    def message(self, message: Utterance) -> str:
        """Cut short where its values make it longer than a message may be."""
        text = ""
        for part in message:
            text += with_particles(part, text) if isinstance(part, str) else self.value(part.type, part.value)
            if len(text) > limits.MESSAGE:
                return text[: limits.MESSAGE] + "…"
        return text

    def zone(self, zone: ZoneName) -> str:
        name, owners = self.name("zone", zone.name), [self.name("thing", owner) for owner in zone.owners]
        if zone.of_some:
            return tr("some {type}'s {zone}", type=self.word(zone.of_some).lower(), zone=name)
        if zone.board:
            place = f"{self.word(zone.board).lower()} {owners[-1]}" if owners[-1].isdigit() else owners[-1]
            return tr("{owner}'s {zone}", owner=owners[0], zone=place) if len(owners) > 1 else place
        if owners and not owners[0].isdigit():
            name = tr("{owner}'s {zone}", owner=owners.pop(0), zone=name)
        else:
            name = tr("the {zone}", zone=name)
        for place in owners:
            name = tr("{zone} at {place}", zone=name, place=place)
        return name


PLAIN = Words()


def message_of(expr: Message, values: Iterable[Value], words: Words = PLAIN) -> Utterance:
    said = map(Said, (arg.type for arg in expr.args), values)
    if not isinstance(stock := expr.texts, StockText):
        return tuple(next(said) if text is None else text for text in stock)
    parts: dict[str, str | Said] = dict(zip(stock.values, said, strict=False))
    for key, name in stock.names.items():
        # A placeholder called `zone` or `thing` takes that category's label.
        parts[key] = words.labels.get((key, name.replace(" ", "_"))) or words.word(name)
    return utterance(stock.message, parts)


def utterance(message: str, parts: Mapping[str, str | Said]) -> Utterance:
    """A message of the catalogues, in the language in force. Its values are worded by whoever tells it."""
    pieces = re.split(r"\{(\w+)\}", tr_template(message))
    return tuple(parts[piece] if at % 2 else piece for at, piece in enumerate(pieces) if piece)
