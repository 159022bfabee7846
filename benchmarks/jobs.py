"""What a second job gains, and the memory of a long simulation."""

from __future__ import annotations

import subprocess
import sys
import time

from benchmarks.timing import table

# So many that starting and compiling count for little.
_GAMES = 60_000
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


def side_by_side(commands: list[list[str]]) -> float:
    start = time.perf_counter()
    running = [subprocess.Popen(each, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for each in commands]
    if {each.wait() for each in running} != {0}:
        raise RuntimeError(f"this failed: {commands}")
    return time.perf_counter() - start


def peak_memory(command: list[str]) -> float:
    """In MB. A child starts with its parent's peak, and so a small process stands between."""
    return float(subprocess.check_output([sys.executable, "-c", _PEAK, *command]))


def measure() -> None:
    ways = {
        "one": [simulating("finca", _GAMES, 1)],
        "two": [simulating("finca", _GAMES, 2)],
        "apart": [simulating("finca", _GAMES // 2, 1)] * 2,
    }
    seconds = dict.fromkeys(ways, 0.0)
    for way in (*ways, *reversed(ways)):
        seconds[way] += side_by_side(ways[way]) / 2
    peak = peak_memory(simulating("tictactoe", 100_000, 2))
    rows = [
        [
            f"{_GAMES:,} games of Finca, two jobs against one",
            f"{seconds['one'] / seconds['two']:.2f}× ({seconds['two']:.1f} s, {seconds['one']:.1f} s)",
            "1.7×",
        ],
        ["What this machine allows: two commands at once, half each", f"{seconds['one'] / seconds['apart']:.2f}×", ""],
        ["100,000 games of tic-tac-toe, the largest process", f"{peak:.0f} MB", "200 MB"],
    ]
    table("Simulations", ["`rulesrun simulate`, random bots", "Measured", "Target"], rows)
