"""Play random games of the classics in step with OpenSpiel, and report any difference."""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.games.differential.harness import Disagreement, pairings


def main() -> int:
    known = pairings()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="GAME", help=f"any of {', '.join(known)} (default: all)")
    parser.add_argument("--games", type=int, default=1000, help="how many of each (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="the first game's seed (default: %(default)s)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in known]:
        parser.error(f"`{unknown[0]}` has no counterpart: choose from {', '.join(known)}")
    if arguments.games < 1:
        parser.error("--games must be at least 1")
    status = 0
    for name in arguments.names or known:
        for pairing in known[name]:
            try:
                decisions = sum(map(pairing.play, range(arguments.seed, arguments.seed + arguments.games)))
            except Disagreement as difference:
                print(f"{name} DIFFERS from {difference}", flush=True)
                status = 1
            else:
                print(f"{name} agrees with {pairing}: {arguments.games:,} games, {decisions:,} decisions", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
