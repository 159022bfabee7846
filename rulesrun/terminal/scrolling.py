"""A screen that only ever adds lines: for a pipe, a plain terminal, and a trace."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterable, Sequence
from typing import TextIO

from rulesrun.presentation.ink import Ink, fitted
from rulesrun.presentation.scene import Scene, Told
from rulesrun.terminal.drawing.table import table
from rulesrun.terminal.scenes import Completer, closing, told
from rulesrun_dsl.wording import tr

_USUAL_SIZE = (100, 30)
_LONGEST_LINE = 100_000
_IN_ASCII = str.maketrans("·▶┃–→×…■", ".>|->x~#")


class ScrollingScreen:
    is_live = False

    def __init__(self, output: TextIO) -> None:
        self._output = output
        self.is_interactive = bool(sys.stdin) and sys.stdin.isatty() and output.isatty()

    @property
    def width(self) -> int:
        return shutil.get_terminal_size(_USUAL_SIZE).columns if self._output.isatty() else _USUAL_SIZE[0]

    def _print(self, lines: Iterable[Ink]) -> None:
        text = "".join(line.text + "\n" for line in lines)
        is_unicode = "utf" in (self._output.encoding or "utf").lower()
        self._output.write(text if is_unicode else text.translate(_IN_ASCII))
        self._output.flush()

    def show(self, scene: Scene) -> None:
        drawn = table(scene, self.width, _USUAL_SIZE[1])
        self._print(
            [*told(scene.story, self.width), Ink(), *drawn, Ink(), *closing(scene, self.width, 6, _USUAL_SIZE[1] // 2)]
        )

    def pause(self, story: Sequence[Told]) -> None:
        self._print([*told(story, self.width), Ink()])
        if self.is_interactive:
            input(tr("Press Enter to go on."))

    def answer(self, lines: Sequence[Ink], *, from_the_end: bool = False) -> None:
        self._print(fitted(lines, self.width) if self.is_interactive else lines)

    def keep(self, lines: Sequence[Ink]) -> None:
        self._print(lines)

    def ask(self, prompt: str, hint: str = "", completer: Completer | None = None, who: object = None) -> str:
        if self.is_interactive:
            return input(prompt)
        line = sys.stdin.readline(_LONGEST_LINE) if sys.stdin else ""
        if not line:
            raise EOFError
        line = line.removeprefix("\ufeff").strip()
        self._print([Ink() + prompt + line])
        return line

    def wait(self, reason: str) -> None:
        pass

    def wipe(self) -> None:
        if self.is_interactive:
            # A pipe need not wait for these imports.
            from prompt_toolkit.output import create_output

            from rulesrun.terminal.wiping import wipe

            wipe(create_output(self._output))
