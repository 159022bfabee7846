"""The moves of a game so far, and the position before any of them."""

from __future__ import annotations

from attrs import frozen

from rulesrun.saves.save import legal_move
from rulesrun_interpreter.play.state import State

# A state of a large game is large, so only these many are kept, and the others are played again when they are needed.
_MOST_CHECKPOINTS, _MOST_RECENT = 16, 16


@frozen
class Decision:
    """`move` is its text in the save."""

    move: str
    seat: int
    was_forced: bool


class Course:
    def __init__(self, start: State) -> None:
        self.decisions: list[Decision] = []
        self._checkpoints = {0: start}
        self._spacing = 1
        self._recent: dict[int, State] = {}

    @property
    def state(self) -> State:
        return self.before(len(self.decisions))

    def add(self, move: str, after: State) -> None:
        before = self.state
        assert before.to_move is not None
        self._keep(after)
        # Last, so that Ctrl-C cannot come between a move and its state.
        self.decisions.append(Decision(move, before.to_move, len(before.moves()) == 1))

    def go_back_to(self, decision: int) -> None:
        del self.decisions[decision:]
        for kept in (self._checkpoints, self._recent):
            for later in [each for each in kept if each > decision]:
                del kept[later]

    def before(self, decision: int) -> State:
        if decision in self._recent:
            return self._recent[decision]
        kept = self._checkpoints | self._recent
        state = kept[max(each for each in kept if each <= decision)]
        for made in self.decisions[state.decisions : decision]:
            state = state.copy()
            state.apply(legal_move(state, made.move))
            self._keep(state)
        self._keep(state)
        return state

    def _keep(self, state: State) -> None:
        self._recent[state.decisions] = state
        if len(self._recent) > _MOST_RECENT:
            del self._recent[next(each for each in self._recent if each != len(self.decisions))]
        if state.decisions % self._spacing == 0:
            self._checkpoints[state.decisions] = state
        if len(self._checkpoints) > _MOST_CHECKPOINTS:
            self._spacing *= 2
            self._checkpoints = {at: each for at, each in self._checkpoints.items() if at % self._spacing == 0}
