"""The little English that messages, the table and the rulebook need. Words come and go as plain text."""

from __future__ import annotations

import re
from collections.abc import Iterable

_PLURALS = {
    **{"die": "dice", "mouse": "mice", "goose": "geese", "ox": "oxen", "foot": "feet", "tooth": "teeth"},
    **{"man": "men", "woman": "women", "person": "people", "child": "children"},
    **{word: f"{word}es" for word in ("hero", "domino", "potato", "tomato", "torpedo", "volcano")},
}


_F_TO_VES = re.compile("(?<=al|el|ol|ar)f$|(?<=lea|loa)f$|(?<=shea|thie)f$|(?<=kni)fe$|(?<=[lw]i)fe$")


_UNCOUNTED = frozenset({"fruit", "fish", "sheep", "deer", "money", "gold", "wood", "food", "cash", "grain", "dice"})


_ADJECTIVE = re.compile(
    "[a-z]+[a-df-z]ed|aside|beaten|best|bought|built|chosen|dealt|drawn|held|hidden|kept|laid|lost|other|paid|passing|"
    "seen|showing|shown|sold|spent|stolen|taken|whole|won|worst"
)

_PLAIN_VERBS = {
    **{"is": "are", "has": "have", "was": "were", "does": "do", "goes": "go"},
    **{"dies": "die", "ties": "tie", "lies": "lie"},
}
_NO_VERBS = ("its", "his", "this", "as")


def listed(words: Iterable[str], last: str = "or", most: int | None = 12) -> str:
    """`a, b or c`, cut short when there are many."""
    items = list(words)
    if most is not None and len(items) > most:
        return f"{', '.join(items[:most])} {last} {len(items) - most} more"
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun_for(count, noun)}"


def noun_for(count: int, noun: str) -> str:
    return noun if count == 1 else plural(noun)


def plural(noun: str) -> str:
    start, space, word = noun.rpartition(" ")
    return start + space + _plural_word(word)


def _plural_word(word: str) -> str:
    if word in _UNCOUNTED or not re.search("[a-z]$", word) or looks_plural(word):
        return word
    if word in _PLURALS:
        return _PLURALS[word]
    if _F_TO_VES.search(word):
        return _F_TO_VES.sub("ves", word)
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search("(s|x|z|ch|sh)$", word) else "s")


def looks_plural(words: str) -> bool:
    return bool(re.search("[^sui]s$", words))


def article(noun: str) -> str:
    return "an" if re.match("(?!one|uni|use)[aeiou]", noun, re.IGNORECASE) else "a"


def with_article(noun: str) -> str:
    return f"{article(noun)} {noun}"


def plain_verb(verb: str) -> str:
    """`takes` as it follows `you`, or several names."""
    if verb in _PLAIN_VERBS:
        return _PLAIN_VERBS[verb]
    if verb.endswith("ies"):
        return verb[:-3] + "y"
    if verb.endswith(("sses", "shes", "ches", "xes", "zzes")):
        return verb[:-2]
    return verb if verb.endswith(("ss", "us")) or verb in _NO_VERBS else verb.removesuffix("s")


def is_adjective(words: str) -> bool:
    """Whether a name wants a noun after it, as `delivered` does."""
    return bool(_ADJECTIVE.fullmatch(words))
