"""Bytes as text, however an editor or a spreadsheet has saved them."""

from __future__ import annotations

import codecs
from contextlib import suppress

from attrs import frozen

from rulesrun_dsl.diagnostics import Diagnostic, mistake
from rulesrun_dsl.source import Source, Span

KOREAN, WESTERN = "CP949", "Windows-1252"
_ADVICE = "save it again as UTF-8"


@frozen
class Decoded:
    """`guess` is the encoding, if the file does not say and is not UTF-8."""

    text: str
    guess: str | None = None


def decode(data: bytes, name: str, *, may_guess: bool = True) -> Decoded:
    """UTF-8, or UTF-16 with a mark; else CP949 if that reads as Hangul, or Windows-1252. `name` is for an error."""
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8"
    try:
        text = data.decode(encoding)
        at = text.find("\0")
    except UnicodeDecodeError as error:
        is_unmarked = encoding == "utf-8" and not data.startswith(codecs.BOM_UTF8)
        if may_guess and is_unmarked and b"\0" not in data and (guessed := _guessed(data)):
            return guessed
        text, at = data.decode(encoding, "replace"), len(data[: error.start].decode(encoding, "replace"))
    if at < 0:
        return Decoded(text.removeprefix("\ufeff"))
    at = len(Source("", text[:at]).text)
    raise mistake("this file is not in UTF-8", Span(Source(name, text), at, at + 1), _ADVICE)


def guess_warning(source: Source, guess: str) -> Diagnostic:
    """It points at the first letter that the guess decides, so that a wrong guess shows."""
    at = next((at for at, letter in enumerate(source.text) if not letter.isascii()), 0)
    title = f"this file is not in UTF-8, and has been read as {guess}"
    return Diagnostic(title, Span(source, at, at + 1), _ADVICE, severity="warning")


def _guessed(data: bytes) -> Decoded | None:
    with suppress(UnicodeDecodeError):
        if _is_hangul(text := data.decode(KOREAN)):
            return Decoded(text, KOREAN)
    with suppress(UnicodeDecodeError):
        if not _is_damaged_utf_8(data):
            return Decoded(data.decode(WESTERN), WESTERN)
    return None


def _is_hangul(text: str) -> bool:
    """An accent or a curly quote before a plain letter also makes a syllable in CP949, but only a rare one."""
    letters = [letter for letter in text if letter.isalpha() and not letter.isascii()]
    everyday = [letter for letter in letters if "ㄱ" <= letter <= "ㅣ" or _is_common_syllable(letter)]
    return 2 * len(everyday) > len(letters)


def _is_common_syllable(letter: str) -> bool:
    return "가" <= letter <= "힣" and min(letter.encode(KOREAN)) >= 0xA1


def _is_damaged_utf_8(data: bytes) -> bool:
    """A guess would garble all of its sound letters for the sake of a few bad bytes."""
    beyond_ascii = [letter for letter in data.decode(errors="replace") if not letter.isascii()]
    return 2 * beyond_ascii.count("\ufffd") <= len(beyond_ascii)
