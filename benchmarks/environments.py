"""Steps of a PettingZoo environment, beside those of PettingZoo's own version of the same game."""

from __future__ import annotations

from random import Random
from statistics import median
from typing import Any

from pettingzoo.classic.connect_four import connect_four  # type: ignore[import-untyped]

import rulesrun
from benchmarks.timing import Contender, interleaved, ratio, table
from rulesrun.adapters.pettingzoo import env


def _episodes(environment: Any) -> Contender:
    def episode(seed: int) -> int:
        random, steps = Random(seed), 0
        environment.reset(seed=seed)
        for _ in environment.agent_iter():
            observation, _, terminated, truncated, _ = environment.last()
            if terminated or truncated:
                environment.step(None)
            else:
                environment.step(random.choice(observation["action_mask"].nonzero()[0].tolist()))
                steps += 1
        return steps

    return episode


def measure(seconds: float) -> None:
    environments = {
        "rulesrun": env(rulesrun.load("connect_four")),
        "PettingZoo's `env()`": connect_four.env(),
        "PettingZoo's `raw_env()`, with no wrappers": connect_four.raw_env(),
    }
    times = interleaved({name: _episodes(each) for name, each in environments.items()}, seconds)
    rows = [[name, f"{median(each):.0f} µs", f"{ratio(each, times['rulesrun']):.2f}×"] for name, each in times.items()]
    table("Connect four as an environment", ["Environment", "An observation and a step", "rulesrun's speed"], rows)
