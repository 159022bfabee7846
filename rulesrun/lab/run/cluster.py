"""Play on the workers of a dask.distributed scheduler. Each batch carries its rules and its bots' files."""

from __future__ import annotations

import asyncio
import importlib
import logging
import sys
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from rulesrun.bots.from_file import look_beside
from rulesrun.bots.imports import imports_of, module_hash
from rulesrun.extras import needs_extra
from rulesrun.lab.design.arms import Arm, Method
from rulesrun.lab.run.code import code_hash
from rulesrun.lab.run.parcels import Parcel, packed, unpacker
from rulesrun.lab.run.playing import Batch
from rulesrun_dsl.diagnostics import RulesError, mistake, wrong_setting

_CONNECT_SECONDS, _RECOUNT_SECONDS = 10, 5
_TRIES = 3
_SAME_VERSIONS = "Install the same versions of these on every machine."
_held = threading.local()
# On a worker: the hash that each of the bots' modules had when it was imported.
_imported: dict[str, str | None] = {}


class Cluster:
    def __init__(self, address: str, tell: Callable[[str], None]) -> None:
        with needs_extra("cluster", "`--cluster`"):
            self._dask = importlib.import_module("distributed")
        self._address, self._tell = address, tell
        self._packed = cache(_packed)
        self._threads: int | None = None
        self._counted = float("-inf")
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self._client = self._connected()
        if mismatches := self._mismatches():
            tell("\n  ".join(["warning: the cluster's software is not the same as this machine's", *mismatches]))

    @property
    def width(self) -> int:
        """Workers may come and go."""
        if time.monotonic() > self._counted + _RECOUNT_SECONDS:
            self._guarded(self._count_workers)
        return self._threads or 1

    def submit(self, arm: Arm, numbers: Sequence[int]) -> Callable[[], Batch]:
        send = partial(self._client.submit, play_parcel, *self._packed(arm), numbers, pure=False)
        return partial(self._guarded, partial(self._result, send, self._guarded(send)))

    def forget(self) -> None:
        """Dask drops a batch once nothing refers to its future."""
        self._packed.cache_clear()

    def close(self) -> None:
        self._client.close()

    def _connected(self) -> Any:
        # Made in two steps, to have it in hand if it fails: a half-made client hangs when it is collected.
        client = object.__new__(self._dask.Client)
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Mismatched versions")
                client.__init__(self._address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            client.status = "closed"
            if not isinstance(error, OSError) and (mismatches := self._scheduler_mismatches()):
                title = f"the scheduler at `{self._address}` cannot work with this machine's dask"
                raise wrong_setting(title, *mismatches, _SAME_VERSIONS) from None
            raise wrong_setting(
                f"there is no scheduler to be reached at `{self._address}`",
                str(error),
                "Start one with `dask scheduler`, and give the address that it prints, such as `tcp://HOST:8786`.",
            ) from None
        return client

    def _scheduler_mismatches(self) -> list[str]:
        """Asked with no client, which a scheduler of another version may have turned away."""

        async def versions() -> Any:
            async with self._dask.rpc(self._address, timeout=_CONNECT_SECONDS) as scheduler:
                return await asyncio.wait_for(scheduler.versions(), _CONNECT_SECONDS)

        with suppress(Exception):
            return _differences("The scheduler", asyncio.run(versions()))
        return []

    def _result(self, send: Callable[[], Any], future: Any) -> Any:
        # The scheduler hands a dead worker's batch to another, but gives up on one that has seen several die.
        for _ in range(_TRIES - 1):
            try:
                return self._awaited(future)
            except self._dask.KilledWorker:
                future = send()
        return self._awaited(future)

    def _awaited(self, future: Any) -> Any:
        while True:
            try:
                return future.result(timeout=_RECOUNT_SECONDS)
            except TimeoutError:
                if future.done():
                    return future.result()
                self._count_workers()

    def _count_workers(self) -> None:
        before = self._threads
        self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        if not self._threads and before != 0:
            lost = "The cluster's last worker has gone. " if before else ""
            self._tell(f"{lost}Waiting for a worker: start one with `dask worker {self._address}`.")

    def _mismatches(self) -> list[str]:
        """Where the scheduler or a worker has another dask or Python. Nothing, if the cluster cannot say."""
        found = []
        with suppress(Exception):
            versions = self._client.get_versions()
            found += _differences("The scheduler", versions["scheduler"])
            for worker in versions["workers"].values():
                found += _differences("A worker", worker)
        return list(dict.fromkeys(found))

    def _guarded(self, call: Callable[[], Any]) -> Any:
        try:
            return call()
        except RulesError:
            raise
        except Exception as error:
            notes = [f"{type(error).__name__}: {error}".splitlines()[0]]
            if mismatches := self._mismatches():
                notes += [*mismatches, _SAME_VERSIONS]
            else:
                notes.append("See that the scheduler is up, and that it and its workers have this rulesrun and dask.")
            raise mistake(f"the cluster at `{self._address}` could not play the games", notes=notes) from None


def _differences(who: str, versions: dict[str, Any]) -> list[str]:
    own = _software(importlib.import_module("distributed.versions").get_versions())
    return [
        f"{who} has {name} {number}, and this machine has {own[name]}."
        for name, number in _software(versions).items()
        if number != own[name]
    ]


def _software(versions: dict[str, Any]) -> dict[str, str]:
    """What must be alike on every machine, out of all that dask tells of one."""
    packages = versions["packages"]
    python = ".".join(packages["python"].split(".")[:2])
    return {"dask": packages["dask"], "distributed": packages["distributed"], "Python": python}


def _packed(arm: Arm) -> tuple[str, str, bytes, bytes, dict[str, str]]:
    """Plain values, so that a worker can check its own code before that code opens anything."""
    modules = {name: own for bot in arm.method.seats.files for name, own in imports_of(bot).own.items()}
    return version("rulesrun"), code_hash(), *packed(arm), modules


def play_parcel(
    release: str, code: str, recipe: bytes, method: bytes, modules: dict[str, str], numbers: Sequence[int]
) -> Batch:
    """Runs on a worker. `modules` has the hash of each module that the bots import."""
    _check_code(release, code)
    if not hasattr(_held, "player"):
        _held.player = unpacker(_look_for_modules)
    player = _held.player(Parcel(recipe, method))
    _check_modules(modules)
    batch: Batch = player.batch(numbers)
    return batch


def _check_code(release: str, code: str) -> None:
    if code_hash() != code:
        theirs, ours = f"{version('rulesrun')} (code {code_hash()[:8]})", f"{release} (code {code[:8]})"
        notes = ["Install the same copy of rulesrun on every machine, and start the workers again."]
        raise mistake(f"a worker has rulesrun {theirs}, and this is {ours}: their games could differ", notes=notes)


def _look_for_modules(method: Method) -> None:
    for bot in method.seats.files:
        look_beside(Path(bot.path))
    importlib.invalidate_caches()


def _check_modules(modules: dict[str, str]) -> None:
    for name, wanted in modules.items():
        if name not in sys.modules or name not in _imported:
            _imported[name] = module_hash(name)
        # One that is missing is told of by the bot that fails to import it.
        if _imported[name] not in (None, wanted):
            notes = ["Give every worker this machine's copy, and start the workers again."]
            raise mistake(f"a worker has another version of `{name}`, which a bot imports", notes=notes)
