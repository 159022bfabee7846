"""Moves as the search makes them: counted, and with a note of where they began, in case the rules fail."""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.library.playouts import play_quickly
from rulesrun_interpreter.backend.wasm.library.primitives import (
    Fault,
    Struct,
    Words,
    buffer,
    constant,
    inline,
    static,
    table,
)
from rulesrun_interpreter.backend.wasm.library.rules import (
    CHANCE,
    SLOTS,
    apply,
    decision,
    legal_moves,
    restore,
    save,
    to_move,
)
from rulesrun_interpreter.search.native.uses import narrowed

# Choices made together do not count against it.
IS_OPEN = constant(lambda game: not game.program.secrets.in_the_position)
_IS_TOGETHER = table(lambda game: [each.record is not None for each in game.unit.decisions])
_BEFORE = buffer(lambda game: game.forms.state_words)


class _Steps(Struct):
    """`work` counts decisions. What was last begun is `limit` random moves from `seed`, or else one chosen move."""

    work: int
    seed: int
    limit: int


class _Searcher(Struct):
    seat: int
    leaning: Words


STEPS = static(_Steps)
SEARCHER = static(_Searcher)


@inline
def note_position() -> None:
    save(_BEFORE)
    STEPS.limit = 0


def listed() -> Words:
    """The moves that the search considers."""
    moves = legal_moves()
    if len(moves) == 0:
        raise Fault
    return narrowed(moves, SEARCHER.leaning) if to_move() == SEARCHER.seat else moves


def play(move: int) -> bool:
    """Whether it is sure to do the same again: no secret and no chance had a part in it."""
    chance = SLOTS[CHANCE]
    is_together = _IS_TOGETHER[decision()] != 0
    note_position()
    STEPS.work += 1
    apply(move)
    return IS_OPEN != 0 and not is_together and SLOTS[CHANCE] == chance


def play_at_random(seed: int, limit: int) -> int:
    save(_BEFORE)
    STEPS.seed = seed
    STEPS.limit = limit
    played = play_quickly(seed, limit)
    STEPS.work += played
    return played


def go_back_before_fault() -> None:
    """Leave the live state at most one move before the rules failed."""
    good = 0
    bad = STEPS.limit
    while bad - good > 1:
        middle = (good + bad) // 2
        restore(_BEFORE)
        try:
            if play_quickly(STEPS.seed, middle) < middle:
                raise Fault
            good = middle
        except Fault:
            bad = middle
    restore(_BEFORE)
    play_quickly(STEPS.seed, good)
