"""How the games went in which the seat made each of its present moves, whether at once or later on.

Among many moves each is tried first only once or twice, and this says far more of it: "all moves as first".
"""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.library.arena import allocate, zeroed
from rulesrun_interpreter.backend.wasm.library.chance import mixed
from rulesrun_interpreter.backend.wasm.library.primitives import Struct, Words, leading_zeros, static
from rulesrun_interpreter.backend.wasm.library.rules import move_key


class _Recurrence(Struct):
    """`visits` and `totals` are by move, and so is `last_made`, which is the number of a simulation.

    `positions` finds a move's position, plus one, by its key. `made` has the `count` of this simulation.
    """

    is_kept: bool
    seat: int
    keys: Words
    positions: Words
    visits: Words
    totals: Words
    last_made: Words
    simulation: int
    made: Words
    count: int


RECURRENCE = static(_Recurrence)


def keep_recurrence(seat: int, moves: Words) -> None:
    RECURRENCE.is_kept = True
    RECURRENCE.seat = seat
    RECURRENCE.keys = allocate(len(moves))
    RECURRENCE.positions = zeroed(4 << 64 - leading_zeros(len(moves)))
    RECURRENCE.visits = zeroed(len(moves))
    RECURRENCE.totals = zeroed(len(moves))
    RECURRENCE.last_made = zeroed(len(moves))
    RECURRENCE.made = allocate(len(moves))
    RECURRENCE.simulation = 1
    RECURRENCE.count = 0
    for at, move in enumerate(moves):
        RECURRENCE.keys[at] = move_key(move)
        RECURRENCE.positions[_bucket_of(RECURRENCE.keys[at])] = at + 1


def _bucket_of(key: int) -> int:
    positions = RECURRENCE.positions
    bucket = mixed(key) & len(positions) - 1
    while positions[bucket] != 0 and RECURRENCE.keys[positions[bucket] - 1] != key:
        bucket = bucket + 1 & len(positions) - 1
    return bucket


def note_move(move: int) -> None:
    at = RECURRENCE.positions[_bucket_of(move_key(move))] - 1
    if at >= 0 and RECURRENCE.last_made[at] != RECURRENCE.simulation:
        RECURRENCE.last_made[at] = RECURRENCE.simulation
        RECURRENCE.made[RECURRENCE.count] = at
        RECURRENCE.count += 1


def credit_moves(worth: int) -> None:
    for at in RECURRENCE.made[: RECURRENCE.count]:
        RECURRENCE.visits[at] += 1
        RECURRENCE.totals[at] += worth
    RECURRENCE.count = 0
    RECURRENCE.simulation += 1
