"""What a batch of native games is asked for, and what it gives. Importing this does not import the engine."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rulesrun_interpreter.play.uses import NO_LEANING, Leaning


class NativeBot(NamedTuple):
    """With no simulations it plays at random."""

    simulations: int
    leaning: Leaning = NO_LEANING


class Order(NamedTuple):
    """A game to play. `seed` is from 0 to 2 ** 63 - 1."""

    seed: int
    bots: Sequence[NativeBot]


class Finished(NamedTuple):
    """All but `sides` are as in the lab's `Record`."""

    decisions: int
    choices: int
    lead_changes: int
    offered: dict[str, int]
    taken: dict[str, list[int]]
    ran: dict[str, int]
    fired: dict[str, int]
    gained: dict[str, list[int]]
    scores: list[int]
    winners: list[int]
    sharing: int
    tie_broken: bool
    lines: dict[str, list[int]]
    measures: dict[str, list[int]]
    turns: list[int]
    uses: dict[str, list[list[int]]]
    effects: dict[str, list[int]]
    course: list[list[int]]
    sides: list[list[int]]


class Unfinished(NamedTuple):
    """A game for Python to play again, and to say what is wrong with. Its first moves had these `positions`."""

    positions: list[int]
