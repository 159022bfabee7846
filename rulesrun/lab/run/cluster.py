"""Play on the workers of a dask.distributed scheduler. Each batch carries its rules and its bots' files."""

from __future__ import annotations

import importlib
import logging
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import version
from typing import Any
from uuid import uuid4

from attrs import frozen

from rulesrun.extras import needs_extra
from rulesrun.lab.design.arms import Arm, Method
from rulesrun.lab.run.playing import Batch, Player
from rulesrun_dsl.compiler import Recipe
from rulesrun_dsl.diagnostics import RulesError, mistake, wrong_setting
from rulesrun_interpreter.game import Game

_CONNECT_SECONDS, _RECOUNT_SECONDS = 10, 5
_TRIES, _ARMS_HELD = 3, 256
_held = threading.local()


@frozen
class Parcel:
    """All that a worker needs to play an arm. `key` is new for each run, and lets a worker compile the rules once."""

    key: str
    version: str
    recipe: Recipe
    method: Method


class Cluster:
    def __init__(self, arms: Sequence[Arm], address: str, tell: Callable[[str], None]) -> None:
        with needs_extra("cluster", "`--cluster`"):
            self._dask = importlib.import_module("distributed")
        self._address, self._tell = address, tell
        self._parcels = [Parcel(uuid4().hex, version("rulesrun"), arm.game.recipe, arm.method) for arm in arms]
        self._threads, self._counted = 0, float("-inf")
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            self._client = self._dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            raise wrong_setting(
                f"there is no scheduler to be reached at `{address}`",
                str(error),
                "Start one with `dask scheduler`, and give the address that it prints, such as `tcp://HOST:8786`.",
            ) from None

    @property
    def width(self) -> int:
        """Workers may come and go."""
        if time.monotonic() > self._counted + _RECOUNT_SECONDS:
            self._threads, self._counted = sum(self._guarded(self._client.nthreads).values()), time.monotonic()
            if not self._threads:
                self._tell(f"Waiting for a worker: start one with `dask worker {self._address}`.")
        return max(1, self._threads)

    def submit(self, arm: int, numbers: Sequence[int]) -> Callable[[], Batch]:
        send = partial(self._client.submit, play_parcel, self._parcels[arm], numbers, pure=False)
        return partial(self._guarded, partial(self._result, send, self._guarded(send)))

    def close(self) -> None:
        self._client.close()

    def _result(self, send: Callable[[], Any], future: Any) -> Any:
        # The scheduler hands a dead worker's batch to another, but gives up on one that has seen several die.
        for _ in range(_TRIES - 1):
            try:
                return future.result()
            except self._dask.KilledWorker:
                future = send()
        return future.result()

    def _guarded(self, call: Callable[[], Any]) -> Any:
        try:
            return call()
        except RulesError:
            raise
        except Exception as error:
            notes = [
                f"{type(error).__name__}: {error}".splitlines()[0],
                "See that the scheduler is up, and that it and its workers have this version of rulesrun.",
            ]
            raise mistake(f"the cluster at `{self._address}` could not play the games", notes=notes) from None


def play_parcel(parcel: Parcel, numbers: Sequence[int]) -> Batch:
    """Runs on a worker, each of whose threads compiles the rules for itself."""
    players: dict[str, Player] = vars(_held).setdefault("players", {})
    if parcel.key not in players:
        if (own := version("rulesrun")) != parcel.version:
            raise mistake(f"a worker has rulesrun {own}, and this is {parcel.version}: their games could differ")
        if len(players) >= _ARMS_HELD:
            del players[next(iter(players))]
        players[parcel.key] = Player(Arm("", Game(parcel.recipe.compile()), parcel.method))
    return players[parcel.key].batch(numbers)
