"""Where each zone and variable lies in the flat list that is a state."""

from __future__ import annotations

from typing import Any

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model.stores import Store, Variable, Zone
from rulesrun_dsl.model.values import Value
from rulesrun_interpreter.ir.unit import Unit

# What a slot holds is said by its store's type, and so is known only once a game is loaded.
Slots = list[Any]
# An action's number, and then its arguments.
RawMove = tuple[Any, ...]


class Layout:
    def __init__(self, unit: Unit) -> None:
        program, machine = unit.program, unit.machine
        self.program = program
        self.start: dict[Store, int] = {}
        self.initial: Slots = []
        self.owner: list[tuple[Store, int]] = []
        for store in unit.stores():
            self.start[store] = len(self.initial)
            self.initial += [_first_value(store)] * store.count
            self.owner += [(store, index) for index in range(store.count)]
        if len(self.initial) > 2 * limits.SLOTS:
            raise mistake(f"this game needs more than the limit of {limits.SLOTS:,} values kept at once", program.span)
        self.inner_frames = slice(len(self.initial) - len(unit.inner_frames), len(self.initial))
        self.decision, self.actor = self.start[machine.decision], self.start[machine.actor]
        self.chance, self.steps, self.trail = (
            self.start[each] for each in (machine.chance, machine.steps, machine.trail)
        )
        self.phase, self.pending = self.start[machine.phase], self.start[machine.pending]
        self.winners = self.start[program.own.winners]

    def slots(self, store: Store) -> range:
        return range(self.start[store], self.start[store] + store.count)

    def is_seen(self, slot: int, seat: int) -> bool:
        zone, index = self.zone_at(slot)
        return zone.seen_by(seat, index)

    def zone_at(self, slot: int) -> tuple[Zone, int]:
        return self.owner[slot]  # type: ignore[return-value]


def _first_value(store: Store) -> Value:
    if isinstance(store, Zone):
        return store.family.everything if store.is_box else store.empty
    assert isinstance(store, Variable)
    return store.initial
