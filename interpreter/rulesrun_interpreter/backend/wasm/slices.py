"""Long native work is done in short calls, between which Python can hear Ctrl-C and look at the clock."""

from __future__ import annotations

from time import perf_counter

_SECONDS = 0.02
# One decision may take a million steps.
_FIRST, _MOST, _GROWTH = 50, 1 << 22, 8


class Slices:
    """How many decisions of play to ask for in a call. No result depends on it."""

    def __init__(self) -> None:
        self.work = _FIRST
        self._started = 0.0

    def start(self) -> int:
        self._started = perf_counter()
        return self.work

    def used_up(self) -> None:
        """The call did all that it was asked for, and there is more to do."""
        seconds = max(perf_counter() - self._started, _SECONDS / _GROWTH)
        self.work = max(1, min(_MOST, int(self.work * _SECONDS / seconds)))
