"""Where games are played: in this process, or in several on this machine."""

from __future__ import annotations

import os
import sys
from collections import deque
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from itertools import count
from typing import Protocol

from rulesrun.lab.design.arms import Arm, Method
from rulesrun.lab.run.parcels import Parcel, packed, unpacker
from rulesrun.lab.run.playing import Batch, Player
from rulesrun.processes import ChildDied, Children
from rulesrun_dsl.diagnostics import mistake

# A worker holds its next batch already, so that it never waits while the results are added up.
_QUEUED = 2


class Workers(Protocol):
    @property
    def width(self) -> int:
        """How many batches can be played at once."""

    def submit(self, arm: Arm, numbers: Sequence[int]) -> Callable[[], Batch]:
        """Ask for some games of an arm. Calling the result waits for them."""

    def forget(self) -> None:
        """A study is over: nobody will wait for what it has asked."""

    def close(self) -> None:
        """Drop whatever is still being played."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class ThisProcess:
    width = 1

    def __init__(self) -> None:
        self._player = cache(Player)

    def submit(self, arm: Arm, numbers: Sequence[int]) -> Callable[[], Batch]:
        return partial(self._player(arm).batch, numbers)

    def forget(self) -> None:
        self._player.cache_clear()

    def close(self) -> None:
        self.forget()


class Processes:
    """Of the standard pools, one hangs when a worker dies and the other cannot be stopped."""

    def __init__(self, width: int) -> None:
        self.width = width
        self._worker, self._children = _Worker(), Children()
        self._packed = cache(packed)
        self._playing: list[deque[int]] = []
        self._waiting: deque[tuple[int, Parcel, Sequence[int]]] = deque()
        self._done: dict[int, Batch] = {}
        self._tickets = count()

    def submit(self, arm: Arm, numbers: Sequence[int]) -> Callable[[], Batch]:
        self._waiting.append((ticket := next(self._tickets), self._packed(arm), numbers))
        return partial(self._result, ticket)

    def forget(self) -> None:
        self._waiting.clear()
        self._done.clear()
        self._packed.cache_clear()

    def close(self) -> None:
        self._children.close()

    def _result(self, ticket: int) -> Batch:
        if not self._playing:
            self._children.start(self.width, self._worker)
            self._playing = [deque() for _ in range(self.width)]
        self._hand_out()
        while ticket not in self._done or self._children.has_answer:
            try:
                child, batch = self._children.answer()
            except ChildDied:
                notes = ["It may have run out of memory, or a bot may have ended it. Try again with `--jobs 1`."]
                raise mistake("a process that was playing games has died", notes=notes) from None
            self._done[self._playing[child].popleft()] = batch
            self._hand_out()
        return self._done.pop(ticket)

    def _hand_out(self) -> None:
        while self._waiting:
            child, tickets = min(enumerate(self._playing), key=lambda each: len(each[1]))
            if len(tickets) >= _QUEUED:
                break
            ticket, parcel, numbers = self._waiting.popleft()
            tickets.append(ticket)
            self._children.ask(child, parcel, numbers)


class _Worker:
    """What each process is sent. It compiles an arm's rules when it is first asked for that arm's games."""

    def __init__(self) -> None:
        self._path = list(sys.path)

    def __call__(self, parcel: Parcel, numbers: Sequence[int]) -> Batch:
        return self._player(parcel).batch(numbers)

    @cached_property
    def _player(self) -> Callable[[Parcel], Player]:
        return unpacker(self._prepare)

    def _prepare(self, method: Method) -> None:
        if method.seats.files:
            # The user's own Python must find the modules here that it finds with one job.
            sys.path[:] = self._path
