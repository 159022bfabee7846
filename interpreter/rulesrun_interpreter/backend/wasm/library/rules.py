"""The game itself: its live state, and the functions that are written for each game.

After a fault the live state means nothing, until it is reset or restored.
"""

from __future__ import annotations

from typing import cast

from rulesrun_interpreter.backend.wasm.library.arena import fill
from rulesrun_interpreter.backend.wasm.library.primitives import Constant, Words, constant, generated, inline

PLAYERS = constant(lambda game: len(game.program.players.names))
STATE_WORDS = constant(lambda game: game.forms.state_words)
SLOTS = cast(Words, Constant(lambda game: game.forms.state | game.forms.state_words << 32, Words))
CHANCE = constant(lambda game: game.layout.chance)
_DECISION = constant(lambda game: game.layout.decision)
_ACTOR = constant(lambda game: game.layout.actor)
_ACTION_BITS = constant(lambda game: (1 << game.forms.cases(game.unit.machine.move).bits) - 1)


@inline
def decision() -> int:
    return SLOTS[_DECISION]


@inline
def is_over() -> bool:
    return SLOTS[_DECISION] < 0


@inline
def to_move() -> int:
    """Below 0 once the game is over."""
    return SLOTS[_ACTOR]


@inline
def action_of(move: int) -> int:
    return move & _ACTION_BITS


def save(into: Words) -> None:
    """The copy is good until the arena is taken back below the values in it."""
    fill(into, SLOTS)


def restore(saved: Words) -> None:
    fill(SLOTS, saved[:STATE_WORDS])


@generated
def start(seed: int) -> None:
    """A new game, as far as its first decision."""
    raise NotImplementedError


@generated
def start_narrated(seed: int) -> None:
    raise NotImplementedError


@generated
def legal_moves() -> Words:
    """Of a game that is not over. The next listing overwrites them."""
    raise NotImplementedError


@generated
def picked_move(number: int) -> int:
    """The legal move at the remainder of a number's low half. It is a fault if there is none."""
    raise NotImplementedError


@generated
def apply(move: int) -> None:
    """Play a legal move, and go on to the next decision or the end."""
    raise NotImplementedError


@generated
def apply_narrated(move: int) -> None:
    raise NotImplementedError


@generated
def record_choice(seat: int, move: int) -> None:
    """At a decision that is made together: note a choice among those that are pending."""
    raise NotImplementedError


@generated
def move_key(move: int) -> int:
    """Equal for equal moves, wherever their parts lie."""
    raise NotImplementedError


@generated
def blake2b(block: Words, length: int, digest_size: int, digest: Words) -> None:
    """The hash, in 8 words, of a text of at most 128 bytes, which is given as 16 words with zeros after it."""
    raise NotImplementedError
