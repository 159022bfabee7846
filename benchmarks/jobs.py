"""What a second job gains, and the memory of a long simulation."""

from __future__ import annotations

import subprocess
import sys
import time

from benchmarks.timing import table

_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
"""


def simulating(game: str, games: int, jobs: int) -> list[str]:
    arguments = [
        "simulate",
        game,
        "--games",
        str(games),
        "--seats",
        "random,random",
        "--seed",
        "1",
        "--jobs",
        str(jobs),
    ]
    return [sys.executable, "-m", "rulesrun", *arguments, "--json"]


def measure() -> None:
    seconds = {1: 0.0, 2: 0.0}
    for jobs in (1, 2, 2, 1):
        start = time.perf_counter()
        subprocess.run(simulating("finca", 6_000, jobs), check=True, capture_output=True)
        seconds[jobs] += (time.perf_counter() - start) / 2
    peak = float(subprocess.check_output([sys.executable, "-c", _PEAK, *simulating("tictactoe", 100_000, 2)]))
    rows = [
        [
            "6,000 games of Finca, two jobs against one",
            f"{seconds[1] / seconds[2]:.2f}× ({seconds[2]:.1f} s, {seconds[1]:.1f} s)",
            "1.7×",
        ],
        ["100,000 games of tic-tac-toe, the largest process", f"{peak:.0f} MB", "200 MB"],
    ]
    table("Simulations", ["`rulesrun simulate`, random bots", "Measured", "Target"], rows)
