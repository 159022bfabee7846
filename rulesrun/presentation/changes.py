"""Changes of variables, gathered until they are told: only where a variable has got to matters."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from attrs import Factory, define, frozen

from rulesrun.presentation.sight import Sight
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.stores import Variable
from rulesrun_dsl.model.values import Value
from rulesrun_interpreter.knowledge.events import Event
from rulesrun_interpreter.text.words import Said, ZoneName


@frozen
class Change:
    variable: Variable
    where: ZoneName
    old: Value
    new: Value

    @property
    def is_a_count(self) -> bool:
        """Whether it is a number of a player's, which they gain or lose."""
        return self._is_a_players and isinstance(self.variable.type, t.Number)

    @property
    def is_a_journey(self) -> bool:
        type = t.definite(self.variable.type)
        return self._is_a_players and isinstance(type, t.Named) and type.domain.is_board and self.new is not None

    @property
    def _is_a_players(self) -> bool:
        return [owner.is_player for owner in self.variable.owners] == [True]


@define
class Changes:
    sight: Sight
    _values: dict[ZoneName, Value] = Factory(dict)
    _pending: dict[ZoneName, Change] = Factory(dict)

    def note(self, event: Event, *, is_told: bool = True) -> None:
        """`event` is a `set`."""
        where, [said] = event.source, event.message
        assert where and isinstance(said, Said)
        variable = self.sight.game.program.stores.get(where.name)
        if not isinstance(variable, Variable) or not self._is_worth_telling(variable):
            return
        if where in self._pending:
            old = self._pending[where].old
        else:
            old = self._values[where] if where in self._values else self.sight.value_before(variable, where.owners)
        self._values[where] = said.value
        if is_told:
            self._pending[where] = Change(variable, where, old, said.value)

    def _is_worth_telling(self, variable: Variable) -> bool:
        """Lists, bags and grids are left to the table, and so is what `display` hides or words in its own way."""
        display = self.sight.look.display
        is_left_out = display.get("zone", variable.name, "hide") is True or any(
            display.get("zone", variable.name, word) for word in ("quiet", "text")
        )
        board = variable.owners[-1].type if variable.owners else None
        is_left_out |= isinstance(board, t.Named) and board.domain.has_directions
        return not (variable.own or is_left_out or isinstance(t.definite(variable.type), t.List | t.Bag))

    def taken(self, is_wanted: Callable[[Change], bool]) -> Iterator[Change]:
        for change in [each for each in self._pending.values() if is_wanted(each)]:
            del self._pending[change.where]
            if change.old != change.new:
                yield change
