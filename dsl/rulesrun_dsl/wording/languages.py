"""The languages that have a catalogue, and the one in force."""

from __future__ import annotations

import gettext
import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from attrs import frozen

from rulesrun_dsl.english import listed

CATALOGUES = Path(__file__).parent / "catalogues"


@frozen
class Language:
    code: str

    @property
    def catalogue(self) -> gettext.NullTranslations:
        return _catalogue(self.code)


ENGLISH = Language("en")
_current = ContextVar("language", default=ENGLISH)


def current() -> Language:
    return _current.get()


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    """Word messages in this language, in this thread or task alone."""
    before = _current.set(language)
    try:
        yield
    finally:
        _current.reset(before)


@cache
def languages() -> tuple[Language, ...]:
    return ENGLISH, *(Language(path.stem) for path in sorted(CATALOGUES.glob("*.po")))


def language_named(name: str) -> Language:
    """By its code, as `ko` or `ko-KR`, or by its name in English or in itself. Raises ValueError for any other."""
    wanted = name.strip().lower().replace("-", "_")
    for language in languages():
        if language.code.lower() in (wanted, wanted.partition("_")[0]):
            return language
    for language in languages():
        if wanted in (each.lower() for each in _names(language)):
            return language
    known = listed(f"{language.code} ({_names(language)[0]})" for language in languages())
    raise ValueError(f"rulesrun does not speak `{name}`. Choose {known}.")


def _names(language: Language) -> tuple[str, str]:
    from babel import Locale

    locale = Locale.parse(language.code)
    return locale.english_name or language.code, locale.display_name or language.code


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    """Compiled as it is first used, so that there is no build step to forget. English never imports Babel."""
    if code == ENGLISH.code:
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with (CATALOGUES / f"{code}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
