"""The bot's own chance, which is apart from the game's."""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.library.chance import GAMMA, mixed, scaled
from rulesrun_interpreter.backend.wasm.library.primitives import Struct, Words, shift_right, static


class Draws(Struct):
    seed: int


DRAWS = static(Draws)


def draw() -> int:
    DRAWS.seed += GAMMA
    return mixed(DRAWS.seed)


def draw_below(count: int) -> int:
    return scaled(draw(), count)


def fraction() -> float:
    return float(shift_right(draw(), 11)) / 9007199254740992.0


def pick_first(items: Words, count: int) -> None:
    """Bring so many items, picked at random, to the front."""
    for at in range(min(count, len(items) - 1)):
        other = at + draw_below(len(items) - at)
        items[at], items[other] = items[other], items[at]


def shuffle(items: Words) -> None:
    pick_first(items, len(items))
