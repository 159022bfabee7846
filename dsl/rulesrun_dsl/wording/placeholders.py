"""Put values into a message. A placeholder is `{name}`, or `{name:form}` to inflect it in English."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Generic, TypeVar

from attrs import frozen

from rulesrun_dsl import english
from rulesrun_dsl.wording.particles import with_particles

T = TypeVar("T")
PLACEHOLDER = re.compile(r"\{(\w+)(?::([^{}]+))?\}")


@frozen
class Several(Generic[T]):
    """A subject that takes a plural verb, as `Ann and Bo` does. `you` always does."""

    value: T


def filled(message: str, values: Mapping[str, object]) -> str:
    return "".join(map(text_of, filled_parts(message, values)))


def filled_parts(message: str, values: Mapping[str, T | Several[T]]) -> list[str | T]:
    """The message's own words as text, and between them the values as they came, so that they keep their styles."""
    parts: list[str | T] = []

    def add_words(words: str) -> None:
        if "(" in words:
            words = with_particles(words, before="".join(map(text_of, parts)))
        parts.append(words)

    start = 0
    for found in PLACEHOLDER.finditer(message):
        add_words(message[start : found.start()])
        parts += _inflected(values[found[1]], found[2] or "")
        start = found.end()
    add_words(message[start:])
    return [part for part in parts if part != ""]


def text_of(value: object) -> str:
    """Styled text of any class is read through its `text`."""
    return str(getattr(value, "text", value))


def _inflected(given: T | Several[T], form: str) -> list[str | T]:
    value = given.value if isinstance(given, Several) else given
    if not form:
        return [value]
    text = text_of(value)
    is_you = text in ("You", "you")
    if form.startswith("+"):
        verb = form[1:]
        return [value, f" {english.plain_verb(verb) if is_you or isinstance(given, Several) else verb}"]
    match form:
        case "a":
            return [f"{english.article(text)} ", value]
        case "A":
            return [f"{english.article(text).capitalize()} ", value]
        case "'s":
            return [f"{text}r"] if is_you else [value, english.possessive(text).removeprefix(text)]
        case "plural":
            plural = english.plural(text)
            return [value, plural.removeprefix(text)] if plural.startswith(text) else [plural]
        case "capital":
            return [text[0].upper() + text[1:]] if text[:1].islower() else [value]
    return [format(value, form)]
