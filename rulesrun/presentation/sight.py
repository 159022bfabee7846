"""All that a scene is made from: what one seat sees, remembers and has been told."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from attrs import define, field

from rulesrun.bots.decision import Decision
from rulesrun.presentation.ink import Ink
from rulesrun.presentation.look import SPOKEN, Form, Look
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.display import Template
from rulesrun_dsl.model.stores import Variable
from rulesrun_dsl.model.values import Value
from rulesrun_dsl.wording import tr
from rulesrun_interpreter.ir.topics import PhaseBegins, VariableSet
from rulesrun_interpreter.knowledge.events import Event, store_name
from rulesrun_interpreter.knowledge.history import Restart
from rulesrun_interpreter.knowledge.sight import PUBLIC
from rulesrun_interpreter.play.compiled import CompiledGame, PickSoFar
from rulesrun_interpreter.play.scoring import Verdict
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.runtime.raw_events import Assigned, RawEvent, site_of
from rulesrun_interpreter.text.moves import IllegalMove, Move
from rulesrun_interpreter.text.words import Utterance


@define(slots=False)
class Sight:
    """The one door to the state. `seat` is PUBLIC for what everyone sees, and None to see all.

    `events` start with the decision `since`, or with the setup.
    """

    _state: State
    look: Look
    seat: int | None
    since: int | None = None
    is_asked: bool = True
    _samples: dict[int, State] = field(factory=dict, init=False)

    @property
    def game(self) -> CompiledGame:
        return self._state.game

    @property
    def to_move(self) -> int | None:
        return self._state.to_move

    @property
    def phase(self) -> str | None:
        return self._state.phase

    @property
    def decisions(self) -> int:
        return self._state.decisions

    @property
    def is_simultaneous(self) -> bool:
        return self._state.is_simultaneous

    @property
    def verdict(self) -> Verdict | None:
        return self._state.verdict if self._state.over else None

    # What lies on the table

    @cached_property
    def view(self) -> dict[str, Any]:
        return self._state.snapshot() if self.seat is None else self._state.view(self.seat)

    @cached_property
    def memory(self) -> dict[str, Any]:
        return {} if self.seat is None else self._state.memory(self.seat)

    @cached_property
    def breakdown(self) -> dict[str, list[int | None]]:
        return self._state.breakdown(self.seat)

    def score(self, player: int) -> int | None:
        points = [line[player] for line in self.breakdown.values()]
        return None if None in points else sum(filter(None, points))

    def content(self, name: str, owners: Sequence[str]) -> Any:
        return _at(self.view[name], owners)

    def remembered(self, name: str, owners: Sequence[str]) -> dict[str, Any]:
        return (name in self.memory and _at(self.memory[name], owners)) or {"known": [], "positions": []}

    def explanation(self, piece: str) -> Ink:
        """What the `explain` of a piece's type says of it."""
        declared, value = self.look.members[piece]
        template = self.look.display.get("piece", declared.name, "explain")
        return self.fill(template, [value, *(each for _, each in self.look.attributes(piece))]) if template else Ink()

    def fill(self, template: Template, values: Sequence[Any], form: Form = SPOKEN, separator: str = " ") -> Ink:
        """A message of `display`, which the checker has held to what its viewer sees."""
        known = dict(zip(template.given, values, strict=False))
        viewer = self.to_move if self.seat is None else self.seat
        if viewer not in (None, PUBLIC):
            known[template.viewer] = viewer
        return self.look.fill(template, known, form, self._state.slots, separator)

    # What has happened

    @property
    def recent(self) -> int:
        """How many decisions the events cover, counting the setup as one."""
        return self.decisions + 1 if self.since is None else self.decisions - self.since

    @cached_property
    def events(self) -> list[Event]:
        return self.latest(self.recent)

    def latest(self, decisions: int) -> list[Event]:
        return self._state.events(self.seat, decisions)

    def value_before(self, variable: Variable, owners: tuple[str, ...]) -> Value:
        """What it was before the events. Every variable is public."""
        for chapter in islice(self._backwards(), self.recent, None):
            for event in reversed(chapter):
                if isinstance(subject := site_of(event).subject, VariableSet) and subject.variable is variable:
                    assigned = Assigned._make(event)
                    if store_name(variable, assigned.owner).owners == owners:
                        return assigned.value
        return variable.initial

    def times_begun(self, phase: str) -> int:
        subjects = (site_of(event).subject for chapter in self._backwards() for event in chapter)
        return sum(isinstance(subject, PhaseBegins) and subject.name == phase for subject in subjects)

    def _backwards(self) -> Iterator[list[RawEvent]]:
        history = self._state.history
        while history is not None:
            history, chapter = history
            if not isinstance(chapter, Restart):
                yield chapter

    # What the seat is asked. All of it is empty for any other than the one to move.

    @cached_property
    def moves(self) -> list[Move]:
        return self._state.moves() if self.is_asked and self.seat is not None and self.seat == self.to_move else []

    @property
    def offered(self) -> tuple[str, ...]:
        return self._state.offered if self.moves else ()

    @cached_property
    def question(self) -> Utterance | None:
        """The checker has held it to what the player who is asked sees."""
        return self.game.question(self._state.slots) if self.moves else None

    @cached_property
    def pick(self) -> PickSoFar | None:
        return self.game.pick(self._state.slots) if self.moves else None

    @cached_property
    def named_places(self) -> set[tuple[str, str]]:
        """The board and the name of each place in a legal move."""
        actions = self.game.program.actions
        arguments = {(move.action, *each) for move in self.moves for each in enumerate(move.raw[1:])}
        return {
            place for name, at, value in arguments for place in _places(actions[name].parameters[at].var.type, value)
        }

    def parse(self, text: str) -> Move:
        """Raises IllegalMove."""
        if not self.moves:
            raise IllegalMove(tr("it is not your move"))
        return self._state.parse(text, self.look.words)

    def decision(self) -> Decision:
        """For a bot to think about. Its chance is not the game's, so it depends only on what the seat knows."""
        return Decision(self._state, self.decisions.to_bytes(8, "big"))

    def sample(self, seed: int) -> State:
        """A state that the seat cannot tell from the true one."""
        assert self.seat is not None
        if seed not in self._samples:
            self._samples[seed] = self._state.sample(self.seat, seed)
        return self._samples[seed]


def _at(value: Any, owners: Sequence[str]) -> Any:
    for owner in owners:
        value = value[owner]
    return value


def _places(type: t.Type, value: Any) -> Iterator[tuple[str, str]]:
    type = t.definite(type)
    if value is None:
        return
    if isinstance(type, t.List):
        yield from (place for each in value for place in _places(type.item, each))
    elif t.parts_of(type):
        yield from (place for part in t.pair_parts(type, value) for place in _places(*part))
    elif isinstance(type, t.Named):
        yield type.domain.name, type.domain.names[value]
