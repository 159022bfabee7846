"""Whether an arm's games can be played by the native engine, and having it play them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rulesrun.bots import Bot, is_from_file, make_bot
from rulesrun.bots.mcts import MctsBot, NoEngine
from rulesrun.bots.simple import LeaningBot, RandomBot
from rulesrun.lab.design.arms import Arm
from rulesrun_interpreter.backend.wasm.faults import CannotCompile
from rulesrun_interpreter.search.outcomes import Finished, NativeBot, Order, Unfinished

if TYPE_CHECKING:
    from rulesrun_interpreter.search.batches import Batches

# Python plays about so many random moves in the time that compiling takes.
_DECISIONS_WORTH_COMPILING = 5_000


def _native(bot: Bot) -> NativeBot | None:
    if isinstance(bot, LeaningBot):
        return (inner := _native(bot.bot)) and inner._replace(leaning=bot.leaning)
    if isinstance(bot, MctsBot):
        return NativeBot(bot.simulations)
    return NativeBot(0) if isinstance(bot, RandomBot) else None


class Natively:
    def __init__(self, arm: Arm) -> None:
        self._arm, specs = arm, arm.method.seats.bots
        self._bots = {spec: bot for spec in specs if not is_from_file(spec) and (bot := _native(make_bot(spec)))}
        self._has_every_bot = len(self._bots) == len(set(specs))
        self._searches = any(bot.simulations for bot in self._bots.values())
        self._can_compile = True
        self.decisions_in_python = 0

    def _batches(self) -> Batches | None:
        from rulesrun_interpreter.search.batches import batches_of

        try:
            return batches_of(self._arm.game, self._searches)
        except CannotCompile as reason:
            if self._searches:
                raise NoEngine.because(reason) from None
            self._can_compile = False
            return None

    def prepare(self) -> None:
        """Compile now what will be needed, so that it is not taken for the pace of the games."""
        if self._has_every_bot and self._searches:
            _ = self._batches

    def play(self, numbers: Sequence[int], counts_leads: bool) -> list[Finished | Unfinished] | None:
        """None if Python is to play the first of them."""
        is_worth_it = self._searches or self.decisions_in_python >= _DECISIONS_WORTH_COMPILING
        if not (self._has_every_bot and is_worth_it and self._can_compile and (batches := self._batches())):
            return None
        method, players = self._arm.method, self._arm.game.players
        orders = [
            Order(method.seed_of(number), [self._bots[spec] for spec in method.bots_of(number, players)])
            for number in numbers
        ]
        return batches.play(orders, method.max_moves, counts_leads)
