"""A game that is ready to play."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from random import SystemRandom
from typing import Any

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.context import GiveUp
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.compiler import Checked, Recipe
from rulesrun_dsl.diagnostics import Diagnostic, RulesError
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Expr, Var, local
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.statements import Effect, walk
from rulesrun_interpreter import passes
from rulesrun_interpreter.backend.python.build import Build
from rulesrun_interpreter.knowledge.dealing import secretly_changing
from rulesrun_interpreter.lowering import lower
from rulesrun_interpreter.lowering.heads import refusal
from rulesrun_interpreter.play.faults import with_the_way_there
from rulesrun_interpreter.play.playouts import Outcome, play_out
from rulesrun_interpreter.play.scoring import Scorer
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.runtime.chance import MASK, Script, Scripted
from rulesrun_interpreter.runtime.layout import Layout
from rulesrun_interpreter.text.moves import MoveTable
from rulesrun_interpreter.text.words import Words, message_of


class _ChanceNeeded(Exception):
    pass


class Game:
    """One set of rules, at one number of players, with its options and variants applied."""

    def __init__(self, checked: Checked, *, optimise: bool = True, trace: bool = False) -> None:
        """With `trace`, the events also tell of each line and branch of the rules as it runs."""
        self.checked, self.program = checked, checked.program
        self.optimise, self.trace = optimise, trace
        with limits.room_to_recurse():
            self.unit = lower(self.program, trace)
            self.layout = Layout(self.unit)
            passes.prepare(self.unit, optimise)
        self.move_table = MoveTable(self.program)
        self.move_for = self.move_table.__getitem__
        self.scorer = Scorer(self.program, self.layout.winners, self.function)
        self._refusals: dict[int, tuple[Callable[..., Any], list[Expr]]] = {}

    @property
    def title(self) -> str:
        return self.program.title

    @property
    def players(self) -> int:
        return len(self.program.players.names)

    @property
    def options(self) -> dict[str, Any]:
        return {name: t.plain(option.type, option.value) for name, option in self.program.options.items()}

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return self.checked.warnings

    @property
    def recipe(self) -> Recipe:
        """All that is needed to load this game again, without its files."""
        return self.checked.recipe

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
    def _playout_start(self) -> tuple[list[Any], Any]:
        """The slots that a playout starts from, and what is still to run on them."""
        return (self._same_start.slots, None) if self._same_start else (self.layout.initial, self.silent.setup)

    def _started(self, seed: int, chance: Script | None) -> State:
        build, slots = self.narrating, self.layout.initial[:]
        state = State(self, build, seed)
        slots[self.layout.chance] = seed & MASK if chance is None else Scripted(chance, seed & MASK)
        events: list[Any] = []
        try:
            onward = build.setup
            while onward:
                onward = onward(slots, events.append)
            if chance is not None:
                slots[self.layout.chance] = slots[self.layout.chance].seed
            state.history = (None, events)
            state.arrive(slots)
        except RulesError as error:
            raise with_the_way_there(error, self, seed, []) from None
        return state

    def playout(self, seed: int, limit: int | None = None) -> Outcome:
        """One game of uniformly random moves, dealt as `start(seed)` deals it."""
        (slots, onward), seed = self._playout_start, operator.index(seed)
        slots = slots[:]
        slots[self.layout.chance] = seed & MASK
        while onward:
            onward = onward(slots)
        return play_out(self, slots, seed, limit, 0)

    def __reduce__(self) -> tuple[Any, ...]:
        return _loaded_again, (self.recipe, self.optimise, self.trace)

    def __repr__(self) -> str:
        return f"<Game {self.title}, {self.players} players>"

    @cached_property
    def narrating(self) -> Build:
        return Build(self.unit, self.layout, narrates=True)

    @cached_property
    def silent(self) -> Build:
        return Build(self.unit, self.layout, narrates=False)

    @cached_property
    def has_secrets(self) -> bool:
        """Whether anything can be unknown. The box alone is no secret: it holds what is nowhere else."""
        program = self.program
        return (
            any(zone.viewers is not None and not zone.is_box for zone in program.zones)
            or any(parameter.secret for action in program.actions.values() for parameter in action.parameters)
            or any(decision.record for decision in self.unit.decisions)
            or any(isinstance(each, Effect) and each.op == "show" for block in program.blocks() for each in walk(block))
        )

    @cached_property
    def secretly_changing(self) -> set[PieceType]:
        return secretly_changing(self.program)

    def function(self, parameters: Sequence[Var], expr: Expr) -> Callable[..., Any]:
        """An expression that changes nothing, as a function of a state's slots and these parameters."""
        build: Build = vars(self).get("silent") or self.narrating
        with limits.room_to_recurse():
            return build.function(parameters, passes.prepared(expr, self.optimise))

    def checked_value(
        self, node: s.Node, me: Var | None = None, part: str = "a question", known: Mapping[str, Expr] | None = None
    ) -> Expr:
        """Check a value that is written after loading: in an example, in `display`, or at the table."""
        world = self.checked.world
        world.start_afresh()
        scope = Scope(world, part, local(me) if me else None, dict(known or {}))
        try:
            with limits.room_to_recurse():
                return scope.certain(scope.value(node), part)
        except GiveUp:
            raise RulesError([world.problems.pop()]) from None

    def refusal(self, slots: list[Any], raw: tuple[Any, ...], words: Words) -> str | None:
        """Why the head of a move's action does not hold for the player to move."""
        if raw[0] not in self._refusals:
            action = self.move_table.actions[raw[0]]
            with limits.room_to_recurse():
                expr, reasons = refusal(action)
            self._refusals[raw[0]] = (
                self.function([action.me, *(each.var for each in action.parameters)], expr),
                reasons,
            )
        function, reasons = self._refusals[raw[0]]
        refused = function(slots, slots[self.layout.actor], *raw[1:])
        return refused and words.message(message_of(reasons[refused[0]], refused[1]))


def _loaded_again(recipe: Recipe, optimise: bool, trace: bool) -> Game:
    return Game(recipe.compile(), optimise=optimise, trace=trace)
