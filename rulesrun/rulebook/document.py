"""A document, before it is Markdown or HTML.

Within a line, style is carried by control characters. Text from a rules file comes in through `text`, which
leaves it none, so it can never bring a style of its own.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from attrs import frozen

from rulesrun_dsl import syntax as s
from rulesrun_dsl.source import printable
from rulesrun_dsl.syntax.declarations import shown_doc

CODE, STRONG, DEFINED, MARK, LINK, END, END_OF_TARGET = "\x01", "\x02", "\x03", "\x04", "\x05", "\x06", "\x07"
PICTURE, NEXT_ROW = "\x08", " / "
STYLE = re.compile(f"([{PICTURE}{CODE}{STRONG}{DEFINED}{MARK}{END}]|{LINK}[^{END_OF_TARGET}]*{END_OF_TARGET})")
_MARKED = re.compile(f" {MARK}[^{END}]*{END}")
_TARGET = re.compile(f"{LINK}([^{END_OF_TARGET}]*)")


def text(written: str) -> str:
    return printable(" ".join(written.split()))


def prose(doc: str) -> str:
    """`##` text, in which backquotes mark a name as it is typed."""
    return re.sub("`([^`]+)`", lambda match: code(match[1]), text(shown_doc(doc)))


def code(words: str) -> str:
    return f"{CODE}{words}{END}"


def strong(words: str) -> str:
    return f"{STRONG}{words}{END}"


def defined(words: str) -> str:
    """Words that the rulebook gives a meaning."""
    return f"{DEFINED}{words}{END}"


def drawing(rows: Sequence[str]) -> str:
    return f"{PICTURE}{NEXT_ROW.join(rows)}{END}"


def mark(words: str) -> str:
    """A note that something differs from the game as it is written."""
    return f" {MARK}{unstyled(words)}{END}"


def link(anchor: str, words: str) -> str:
    return f"{LINK}{anchor}{END_OF_TARGET}{words}{END}"


def unstyled(line: str) -> str:
    return STYLE.sub("", line)


def unmarked(line: str) -> str:
    return _MARKED.sub("", line)


def targets(line: str) -> list[str]:
    return _TARGET.findall(line)


@frozen
class Heading:
    level: int
    line: str
    anchor: str = ""


@frozen
class Paragraph:
    line: str


@frozen
class Item:
    """One that runs a `step` has that step stated under it, if no earlier one has.

    One that plays a `phase` has its children moved to a section of their own.

    A `gap` is a part of the rules for which the item has no words, and only points to the appendix.
    """

    line: str
    children: Sequence[Item] = ()
    anchor: str = ""
    step: str = ""
    phase: s.Phase | None = None
    gap: s.Node | None = None


@frozen
class Items:
    items: Sequence[Item]
    numbered: bool = False


@frozen
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@frozen
class Quote:
    """Lines of a rules file: each one's anchor, number and text."""

    lines: Sequence[tuple[str, int, str]]


@frozen
class Picture:
    """`html` is markup of our own drawing. Other forms have the `summary` instead."""

    caption: str
    html: str
    summary: str = ""


@frozen
class Panel:
    """Blocks that a page sets apart, as its `kind` of panel."""

    kind: str
    blocks: Sequence[Block]


Block = Heading | Paragraph | Items | Table | Quote | Picture | Panel


def paragraphs(doc: str) -> list[Block]:
    """`##` text. An empty `##` line starts a new paragraph."""
    return [Paragraph(prose(part)) for part in doc.split("\n\n") if part.strip()]


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[Block]:
    """Without the columns that are empty."""
    kept = [column for column in range(len(header)) if any(row[column] for row in rows)]
    return [Table([header[at] for at in kept], [[row[at].strip() for at in kept] for row in rows])] if rows else []


def listing(items: Sequence[Item], numbered: bool = False) -> list[Block]:
    return [Items(items, numbered and len(items) > 1)] if items else []


def unpacked(blocks: Iterable[Block]) -> Iterator[Block]:
    """With what each panel holds in its place."""
    for block in blocks:
        yield from unpacked(block.blocks) if isinstance(block, Panel) else [block]


def every_item(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        yield item
        yield from every_item(item.children)


def lines_of(blocks: Iterable[Block]) -> Iterator[str]:
    for block in unpacked(blocks):
        if isinstance(block, Heading | Paragraph):
            yield block.line
        elif isinstance(block, Items):
            yield from (item.line for item in every_item(block.items))
        elif isinstance(block, Table):
            yield from (cell for row in block.rows for cell in row)
