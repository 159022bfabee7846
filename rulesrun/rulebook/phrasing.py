"""Put phrases together in the rulebook's styled text. The grammar itself is in `rulesrun_dsl.english`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from rulesrun.rulebook.document import MARK, STYLE, text, unstyled
from rulesrun_dsl import english

YOU = "you"
PREPOSITIONS = frozenset({"after", "as", "at", "before", "by", "for", "from", "in", "of", "on", "to", "with"})
_SURFACES = (" table", " board", " track", " floor", " field", " ground")


def spoken(name: str) -> str:
    """`large_cart` and `LargeCart` are both `large cart`."""
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name).replace("_", " ").strip()
    return text(words.lower() or name)


def _last_word(line: str, change: Callable[[str], str]) -> str:
    parts = STYLE.split(line)
    position = max((at for at in range(0, len(parts), 2) if parts[at]), default=0)
    start, space, last = parts[position].rpartition(" ")
    parts[position] = start + space + change(last)
    return "".join(parts)


def plural(noun: str) -> str:
    return _last_word(noun, english.plural)


def singular(words: str, noun: str) -> str | None:
    """`open village` of `open villages`, if the words end with the plural of the noun and say more than it."""
    plain = unstyled(words)
    return _last_word(words, lambda _: noun) if " " not in noun and plain.endswith(f" {plural(noun)}") else None


def inside(place: str) -> str:
    return f"{'on' if unstyled(place).endswith(_SURFACES) else 'in'} {place}"


def looks_plural(words: str) -> bool:
    return english.looks_plural(unstyled(words))


def counted(number: int, noun: str, shown: str = "") -> str:
    return f"{shown or number} {noun if number == 1 else plural(noun)}"


def a(noun: str) -> str:
    return f"{english.article(unstyled(noun))} {noun}"


def series(parts: Iterable[str], last: str = "and") -> str:
    return english.listed([*parts] or ["nothing"], last, most=None)


def owned(owner: str, thing: str) -> str:
    if owner == YOU:
        return f"your {thing}"
    plain = unstyled(owner)
    if len(plain.split()) <= 3 and not re.search("[’(,]", plain):
        return f"{owner}’s {thing}"
    return f"the {thing} of {owner}"


def verb(subject: str, does: str, many: bool = False) -> str:
    """The subject and a verb that agrees with it. The verb is given as it goes with `it`, and may have words after."""
    return f"{subject} {bare_verb(does) if many or subject == YOU else does}"


def bare_verb(does: str) -> str:
    word, space, rest = does.partition(" ")
    return english.plain_verb(word) + space + rest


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


def sentence(line: str) -> str:
    ended = unstyled(line).rstrip("”").endswith((".", "!", "?", ":"))
    return capital(line) + ("" if ended else ".")


def is_marked(line: str) -> bool:
    return MARK in line
