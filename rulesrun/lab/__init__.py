"""Play a game many times with bots, and tell what a change to it did. docs/lab.md describes the figures."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rulesrun.lab.design.defaults import AS_IS, SEED
from rulesrun_interpreter.game import Game


def simulate(
    game: Game, games: int, seats: str | Sequence[str] | None = None, seed: int = SEED, jobs: int | None = None
) -> dict[str, Any]:
    """What `rulesrun simulate --json` prints."""
    # Every worker imports this package, and needs few of its modules.
    from rulesrun.lab.design.arms import Arm, Method, Seats, study_of
    from rulesrun.lab.report.data import simulation_data
    from rulesrun.lab.studying import run

    if games < 1:
        raise ValueError(f"cannot play {games} games")
    bots = Seats.parse(seats)
    bots.players(game.players)
    findings = run(study_of(game.title, [Arm(AS_IS, game, Method(bots, seed=seed), games)]), jobs=jobs)
    if findings.stopped_by:
        raise findings.stopped_by
    return simulation_data(findings)
