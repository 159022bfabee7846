"""Korean particles, which take one form after a final consonant and another after a vowel."""

from __future__ import annotations

import re
import unicodedata

# As they are written where the word before is not known: the form after a consonant, and the form after a vowel.
_FORMS = {
    **{f"{closed}({open_})": (closed, open_) for closed, open_ in ("이가", "을를", "은는", "과와", "아야")},
    **{f"{open_}({closed})": (closed, open_) for closed, open_ in ("이가", "을를", "은는", "과와", "아야")},
    "(으)로": ("으로", "로"),
    "(이)": ("이", ""),
}
_PARTICLE = re.compile("|".join(map(re.escape, _FORMS)))
_ASIDE = re.compile(r"(?<=[^\s(])\s?\([^()]*\)$")

_FIRST_SYLLABLE, _FINALS, _RIEUL = ord("가"), 28, 8
_DIGITS = "영일이삼사오육칠팔구"
_LETTERS = {"l": "엘", "m": "엠", "n": "엔", "r": "알"}
# How the end of an English word is written in Korean, where that ends in a consonant.
_ENDINGS = ((re.compile("le?$"), "을"), (re.compile("(me?|ne?|ng|ck|(?<![aeiou])[aeiou][ptkcb])$"), "은"))


def with_particles(text: str, before: str = "") -> str:
    """`사자이(가)` becomes `사자가`. `before` is what the text follows, if it may open with a particle."""
    if "(" not in text:
        return text
    done, start = before, 0
    for found in _PARTICLE.finditer(text):
        done += text[start : found.start()]
        done += _form(found[0], done)
        start = found.end()
    return done[len(before) :] + text[start:]


def _form(written: str, before: str) -> str:
    syllable = _last_syllable(before)
    if syllable is None:
        return written
    final = (ord(syllable) - _FIRST_SYLLABLE) % _FINALS
    after_consonant, after_vowel = _FORMS[written]
    return after_vowel if final == 0 or (final == _RIEUL and written == "(으)로") else after_consonant


def _last_syllable(text: str) -> str | None:
    """As it is read aloud: quotation marks and an aside in brackets are passed over."""
    said = unicodedata.normalize("NFC", _ASIDE.sub("", text[-200:]))
    words = re.findall("[가-힣]+|[0-9]+|[a-z]+", said.lower())
    if not words:
        return None
    word: str = words[-1]
    if word.isdigit():
        # Ten, a hundred and a thousand end in a consonant, as nought does.
        return _DIGITS[int(word[-1])]
    if not word.isascii():
        return word[-1]
    if len(word) == 1:
        return _LETTERS.get(word, "이")
    return next((syllable for ending, syllable in _ENDINGS if ending.search(word)), "으")
