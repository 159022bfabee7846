"""Elements, built so that text from the rules or from a player can never become markup."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from html import escape
from typing import TypeAlias

Attributes = Mapping[str, object]
_EMPTY_ELEMENTS = ("img", "br")


class Html(str):
    """Markup. Any other text is escaped where it is put into an element."""

    __slots__ = ()

    def __html__(self) -> str:
        return self


Child: TypeAlias = "str | Iterable[Child] | None"


def together(*children: Child) -> Html:
    return Html("".join(map(_written, children)))


def _written(child: Child) -> str:
    if child is None or isinstance(child, Html):
        return child or ""
    return escape(child) if isinstance(child, str) else together(*child)


def tag(name: str, classes: str = "", *children: Child, more: Attributes | None = None, **given: object) -> Html:
    """`_` in an attribute's name is `-`, and None leaves it out. `more` wins, but its `class` adds to `classes`."""
    attributes = {key.replace("_", "-"): value for key, value in given.items()} | dict(more or {})
    attributes["class"] = " ".join(f"{classes} {attributes.get('class', '')}".split()) or None
    written = "".join(f' {key}="{_value(value)}"' for key, value in attributes.items() if value is not None)
    if name in _EMPTY_ELEMENTS:
        return Html(f"<{name}{written}>")
    return Html(f"<{name}{written}>{together(*children)}</{name}>")


def classed(*always: str, **when: object) -> str:
    """Classes: the first ones, and each of the others whose value is true."""
    return " ".join([*always, *(name.replace("_", "-") for name, holds in when.items() if holds)])


def _value(value: object) -> str:
    return f"{round(value, 1):g}" if isinstance(value, float) else escape(str(value))


def points(corners: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{_value(x)},{_value(y)}" for x, y in corners)
