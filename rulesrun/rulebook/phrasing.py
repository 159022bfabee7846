"""Messages, filled with the rulebook's styled text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Literal

from attrs import frozen

from rulesrun.rulebook.document import STYLE, text, unmarked, unstyled
from rulesrun_dsl import english
from rulesrun_dsl.wording import Several, listed_parts, tr_parts, trc_parts, trn_parts


class Many(str):
    """A phrase that takes a plural verb."""


@frozen
class _Styled:
    """A value in a message. Articles and particles are chosen by its `text`."""

    line: str

    @property
    def text(self) -> str:
        return unstyled(unmarked(self.line))


def _values(values: Mapping[str, str | int]) -> dict[str, _Styled | Several[_Styled]]:
    return {
        name: Several(_Styled(value)) if isinstance(value, Many) else _Styled(str(value))
        for name, value in values.items()
    }


def _joined(parts: Iterable[str | _Styled]) -> str:
    return "".join(part if isinstance(part, str) else part.line for part in parts)


def tr(message: str, /, **values: str | int) -> str:
    return _joined(tr_parts(message, **_values(values)))


def trc(context: str, message: str, /, **values: str | int) -> str:
    return _joined(trc_parts(context, message, **_values(values)))


def trn(one: str, many: str, count: int, /, **values: str | int) -> str:
    return _joined(trn_parts(one, many, count, **_values(values)))


def series(parts: Iterable[str], last: Literal["and", "or"] = "and") -> str:
    items = [_Styled(part) for part in parts]
    line = _joined(listed_parts(items, last)) if items else tr("nothing")
    return Many(line) if len(items) > 1 and last == "and" else line


def sentences(*lines: str) -> str:
    return " ".join(filter(None, lines))


def spoken(name: str) -> str:
    """`large_cart` and `LargeCart` are both `large cart`."""
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name).replace("_", " ").strip()
    return text(words.lower() or name)


def you() -> str:
    return trc("rulebook", "you")


def a(noun: str) -> str:
    return tr("{noun:a}", noun=noun)


def the(noun: str) -> str:
    return like(noun, tr("the {noun}", noun=noun))


def plural(noun: str) -> str:
    return Many(tr("{noun:plural}", noun=noun))


def like(model: str, phrase: str) -> str:
    """The phrase, taking the same verbs as its model."""
    return Many(phrase) if isinstance(model, Many) else phrase


def counted(number: int, noun: str, shown: str = "") -> str:
    """`shown` is the number with its marks."""
    words = trn("{number} {noun}", "{number} {noun:plural}", number, number=shown or number, noun=noun)
    return words if number == 1 else Many(words)


def owned(owner: str, thing: str) -> str:
    plain = _Styled(owner).text
    if len(plain.split()) <= 3 and "'" not in plain:
        return like(thing, tr("{owner:'s} {thing}", owner=owner, thing=thing))
    return like(thing, tr("the {thing} of {owner}", owner=owner, thing=thing))


def looks_plural(words: str) -> bool:
    return english.looks_plural(unstyled(words))


def _first_letter(line: str, change: Callable[[str], str]) -> str:
    parts = STYLE.split(line)
    for position in range(0, len(parts), 2):
        if parts[position]:
            parts[position] = change(parts[position][0]) + parts[position][1:]
            break
    return "".join(parts)


def capital(line: str) -> str:
    return _first_letter(line, str.upper)


def small(line: str) -> str:
    return _first_letter(line, str.lower)
