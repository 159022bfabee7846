"""English inflection, for messages, the table and the rulebook. Words come and go as plain text."""

from __future__ import annotations

import re
from collections.abc import Iterable

# Words that take `es` after an `o`, whether as nouns or as verbs.
_O_TO_OES = ("hero", "domino", "potato", "tomato", "torpedo", "volcano", "veto", "echo", "embargo", "cargo", "mosquito")
_PLURALS = {
    **{"die": "dice", "mouse": "mice", "louse": "lice", "goose": "geese", "ox": "oxen", "foot": "feet"},
    **{"tooth": "teeth", "man": "men", "woman": "women", "person": "people", "child": "children"},
    **{"cactus": "cacti", "fungus": "fungi", "axis": "axes", "crisis": "crises", "oasis": "oases", "basis": "bases"},
    **{"vertex": "vertices", "quiz": "quizzes", "hoof": "hooves", "gas": "gases", "lens": "lenses"},
    **{word: f"{word}es" for word in (*_O_TO_OES, "atlas", "canvas", "bias")},
}
_F_TO_VES = re.compile("(?<=al|el|ar)f$|(?<=wol|lea|loa)f$|(?<=shea|thie)f$|(?<=kni)fe$|(?<=[lw]i)fe$")
_MAN = re.compile("(?<!hu)(?<!sha)(?<!ro)(?<!talis)(?<!ger)(?<!otto)(?<!cai)man$")
_HARD_CH = re.compile("(monarch|patriarch|matriarch|oligarch|epoch|stomach|tech|mech|loch)$")
_UNCOUNTED = frozenset(
    {"fruit", "fish", "sheep", "deer", "money", "gold", "wood", "food", "cash", "grain", "dice", "cattle", "salmon"}
    | {"wheat", "wool", "clay", "coal", "lumber", "timber", "silver", "rice", "mana", "energy", "bison", "moose"}
    | {"iron", "steel", "copper", "tin", "glass", "ice", "fuel", "oil", "algae", "salt", "sand", "silk", "water"}
)
# In `bale of hay` and `lady in waiting`, it is the word before that is counted.
_AFTER_THE_NOUN = re.compile(" (?:of|in|for|with|from|to|at|on) ")
_SOUNDS_A_VOWEL = re.compile(
    r"(?!one\b|once|uni(?![nmd])|us[eu]|ut[eio]|ur[ai]|eu|ewe)[aeiou]|hour|hono|honest|heir"
    r"|[fhlmnrsx](?![a-z])|8|1[18](?![0-9])",
    re.IGNORECASE,
)

_ADJECTIVE = re.compile(
    "[a-z]+[a-df-z]ed|aside|beaten|best|bought|built|chosen|dealt|drawn|held|hidden|kept|laid|lost|other|paid|passing|"
    "seen|showing|shown|sold|spent|stolen|taken|whole|won|worst"
)

_IRREGULAR_VERBS = {
    "is": "are",
    "has": "have",
    "was": "were",
    "isn't": "aren't",
    "hasn't": "haven't",
    "doesn't": "don't",
}
# Verbs whose ending misleads: `unties` is not like `tries`, nor `caches` like `catches`.
_ONLY_S = re.compile(
    "^(?:un|re|hog)?ties$|^(?:be|under)?lies$|^[dv]ies$|^(?:c|head|)aches$|^(?:avalanches|axes|finesses|sorties|stymies)$"
)
_ES = re.compile(
    "(?:ss|sh|ch|x|zz|tz)es$|^(?:re)?(?:focus|bias|gas|bus)es$|^(?:un|re|out|over|under|for|fore)?[dg]oes$"
    f"|^(?:{'|'.join(_O_TO_OES)}|lasso|zero)es$"
)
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
    end = found.start() if (found := _AFTER_THE_NOUN.search(noun)) else len(noun)
    start, space, word = noun[:end].rpartition(" ")
    if word.istitle():
        return start + space + _plural_word(word.lower()).title() + noun[end:]
    return start + space + _plural_word(word) + noun[end:]


def _plural_word(word: str) -> str:
    if word in _PLURALS:
        return _PLURALS[word]
    if word in _UNCOUNTED or word in _PLURALS.values() or not re.search("[a-z]$", word) or looks_plural(word):
        return word
    if _MAN.search(word):
        return _MAN.sub("men", word)
    if _HARD_CH.search(word):
        return word + "s"
    if _F_TO_VES.search(word):
        return _F_TO_VES.sub("ves", word)
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search("(s|x|z|ch|sh)$", word) else "s")


def looks_plural(words: str) -> bool:
    return bool(re.search("[^sui]s$", words))


def article(noun: str) -> str:
    return "an" if _SOUNDS_A_VOWEL.match(noun) else "a"


def with_article(noun: str) -> str:
    return f"{article(noun)} {noun}"


def plain_verb(verb: str) -> str:
    """`takes` as it follows `you`, or several names."""
    if verb in _IRREGULAR_VERBS:
        return _IRREGULAR_VERBS[verb]
    if _ONLY_S.search(verb):
        return verb[:-1]
    if verb.endswith("ies"):
        return verb[:-3] + "y"
    if verb == "quizzes":
        return "quiz"
    if _ES.search(verb):
        return verb[:-2]
    return verb if verb.endswith(("ss", "us")) or verb in _NO_VERBS else verb.removesuffix("s")


def third_person(verb: str) -> str:
    """`take` as it follows one name."""
    irregular = {plain: inflected for inflected, plain in _IRREGULAR_VERBS.items()} | {"be": "is", "quiz": "quizzes"}
    if verb in irregular:
        return irregular[verb]
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if _ES.search(f"{verb}es") else "s")


def possessive(name: str) -> str:
    return f"{name}'" if looks_plural(name) and name.islower() else f"{name}'s"


def ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def is_adjective(words: str) -> bool:
    """Whether a name wants a noun after it, as `delivered` does."""
    return bool(_ADJECTIVE.fullmatch(words))
