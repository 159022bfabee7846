"""Run a fuzzer for a time, and keep the shortest input for each kind of fault."""

from __future__ import annotations

import argparse
import re
import time
import traceback
from collections import Counter
from collections.abc import Callable
from itertools import count
from pathlib import Path

from tests.hardening.outcomes import kind_of
from tests.hardening.shrinking import shrunk

SLOW_SECONDS = 5


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=60, help="how long to run")
    parser.add_argument("--seed", type=int, default=0, help="the first input's seed; the next has the next number")
    parser.add_argument("--out", type=Path, default=Path("faults"), help="where to write an input for each fault")
    parser.add_argument("--shrink", type=Path, metavar="FILE", help="cut down an input that fails, and print it")
    return parser


def run(given: argparse.Namespace, make: Callable[[int], str], check: Callable[[str], Counter[str]]) -> int:
    if given.shrink:
        return _shrink(given.shrink.read_text(encoding="utf-8"), check)
    seen, faults, shortest = Counter[str](), Counter[str](), dict[str, int]()
    started = time.monotonic()
    for seed in count(given.seed):
        if time.monotonic() - started > given.seconds:
            break
        text, before, kind, report = make(seed), time.process_time(), "", ""
        seen["inputs"] += 1
        try:
            seen += check(text)
        except Exception as fault:
            kind, report = kind_of(fault), traceback.format_exc(-12)
        if kind := kind or "slow" * (time.process_time() - before > SLOW_SECONDS):
            faults[kind] += 1
            print(f"seed {seed}: {kind}", flush=True)
            if len(text) < shortest.get(kind, len(text) + 1):
                shortest[kind] = len(text)
                _keep(given.out, kind, text, f"seed {seed}\n{report}")
    print(f"{time.monotonic() - started:.0f} s, of which {time.process_time():.0f} s of CPU")
    for name, times in seen.most_common(30):
        print(f"{times:>9,}  {name}")
    print(f"{faults.total()} faults", *(f"{times:>9,}  {kind}" for kind, times in faults.most_common()), sep="\n")
    return 1 if faults else 0


def _keep(folder: Path, kind: str, text: str, report: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    stem = re.sub(r"\W+", "_", kind).strip("_")
    (folder / f"{stem}.rules").write_text(text, encoding="utf-8", errors="replace", newline="")
    (folder / f"{stem}.txt").write_text(report, encoding="utf-8", errors="replace")


def _shrink(text: str, check: Callable[[str], Counter[str]]) -> int:
    try:
        check(text)
    except Exception as fault:
        print(text := shrunk(text, check, kind_of(fault)))
        check(text)
    print("This input shows no fault.")
    return 0
