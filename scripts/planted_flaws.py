"""How often `review` finds each flaw that is planted in scripts/market_stalls.rules, and accuses the fair game.

python scripts/planted_flaws.py --runs 10
"""

from __future__ import annotations

import argparse
from collections import Counter
from contextlib import closing
from pathlib import Path

import rulesrun
from rulesrun.lab.bench import Bench
from rulesrun.lab.design.arms import Seats
from rulesrun.lab.design.requests import Request
from rulesrun.lab.inquiries.reviewing import review
from rulesrun.lab.verdict.findings import FLAWS
from rulesrun.lab.verdict.reviews import on_review

GAME = Path(__file__).with_name("market_stalls.rules")
PLANTED = {
    "rich_aunt": ("seat_edge", "p1"),
    "lottery": ("all_luck", None),
    "interest": ("runaway_leader", None),
    "truffle": ("too_strong", "truffle"),
    "turnip": ("too_weak", "turnip"),
    "smuggling": ("too_strong", "smuggle"),
    "fines": ("never_used", "loiter"),
    "shares": ("crashes", None),
    "play_off": ("never_ends", None),
}


def flaws_of(bench: Bench, game: rulesrun.Game, request: Request) -> set[tuple[str, str | None]]:
    findings = on_review(review(bench, "", game, request, every_count=False))
    return {(each.kind.value, each.subject) for each in findings if each.kind in FLAWS}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("variants", nargs="*", default=["fair", *PLANTED], help="`fair`, or a variant's name")
    parser.add_argument("--runs", type=int, default=10, help="of each flaw; the fair game gets twice as many")
    parser.add_argument("--games", type=int)
    parser.add_argument("--seats", type=Seats.parse)
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    with closing(Bench(given.jobs)) as bench:
        for name in given.variants:
            game = rulesrun.load(GAME, variants=[name] * (name != "fair"))
            seeds = range(1, 1 + given.runs * (2 if name == "fair" else 1))
            runs = [
                flaws_of(bench, game, Request(given.seats, given.games, seed=seed, max_moves=200)) for seed in seeds
            ]
            right = sum(PLANTED[name] in run if name in PLANTED else not run for run in runs)
            others = Counter(flaw for run in runs for flaw in run if flaw != PLANTED.get(name))
            print(f"{name}: right in {right} of {len(runs)}. Other findings: {dict(others) or 'none'}", flush=True)
