"""Values, zones and moves in words, under the names that the rules give them or under labels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping

from attrs import Factory, field, frozen

from rulesrun_dsl import limits
from rulesrun_dsl.english import listed
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Message
from rulesrun_dsl.model.values import Value, as_items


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


def message_of(expr: Message, values: Iterable[Value]) -> Utterance:
    said = map(Said, (arg.type for arg in expr.args), values)
    return tuple(next(said) if text is None else text for text in expr.texts)


@frozen(eq=False)
class Words:
    """`labels` are by category and name: thing (a piece, place, value or player), zone, action, phase or line."""

    labels: Mapping[tuple[str, str], str] = Factory(dict)

    def name(self, category: str, name: str) -> str:
        if name.startswith("(") and self.labels:
            return f"({','.join(self.name(category, part) for part in names_in_pair(name))})"
        return self.labels.get((category, name), name)

    def player(self, seat: int) -> str:
        return self.name("thing", f"p{seat + 1}")

    def pieces(self, names: Iterable[str], in_order: bool = False) -> str:
        counts = [(name, 1) for name in names] if in_order else Counter(names).items()
        return (
            listed((f"{count} " * (count > 1) + self.name("thing", name) for name, count in counts), "and", 100)
            or "nothing"
        )

    def value(self, type: t.Type, value: Value) -> str:
        type = t.definite(type)
        if value is None or type is t.TRUTH or isinstance(type, t.Number):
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
                return f"{spelt[0]} to {spelt[-1]}"
            nested = isinstance(type.item, t.Bag | t.List)
            return (
                listed(
                    (
                        f"({self.value(type.item, each)})" if nested else self.value(type.item, each)
                        for each in as_items(value)
                    ),
                    "and",
                    20,
                )
                or "nothing"
            )
        return self.name("thing", t.plain(type, value))

    def message(self, message: Utterance) -> str:
        """Cut short where its values make it longer than a message may be."""
        text = ""
        for part in message:
            text += part if isinstance(part, str) else self.value(part.type, part.value)
            if len(text) > limits.MESSAGE:
                return text[: limits.MESSAGE] + "…"
        return text

    def zone(self, zone: ZoneName) -> str:
        name, owners = self.name("zone", zone.name), [self.name("thing", owner) for owner in zone.owners]
        if zone.of_some:
            return f"some {zone.of_some.lower()}'s {name}"
        if zone.board:
            place = f"{zone.board.lower()} {owners[-1]}" if owners[-1].isdigit() else owners[-1]
            return f"{owners[0]}'s {place}" if len(owners) > 1 else place
        if not owners:
            return f"the {name}"
        if owners[0].isdigit():
            return f"the {name} at {owners[0]}"
        return f"{owners[0]}'s {name}" + "".join(f" at {place}" for place in owners[1:])


PLAIN = Words()
