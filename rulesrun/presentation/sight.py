"""All that the screen may draw from: what one seat sees and remembers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from attrs import define, field

from rulesrun.presentation.ink import Ink
from rulesrun.presentation.look import SPOKEN, Form, Look
from rulesrun_dsl.model.display import Template
from rulesrun_interpreter.knowledge.events import Event
from rulesrun_interpreter.knowledge.sight import PUBLIC
from rulesrun_interpreter.play.compiled import CompiledGame, PickSoFar
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.text.moves import IllegalMove, Move
from rulesrun_interpreter.text.words import Utterance


@define(slots=False)
class Sight:
    """`seat` is PUBLIC for what everyone sees, and None to see all. `events` are of the last `recent` decisions."""

    _state: State
    look: Look
    seat: int | None
    recent: int = 0
    is_asked: bool = True
    # Each cell once drawn, since the table tries several layouts.
    cells: dict[object, Ink] = field(factory=dict, init=False)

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

    @cached_property
    def view(self) -> dict[str, Any]:
        return self._state.snapshot() if self.seat is None else self._state.view(self.seat)

    @cached_property
    def memory(self) -> dict[str, Any]:
        return {} if self.seat is None else self._state.memory(self.seat)

    @cached_property
    def events(self) -> list[Event]:
        return self._state.events(self.seat, self.recent)

    @cached_property
    def moves(self) -> list[Move]:
        return self._state.moves() if self.is_asked and self.seat is not None and self.seat == self.to_move else []

    @cached_property
    def question(self) -> Utterance | None:
        """The checker has held it to what the player who is asked sees, so nobody else gets it."""
        return self.game.question(self._state.slots) if self.moves else None

    @cached_property
    def pick(self) -> PickSoFar | None:
        return self.game.pick(self._state.slots) if self.moves else None

    def means(self, text: str, move: Move) -> bool:
        """Whether typing this would make that move."""
        try:
            return self._state.parse(text, self.look.words) == move
        except IllegalMove:
            return False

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
        return (
            self.fill(template, [value, *(each for _, each in self.look.attributes(piece))], SPOKEN)
            if template
            else Ink()
        )

    def fill(self, template: Template, values: Sequence[Any], form: Form, separator: str = " ") -> Ink:
        """A message of `display`, which the checker has held to what its viewer sees."""
        known = dict(zip(template.given, values, strict=False))
        viewer = self.to_move if self.seat is None else self.seat
        if viewer not in (None, PUBLIC):
            known[template.viewer] = viewer
        return self.look.fill(template, known, form, self._state.slots, separator)


def _at(value: Any, owners: Sequence[str]) -> Any:
    for owner in owners:
        value = value[owner]
    return value
