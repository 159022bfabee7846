"""Messages of the catalogues, filled with styled text."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Literal

from rulesrun.presentation.ink import Ink, ink, joined
from rulesrun_dsl import wording
from rulesrun_dsl.syntax.declarations import shown_doc
from rulesrun_dsl.wording import Several

Value = Ink | str | int | Several[Ink]


def _inked(values: Mapping[str, Value]) -> dict[str, Ink | Several[Ink]]:
    return {name: value if isinstance(value, Ink | Several) else ink(value) for name, value in values.items()}


def tr_ink(message: str, /, **values: Value) -> Ink:
    return joined(wording.tr_parts(message, **_inked(values)), "")


def trn_ink(one: str, many: str, count: int, /, **values: Value) -> Ink:
    return joined(wording.trn_parts(one, many, count, **_inked(values)), "")


def trc_ink(context: str, message: str, /, **values: Value) -> Ink:
    return joined(wording.trc_parts(context, message, **_inked(values)), "")


def in_a_list(parts: Iterable[Ink | str], last: Literal["and", "or"] = "and", most: int | None = None) -> Ink:
    """`a, b and c`."""
    return joined(wording.listed_parts(filter(None, parts), last, most), "")


def prose(doc: str) -> str:
    """The `##` lines of something, as one line."""
    return " ".join(shown_doc(doc).split())
