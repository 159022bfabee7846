"""Commas in an option's value: they part the values of a list, and people also type them in thousands."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rulesrun.saves.tree import Node
from rulesrun_dsl.diagnostics import Diagnostic, RulesError
from rulesrun_dsl.source import Span

_THOUSANDS = re.compile(r"(?<!\w)[1-9]\d{0,2}(,\d{3})+(?!\w)")
_CUT_OFF = re.compile(r"(,\d+)*")


def check_setting(node: Node) -> None:
    """For a value under `set`, where only square brackets make a list."""
    is_one_value = isinstance(node.value, str) and "[" not in node.value
    for span in _thousands(node):
        if is_one_value or _cannot_be_a_list(span):
            raise _refusal(span)


def check_sweep(node: Node) -> Iterator[Diagnostic]:
    """Refuses `1,000`, and gives a warning for `1,500`, which may well be two values."""
    for span in _thousands(node):
        if _cannot_be_a_list(span):
            raise _refusal(span)
        written, parts = _written(span), _written(span).split(",")
        hint = f"write `{''.join(parts)}` for one number, or `{', '.join(parts)}` for {len(parts)}"
        yield Diagnostic(f"the commas make `{written}` {len(parts)} values", span, hint, severity="warning")


def _thousands(node: Node, after: int = 0) -> list[Span]:
    if isinstance(node.value, list):
        found: list[Span] = []
        for each in node.value:
            found += _thousands(each, found[-1].end if found else after)
        return found
    if isinstance(node.value, dict) or '"' in node.value:
        return []
    # Inside brackets, YAML has ended the value at the comma.
    source = node.span.source
    rest = _CUT_OFF.match(source.text, node.span.end)
    matches = _THOUSANDS.finditer(source.text, max(after, node.span.start), rest.end() if rest else node.span.end)
    return [Span(source, *match.span()) for match in matches]


def _cannot_be_a_list(span: Span) -> bool:
    return ",0" in _written(span)


def _refusal(span: Span) -> RulesError:
    written = _written(span)
    hint = f"write `{written.replace(',', '')}`"
    return RulesError([Diagnostic(f"`{written}` has a comma, and here a comma parts the values of a list", span, hint)])


def _written(span: Span) -> str:
    return span.source.text[span.start : span.end]
