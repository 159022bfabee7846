"""Styled lines as a terminal's own codes. rich knows which colours it has, and honours NO_COLOR."""

from __future__ import annotations

from collections.abc import Iterable

from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from rulesrun.presentation.ink import GLUE, Ink

_COLOURS = {
    "orange": "dark_orange",
    "blue": "dodger_blue1",
    "purple": "magenta",
    "pink": "hot_pink",
    "brown": "orange4",
    "grey": "grey58",
    # The terminal's own colour for text: white would vanish on a light background.
    "white": "default",
}


def _style(words: str) -> Style:
    return Style.parse(" ".join(_COLOURS.get(word, word) for word in words.split()) or "none")


class Painter:
    def __init__(self) -> None:
        self._console = Console(force_terminal=True, legacy_windows=False)

    def painted(self, lines: Iterable[Ink]) -> str:
        segments = []
        for line in lines:
            segments += [Segment(text.replace(GLUE, " "), _style(style)) for text, style in line.runs]
            segments.append(Segment.line())
        with self._console.capture() as captured:
            self._console.print(Segments(segments[:-1]), end="", crop=False)
        return captured.get()
