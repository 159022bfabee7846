"""What a game pays each seat at its end, or when it is cut off."""

from __future__ import annotations

from typing import Literal

from attrs import frozen

from rulesrun_dsl.diagnostics import wrong_setting
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.program import Order, Program
from rulesrun_dsl.model.statements import Assign, walk
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.play.state import State

Kind = Literal["scores", "win_loss"]
WIDEST_SCORE = 1_000_000


@frozen
class Returns:
    kind: Kind
    max_moves: int
    sign: int
    is_zero_sum: bool

    @staticmethod
    def of(game: Game, kind: Kind | None, max_moves: int) -> Returns:
        scoring = game.program.scoring
        if kind not in (None, "scores", "win_loss"):
            raise wrong_setting(f'`returns` must be "scores" or "win_loss", not {kind!r}')
        if type(max_moves) is not int or not 1 <= max_moves < 2**31:
            raise wrong_setting(f"`max_moves` must be a whole number from 1 to {2**31 - 1:,}, not {max_moves!r}")
        kind = kind or ("scores" if scoring.zero_sum and scoring.lines else "win_loss")
        is_zero_sum = scoring.zero_sum and bool(scoring.lines) if kind == "scores" else _is_duel(game.program)
        return Returns(kind, max_moves, -1 if scoring.order is Order.LOWEST else 1, is_zero_sum)

    def is_cut_off(self, state: State) -> bool:
        return not state.over and state.decisions >= self.max_moves

    def paid(self, state: State) -> list[float]:
        """Nothing until the end. At a cut-off, nothing either, but for scores that need not add up to zero."""
        seats = range(state.game.players)
        if self.kind == "scores" and (state.over or (self.is_cut_off(state) and not self.is_zero_sum)):
            return [float(self.sign * score) for score in state.scores]
        winners, share, _ = state.verdict
        if not state.over or (self.is_zero_sum and not winners):
            return [0.0 for _ in seats]
        return [2 * share * (seat in winners) - 1 for seat in seats]

    def bounds(self, program: Program) -> tuple[float, float]:
        """The least and the most that can be paid, as far as the types of the scoring lines tell."""
        if self.kind == "win_loss":
            return -1.0, 1.0
        types = [line.value.type for line in program.scoring.lines]
        ranges = [each if isinstance(each, t.Number) else t.NUMBER for each in types] or [t.Number(0, 1)]
        low, high = sorted(
            [self.sign * sum(each.low for each in ranges), self.sign * sum(each.high for each in ranges)]
        )
        return float(max(min(low, 0), -WIDEST_SCORE)), float(min(max(high, 1), WIDEST_SCORE))


def _is_duel(program: Program) -> bool:
    """Whether there are two players, and the rules can never name both as winners."""
    named = [program.scoring.winners] if program.scoring.winners else []
    named += [
        each.value
        for block in program.blocks()
        for each in walk(block)
        if isinstance(each, Assign) and each.target.variable is program.own.winners
    ]
    return (
        len(program.players.names) == 2
        and program.scoring.team is None
        and all(isinstance(each.type, t.List) and each.type.longest <= 1 for each in named)
    )
