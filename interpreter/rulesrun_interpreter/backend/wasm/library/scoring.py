"""Scores, and who has won, as `play.scoring` has them. A set of seats is a mask."""

from __future__ import annotations

from rulesrun_dsl.model.program import Order
from rulesrun_interpreter.backend.wasm.library.primitives import (
    NONE,
    Fault,
    Struct,
    Words,
    bit_count,
    buffer,
    constant,
    generated,
    inline,
    lowest_bit,
    static,
)
from rulesrun_interpreter.backend.wasm.library.rules import PLAYERS, SLOTS, is_over
from rulesrun_interpreter.ir.machine import FRESH_STEPS

_LINES = constant(lambda game: len(game.program.scoring.lines))
_TIE_BREAKS = constant(lambda game: len(game.program.scoring.tie_breaks))
_HAS_TEAMS = constant(lambda game: game.program.scoring.team is not None)
_IS_RANKED = constant(lambda game: game.program.scoring.order is not None)
_HIGHEST_WINS = constant(lambda game: game.program.scoring.order is Order.HIGHEST)
_NAMED = constant(lambda game: game.layout.winners)
_STEPS = constant(lambda game: game.layout.steps)
_TEAMS = buffer(lambda game: len(game.program.players.names))
_SIDES = buffer(lambda game: len(game.program.players.names))
_KEYS = buffer(lambda game: len(game.program.players.names))


class _Verdict(Struct):
    sides: int
    is_tie_broken: bool


_VERDICT = static(_Verdict)


@generated
def line_of(number: int, seat: int) -> int:
    raise NotImplementedError


@generated
def measure_of(number: int, seat: int) -> int:
    raise NotImplementedError


@generated
def tie_break_of(number: int, seat: int) -> int:
    raise NotImplementedError


@generated
def estimate_of(seat: int) -> int:
    raise NotImplementedError


@generated
def team_of(seat: int) -> int:
    """Equal for the players of one team, or none."""
    raise NotImplementedError


@generated
def won_by() -> Words:
    """The players that `scoring` names as the winners, or none."""
    raise NotImplementedError


@inline
def _refresh_steps() -> None:
    SLOTS[_STEPS] = FRESH_STEPS


@inline
def _sum(one: int, other: int) -> int:
    total = one + other
    if (one ^ total) & (other ^ total) < 0:
        raise Fault
    return total


def line(number: int, seat: int) -> int:
    _refresh_steps()
    return line_of(number, seat)


def measure(number: int, seat: int) -> int:
    _refresh_steps()
    return measure_of(number, seat)


def totals(into: Words) -> None:
    """It is a fault if any line cannot be worked out."""
    _refresh_steps()
    for seat in range(PLAYERS):
        total = 0
        for number in range(_LINES):
            total = _sum(total, line_of(number, seat))
        into[seat] = total


def scores(into: Words) -> None:
    """Before the end, an unknown line counts 0. A game with no lines gives 1 to each winner that it names."""
    if _LINES == 0:
        named = max(0, _named_winners()) if is_over() else 0
        for seat in range(PLAYERS):
            into[seat] = named >> seat & 1
    elif is_over():
        totals(into)
    else:
        for seat in range(PLAYERS):
            into[seat] = 0
            for number in range(_LINES):
                into[seat] = _sum(into[seat], _line_so_far(number, seat))


def _line_so_far(number: int, seat: int) -> int:
    try:
        return line(number, seat)
    except Fault:
        return 0


def estimates(into: Words) -> None:
    """An unknown one counts 0."""
    for seat in range(PLAYERS):
        _refresh_steps()
        try:
            into[seat] = estimate_of(seat)
        except Fault:
            into[seat] = 0


def sides(into: Words) -> None:
    """For each seat, those of its team. One whose team is none, or is not yet known, is alone."""
    for seat in range(PLAYERS):
        into[seat] = 1 << seat
    if _HAS_TEAMS:
        for seat in range(PLAYERS):
            _TEAMS[seat] = _team_so_far(seat)
            for other in range(seat):
                if _TEAMS[other] == _TEAMS[seat] != NONE:
                    into[seat] |= 1 << other
                    into[other] |= 1 << seat


def _team_so_far(seat: int) -> int:
    _refresh_steps()
    try:
        return team_of(seat)
    except Fault:
        if is_over():
            raise Fault from None
    return NONE


def _named_winners() -> int:
    """Below 0 if the rules name none."""
    named = Words(SLOTS[_NAMED])
    if int(named) == NONE:
        _refresh_steps()
        named = won_by()
    if int(named) == NONE:
        return -1
    mask = 0
    for seat in named:
        mask |= 1 << seat
    return mask


def _foremost(among: int, highest: bool) -> int:
    """The seats of those sides whose `_KEYS` add up to the most, or to the least."""
    found, best = 0, 0
    for seat in range(PLAYERS):
        if among >> seat & 1 != 0:
            total = _KEYS[seat]
            if _HAS_TEAMS:
                for other in range(PLAYERS):
                    if other != seat and _SIDES[seat] >> other & 1 != 0:
                        total = _sum(total, _KEYS[other])
            if found == 0 or (total > best if highest else total < best):
                found, best = 0, total
            found |= int(total == best) << seat
    return found


def _count_sides(seats: int) -> int:
    if not _HAS_TEAMS:
        return bit_count(seats)
    count = 0
    for seat in range(PLAYERS):
        count += seats >> seat & int(lowest_bit(_SIDES[seat]) == seat)
    return count


def winners() -> int:
    """Of a game that is over."""
    _VERDICT.sides, _VERDICT.is_tie_broken = 1, False
    won = _named_winners()
    if won >= 0:
        return won
    sides(_SIDES)
    won = (1 << PLAYERS) - 1
    if _IS_RANKED:
        scores(_KEYS)
        won = tied = _foremost(won, _HIGHEST_WINS != 0)
        if _TIE_BREAKS and _count_sides(tied) > 1:
            _refresh_steps()
            for number in range(_TIE_BREAKS):
                for seat in range(PLAYERS):
                    _KEYS[seat] = tie_break_of(number, seat)
                won = _foremost(won, False)
        _VERDICT.is_tie_broken = won != tied
    _VERDICT.sides = _count_sides(won)
    return won


@inline
def winning_sides() -> int:
    """How many share the win, as `winners` last found."""
    return _VERDICT.sides


@inline
def tie_broken() -> bool:
    """As `winners` last found."""
    return _VERDICT.is_tie_broken
