"""Choose the screen that suits where the program is running."""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from rulesrun.terminal.scenes import Screen
from rulesrun.terminal.scrolling import ScrollingScreen


@contextmanager
def opened_screen(*, plain: bool, as_json: bool, shortcuts: Mapping[str, str] | None = None) -> Iterator[Screen]:
    """With `as_json`, standard output is kept for the result."""
    scrolling = ScrollingScreen(sys.stderr if as_json else sys.stdout)
    with _ending_as_on_ctrl_c():
        if plain or as_json or not scrolling.is_interactive or os.environ.get("TERM") in ("dumb", "unknown"):
            yield scrolling
            return
        from rulesrun.terminal.live import LiveScreen

        with LiveScreen() as live:
            live.shortcuts.update(shortcuts or {})
            yield live


@contextmanager
def _ending_as_on_ctrl_c() -> Iterator[None]:
    """So that a polite kill leaves the terminal as it was, and says where the game is."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
