"""The fonts that a plot needs, chosen by the letters that they have, since their names differ between systems."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

_USUAL = "DejaVu Sans"
# Tried first, being made for reading. Some versions of matplotlib know all of Noto Sans CJK by its first name, JP.
_PREFERRED = ("Noto Sans CJK KR", "Noto Sans CJK JP", "Malgun Gothic", "Apple SD Gothic Neo", "NanumGothic")
# These have a box for every letter.
_STAND_INS = ("Last Resort", "LastResort", ".")


def fonts_for(text: str) -> list[str]:
    """The usual font, and after it as many of the installed ones as add letters of the text."""
    chosen = [_USUAL]
    missing = {ord(letter) for letter in text if letter.isprintable()} - _letters_of(_USUAL)
    for name in _installed() if missing else ():
        if found := missing & _letters_of(name):
            chosen.append(name)
            missing -= found
        if not missing:
            break
    return chosen


def _installed() -> Iterator[str]:
    from matplotlib.font_manager import findSystemFonts, fontManager

    # matplotlib lists the fonts when it is first used, and never sees one that is installed later.
    for path in sorted(set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}):
        with suppress(OSError, RuntimeError, ValueError):
            fontManager.addfont(path)
    names = {font.name for font in fontManager.ttflist if not font.name.startswith(_STAND_INS)}
    yield from (name for name in _PREFERRED if name in names)
    yield from sorted(names.difference(_PREFERRED), key=lambda name: ("Sans" not in name, name))


def _letters_of(name: str) -> set[int]:
    from matplotlib.font_manager import FontProperties, findfont, get_font

    try:
        return set(get_font(findfont(FontProperties(family=[name]), fallback_to_default=False)).get_charmap())
    except (OSError, RuntimeError, ValueError):
        return set()
