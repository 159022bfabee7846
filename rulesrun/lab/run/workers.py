"""Where games are played: in this process, or in several on this machine."""

from __future__ import annotations

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import count
from multiprocessing import resource_tracker
from multiprocessing.connection import wait
from typing import Any, Protocol

from rulesrun.lab.design.arms import Arm, Method
from rulesrun.lab.run.playing import Batch, Player
from rulesrun_dsl.compiler import Recipe
from rulesrun_dsl.diagnostics import RulesError, mistake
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
    """A pipe to each process. Of the standard pools, one hangs when a worker dies and the other cannot be stopped."""

    def __init__(self, arms: Sequence[Arm], width: int) -> None:
        self.width = width
        self._plans = [(arm.game.recipe, arm.method) for arm in arms]
        self._processes: list[Any] = []
        self._playing: dict[Any, deque[int]] = {}
        self._waiting: deque[tuple[int, int, Sequence[int]]] = deque()
        self._done: dict[int, Batch] = {}
        self._tickets = count()

    def submit(self, arm: int, numbers: Sequence[int]) -> Callable[[], Batch]:
        self._waiting.append((ticket := next(self._tickets), arm, numbers))
        return partial(self._result, ticket)

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        for process in self._processes:
            process.join()
        for pipe in self._playing:
            pipe.close()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        with _children_deaf_to_interrupts():
            for _ in range(self.width):
                ours, theirs = context.Pipe()
                process = context.Process(target=_work, args=(theirs,), daemon=True)
                process.start()
                theirs.close()
                self._processes.append(process)
                self._playing[ours] = deque()
        for pipe in self._playing:
            pipe.send(self._plans)

    def _result(self, ticket: int) -> Batch:
        try:
            if not self._processes:
                self._start()
            self._exchange(0)
            while ticket not in self._done:
                self._exchange(None)
        except (EOFError, ConnectionError):
            notes = ["It may have run out of memory, or a bot may have ended it. Try again with `--jobs 1`."]
            raise mistake("a process that was playing games has died", notes=notes) from None
        return self._done.pop(ticket)

    def _exchange(self, timeout: float | None) -> None:
        ready: list[Any] = wait([pipe for pipe, tickets in self._playing.items() if tickets], timeout)
        for pipe in ready:
            if isinstance(answer := pipe.recv(), Exception):
                raise answer
            self._done[self._playing[pipe].popleft()] = answer
        while self._waiting:
            pipe, tickets = min(self._playing.items(), key=lambda each: len(each[1]))
            if len(tickets) >= _QUEUED:
                break
            ticket, *task = self._waiting.popleft()
            tickets.append(ticket)
            pipe.send(task)


@contextmanager
def _children_deaf_to_interrupts() -> Iterator[None]:
    """Ctrl-C reaches every process of a terminal. A child inherits this mask, and so is safe while it starts up."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    # Starting the tracker, as the first child otherwise would, lifts the mask.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _work(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The pipe breaks if the main process is killed, so no worker outlives it by more than a batch.
    with suppress(EOFError, ConnectionError):
        plans: list[tuple[Recipe, Method]] = pipe.recv()
        player = cache(lambda arm: Player(Arm("", Game(plans[arm][0].compile()), plans[arm][1])))
        while True:
            arm, numbers = pipe.recv()
            try:
                answer: Batch | Exception = player(arm).batch(numbers)
            except Exception as error:
                answer = error if isinstance(error, RulesError) else RuntimeError(f"in a worker: {error!r}")
            pipe.send(answer)
