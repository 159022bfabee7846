"""The searching bot. The search itself is compiled with the game, when a bot first has to think."""

from __future__ import annotations

from attrs import frozen

from rulesrun.bots.decision import BotError, Decision, searched
from rulesrun_dsl.diagnostics import Diagnostic
from rulesrun_dsl.source import NOWHERE
from rulesrun_interpreter.backend.wasm.faults import CannotCompile
from rulesrun_interpreter.text.moves import Move


class NoEngine(BotError):
    """The search cannot run on this machine, or for this game."""

    @staticmethod
    def because(reason: CannotCompile) -> NoEngine:
        return NoEngine([Diagnostic(f"`mcts` cannot play, though `random` and `greedy` can: {reason}", NOWHERE)])


@frozen
class MctsBot:
    """With `seconds`, it makes no more simulations than that time allows."""

    simulations: int
    seconds: float | None = None

    def choose(self, decision: Decision) -> Move:
        if len(decision.moves) == 1:
            return decision.moves[0]
        try:
            return searched(decision, self.simulations, self.seconds)
        except CannotCompile as reason:
            raise NoEngine.because(reason) from None
