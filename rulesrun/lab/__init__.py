"""Play a game many times with bots, and tell what a change to it did. docs/studying/lab.md describes the figures."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from typing import Any

from rulesrun.lab.design.defaults import AS_IS, SEED
from rulesrun_interpreter.game import Game


def simulate(
    game: Game, games: int, seats: str | Sequence[str] | None = None, seed: int = SEED, jobs: int | None = None
) -> dict[str, Any]:
    """What `rulesrun simulate --json` prints."""
    # Every worker imports this package, and needs few of its modules.
    from rulesrun.lab.bench import Bench
    from rulesrun.lab.design.arms import Seats
    from rulesrun.lab.design.requests import Request
    from rulesrun.lab.inquiries.checking import examine
    from rulesrun.lab.report.data import simulation_data

    if games < 1:
        raise ValueError(f"cannot play {games} games")
    request = Request(None if seats is None else Seats.parse(seats), games, seed=seed)
    request.players(game.players)
    with closing(Bench(jobs)) as bench:
        evidence, findings = examine(bench, request, game.title, {AS_IS: game})
    if bench.stopped_by:
        raise bench.stopped_by
    return simulation_data(evidence, findings)
