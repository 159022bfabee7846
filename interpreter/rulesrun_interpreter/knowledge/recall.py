"""What has been worked out so far of the seats' memories, so that each event is read only once."""

from __future__ import annotations

from rulesrun_interpreter.knowledge.history import History, Restart
from rulesrun_interpreter.knowledge.memory import Memory, starting_memory
from rulesrun_interpreter.knowledge.remembering import remember
from rulesrun_interpreter.knowledge.sight import PUBLIC, Watcher
from rulesrun_interpreter.runtime.layout import Layout


class Recall:
    """By observer, a memory and the point of the history that it has read up to, which is `now` or before.

    Copies of a state share one until they move on, so what a bot's copy works out is not lost to the game.
    """

    __slots__ = ("memories", "now")

    def __init__(self, now: History, memories: dict[int, tuple[History, Memory]]) -> None:
        self.now, self.memories = now, memories

    def recall(self, layout: Layout, observer: int) -> Memory:
        history, unread = self.now, []
        read_up_to, memory = self.memories.get(observer, (None, {}))
        while history is not None and history is not read_up_to and isinstance(events := history[1], list):
            history = history[0]
            unread.append(events)
        if history is None:
            memory = starting_memory(layout, observer)
        elif history is not read_up_to and isinstance(restart := history[1], Restart):
            unseen = restart.memories.get(observer) or restart.memories[PUBLIC]
            memory = {slot: known for slot, known in unseen.items() if not layout.is_seen(slot, observer)}
        elif not unread:
            return memory
        memory = dict(memory)
        for events in reversed(unread):
            remember(memory, events, Watcher(layout, observer))
        self.memories = {**self.memories, observer: (self.now, memory)}
        return memory


NOTHING_KNOWN = Recall(None, {})
