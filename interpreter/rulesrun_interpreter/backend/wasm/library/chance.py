"""splitmix64, draw for draw as in `runtime.chance`."""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.library.primitives import inline, shift_right
from rulesrun_interpreter.backend.wasm.library.rules import CHANCE, SLOTS

GAMMA = 0x9E3779B97F4A7C15


@inline
def mixed(value: int) -> int:
    value = (value ^ shift_right(value, 30)) * 0xBF58476D1CE4E5B9
    value = (value ^ shift_right(value, 27)) * 0x94D049BB133111EB
    return value ^ shift_right(value, 31)


@inline
def scaled(word: int, count: int) -> int:
    """The high word of their product. The count has at most 32 bits."""
    return shift_right(shift_right(word, 32) * count + shift_right((word & 0xFFFFFFFF) * count, 32), 32)


@inline
def draw(count: int) -> int:
    """A position among so many, by the game's own chance. The only one is taken without a draw."""
    SLOTS[CHANCE] += GAMMA * int(count > 1)
    return scaled(mixed(SLOTS[CHANCE]), count)
