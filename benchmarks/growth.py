"""Starting up, and how costs grow with a game's length, its file and its board."""

from __future__ import annotations

import random
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pexpect

import rulesrun
from benchmarks.timing import Contender, interleaved, ratio, table

_LOADING = """
import sys, time, tracemalloc
start = time.perf_counter()
from rulesrun import load
if sys.argv[2] in ("warm", "memory"):
    load("tictactoe").start(0)
if sys.argv[2] != "cold":
    start = time.perf_counter()
if sys.argv[2] == "memory":
    tracemalloc.start()
load(sys.argv[1], options=dict(each.split("=") for each in sys.argv[3:])).start(0)
print(tracemalloc.get_traced_memory()[1] / 1e6 if sys.argv[2] == "memory" else time.perf_counter() - start)
"""


def loading(game: str, what: str, *options: str) -> float:
    """In a new process: seconds `cold`, once `imported`, or `warm` from another game; or the peak `memory` in MB."""
    command = [sys.executable, "-c", _LOADING, game, what, *options]
    return float(subprocess.check_output(command))


def first_prompt(folder: Path) -> float:
    start = time.perf_counter()
    arguments = ["-m", "rulesrun", "finca", "--save", str(folder / f"{start}.yaml")]
    with pexpect.spawn(sys.executable, arguments, dimensions=(24, 80), encoding="utf-8") as program:
        program.expect(r"\n(\x1b\[[0-9;?]*[a-zA-Z]|\r)*>")
        return time.perf_counter() - start


def long_file(actions: int) -> str:
    lines = ['game "Long"', "players 2", "components:", "    piece Coin: 50 of coin", "    bank: bag of Coin"]
    lines += [f"    zone{n}: bag of Coin" for n in range(actions)]
    lines += [
        "setup:",
        "    move all Coin to bank",
        "flow:",
        "    take turns until count(bank) == 0: choose turn",
        "actions turn:",
    ]
    for n in range(actions):
        lines += [
            f"    take{n}(amount in 1..3):",
            f"        spend amount of coin from bank to zone{n}",
            f'        say "{{me}} fills zone {n}."',
        ]
    return "\n".join(lines)


def moves_from(state: rulesrun.State) -> Contender:
    def play(_: int) -> int:
        onward = state.copy()
        for _ in range(200):
            onward.apply(random.choice(onward.moves()))
        return 200

    return play


def late_and_early(seconds: float) -> list[str]:
    """From the start of the second hand, and of the first hand after ten times the usual number of moves."""
    state, starts, picker = rulesrun.load("frankszoo", 4, {"target": 999}).start(1), [], random.Random(0)
    while not starts or starts[-1].decisions < 5_400:
        phase = state.phase
        state.apply(picker.choice(state.moves()))
        starts += [state.copy()] if (phase, state.phase) == ("tricks", "exchange") else []
    time = interleaved({"early": moves_from(starts[0]), "late": moves_from(starts[-1])}, seconds)
    label = f"A move of Frank's Zoo, from move {starts[0].decisions} and from move {starts[-1].decisions:,}"
    each = [f"{statistics.median(time[name]):.1f} µs" for name in ("early", "late")]
    return [label, *each, f"{ratio(time['late'], time['early']):.1f}×"]


def starting(folder: Path) -> list[list[str]]:
    ways = {
        (f"Load `{game}` and start it{imports}", target): partial(loading, game, what)
        for game in ("finca", "frankszoo")
        for what, imports, target in (("imported", "", "0.5 s"), ("cold", ", imports included", ""))
    } | {("`rulesrun finca`, to its first prompt", "1 s"): partial(first_prompt, folder)}
    rounds = [[way() for way in ways.values()] for _ in range(9)]
    return [
        [label, f"{min(times):.2f} s", f"{statistics.median(times):.2f} s", target]
        for (label, target), times in zip(ways, zip(*rounds, strict=True), strict=True)
    ]


def measure(seconds: float) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table("Starting", ["In a new process", "Best", "Median", "Target"], starting(folder))
        for actions in (100, 1000):
            (folder / f"long{actions}.rules").write_text(long_file(actions), encoding="utf-8")
        pairs = {
            "a file of 400 and of 4,000 lines": [(str(folder / f"long{actions}.rules"),) for actions in (100, 1000)],
            "`connect_four`, 7 by 6 and 20 by 20": [("connect_four",), ("connect_four", "columns=20", "rows=20")],
        }
        rows = [late_and_early(seconds)]
        for label, sizes in pairs.items():
            for what, heading, unit in (("warm", "Load time", "s"), ("memory", "Peak memory", "MB")):
                runs = range(1 if what == "memory" else 3)
                usual, large = (min(loading(game, what, *options) for _ in runs) for game, *options in sizes)
                rows.append(
                    [f"{heading}: {label}", f"{usual:.2f} {unit}", f"{large:.2f} {unit}", f"{large / usual:.1f}×"]
                )
        table("Growth", ["What", "Usual", "Ten times", "Ratio"], rows)
