"""Look a message up in the language in force, and fill it. `scripts/messages.py` finds these calls by their names."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal, TypeVar

from rulesrun_dsl.wording.languages import current
from rulesrun_dsl.wording.placeholders import Several, filled, filled_parts, text_of

T = TypeVar("T")


def tr(message: str, /, **values: object) -> str:
    return filled(tr_template(message), values)


def trn(one: str, many: str, count: int, /, **values: object) -> str:
    """The message that goes with the count, which fills `{count}`."""
    return filled(current().catalogue.ngettext(one, many, count), {"count": count, **values})


def trc(context: str, message: str, /, **values: object) -> str:
    """For a short message whose English has several senses. The context is shown only to translators."""
    return filled(current().catalogue.pgettext(context, message), values)


def tr_parts(message: str, /, **values: T | Several[T]) -> list[str | T]:
    return filled_parts(tr_template(message), values)


def trn_parts(one: str, many: str, count: int, /, **values: T | Several[T]) -> list[str | T]:
    given: dict[str, Any] = {"count": count, **values}
    parts: list[str | T] = filled_parts(current().catalogue.ngettext(one, many, count), given)
    return [str(part) if isinstance(part, int) else part for part in parts]


def trc_parts(context: str, message: str, /, **values: T | Several[T]) -> list[str | T]:
    return filled_parts(current().catalogue.pgettext(context, message), values)


def tr_template(message: str) -> str:
    """Translated, with its placeholders still to fill."""
    return current().catalogue.gettext(message) if message else ""


def marked(message: str) -> str:
    """Puts a constant in the catalogues and leaves it as it is, for `tr` to translate when it is shown."""
    return message


def marked_in(context: str, message: str) -> str:
    """As `marked`, for `trc`."""
    return message


def counted(count: int, noun: object) -> str:
    """`3 lions`, of a noun that the rules supply. Our own nouns are counted with `trn`."""
    return trn("{count:,} {noun}", "{count:,} {noun:plural}", count, noun=noun)


def listed(items: Iterable[object], last: Literal["and", "or"] = "and", most: int | None = None) -> str:
    return "".join(map(text_of, listed_parts(items, last, most)))


def listed_parts(items: Iterable[T], last: Literal["and", "or"] = "and", most: int | None = None) -> list[str | T]:
    """`a, b and c`, or `a, b and 3 more` if there are more than `most`."""
    every = list(items)
    if len(every) < 2:
        return [*every]
    more = 0 if most is None else max(0, len(every) - most)
    first: list[str | T] = []
    for item in every[: -(more or 1)]:
        first += [", ", item] if first else [item]
    *start, end = first
    if more and last == "and":
        return [*start, *tr_parts("{items} and {count} more", items=end, count=str(more))]
    if more:
        return [*start, *tr_parts("{items} or {count} more", items=end, count=str(more))]
    if last == "or":
        return [*start, *tr_parts("{items} or {last}", items=end, last=every[-1])]
    if start:
        return [*start, *trc_parts("three or more", "{items} and {last}", items=end, last=every[-1])]
    return tr_parts("{items} and {last}", items=end, last=every[-1])
