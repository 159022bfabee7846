"""Child processes that answer questions. They import nothing from the working folder, and end with their parent.

The children of `multiprocessing` do neither, and on Windows it can wait for no more than 63 of them.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

import rulesrun_dsl
import rulesrun_interpreter
from rulesrun_dsl.diagnostics import RulesError

PACKAGES = (Path(__file__).parent, Path(rulesrun_dsl.__path__[0]), Path(rulesrun_interpreter.__path__[0]))
_PROGRAM = f"import sys; sys.path[:0] = sys.argv[1:]; from {__name__} import serve; serve()"
# Whatever Python prints as it starts comes before this.
_GREETING = b"rulesrun is listening\n"
# On Windows, Ctrl-C does not end a wait that has no limit.
_WAIT_SECONDS = 0.2


class ChildDied(Exception):
    """A child ended, though it was not told to."""


class Children:
    """Each child is known by its number, and answers in the order that it was asked."""

    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        self._environment = environment
        self._processes: list[subprocess.Popen[bytes]] = []
        self._answers: SimpleQueue[tuple[int, bytes | None]] = SimpleQueue()

    def start(self, count: int, answerer: object) -> None:
        """Each child gets a copy of `answerer`, and calls it with the arguments of every question."""
        # Ctrl-C reaches a whole process group, and is for the parent alone to act on.
        apart: dict[str, Any] = {"process_group": 0}
        if sys.platform == "win32":
            apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
        command = [sys.executable, "-P", "-c", _PROGRAM, *_import_path()]
        for child in range(count):
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=self._environment, **apart
            )
            self._processes.append(process)
            threading.Thread(target=self._listen, args=(child, process.stdout), daemon=True).start()
        for child in range(count):
            self.ask(child, answerer)

    def ask(self, child: int, *arguments: object) -> None:
        pipe = self._processes[child].stdin
        assert pipe
        # A child's death is told by `answer`.
        with suppress(OSError):
            _send(pipe, arguments)

    @property
    def has_answer(self) -> bool:
        return not self._answers.empty()

    def answer(self) -> tuple[int, Any]:
        """Wait for any child, and give its number and its answer. Raises what the child raised, or ChildDied."""
        while True:
            with suppress(Empty):
                child, message = self._answers.get(timeout=_WAIT_SECONDS)
                break
        if message is None:
            raise ChildDied
        if isinstance(answer := pickle.loads(message), Exception):
            raise answer
        return child, answer

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        for process in self._processes:
            process.wait()
            assert process.stdin
            with suppress(OSError):
                process.stdin.close()

    def _listen(self, child: int, pipe: IO[bytes]) -> None:
        with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
            for line in pipe:
                if line.endswith(_GREETING):
                    break
            while True:
                self._answers.put((child, pickle.load(pipe)))
        self._answers.put((child, None))


def _import_path() -> list[str]:
    """This process's, less the working folder, unless rulesrun itself lies there."""
    homes = {os.path.realpath(package.parent) for package in PACKAGES}
    with suppress(OSError):
        unwanted = {os.path.realpath(os.curdir)} - homes
        return [os.path.abspath(entry) for entry in sys.path if os.path.realpath(entry) not in unwanted]
    # The working folder has been deleted.
    return [entry for entry in sys.path if os.path.isabs(entry)]


def _send(pipe: IO[bytes], message: object) -> None:
    # Pickled twice, so that the thread which listens has only bytes to read, and runs no code.
    pipe.write(pickle.dumps(pickle.dumps(message)))
    pipe.flush()


def serve() -> None:
    """The whole life of a child."""
    asked, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A bot that reads or prints must not touch the two pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    questions: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen_to_parent, args=(asked, questions), daemon=True).start()
    try:
        answers.write(_GREETING)
        [answerer] = pickle.loads(questions.get())
        while True:
            try:
                answer = answerer(*pickle.loads(questions.get()))
            except Exception as error:
                answer = error if isinstance(error, RulesError) else RuntimeError(f"in a worker: {error!r}")
            _send(answers, answer)
    except (OSError, KeyboardInterrupt):
        os._exit(1)


def _listen_to_parent(pipe: IO[bytes], questions: SimpleQueue[bytes]) -> None:
    """The pipe closes however the parent ends, and the child then ends at once, even in the middle of a game."""
    try:
        while True:
            questions.put(pickle.load(pipe))
    finally:
        os._exit(0)
