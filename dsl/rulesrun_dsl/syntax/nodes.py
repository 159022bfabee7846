"""What every node of the syntax tree shares."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from attrs import field, fields, frozen

from rulesrun_dsl.source import NOWHERE, Source, Span

if TYPE_CHECKING:
    from attrs import frozen as node
else:
    # The hundred kinds of node share `Node`'s methods: making each its own would slow every start.
    node = frozen(slots=False, eq=False, repr=False)

__all__ = ["Body", "Declaration", "File", "Name", "Node", "descendants", "node"]


@node
class Node:
    """Two nodes are equal when they say the same, wherever they stand. `doc` is the `##` text above a line."""

    span: Span = field(default=NOWHERE, kw_only=True, eq=False)
    doc: str = field(default="", kw_only=True)

    def _said(self) -> tuple[object, ...]:
        return (type(self), *(getattr(self, each.name) for each in fields(type(self)) if each.eq))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self._said() == other._said()

    def __hash__(self) -> int:
        return hash(self._said())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self._said()[2:]))})"


Body = tuple[Node, ...]


@node
class Name(Node):
    text: str


@node
class Declaration(Node):
    name: Name


@frozen
class File:
    """`unread` holds the words of lines that could not be parsed: such a word may well be declared there."""

    source: Source = field(eq=False)
    body: Body
    unread: frozenset[str] = frozenset()


def descendants(node: Node) -> Iterator[Node]:
    """The node and everything inside it, in reading order."""
    waiting: list[object] = [node]
    while waiting:
        item = waiting.pop()
        if isinstance(item, Node):
            yield item
            waiting += [getattr(item, attribute.name) for attribute in reversed(fields(type(item)))]
        elif isinstance(item, tuple):
            waiting += reversed(item)
