"""One seed, one game: here, and in another process whose sets and hashes fall differently."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from contextlib import closing
from typing import Any

from rulesrun.processes import ChildDied, Children
from rulesrun.testing.random_games import RandomGame, expect_same, failure, play_at_random, position
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_interpreter.game import Game


def check_seeds(games: Sequence[RandomGame], max_moves: int) -> None:
    asked = [(played.game, played.seed, max_moves) for played in games]
    for played, question, elsewhere in zip(games, asked, _in_another_process(asked), strict=True):
        title, here = f"seed {played.seed} gives two different games", record(*question)
        moves = {"moves": [str(move) for move in played.moves]}
        expect_same(f"{title}, with a log and without", moves, {"moves": here["moves"]})
        expect_same(f"{title} in two processes", *json.loads(json.dumps([here, elsewhere])))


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
    environment = os.environ | {"PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"}
    with closing(Children(environment)) as children:
        children.start(1, record)
        for question in asked:
            children.ask(0, *question)
        try:
            return [children.answer()[1] for _ in asked]
        except (ChildDied, RulesError, RuntimeError) as error:
            raise failure("the game could not be played in another process", *str(error).splitlines()[:1]) from None
