"""Once a game is known to be won or lost: the shortest way to win it, or the longest to lose.

The tree stops at the first proof that it finds, which need not be the shortest. This looks one move further at a time.
"""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.library.arena import allocate, copied, mark, release
from rulesrun_interpreter.backend.wasm.library.primitives import Struct, Words, static
from rulesrun_interpreter.backend.wasm.library.rules import STATE_WORDS, is_over, restore, save, to_move
from rulesrun_interpreter.search.native.stepping import STEPS, listed, play
from rulesrun_interpreter.search.native.worth import RESULT, judge

_DEEPEST = 40


class _Endgame(Struct):
    seat: int
    is_won: bool
    last_work: int


_ENDGAME = static(_Endgame)


def best_ending(moves: Words, fallback: int, is_won: bool, allowance: int) -> int:
    """The position of a move of the live state. It is `fallback` unless `allowance` moves show a better one."""
    _ENDGAME.seat = to_move()
    _ENDGAME.is_won = is_won
    _ENDGAME.last_work = STEPS.work + allowance
    here = allocate(STATE_WORDS)
    save(here)
    for depth in range(1, _DEEPEST):
        if is_won:
            found = _first_that(moves, here, depth, True)
            if found >= 0:
                return found
        elif _settles(moves[fallback], here, depth):
            found = _first_that(moves, here, depth, False)
            if found < 0 or _is_spent():
                break
            fallback = found
        if _is_spent():
            break
    return fallback


def _is_spent() -> bool:
    return STEPS.work >= _ENDGAME.last_work


def _first_that(moves: Words, here: Words, depth: int, settles: bool) -> int:
    for at, move in enumerate(moves):
        if _settles(move, here, depth) == settles:
            return at
    return -1


def _settles(move: int, here: Words, depth: int) -> bool:
    """Whether the known result is sure to come within so many moves, of which this is the first."""
    if _is_spent():
        return False
    start = mark()
    settles = play(move) and _is_settled(depth - 1)
    restore(here)
    release(start)
    return settles


def _is_settled(depth: int) -> bool:
    if is_over():
        judge(0)
        return (RESULT.outright if _ENDGAME.is_won else RESULT.lost) >> _ENDGAME.seat & 1 != 0
    if depth == 0:
        return False
    moves = copied(listed())
    here = allocate(STATE_WORDS)
    save(here)
    if (to_move() == _ENDGAME.seat) == _ENDGAME.is_won:
        return _first_that(moves, here, depth, True) >= 0
    return _first_that(moves, here, depth, False) < 0
