"""Elements, built so that text from the rules or from a player can never become markup."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from html import escape
from typing import TypeAlias

Attributes = Mapping[str, object]
_EMPTY_ELEMENTS = ("img", "br")
_escaped = lru_cache(maxsize=4096)(escape)


class Html(str):
    """Markup. Any other text is escaped where it is put into an element."""

    __slots__ = ()

    def __html__(self) -> str:
        return self


Child: TypeAlias = "str | Iterable[Child] | None"


def together(*children: Child) -> Html:
    return Html(_written(children))


def _written(children: Iterable[Child]) -> str:
    parts = []
    for child in children:
        if isinstance(child, str):
            parts.append(child if type(child) is Html else _escaped(child))
        elif child is not None:
            parts.append(_written(child))
    return "".join(parts)


def tag(name: str, classes: str = "", *children: Child, more: Attributes | None = None, **given: object) -> Html:
    """`_` in an attribute's name is `-`, and None leaves it out. `more` wins, but its `class` adds to `classes`."""
    attributes = {key.replace("_", "-"): value for key, value in given.items()} if given else {}
    if more:
        attributes |= more
        classes = f"{classes} {attributes.pop('class', '')}"
    start = f'{name} class="{_escaped(classes.strip())}"' if classes else name
    for key, value in attributes.items():
        if value is not None:
            start += f' {key}="{_value(value)}"'
    return Html(f"<{start}>" if name in _EMPTY_ELEMENTS else f"<{start}>{_written(children)}</{name}>")


def classed(*always: str, **when: object) -> str:
    """Classes: the first ones, and each of the others whose value is true."""
    return " ".join([*always, *(name.replace("_", "-") for name, holds in when.items() if holds)])


def _value(value: object) -> str:
    return f"{round(value, 1):g}" if isinstance(value, float) else _escaped(str(value))


def points(corners: Iterable[tuple[float, float]]) -> str:
    return " ".join([f"{x:.1f},{y:.1f}" for x, y in corners])
