"""A game as its states need it: lowered, laid out, and built by a back end when first played."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from rulesrun_dsl import limits
from rulesrun_dsl.compiler import Checked, Recipe
from rulesrun_dsl.diagnostics import Diagnostic, RulesError
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.records import record
from rulesrun_dsl.model.expressions import Expr, Message, Var
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.program import Action
from rulesrun_dsl.model.statements import Picking
from rulesrun_dsl.model.values import as_int
from rulesrun_dsl.wording import marked, tr
from rulesrun_interpreter.ir.unit import Unit
from rulesrun_interpreter.knowledge.dealing import secretly_changing
from rulesrun_interpreter.lowering import lower
from rulesrun_interpreter.lowering.heads import Reason, refusal
from rulesrun_interpreter.passes.left_out import warn_of_left_out
from rulesrun_interpreter.passes.pipeline import Pass, prepare, prepared
from rulesrun_interpreter.play.scoring import Scorer
from rulesrun_interpreter.play.uses import Uses
from rulesrun_interpreter.runtime.backend import Backend, Function
from rulesrun_interpreter.runtime.layout import Layout, RawMove, Slots
from rulesrun_interpreter.text.moves import MoveTable
from rulesrun_interpreter.text.spelling import EMPTY_BAG
from rulesrun_interpreter.text.words import Utterance, Words, message_of


class PickSoFar(NamedTuple):
    """The bag `picked`, which is kept in `slot`, is to have from `least` to `most` of the bag `pool`."""

    type: t.Bag
    is_secret: bool
    slot: int
    picked: int
    pool: int
    least: int
    most: int


class CompiledGame:
    def __init__(
        self, checked: Checked, passes: Sequence[Pass], backend: Callable[[Unit, Layout, bool], Backend], trace: bool
    ) -> None:
        self.checked, self.program, self.trace = checked, checked.program, trace
        self.passes, self._backend = passes, backend
        with limits.room_to_recurse():
            self.unit = lower(self.program, trace)
            self.layout = Layout(self.unit)
            left_out = prepare(self.unit, passes)
        self.size_warnings = warn_of_left_out(self.program, left_out) if passes else ()
        self.move_table = MoveTable(self.program)
        self.move_for = self.move_table.__getitem__
        self.scorer = Scorer(self.program, self.layout.winners, self.function)
        self._questions: dict[Message, Function] = {}
        self._picks: dict[Picking, Function] = {}
        self._refusals: dict[tuple[Action, bool], tuple[Function, list[Reason]]] = {}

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
        return self.checked.warnings + self.size_warnings

    @property
    def recipe(self) -> Recipe:
        """All that is needed to load this game again, without its files."""
        return self.checked.recipe

    @cached_property
    def secretly_changing(self) -> set[PieceType]:
        return secretly_changing(self.program)

    @cached_property
    def uses(self) -> Uses:
        return Uses(self.program)

    @cached_property
    def has_secrets(self) -> bool:
        return self.program.secrets.any

    @cached_property
    def narrating(self) -> Backend:
        return self._backend(self.unit, self.layout, True)

    @cached_property
    def silent(self) -> Backend:
        return self._backend(self.unit, self.layout, False)

    @property
    def _any_build(self) -> Backend:
        return vars(self).get("silent") or self.narrating

    def function(self, parameters: Sequence[Var], expr: Expr) -> Function:
        """An expression that changes nothing, as a function of a state's slots and these parameters."""
        build = self._any_build
        with limits.room_to_recurse():
            return build.function(parameters, prepared(expr, self.passes))

    def offered_as(self, slots: Slots, name: str) -> Action:
        """The action of this name; or, at an `ask`, the option."""
        decision = slots[self.layout.decision]
        answers = self.unit.decisions[decision].answers if decision >= 0 else {}
        return answers.get(name) or self.program.actions[name]

    def question(self, slots: Slots) -> Utterance | None:
        decision = slots[self.layout.decision]
        if decision < 0 or (wording := self.unit.decisions[decision].question) is None:
            return None
        if wording not in self._questions:
            self._questions[wording] = self.function([], record(wording.args))
        return message_of(wording, self._questions[wording](slots))

    def pick(self, slots: Slots) -> PickSoFar | None:
        """How far the player to move has come, if this decision is one piece of several."""
        decision = slots[self.layout.decision]
        if decision < 0 or (picking := self.unit.decisions[decision].picking) is None:
            return None
        if picking not in self._picks:
            self._picks[picking] = self.function([], record((picking.picked, *picking.expressions())))
        assert isinstance(picking.pool.type, t.Bag)
        slot = self.layout.start[picking.picked.variable]
        return PickSoFar(picking.pool.type, picking.is_secret, slot, *self._picks[picking](slots))

    def refusal(self, slots: Slots, raw: RawMove, words: Words) -> str | None:
        """Why the head of a move's action does not hold for the player to move."""
        try:
            return self._refusal(slots, raw, words, fails_in_place=False)
        except RulesError:
            # As in a listing: a guard that is tested early may fail for a move that would never come to it.
            return self._refusal(slots, raw, words, fails_in_place=True)

    def _refusal(self, slots: Slots, raw: RawMove, words: Words, fails_in_place: bool) -> str | None:
        action = self.offered_as(slots, self.move_table.actions[raw[0]].name)
        key = (action, fails_in_place)
        if key not in self._refusals:
            with limits.room_to_recurse():
                expr, reasons = refusal(action, fails_in_place)
            self._refusals[key] = self.function([action.me, *(each.var for each in action.parameters)], expr), reasons
        function, reasons = self._refusals[key]
        refused = function(slots, slots[self.layout.actor], *raw[1:])
        if not refused:
            return None
        reason = reasons[refused[0]]
        said = words.message(message_of(reason.wording, refused[1:], words))
        if reason.unlisted is None:
            return said
        return tr("{reason}; {advice}", reason=said, advice=self._choices(slots, raw, reason.unlisted, words))

    def _choices(self, slots: Slots, raw: RawMove, argument: int, words: Words) -> str:
        """What an argument is in the legal moves that begin as this move does."""
        parameter, at = self.offered_as(slots, self.move_table.actions[raw[0]].name).parameters[argument], argument + 1
        legal = self._any_build.listers[slots[self.layout.decision]](slots)
        values = tuple(dict.fromkeys(move[at] for move in legal if move[:at] == raw[:at]))
        if not values:
            return tr("no {name} is legal here", name=words.word(parameter.var.name))
        if t.board_of(parameter.var.type):
            places = (words.name("thing", name) for name in t.plain(parameter.var.type, values[0]) or ())
            text = marked("one choice is `{places}`") if values[1:] else marked("the only choice is `{places}`")
            return tr(text, places=" ".join(places) or EMPTY_BAG)
        if parameter.domain.op is Op.RANGE and as_int(values[-1]) - as_int(values[0]) == len(values) - 1 > 0:
            return tr("the choices are {first} to {last}", first=values[0], last=values[-1])
        return tr("the choices are {choices}", choices=words.value(t.List(t.definite(parameter.var.type)), values))
