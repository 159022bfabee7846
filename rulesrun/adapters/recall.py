"""What a seat sees, and all that it has ever seen, as text."""

from __future__ import annotations

from typing import Any

from rulesrun_dsl.source import printable
from rulesrun_interpreter.knowledge.events import Event
from rulesrun_interpreter.knowledge.log import sentence
from rulesrun_interpreter.knowledge.sight import PUBLIC
from rulesrun_interpreter.play.state import State


def view_text(state: State, observer: int | None) -> str:
    """A line for each zone and variable that is not empty. An observer of None sees all."""
    return "\n".join(f"{name}: {value}" for name, value in _entries(state, observer).items() if value != "[]")


def observation_text(state: State, seat: int) -> str:
    remembered = _flat(state.memory(seat), "known in ")
    lines = [f"{name}: {value}" for name, value in remembered.items() if value.strip("[]?, ") not in ("", "none")]
    return "\n".join([view_text(state, seat), *lines, *(f"offered: {name}" for name in state.offered)])


class Past:
    """The states of a game so far, linked backwards. Each one's text is made when it is first asked for.

    A state that was sampled for a seat has the real past behind it, of which other seats get only the public part.
    """

    __slots__ = ("_chapters", "_earlier", "_sampled_for", "rows", "state")

    def __init__(self, earlier: Past | None, state: State, sampled_for: int | None = None) -> None:
        self._earlier, self.state, self._sampled_for = earlier, state, sampled_for
        self._chapters: dict[int, str] = {}
        # By reader, this chapter's part of an information-state tensor.
        self.rows: dict[int, dict[str, Any]] = {}

    @property
    def is_sample(self) -> bool:
        return self._sampled_for is not None

    def events(self, reader: int) -> list[Event]:
        """What the reader was told on the way to this state from the one before."""
        return [] if self.is_sample else self.state.events(reader, last=1)

    def chapters(self, seat: int) -> list[tuple[Past, int]]:
        """Each state from the first, with the observer as whom the seat may read it."""
        chapters: list[tuple[Past, int]] = []
        link: Past | None = self
        while link is not None:
            chapters.append((link, seat))
            seat, link = link._reader_before(seat), link._earlier
        return chapters[::-1]

    def recalled_by(self, seat: int) -> str:
        """Each line that the seat was told and each change that it saw, in order: so it forgets nothing."""
        chapters = self.chapters(seat)
        before: dict[str, str] | None = None
        for past, reader in chapters:
            before = None if reader in past._chapters else past._write_chapter(reader, before)
        return "".join([past._chapters[reader] for past, reader in chapters])

    def _reader_before(self, reader: int) -> int:
        return reader if self._sampled_for in (None, reader) else PUBLIC

    def _write_chapter(self, reader: int, before: dict[str, str] | None) -> dict[str, str]:
        """Gives the view that it ends with, which is `before` for the next chapter."""
        if before is None:
            before = _entries(self._earlier.state, self._reader_before(reader)) if self._earlier else {}
        now = _entries(self.state, reader)
        lines = [printable(line) for event in self.events(reader) if (line := sentence(event)) is not None]
        lines += [f"  {name}: {value}" for name, value in now.items() if before.get(name, "[]") != value]
        self._chapters[reader] = "".join(line + "\n" for line in lines)
        return now


def _entries(state: State, observer: int | None) -> dict[str, str]:
    entries = _flat(state.snapshot() if observer is None else state.view(observer), "")
    return entries | {"to move": "nobody" if state.to_move is None else f"p{state.to_move + 1}"}


def _flat(data: dict[str, Any], prefix: str) -> dict[str, str]:
    entries: dict[str, str] = {}
    for name, value in data.items():
        if isinstance(value, dict):
            entries |= _flat(value, f"{prefix}{name}.")
        else:
            entries[prefix + name] = "none" if value is None else _text(value)
    return entries


def _text(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join([each if type(each) is str else _text(each) for each in value])}]"
    return "?" if value is None else str(value)
