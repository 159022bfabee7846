"""One seed, one game: here, and in another process whose sets and hashes fall differently.

Run as a module, this is that process.
"""

from __future__ import annotations

import json
import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from rulesrun.testing.random_games import RandomGame, expect_same, failure, play_at_random, position
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_interpreter.game import Game


def check_seeds(games: Sequence[RandomGame], max_moves: int) -> None:
    asked = [(played.game, played.seed, max_moves) for played in games]
    for played, question, elsewhere in zip(games, asked, _in_another_process(asked), strict=True):
        title, here = f"seed {played.seed} gives two different games", record(*question)
        moves = {"moves": [str(move) for move in played.moves]}
        expect_same(f"{title}, with a log and without", moves, {"moves": here["moves"]})
        expect_same(f"{title} in two processes", json.loads(json.dumps(here)), elsewhere)


def record(game: Game, seed: int, max_moves: int) -> dict[str, Any]:
    played = play_at_random(game, seed, max_moves, narrating=True)
    found: dict[str, Any] = {"moves": [str(move) for move in played.moves]}
    if played.last:
        found |= position(played.last) | {"log": played.last.log(0)}
    try:
        outcome = game.playout(seed, max_moves)
        sample = game.start(seed).sample(0, seed)
    except RulesError as error:
        return found | {"playout": error.diagnostics[0].title}
    return found | {"playout": [outcome.scores, outcome.decisions], "sample": sample.snapshot()}


def _in_another_process(asked: list[tuple[Game, int, int]]) -> list[dict[str, Any]]:
    environment = os.environ | {
        "PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1",
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
    }
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__], input=pickle.dumps(asked), capture_output=True, env=environment
    )
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().splitlines()
        raise failure("the game could not be played in another process", *said[-1:])
    records: list[dict[str, Any]] = json.loads(done.stdout)
    return records


if __name__ == "__main__":
    json.dump([record(*question) for question in pickle.load(sys.stdin.buffer)], sys.stdout)
