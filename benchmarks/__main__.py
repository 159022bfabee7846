"""Measure everything in docs/performance.md: `python -m benchmarks`, on a machine that is otherwise idle."""

import argparse
import os
import platform
import sys

from benchmarks import against, environments, growth, jobs, native, play, search

PARTS = ["native", "play", "growth", "jobs", "environments", "search"]

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--only", choices=PARTS, help="run one part")
parser.add_argument(
    "--game", action="append", choices=list(play.GAMES), help="in `native` and `play`, time just this game"
)
parser.add_argument("--seconds", type=float, default=0.9, help="for each contender")
parser.add_argument("--against", metavar="COMMIT", help="instead, time this checkout beside an earlier commit")
parser.add_argument("--row", action="append", choices=search.ROWS, help="in `search`, measure just this")
parser.add_argument("--games", type=int, default=100, help="in `search`, the games of each match")
arguments = parser.parse_args()

print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
if arguments.against:
    against.measure(arguments.against, arguments.game or list(play.GAMES), arguments.seconds)
    sys.exit()
if arguments.only in (None, "native"):
    native.measure(arguments.game or list(play.GAMES), arguments.seconds)
if arguments.only in (None, "play"):
    play.measure(arguments.game or list(play.GAMES), arguments.seconds)
if arguments.only in (None, "growth"):
    growth.measure(arguments.seconds)
if arguments.only in (None, "jobs"):
    jobs.measure()
if arguments.only in (None, "environments"):
    environments.measure(arguments.seconds)
if arguments.only in (None, "search"):
    search.measure(arguments.row or search.ROWS, arguments.games)
