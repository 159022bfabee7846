"""The little grammar that the rulebook needs."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from rulesrun.rulebook.document import MARK, STYLE, text, unstyled

YOU = "you"
PREPOSITIONS = frozenset({"after", "as", "at", "before", "by", "for", "from", "in", "of", "on", "to", "with"})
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
_SURFACES = (" table", " board", " track", " floor", " field", " ground")
_WITH_YOU = {"is": "are", "has": "have", "does": "do", "goes": "go"}


def spoken(name: str) -> str:
    """`large_cart` and `LargeCart` are both `large cart`."""
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name).replace("_", " ").strip()
    return text(words.lower() or name)


def is_adjective(words: str) -> bool:
    """Whether a name wants a noun after it, as `delivered` does."""
    return bool(_ADJECTIVE.fullmatch(words))


def _last_word(line: str, change: Callable[[str], str]) -> str:
    parts = STYLE.split(line)
    position = max((at for at in range(0, len(parts), 2) if parts[at]), default=0)
    start, space, last = parts[position].rpartition(" ")
    parts[position] = start + space + change(last)
    return "".join(parts)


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


def plural(noun: str) -> str:
    return _last_word(noun, _plural_word)


def singular(words: str, noun: str) -> str | None:
    """`open village` of `open villages`, if the words end with the plural of the noun and say more than it."""
    plain = unstyled(words)
    return _last_word(words, lambda _: noun) if " " not in noun and plain.endswith(f" {plural(noun)}") else None


def inside(place: str) -> str:
    return f"{'on' if unstyled(place).endswith(_SURFACES) else 'in'} {place}"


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


def verb(subject: str, does: str, many: bool = False) -> str:
    """The subject and a verb that agrees with it. The verb is given as it goes with `it`, and may have words after."""
    return f"{subject} {bare_verb(does) if many or subject == YOU else does}"


def bare_verb(does: str) -> str:
    word, space, rest = does.partition(" ")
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
