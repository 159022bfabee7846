"""All that has happened in a game, as a list that is linked backwards and so is shared between copies."""

from __future__ import annotations

from typing import TypeAlias

from attrs import frozen

from rulesrun_interpreter.knowledge.memory import Memory
from rulesrun_interpreter.knowledge.sight import PUBLIC, Observer
from rulesrun_interpreter.runtime.raw_events import RawEvent


@frozen(eq=False)
class Restart:
    """Where a state was made up: sampled for `seat`, or arranged by an example (None). Memory starts afresh here."""

    seat: int | None
    memories: dict[int, Memory]

    def earlier(self, observer: Observer) -> Observer:
        """As whom an observer may read what came before: the real past of the other seats would leak."""
        return observer if self.seat is None else self.seat if observer in (self.seat, None) else PUBLIC


# (what came before, the events of one decision or a restart)
History: TypeAlias = "tuple[History, list[RawEvent] | Restart] | None"


def chapters(history: History, observer: Observer, most: int | None = None) -> list[tuple[list[RawEvent], Observer]]:
    """The events of the setup and of each decision, or of the `most` latest, with who reads each."""
    found: list[tuple[list[RawEvent], Observer]] = []
    while history is not None and len(found) != most:
        history, entry = history
        if isinstance(entry, Restart):
            observer = entry.earlier(observer)
        else:
            found.append((entry, observer))
    return found[::-1]
