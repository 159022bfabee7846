"""A report in parts, which a terminal shows as text and a page with its plots."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from attrs import frozen

from rulesrun.lab.figures import columns
from rulesrun.lab.report.sentences import bullets, paragraph


@frozen
class Section:
    """`rows` start with their headings, and `layout` is as for `columns`. `draw` fills a figure of the `height`."""

    title: str
    rows: Sequence[Sequence[str]]
    layout: str
    note: str = ""
    draw: Callable[[Any], None] | None = None
    height: float = 2.8


@frozen
class Report:
    title: str
    verdict: Sequence[str]
    sections: Sequence[Section]
    footing: str

    def __str__(self) -> str:
        parts = [[self.title], bullets(self.verdict)]
        for section in self.sections:
            parts.append([section.title, *columns(section.rows, section.layout), *paragraph(section.note)])
        return "\n\n".join("\n".join(filter(None, part)) for part in [*parts, paragraph(self.footing)] if part)
