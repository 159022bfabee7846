"""One line of styled text, measured in terminal cells. Text stays text: there is no markup to escape."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property

from attrs import frozen
from rich.cells import cell_len

from rulesrun_dsl.source import printable

# Holds `2 red` together when a line is wrapped.
GLUE = "\xa0"
BOLD, DIM = "bold", "dim"


@frozen(slots=False)
class Ink:
    """`runs` are pieces of text, each with a style: any of `bold`, `dim`, `underline` and a colour of `display`."""

    runs: tuple[tuple[str, str], ...] = ()

    @cached_property
    def text(self) -> str:
        return "".join(text for text, _ in self.runs).replace(GLUE, " ")

    @cached_property
    def width(self) -> int:
        return cell_len(self.text)

    def __bool__(self) -> bool:
        return bool(self.runs)

    def __add__(self, other: Ink | str) -> Ink:
        return Ink(self.runs + _inked(other).runs)

    def __radd__(self, other: str) -> Ink:
        return ink(other) + self

    def styled(self, style: str) -> Ink:
        """The style goes under each run's own."""
        return Ink(tuple((text, f"{style} {own}".strip()) for text, own in self.runs))

    def glued(self) -> Ink:
        return Ink(tuple((text.replace(" ", GLUE), style) for text, style in self.runs))

    def padded(self, width: int, align: str = "left") -> Ink:
        spare = max(0, width - self.width)
        before = {"left": 0, "centre": spare // 2, "right": spare}[align]
        return " " * before + self + " " * (spare - before)

    def cut(self, width: int) -> tuple[Ink, Ink]:
        """As much as fits in the width, and the rest."""
        for at, (text, style) in enumerate(self.runs):
            if (size := cell_len(text)) > width:
                end = 0
                while cell_len(text[: end + 1]) <= width and end < len(text):
                    end += 1
                return Ink(self.runs[:at]) + ink(text[:end], style), ink(text[end:], style) + Ink(self.runs[at + 1 :])
            width -= size
        return self, Ink()

    def clipped(self, width: int) -> Ink:
        return self if self.width <= width else self.cut(max(0, width - 1))[0] + "…"

    def stripped(self) -> Ink:
        runs = list(self.runs)
        while runs and not runs[-1][0].strip():
            runs.pop()
        return Ink((*runs[:-1], (runs[-1][0].rstrip(), runs[-1][1]))) if runs else Ink()

    def unstopped(self) -> Ink:
        """Without its full stop."""
        return self.cut(self.width - 1)[0] if self.text.endswith(".") else self

    def words(self) -> list[tuple[Ink, Ink]]:
        """Each word, with the spaces before it."""
        found = [(Ink(), Ink())]
        for text, style in self.runs:
            for part in re.findall(" +|[^ ]+", text):
                if part[0] == " " and found[-1][1]:
                    found.append((Ink(), Ink()))
                gap, word = found[-1]
                found[-1] = (gap + part, word) if part[0] == " " else (gap, word + ink(part, style))
        return found

    def wrapped(self, width: int, hang: int = 0) -> list[Ink]:
        """Lines after the first are indented by `hang`."""
        if self.width <= width:
            return [self]
        width = max(width, 2)
        margin = ink(" " * (hang if hang < width // 2 else 0))
        lines, line, begun = [], Ink(), False
        for gap, word in self.words():
            if begun and line.width + gap.width + word.width > width:
                lines.append(line)
                line = margin + word
            else:
                line += gap + word
            begun = True
            while line.width > width:
                # What is glued together parts between its words before any word is split.
                fitting = "".join(text for text, _ in line.cut(width + 1)[0].runs)
                glue = cell_len(fitting[: max(0, fitting.rfind(GLUE))])
                head, rest = line.cut(glue if glue > margin.width else width)
                rest = rest.cut(1)[1] if glue > margin.width else rest
                lines.append(head)
                line = margin + rest
        return [*lines, line]


BLANK = Ink()


def ink(text: object, style: str = "") -> Ink:
    shown = str(text)
    if not shown.isprintable():
        shown = printable(shown.replace("\t", "    ")).replace("\n", " ")
    return Ink(((shown, style),)) if shown else Ink()


def _inked(part: Ink | str) -> Ink:
    return ink(part) if isinstance(part, str) else part


def joined(parts: Iterable[Ink | str], separator: Ink | str = " ") -> Ink:
    runs: list[tuple[str, str]] = []
    between = _inked(separator).runs
    for part in filter(None, parts):
        runs += (between if runs else ()) + _inked(part).runs
    return Ink(tuple(runs))


def paragraphs(text: str, style: str = "") -> list[Ink]:
    return [ink(line, style) for line in text.split("\n")]


def fitted(lines: Iterable[Ink], width: int) -> list[Ink]:
    """Wrap each line, a little further in than it starts."""
    return [part for line in lines for part in line.wrapped(width, len(line.text) - len(line.text.lstrip()) + 2)]
