"""What the best bot would play, and why."""

from __future__ import annotations

from attrs import frozen

from rulesrun.bots.decision import best_two
from rulesrun.bots.simple import GreedyBot
from rulesrun.presentation.ink import BOLD, DIM, Ink, ink, joined
from rulesrun.presentation.previews import consequences, preview
from rulesrun.presentation.sentences import tr_ink
from rulesrun.presentation.sight import Sight
from rulesrun_interpreter.backend.wasm.faults import CannotCompile
from rulesrun_interpreter.text.moves import Move

_SIMULATIONS = 2_000
# Of 100. A smaller lead is within the luck of the trials.
_CLEAR_LEAD = 3


@frozen
class Hint:
    """`move` and `runner_up` are the texts that play them."""

    move: str
    runner_up: str | None
    lines: tuple[Ink, ...]


def hint(sight: Sight, seconds: float | None = None) -> Hint:
    """For the seat to move, from what it knows."""
    if len(sight.moves) == 1:
        line = tr_ink("Hint: {move}", move=_shown(sight, sight.moves[0]))
        return Hint(str(sight.moves[0]), None, (line, tr_ink("It is your only move.")))
    try:
        (best, worth), (second, its_worth) = best_two(sight.decision(), _SIMULATIONS, seconds)
    except CannotCompile:
        best = sight.parse(str(GreedyBot().choose(sight.decision())))
        why = tr_ink("Why: it gains the most at once. The search that looks further cannot run here.")
        return Hint(str(best), None, (tr_ink("Hint: {move}", move=_shown(sight, best)), why))
    lines = (
        tr_ink("Hint: {move}", move=_shown(sight, best)),
        tr_ink("Runner-up: {move}", move=_shown(sight, second)),
        _reason(worth, its_worth),
    )
    return Hint(str(best), str(second), lines)


def _shown(sight: Sight, move: Move) -> Ink:
    does = consequences(sight, move) or preview(sight, move)
    return joined([ink(move.spelt(sight.look.words), BOLD), does.styled(DIM)], "  ")


def _reason(best: int | None, second: int | None) -> Ink:
    if best is None or second is None:
        # The search ends early when it finds a win, and otherwise only when its time is up.
        return tr_ink("Why: it looked best at first sight, and there was no need or no time to play the others out.")
    if best - second < _CLEAR_LEAD:
        return tr_ink(
            "Why: both did about as well in trial games, {best} and {second} of 100.", best=best, second=second
        )
    return tr_ink("Why: it did better in trial games, {best} against {second} of 100.", best=best, second=second)
