"""Uniformly random play, on the fastest path."""

from __future__ import annotations

from hashlib import blake2b
from struct import Struct
from typing import TYPE_CHECKING, Any

from rulesrun_dsl.diagnostics import RulesError
from rulesrun_interpreter.play.faults import no_legal_move, noted
from rulesrun_interpreter.play.scoring import Verdict
from rulesrun_interpreter.runtime.chance import MASK

if TYPE_CHECKING:
    from rulesrun_interpreter.game import Game
    from rulesrun_interpreter.play.state import State

# A playout with no limit of its own stops here, as unfinished.
LONGEST_PLAYOUT = 1_000_000
# Moves are picked by numbers of their own, sixteen from each hash, so picking never disturbs the game's chance.
_BLOCK = 16
_key, _numbers = Struct("<QQ").pack, Struct(f"<{_BLOCK}I").unpack


class Outcome:
    """How a playout ended. `decisions` counts those that it made; if it stopped at its limit, it is not `over`."""

    __slots__ = ("_before", "_game", "decisions", "slots")

    decisions: int
    slots: list[Any]
    _game: Game
    _before: int

    @property
    def over(self) -> bool:
        return bool(self.slots[self._game.layout.decision] < 0)

    @property
    def scores(self) -> list[int]:
        return self._game.scorer.scores(self.slots, self.over)

    @property
    def verdict(self) -> Verdict:
        return self._game.scorer.verdict(self.slots) if self.over else Verdict([], 0.0)

    @property
    def winners(self) -> list[int]:
        return self.verdict.winners

    @property
    def share(self) -> float:
        return self.verdict.share

    @property
    def state(self) -> State:
        """Where it stopped, as a silent state."""
        from rulesrun_interpreter.play.state import State

        state = State(self._game, self._game.silent, None)
        state.decisions = self._before + self.decisions
        state.arrive(self.slots)
        return state

    def __repr__(self) -> str:
        return f"<Outcome scores={self.scores} winners={self.winners} decisions={self.decisions}>"


def play_out(game: Game, slots: list[Any], seed: int, limit: int | None, before: int) -> Outcome:
    play, played, left = game.silent.playout, 0, LONGEST_PLAYOUT if limit is None else limit
    try:
        while left > 0:
            numbers = _numbers(blake2b(_key(seed & MASK, played)).digest())
            count = play(slots, numbers if left >= _BLOCK else numbers[:left])
            played += count
            left -= count
            if count < _BLOCK:
                break
        if left > 0 and slots[game.layout.decision] >= 0:
            raise no_legal_move(game, slots)
    except RulesError as error:
        raise noted(error, f"Reached in the playout of seed {seed}.") from None
    outcome = Outcome()
    outcome._game = game
    outcome.slots = slots
    outcome.decisions = played
    outcome._before = before
    return outcome
