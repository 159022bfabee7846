"""The native search, for one decision of a state that Python holds."""

from __future__ import annotations

from time import monotonic
from typing import NamedTuple

from rulesrun_interpreter.backend.wasm.engine import Engine
from rulesrun_interpreter.backend.wasm.faults import CannotCompile, Fault
from rulesrun_interpreter.backend.wasm.slices import Slices
from rulesrun_interpreter.backend.wasm.subset.names import Routine
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.play.state import Outcome, State
from rulesrun_interpreter.play.uses import NO_LEANING, Leaning
from rulesrun_interpreter.search.engines import compiled_for
from rulesrun_interpreter.search.handing import Handover, leaning_words
from rulesrun_interpreter.search.judging import judge_of
from rulesrun_interpreter.search.native import halving, stepping


class Found(NamedTuple):
    """`best` is a position among the moves that the leaning leaves."""

    best: int
    simulations: int


class Searcher:
    def __init__(self, game: Game) -> None:
        """Raises CannotCompile."""
        exports: list[Routine] = [halving.search, halving.think_at_most, stepping.go_back_before_fault]
        exports += [halving.runner_up, halving.percent_for]
        self.engine = Engine(game.unit, game.layout, game.passes, exports, extra=judge_of(game))
        self._handover = Handover(self.engine, game.layout)
        self._progress = self.engine.place_of(halving.SEARCH) | 2 << 32
        self._slices = Slices()

    def search(
        self, state: State, seed: int, simulations: int, seconds: float | None = None, leaning: Leaning = NO_LEANING
    ) -> Found:
        """Raises RulesError for a mistake that it runs into in the rules."""
        engine, started = self.engine, monotonic()
        known = state.all_known_to(state.to_move or 0) if state.game.has_secrets else {}
        with engine.lock:
            try:
                memory = self._handover.load(state.slots, known)
                leans = engine.put(leaning_words(state.game.uses, leaning)) if leaning else 0
            except Fault:
                raise CannotCompile("this position has a number, or more pieces, than the engine can hold") from None
            try:
                is_done = engine.call(halving.search, seed, simulations, leans, *memory, self._slices.start())
                while not is_done:
                    self._slices.used_up()
                    if seconds is not None:
                        simulations = self._affordable(monotonic() - started, seconds, simulations)
                    is_done = engine.call(halving.think_at_most, simulations, self._slices.start())
            except Fault:
                # If Python finds nothing wrong, the engine only ran out of room, and the best move so far will do.
                found = self.found()
                self._raise_mistake(state, seed)
                return found
            return self.found()

    def best_two(
        self, state: State, seed: int, simulations: int, seconds: float | None
    ) -> list[tuple[int, int | None]]:
        """The positions of the best move and the runner-up, each with its worth out of 100 if it was played out."""
        with self.engine.lock:
            moves = self.search(state, seed, simulations, seconds).best, self.engine.call(halving.runner_up)
            percents = [self.engine.call(halving.percent_for, at) for at in moves]
        return [(at, None if percent < 0 else percent) for at, percent in zip(moves, percents, strict=True)]

    def found(self) -> Found:
        """So far."""
        return Found(*self.engine.get(self._progress))

    def _affordable(self, taken: float, seconds: float, otherwise: int) -> int:
        """How many simulations in all, at the pace so far."""
        done = self.found().simulations
        if taken >= seconds:
            return done
        return min(otherwise, int(done * seconds / taken)) if done and taken > seconds / 10 else otherwise

    def _raise_mistake(self, state: State, seed: int) -> None:
        """Python does again what the engine was doing when it failed, and so has the message."""
        state.sample(state.to_move or 0, seed)
        try:
            self.engine.call(stepping.go_back_before_fault)
        except Fault:
            return
        before = Outcome(state.game, self.engine.slots(), 0, 0).state
        _ = before.verdict, before.scores
        for move in before.moves():
            after = before.copy()
            after.apply(move)
            _ = after.verdict, after.scores


def searcher_of(game: Game) -> Searcher:
    return compiled_for(game, Searcher)
