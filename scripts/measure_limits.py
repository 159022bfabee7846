"""Measure the time and memory of loading and playing rules at each limit, past it, and merely large.

    python scripts/measure_limits.py [--only TEXT ...] [--seconds 20]

Each case runs in a process of its own, which is stopped at 1 GB or after so many seconds of CPU time. Needs POSIX.
"""

from __future__ import annotations

import argparse
import os
import resource
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from rulesrun import RulesError, load
from tests.hardening.awkward_rules import AWKWARD
from tests.hardening.large_rules import LIMITS, Files, play, write
from tests.hardening.outcomes import kind_of

MEMORY = 2**30


def cases(divisor: int) -> Iterator[tuple[str, Callable[[], Files], tuple[str, ...]]]:
    """Each with the outcomes that are right for it."""
    for name, limit in LIMITS.items():
        yield f"under: {name}", partial(limit.rules, limit.most), ("played",)
        yield f"past: {name}", partial(limit.rules, limit.past), ("limit",)
    for name, awkward in AWKWARD.items():
        yield (
            f"large: {name}",
            partial(awkward.rules, awkward.large // (divisor if name.startswith("many") else 1)),
            ("played", "limit"),
        )


def outcome(rules: Callable[[], Files], seconds: int) -> str:
    def stop(*_: object) -> None:
        signal.signal(signal.SIGXCPU, signal.SIG_IGN)
        raise TimeoutError

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 3))
    signal.signal(signal.SIGXCPU, stop)
    with tempfile.TemporaryDirectory() as folder:
        try:
            play(write(rules(), Path(folder)))
        except RulesError as error:
            title = error.diagnostics[0].title
            return f"{'limit' if 'limit' in title or 'at most' in title else 'refused'}: {title}"
        except Exception as fault:
            return (
                f"{'stopped' if isinstance(fault, TimeoutError) else kind_of(fault)}: {' < '.join(_innermost(fault))}"
            )
    return "played"


def _innermost(fault: BaseException) -> list[str]:
    names, trace = [], fault.__traceback__
    while trace:
        code, trace = trace.tb_frame.f_code, trace.tb_next
        names += [f"{Path(code.co_filename).stem}.{code.co_name}"] * ("rulesrun" in code.co_filename)
    return [name for name in dict.fromkeys(reversed(names)) if "<" not in name][:5]


def measured(rules: Callable[[], Files], seconds: int) -> tuple[str, float, float]:
    """The outcome, the seconds of CPU time, and the most megabytes held."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.write(writing, outcome(rules, seconds).encode()[:1000])
        finally:
            os._exit(0)
    os.close(writing)
    _, status, usage = os.wait4(child, 0)
    with os.fdopen(reading, "rb") as pipe:
        said = pipe.read().decode(errors="replace") or f"died with status {status}"
    return said, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", default=[""], help="the cases whose names have one of these in them")
    parser.add_argument("--seconds", type=int, default=20, help="the CPU time at which a case is stopped")
    parser.add_argument("--smaller", type=int, default=1, help="divide the sizes of the `many` cases by this")
    given = parser.parse_args()
    load("tictactoe")
    rows = []
    for name, rules, right in cases(given.smaller):
        if any(text in name for text in given.only):
            said, seconds, megabytes = measured(rules, given.seconds)
            rows.append((seconds, megabytes, name, not said.startswith(right)))
            print(f"{'WRONG' * rows[-1][3]:5} {seconds:5.1f} s {megabytes:5.0f} MB  {name}: {said[:200]}", flush=True)
    slowest, largest = max(rows), max(rows, key=lambda row: row[1])
    print(f"{len(rows)} cases, {sum(row[3] for row in rows)} wrong")
    print(f"slowest: {slowest[0]:.1f} s, {slowest[2]}; largest: {largest[1]:.0f} MB, {largest[2]}")
    return any(row[3] for row in rows)


if __name__ == "__main__":
    sys.exit(main())
