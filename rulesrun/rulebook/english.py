"""The little grammar that the rulebook needs."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from rulesrun.rulebook.document import MARK, STYLE, text, unstyled

YOU = "you"
PREPOSITIONS = frozenset({"after", "as", "at", "before", "by", "for", "from", "in", "of", "on", "to", "with"})
_PLURALS = {"die": "dice", "mouse": "mice", "man": "men", "person": "people", "foot": "feet", "child": "children"}
_UNCOUNTED = frozenset({"fruit", "fish", "sheep", "deer", "money", "gold", "wood", "food", "cash", "grain", "dice"})
_ADJECTIVES = frozenset(
    {"aside", "beaten", "best", "bought", "built", "chosen", "dealt", "drawn", "held", "hidden", "kept", "laid"}
    | {"lost", "other", "paid", "passing", "showing", "shown", "sold", "spent", "stolen", "taken", "won", "worst"}
)
_WITH_YOU = {"is": "are", "has": "have", "does": "do", "goes": "go"}


def spoken(name: str) -> str:
    """`large_cart` and `LargeCart` are both `large cart`."""
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name).replace("_", " ").strip()
    return text(words.lower() or name)


def is_adjective(words: str) -> bool:
    """Whether a name wants a noun after it, as `delivered` does."""
    return words in _ADJECTIVES or bool(re.fullmatch(r"[a-z]+[a-df-z]ed", words) and len(words) > 3)


def plural(noun: str) -> str:
    start, _, last = noun.rpartition(" ")
    if last in _UNCOUNTED or not re.search("[a-z]$", last) or looks_plural(last):
        return noun
    if last in _PLURALS:
        return f"{start} {_PLURALS[last]}".lstrip()
    if re.search("[^aeiou]y$", last):
        return noun[:-1] + "ies"
    return noun + ("es" if re.search("(s|x|z|ch|sh)$", last) else "s")


def looks_plural(words: str) -> bool:
    return bool(re.search("[^sui]s$", unstyled(words)))


def counted(number: int, noun: str, shown: str = "") -> str:
    return f"{shown or number} {noun if number == 1 else plural(noun)}"


def a(noun: str) -> str:
    return f"{'an' if re.match('(?!one|uni|use)[aeiou]', unstyled(noun)) else 'a'} {noun}"


def series(parts: Iterable[str], last: str = "and") -> str:
    *others, final = [*parts] or ["nothing"]
    return f"{', '.join(others)} {last} {final}" if others else final


def owned(owner: str, thing: str) -> str:
    if owner == YOU:
        return f"your {thing}"
    plain = unstyled(owner)
    if len(plain.split()) <= 3 and not re.search("[’(,]", plain):
        return f"{owner}’s {thing}"
    return f"the {thing} of {owner}"


def verb(subject: str, singular: str, many: bool = False) -> str:
    """The subject and a verb that agrees with it. The verb is given as it goes with `it`, and may have words after."""
    return f"{subject} {bare_verb(singular) if many or subject == YOU else singular}"


def bare_verb(singular: str) -> str:
    word, space, rest = singular.partition(" ")
    if word not in _WITH_YOU:
        word = re.sub(r"(?:(?<=ch)|(?<=sh)|(?<=ss)|(?<=x))es$|s$", "", re.sub("(?<=..)ies$", "y", word))
    return _WITH_YOU.get(word, word) + space + rest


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
