"""How far a long run has come: one line that changes at a terminal, and a line now and then in a log."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import TextIO

from rulesrun_dsl.source import printable

_QUIET_SECONDS, _TERMINAL_SECONDS, _LOG_SECONDS = 2.0, 0.2, 20.0
_BAR, _WIDTH, _WARMED_UP = 24, 80, 30


class Progress:
    def __init__(self, stream: TextIO | None, clock: Callable[[], float] = time.monotonic) -> None:
        self._stream, self._clock = stream, clock
        self._is_terminal = bool(stream and stream.isatty())
        self._shown = 0
        self._next: float | None = None
        self.begin(0, [])

    def begin(self, total: int, missing: Sequence[int], doing: str = "", seconds: float | None = None) -> None:
        """`missing` is how many games each arm has still to play, unless `seconds` run out first."""
        self._total, self._missing, self._done = total, missing, total - sum(missing)
        self._games, self._seconds = [0] * len(missing), [0.0] * len(missing)
        self._doing, self._allowed, self._began = doing, seconds or float("inf"), self._clock()
        self._first: tuple[float, float] | None = None

    def played(self, arm: int, games: int, seconds: float) -> None:
        self._done, now = self._done + games, self._clock()
        self._games[arm] += games
        self._seconds[arm] += seconds
        # The pace is taken from the first batch on, since starting the workers is paid for once.
        since, before = self._first = self._first or (now, seconds)
        self._next = self._next or now + _QUIET_SECONDS
        if not self._stream or now < self._next or now == since or self._done >= self._total:
            return
        # The first few games of each worker are far slower than the rest.
        if sum(self._games) < min(_WARMED_UP, self._total // 10) and now < since + _LOG_SECONDS:
            return
        # Some arms' games take far longer than others'.
        worked = sum(self._seconds)
        work = sum(
            (missing - had) * (took / had if had else worked / sum(self._games))
            for missing, had, took in zip(self._missing, self._games, self._seconds, strict=True)
        )
        # While workers are still compiling, less than one of them seems to be at work.
        left, part = work / max(1.0, (worked - before) / (now - since)), self._done / self._total
        count = f"{self._done:,} of {self._total:,} games"
        if (on_the_clock := self._began + self._allowed - now) < left:
            left, part, count = on_the_clock, min(1.0, (now - self._began) / self._allowed), f"{self._done:,} games"
        line = f"{self._doing}: " * bool(self._doing) + f"{count}, about {_spoken(left)} left"
        if self._is_terminal:
            bar = f"[{'#' * int(_BAR * part):.<{_BAR}}] "
            # A line that wraps cannot be written over.
            line = bar + line if len(bar + line) < _WIDTH else line[: _WIDTH - 1]
            print(f"\r{line:<{self._shown}}", end="", file=self._stream, flush=True)
            self._shown = len(line)
        else:
            self.tell(line)
        self._next = now + (_TERMINAL_SECONDS if self._is_terminal else _LOG_SECONDS)

    def tell(self, text: str) -> None:
        self.clear()
        if self._stream:
            print(printable(text), file=self._stream, flush=True)

    def clear(self) -> None:
        if self._shown:
            # Two more for the ^C that a terminal echoes.
            print(f"\r{' ' * (self._shown + 2)}\r", end="", file=self._stream, flush=True)
            self._shown = 0


def _spoken(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
