"""What the live state is worth to each seat, as `Judge.worth` has it, in whole numbers of which `WIN` is a win."""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.library.primitives import (
    Struct,
    Words,
    as_float,
    bit_count,
    buffer,
    constant,
    lowest_bit,
    static,
    table,
)
from rulesrun_interpreter.backend.wasm.library.rules import PLAYERS, is_over
from rulesrun_interpreter.backend.wasm.library.scoring import estimates, scores, sides, winners, winning_sides
from rulesrun_interpreter.search.judging import FOR_THE_RESULT

WIN = 1 << 24
SIGN = constant(lambda game: game.extra.sign)
HAS_ESTIMATE = constant(lambda game: game.extra.has_estimate)
_IS_ZERO_SUM = constant(lambda game: game.extra.zero_sum)
_IS_SHARED = constant(lambda game: game.extra.shared)
_IS_RANKED = constant(lambda game: game.program.scoring.order is not None)
_HAS_TEAMS = constant(lambda game: game.program.scoring.team is not None)
_SCALE = table(lambda game: [float(game.extra.scale)])
# So that a million of them can be added up.
_MOST = 10_000.0
# The most that the length of a game adds to a loss or takes from a win, and the length that does half of that.
_FOR_THE_LENGTH, _LONG = WIN >> 10, 30

WORTH = buffer(lambda game: len(game.program.players.names))
_POINTS = buffer(lambda game: len(game.program.players.names))
_SIDES = buffer(lambda game: len(game.program.players.names))


class _Result(Struct):
    """Of the game that was last judged, if it is over: the masks of the seats that won `outright`, and that `lost`."""

    outright: int
    lost: int


RESULT = static(_Result)


def standing(into: Words) -> None:
    if HAS_ESTIMATE and not is_over():
        estimates(into)
        return
    if SIGN:
        scores(into)
    for seat in range(PLAYERS):
        into[seat] *= SIGN


def _total(seat: int) -> float:
    if not _HAS_TEAMS:
        return float(_POINTS[seat])
    total = 0.0
    for each in range(PLAYERS):
        if _SIDES[seat] >> each & 1 != 0:
            total += float(_POINTS[each])
    return total


def _lead(seat: int) -> float:
    """How far its side is ahead of the best other side and of their average, half and half."""
    others = 0
    whole = 0.0
    best = 0.0
    for other in range(PLAYERS):
        if _SIDES[other] != _SIDES[seat] and lowest_bit(_SIDES[other]) == other:
            total = _total(other)
            best = total if others == 0 or total > best else best
            whole += total
            others += 1
    if _IS_SHARED or _IS_ZERO_SUM or others == 0:
        return _total(seat) / float(bit_count(_SIDES[seat]))
    return _total(seat) - (best + whole / float(others)) / 2.0


def _margin(seat: int) -> float:
    lead = _lead(seat)
    scale = as_float(_SCALE[0])
    if _IS_ZERO_SUM and SIGN:
        return max(-_MOST, min(_MOST, 0.5 + 0.25 * lead / scale))
    return 0.5 + 0.5 * lead / (scale + abs(lead))


def judge(length: int) -> None:
    """Fill `WORTH` and `RESULT`. By the `length` of the way here, a win is a little less, and a loss a little more."""
    is_scored = SIGN != 0 or (HAS_ESTIMATE != 0 and not is_over())
    if is_scored:
        standing(_POINTS)
        sides(_SIDES)
    RESULT.outright = 0
    RESULT.lost = 0
    if not is_over() or (_IS_ZERO_SUM and SIGN):
        for seat in range(PLAYERS):
            WORTH[seat] = int(_margin(seat) * float(WIN)) if is_scored else WIN // 2
        return
    everybody = (1 << PLAYERS) - 1
    won = winners()
    share = 1.0 / float(winning_sides())
    # Where a ranking puts everybody first, there was nobody to beat.
    if share == 1.0 and not (_IS_RANKED and won == everybody):
        RESULT.outright = won
    RESULT.lost = everybody - won
    fading = _FOR_THE_LENGTH * length // (length + _LONG)
    for seat in range(PLAYERS):
        worth = share * float(won >> seat & 1)
        if is_scored:
            worth = FOR_THE_RESULT * worth + (1.0 - FOR_THE_RESULT) * _margin(seat)
        WORTH[seat] = int(worth * float(WIN)) + fading * ((RESULT.lost >> seat & 1) - (RESULT.outright >> seat & 1))
