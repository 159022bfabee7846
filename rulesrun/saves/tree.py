"""The YAML of a save or an experiment as a tree of text, each part with its place. Tags and aliases are refused."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from attrs import evolve, frozen

from rulesrun.saves.save import SaveError, bad_save
from rulesrun_dsl.source import NOWHERE, Source, Span

_DEEPEST = 8
_ODD_SPACES = "\xa0\u2007\u202f\u3000"
_INDENTATION = re.compile(f"^[ \t{_ODD_SPACES}]+", re.MULTILINE)
_LOOKALIKE = re.compile(f"[{_ODD_SPACES}‘’“”–—\uff01-\uff5e]")


@frozen
class Node:
    """`key` is where the key stands, for a value in a mapping."""

    value: str | list[Node] | dict[str, Node]
    span: Span
    key: Span = NOWHERE


def parse_tree(source: Source, what: str = "a save") -> Node:
    try:
        return _parsed(source, what)
    except SaveError:
        for spaced in dict.fromkeys(_with_plain_spaces(source.text, tab) for tab in (4, 2, 8)):
            with suppress(SaveError):
                return _parsed(Source(source.name, spaced), what)
        raise


def _with_plain_spaces(text: str, tab: int) -> str:
    """Editors bring tabs, and web pages no-break spaces, where YAML wants spaces."""
    text = re.sub(f"(?<=[:-])[{_ODD_SPACES}]", " ", text)
    return _INDENTATION.sub(lambda found: re.sub("[^\t]", " ", found[0]).expandtabs(tab), text)


def lookalike(span: Span) -> str:
    """Names what a word processor or a keyboard has put in place of plain punctuation on this line."""
    line = span.source.line_text(span.line)
    if line.startswith("```"):
        return "this fence is Markdown: take it out"
    if "\t" in line[: len(line) - len(line.lstrip())]:
        return "this line is indented with a tab: use spaces"
    found = _LOOKALIKE.search(line)
    return f"this line has a {unicodedata.name(found[0]).lower()}: type a plain one" if found else ""


def _parsed(source: Source, what: str) -> Node:
    # Starting a game only writes a save, and need not wait for this import.
    import yaml

    try:
        events = (
            event
            for event in yaml.parse(source.text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
            if isinstance(event, yaml.NodeEvent | yaml.CollectionEndEvent)
        )
        first = next(events, None)
        tree = Node("", Span(source, 0, 0)) if first is None else _node(first, events, source, 0, what)
        if (surplus := next(events, None)) is not None:
            raise bad_save(f"{what} is one YAML document, and a second starts here", _span(surplus, source))
    except yaml.YAMLError as error:
        # A key with no colon is noticed only on the next line.
        is_key = "simple key" in str(getattr(error, "context", ""))
        mark = getattr(error, "context_mark" if is_key else "problem_mark", None)
        at = mark.index if mark else len(source.text.encode()[: getattr(error, "position", 0)].decode(errors="ignore"))
        at = min(at, max(0, len(source.text) - 1))
        span, problem = Span(source, at, at + 1), getattr(error, "problem", None) or getattr(error, "reason", "")
        raise bad_save(f"this is not the YAML of {what}", span, lookalike(span) or str(problem)) from None
    return tree


def _span(event: Any, source: Source) -> Span:
    start = min(event.start_mark.index, len(source.text))
    return Span(source, start, max(start + 1, event.end_mark.index))


def _node(event: Any, events: Iterator[Any], source: Source, depth: int, what: str) -> Node:
    import yaml

    span = _span(event, source)
    if isinstance(event, yaml.AliasEvent):
        raise bad_save(f"{what} has no YAML aliases", span, "write the value out")
    if event.tag not in (None, "!"):
        raise bad_save(f"{what} has no YAML tags", span, "all of it is plain text")
    if isinstance(event, yaml.ScalarEvent):
        return Node(event.value, span)
    if depth > _DEEPEST:
        raise bad_save(f"this is nested more deeply than {what} can be", span)
    items = []
    while not isinstance(inner := next(events), yaml.CollectionEndEvent):
        items.append(_node(inner, events, source, depth + 1, what))
    if isinstance(event, yaml.SequenceStartEvent):
        return Node(items, span)
    entries: dict[str, Node] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if not isinstance(key.value, str):
            raise bad_save(f"a key in {what} is plain text", key.span)
        if key.value in entries:
            raise bad_save(f"`{key.value[:40]}` is given twice", key.span)
        entries[key.value] = evolve(value, key=key.span)
    return Node(entries, span)
