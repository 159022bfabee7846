"""This checkout beside an earlier commit, each in a process of its own, taking turns."""

from __future__ import annotations

import io
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from statistics import geometric_mean

from benchmarks.timing import Contender, ratio, table

ROOT = Path(__file__).parents[1]
FROZEN = ROOT / "tests/promises/release_0_1/games"
WORK = ("playouts", "playout", "step", "step and sample", "load and start")
_ROUNDS, _WARMING = 24, 4


@contextmanager
def checkout_of(commit: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        yield Path(folder)


def measure(commit: str, names: list[str], seconds: float) -> None:
    with checkout_of(commit) as folder, worker(folder, "against") as then, worker(ROOT, "against") as now:
        speeds = {name: [_speed(then, now, f"{name},{work},{seconds / _ROUNDS}") for work in WORK] for name in names}
    speeds["geometric mean"] = [geometric_mean(column) for column in zip(*speeds.values(), strict=True)]
    rows = [[name, *(f"{each:.2f}×" for each in row)] for name, row in speeds.items()]
    table(f"Speed beside {commit}", ["Game", *WORK], rows)


def worker(checkout: Path, module: str) -> subprocess.Popen[str]:
    """It runs the `serve` of this module of the benchmarks."""
    path = os.pathsep.join(map(str, (checkout, checkout / "dsl", checkout / "interpreter")))
    # The product is imported from that checkout first; the benchmarks are then taken from this one.
    program = f"import rulesrun, rulesrun_dsl, rulesrun_interpreter, sys; sys.path.insert(0, {str(ROOT)!r})"
    program += f"; from benchmarks.{module} import serve; serve()"
    environment = os.environ | {"PYTHONPATH": path, "PYTHONHASHSEED": "0"}
    return subprocess.Popen(
        [sys.executable, "-P", "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
    )


def _speed(then: subprocess.Popen[str], now: subprocess.Popen[str], request: str) -> float:
    times: tuple[list[float], list[float]] = ([], [])
    for _ in range(_WARMING + _ROUNDS):
        for worker, taken in zip((then, now), times, strict=True):
            assert worker.stdin and worker.stdout
            print(request, file=worker.stdin, flush=True)
            taken.append(float(worker.stdout.readline()))
    return ratio(times[0][_WARMING:], times[1][_WARMING:])


@cache
def _contender(name: str, work: str) -> tuple[Contender, Iterator[int]]:
    import rulesrun
    from benchmarks.workloads import batches, stepping

    path = FROZEN / f"{name}.rules"
    game = rulesrun.load(path)
    contenders: dict[str, Contender] = {
        "playouts": batches(game),
        "playout": lambda seed: game.playout(seed).decisions,
        "step": stepping(game),
        "step and sample": stepping(game, sampling=True),
        "load and start": lambda seed: rulesrun.load(path).start(seed).decisions + 1,
    }
    return contenders[work], count()


def serve() -> None:
    """Answer each request with the seconds of processor time that a unit of its work took."""
    for request in sys.stdin:
        name, work, seconds = request.split(",")
        contender, numbers = _contender(name, work)
        units, stop, start = 0, time.perf_counter() + float(seconds), time.process_time()
        while not units or time.perf_counter() < stop:
            units += contender(next(numbers))
        print((time.process_time() - start) / units, flush=True)
