"""A saved game is the same game, at every decision."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from pathlib import Path

from rulesrun.saves import Save, read_save, write_save
from rulesrun.testing.random_games import RandomGame, expect_same, failure, position
from rulesrun_interpreter.play.state import State


def check_saves(played: RandomGame, states: Sequence[State]) -> None:
    """Resuming is playing a save's moves under the rules that it carries, so one pass resumes at every decision."""
    with tempfile.TemporaryDirectory(prefix="rulesrun-") as folder:
        path = Path(folder) / "game.yaml"
        write_save(Save.of(played.game, played.seed, played.moves), path)
        save = read_save(path)
    resumed = list(save.states(save.game()))
    if len(resumed) != len(states):
        raise failure(f"a save of {len(states) - 1} moves is read as {len(resumed) - 1}")
    for number, (state, again) in enumerate(zip(states, resumed, strict=True)):
        if state.slots != again.slots or state.moves() != again.moves():
            expect_same(f"a game saved after move {number} resumes as another", position(state), position(again))
    first, second = ({"log": dict(enumerate(each[-1].log(0))), **position(each[-1])} for each in (states, resumed))
    expect_same("a resumed game ends as another", first, second)
