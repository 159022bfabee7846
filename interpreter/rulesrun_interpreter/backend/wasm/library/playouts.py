"""Uniformly random play."""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.library.arena import ARENA, mark
from rulesrun_interpreter.backend.wasm.library.chance import GAMMA, mixed
from rulesrun_interpreter.backend.wasm.library.primitives import (
    Fault,
    Struct,
    buffer,
    shift_right,
    static,
)
from rulesrun_interpreter.backend.wasm.library.rules import PLAYERS, apply, blake2b, is_over, picked_move, start
from rulesrun_interpreter.backend.wasm.library.scoring import scores, winners
from rulesrun_interpreter.backend.wasm.library.tidying import reset, tidy

MOST_GAMES = 4096
# A row of results has these, and then the scores. A game that met a fault has -1 decisions.
DECISIONS, WINNERS, SCORES = range(3)
SEEDS = buffer(lambda _: MOST_GAMES)
RESULTS = buffer(lambda game: MOST_GAMES * (SCORES + len(game.program.players.names)))
_BLOCK, _DIGEST = buffer(lambda _: 16), buffer(lambda _: 8)


class _Batch(Struct):
    """`decisions` are those of the game under way, or -1 between games."""

    played: int
    decisions: int
    work: int


_BATCH = static(_Batch)


def play_quickly(seed: int, limit: int) -> int:
    """Play on from the live state, and count the decisions made. It may move whatever it adds to the arena."""
    marked = mark()
    for played in range(limit):
        if is_over():
            return played
        seed += GAMMA
        apply(picked_move(mixed(seed)))
        tidy(marked)
    return limit


def play_seeds(games: int, limit: int, work: int, goes_on: bool) -> int:
    """Play `SEEDS` as `play.playouts` does, for about so many decisions or up to a fault; and count those done."""
    if not goes_on:
        _BATCH.played, _BATCH.decisions = 0, -1
    _BATCH.work = work
    while _BATCH.played < games and _BATCH.work > 0:
        row = RESULTS[_BATCH.played * (SCORES + PLAYERS) :]
        try:
            if not _play_seed(SEEDS[_BATCH.played], limit):
                break
            row[DECISIONS] = _BATCH.decisions
            scores(row[SCORES:])
            row[WINNERS] = winners() if is_over() else 0
        except Fault:
            row[DECISIONS], _BATCH.work = -1, 0
        _BATCH.played += 1
        _BATCH.decisions = -1
    return _BATCH.played


def _play_seed(seed: int, limit: int) -> bool:
    """False if the work ran out first."""
    if _BATCH.decisions < 0:
        _BATCH.decisions = 0
        _BATCH.work -= 1
        reset()
        start(seed)
    while not is_over() and _BATCH.decisions < limit:
        if _BATCH.work < 0:
            return False
        at = _BATCH.decisions & 15
        if at == 0:
            _BLOCK[0], _BLOCK[1] = seed, _BATCH.decisions
            blake2b(_BLOCK, 16, 64, _DIGEST)
        _BATCH.work -= 1
        _BATCH.decisions += 1
        apply(picked_move(shift_right(_DIGEST[at >> 1], at << 5)))
        tidy(ARENA.start)
    return True
