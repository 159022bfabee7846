"""A document, before it is Markdown or HTML.

Within a line, style is carried by control characters. Text from a rules file comes in through `text`, which
leaves it none, so it can never bring a style of its own.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import frozen

from rulesrun_dsl.source import printable

CODE, STRONG, DEFINED, MARK, LINK, END, END_OF_TARGET = "\x01", "\x02", "\x03", "\x04", "\x05", "\x06", "\x07"
PICTURE, NEXT_ROW = "\x08", " / "
STYLE = re.compile(f"([{PICTURE}{CODE}{STRONG}{DEFINED}{MARK}{END}]|{LINK}[^{END_OF_TARGET}]*{END_OF_TARGET})")


def text(written: str) -> str:
    return printable(" ".join(written.split()))


def prose(doc: str) -> str:
    """`##` text, in which backquotes mark a name as it is typed."""
    return re.sub("`([^`]+)`", lambda match: code(match[1]), text(doc))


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
    return f" {MARK}{words}{END}"


def link(anchor: str, words: str) -> str:
    return f"{LINK}{anchor}{END_OF_TARGET}{words}{END}"


def unstyled(line: str) -> str:
    return STYLE.sub("", line)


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
    """Among an action's instructions, `role` tells a `guard` and a `let` from what is done."""

    line: str
    children: Sequence[Item] = ()
    role: str = "do"
    anchor: str = ""


@frozen
class Items:
    items: Sequence[Item]
    numbered: bool = False


@frozen
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


Block = Heading | Paragraph | Items | Table


def paragraphs(doc: str) -> list[Block]:
    """`##` text. An empty `##` line starts a new paragraph."""
    return [Paragraph(prose(part)) for part in doc.split("\n\n") if part.strip()]


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[Block]:
    """Without the columns that are empty."""
    kept = [column for column in range(len(header)) if any(row[column] for row in rows)]
    return [Table([header[at] for at in kept], [[row[at].strip() for at in kept] for row in rows])] if rows else []
