"""The bots that do not search."""

from __future__ import annotations

from collections.abc import Hashable

from attrs import frozen

from rulesrun.bots.decision import Bot, Decision, narrow
from rulesrun_interpreter.play.uses import Leaning
from rulesrun_interpreter.search.judging import judge_of
from rulesrun_interpreter.text.moves import Move


class RandomBot:
    def choose(self, decision: Decision) -> Move:
        return decision.random.choice(decision.moves)


class GreedyBot:
    """Takes the move that leaves it furthest ahead at once, on one sample; among equals, any."""

    def choose(self, decision: Decision) -> Move:
        if len(decision.moves) == 1:
            return decision.moves[0]
        judge, start = judge_of(decision.game), decision.sample().silenced()
        seed, worths = decision.random.getrandbits(64), []
        # A choice made together shows its effect only once the others have chosen too.
        replies = decision.game.players - 1 if start.is_simultaneous else 0
        judged: dict[Hashable, float] = {}
        for move in decision.moves:
            state = start.copy()
            state.apply(move)
            if replies and state.is_simultaneous:
                state = state.playout(seed, replies).state
            # Most moves leave the standing as others do.
            outlook = move if state.over else judge.outlook(state)
            if outlook not in judged:
                judged[outlook] = judge.worth(state)[decision.seat]
            worths.append(judged[outlook])
        best = max(worths)
        return decision.random.choice([move for move, each in zip(decision.moves, worths, strict=True) if each == best])


@frozen
class LeaningBot:
    """Another bot, which is shown only the moves that a leaning leaves it."""

    bot: Bot
    leaning: Leaning

    def choose(self, decision: Decision) -> Move | str:
        narrow(decision, self.leaning)
        return self.bot.choose(decision)
