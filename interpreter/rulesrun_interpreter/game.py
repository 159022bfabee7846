"""A game that is ready to play."""

from __future__ import annotations

import operator
from array import array
from collections.abc import Iterable
from functools import cached_property
from random import SystemRandom
from typing import TYPE_CHECKING

from rulesrun_dsl import limits
from rulesrun_dsl.compiler import Checked, Recipe
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_interpreter.backend.python.build import PythonBuild
from rulesrun_interpreter.backend.wasm.faults import CannotCompile
from rulesrun_interpreter.passes.pipeline import PASSES
from rulesrun_interpreter.play.batches import Playouts
from rulesrun_interpreter.play.compiled import CompiledGame
from rulesrun_interpreter.play.faults import with_the_way_there
from rulesrun_interpreter.play.playouts import LONGEST_PLAYOUT, play_out
from rulesrun_interpreter.play.state import Outcome, State
from rulesrun_interpreter.runtime.backend import Runner
from rulesrun_interpreter.runtime.chance import MASK, Script
from rulesrun_interpreter.runtime.layout import Slots

if TYPE_CHECKING:
    from rulesrun_interpreter.backend.wasm.playing import NativePlayouts


class _ChanceNeeded(Exception):
    pass


class Game(CompiledGame):
    """One set of rules, at one number of players, with its options and variants applied."""

    def __init__(self, checked: Checked, *, optimise: bool = True, trace: bool = False) -> None:
        """With `trace`, the events also tell of each line and branch of the rules as it runs."""
        super().__init__(checked, PASSES if optimise else (), PythonBuild, trace)
        self.optimise = optimise

    def start(self, seed: int | None = None, chance: Script | None = None) -> State:
        """The game at its first decision. `chance`, if given, decides the outcomes of chance until then."""
        seed = SystemRandom().getrandbits(32) if seed is None else operator.index(seed)
        if (dealt := self._same_start) is None:
            return self._started(seed, chance)
        return dealt.reseeded(seed)

    @cached_property
    def _same_start(self) -> State | None:
        """The first decision, if no chance comes before it."""

        def refuse(names: list[str]) -> int:
            raise _ChanceNeeded

        try:
            return self._started(0, refuse)
        except (_ChanceNeeded, RulesError):
            return None

    @cached_property
    def _playout_start(self) -> tuple[Slots, Runner | None]:
        """The slots that a playout starts from, and what is still to run on them."""
        if self._same_start:
            return self._same_start.slots, None
        return self.layout.initial, self.silent.runner(self.unit.setup)

    def _started(self, seed: int, chance: Script | None) -> State:
        state, slots = State(self, self.narrating, seed), self.layout.initial[:]
        slots[self.layout.chance] = seed & MASK
        try:
            state.history = state.run(slots, self.narrating.runner(self.unit.setup), chance)
            state.arrive(slots)
        except RulesError as error:
            raise with_the_way_there(error, self, seed, []) from None
        return state

    def playout(self, seed: int, limit: int | None = None) -> Outcome:
        """One game of uniformly random moves, dealt as `start(seed)` deals it."""
        (slots, setup), seed = self._playout_start, operator.index(seed)
        slots = slots[:]
        slots[self.layout.chance] = seed & MASK
        if setup:
            setup(slots, None)
        return Outcome(self, slots, 0, play_out(self, slots, seed, limit))

    def playouts(self, seeds: Iterable[int], limit: int | None = None) -> Playouts:
        """What `playout` gives for each seed, from the native engine. The first call compiles the game."""
        seeds = seeds if isinstance(seeds, range) else [*map(operator.index, seeds)]
        most = LONGEST_PLAYOUT if limit is None else max(0, min(operator.index(limit), limits.LARGEST_NUMBER))
        try:
            words = array("q", seeds)
        except OverflowError:
            words = array("q", [(seed + 2**63 & MASK) - 2**63 for seed in seeds])
        replayed: dict[int, Outcome] = {}

        def replay(at: int) -> None:
            """The engine has no messages. Python meets the same mistake, or else has the room that it lacked."""
            replayed[at] = self.playout(seeds[at], limit)

        if self.native:
            return Playouts(self.players, self.native.rows(words, most, replay), replayed)
        for at in range(len(words)):
            replay(at)
        return Playouts(self.players, array("q", [0]) * ((2 + self.players) * len(words)), replayed)

    @cached_property
    def native(self) -> NativePlayouts | None:
        """None if the engine cannot start."""
        # Imported only now, so that the first prompt of a game does not wait for it.
        from rulesrun_interpreter.backend.wasm.playing import NativePlayouts

        try:
            return NativePlayouts(self.unit, self.layout, self.passes)
        except CannotCompile:
            return None

    def __reduce__(self) -> tuple[object, ...]:
        return _loaded_again, (self.recipe, self.optimise, self.trace)

    def __repr__(self) -> str:
        return f"<Game {self.title}, {self.players} players>"


def game_of(state: State) -> Game:
    """A state needs only the compiled part of its game, and so is typed with no more."""
    assert isinstance(state.game, Game)
    return state.game


def _loaded_again(recipe: Recipe, optimise: bool, trace: bool) -> Game:
    """Pickled games name this function, `Recipe` and `Bundle`, so none of them can move."""
    return Game(recipe.compile(), optimise=optimise, trace=trace)
