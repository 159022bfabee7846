"""What every node of the syntax tree shares."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import field, fields, frozen

from rulesrun_dsl.source import NOWHERE, Source, Span


@frozen
class Node:
    """Two nodes are equal when they say the same, wherever they stand. `doc` is the `##` text above a line."""

    span: Span = field(default=NOWHERE, kw_only=True, eq=False, repr=False)
    doc: str = field(default="", kw_only=True, repr=False)


Body = tuple[Node, ...]


@frozen
class Name(Node):
    text: str


@frozen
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
