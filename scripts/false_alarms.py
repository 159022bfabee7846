"""How often `compare` calls a change real when it does nothing.

The changed game throws away one random number before the setup. Its deals differ from the game's own, and its odds do
not, so every real change that is reported is a false alarm.

    python scripts/false_alarms.py finca --runs 200 --games 50
"""

from __future__ import annotations

import argparse
import re
import tempfile
from pathlib import Path

import rulesrun
from rulesrun.lab.analysis.evidence import PERHAPS
from rulesrun.lab.bench import run
from rulesrun.lab.design.arms import Arm, Method, Seats, study_of


def stirred(game: rulesrun.Game) -> rulesrun.Game:
    text = next(iter(game.recipe.bundle.texts.values()))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "stirred.rules")
        path.write_text(
            re.sub(r"(?m)^setup:\n", "setup:\n    let thrown_away = random(1..6)\n", text), encoding="utf-8"
        )
        return rulesrun.load(path, game.players, game.recipe.settings)


def false_alarms(game: rulesrun.Game, runs: int, games: int) -> tuple[int, int]:
    """The runs that called something real, and those in which some 95% interval left out zero."""
    changed, called, tempted = stirred(game), 0, 0
    for seed in range(runs):
        method = Method(Seats(("random",)), seed=seed)
        arms = [Arm("as is", game, method, games), Arm("stirred", changed, method, games)]
        changes = run(study_of("", arms), jobs=1).changes
        called += any(change.is_real for change in changes)
        tempted += any(change.is_real or change.verdict == PERHAPS for change in changes)
    return called, tempted


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("game", help="a game with a `setup` section")
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--games", type=int, default=50, help="pairs of games in each run")
    given = parser.parse_args()
    called, tempted = false_alarms(rulesrun.load(given.game), given.runs, given.games)
    print(f"Of {given.runs} runs, {called} called a change real. In {tempted}, some interval left out zero.")
