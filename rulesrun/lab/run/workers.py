"""Where games are played: in this process, or in several on this machine."""

from __future__ import annotations

import os
import sys
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import Protocol

from rulesrun.lab.design.arms import Arm
from rulesrun.lab.run.playing import Batch, Player
from rulesrun.processes import ChildDied, Children
from rulesrun_dsl.diagnostics import mistake
from rulesrun_interpreter.game import Game

# A worker holds its next batch already, so that it never waits while the results are added up.
_QUEUED = 2


class Workers(Protocol):
    @property
    def width(self) -> int:
        """How many batches can be played at once."""

    def submit(self, arm: int, numbers: Sequence[int]) -> Callable[[], Batch]:
        """Ask for some games of an arm. Calling the result waits for them."""

    def close(self) -> None:
        """Drop whatever is still being played."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class ThisProcess:
    width = 1

    def __init__(self, arms: Sequence[Arm]) -> None:
        self._players = [Player(arm) for arm in arms]

    def submit(self, arm: int, numbers: Sequence[int]) -> Callable[[], Batch]:
        return partial(self._players[arm].batch, numbers)

    def close(self) -> None:
        self._players.clear()


class Processes:
    """Of the standard pools, one hangs when a worker dies and the other cannot be stopped."""

    def __init__(self, arms: Sequence[Arm], width: int) -> None:
        self.width = width
        self._worker, self._children = _Worker(arms), Children()
        self._playing: list[deque[int]] = []
        self._waiting: deque[tuple[int, int, Sequence[int]]] = deque()
        self._done: dict[int, Batch] = {}
        self._tickets = count()

    def submit(self, arm: int, numbers: Sequence[int]) -> Callable[[], Batch]:
        self._waiting.append((ticket := next(self._tickets), arm, numbers))
        return partial(self._result, ticket)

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
            ticket, arm, numbers = self._waiting.popleft()
            tickets.append(ticket)
            self._children.ask(child, arm, numbers)


class _Worker:
    """What each process is sent. It compiles an arm's rules when it is first asked for that arm's games."""

    def __init__(self, arms: Sequence[Arm]) -> None:
        self._plans = [(arm.game.recipe, arm.method) for arm in arms]
        self._players: dict[int, Player] = {}
        self._path = list(sys.path)

    def __call__(self, arm: int, numbers: Sequence[int]) -> Batch:
        if arm not in self._players:
            recipe, method = self._plans[arm]
            if method.seats.files:
                # The user's own Python must find the modules here that it finds with one job.
                sys.path[:] = self._path
            self._players[arm] = Player(Arm("", Game(recipe.compile()), method))
        return self._players[arm].batch(numbers)
