"""What a seat sees and remembers, as numbers. It is made from the seat's view and memory, so it holds no secret."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import compress, count
from math import prod
from operator import is_not
from typing import Any

import numpy as np

from rulesrun.adapters.actions import Actions, Steps
from rulesrun.adapters.fields import FLAG, Array, Field, known_zones, seen_value, seen_zone
from rulesrun.adapters.ranges import Range, variable_ranges
from rulesrun_dsl.diagnostics import wrong_setting
from rulesrun_dsl.model.expressions import family_of
from rulesrun_dsl.model.pieces import Family
from rulesrun_dsl.model.statements import Audience
from rulesrun_dsl.model.stores import BOX, Store, Variable, Zone
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.knowledge.sight import PUBLIC
from rulesrun_interpreter.knowledge.views import seen
from rulesrun_interpreter.play.state import State

MOST_NUMBERS = 10_000_000
# Short rows, such as a board's cells, have few values, and each seat keeps those that it has written.
_SHORT_ROW, _MOST_KEPT_ROWS = 32, 2_000
_NOT_YET = object()


def named_parts(numbers: Array, shapes: Mapping[str, tuple[int, ...]]) -> dict[str, Array]:
    """The parts of a flat array, one after another, sharing its memory."""
    parts, start = {}, 0
    for name, shape in shapes.items():
        parts[name] = numbers[start : start + prod(shape)].reshape(shape)
        start += prod(shape)
    return parts


class Observations:
    """`shapes` names the parts of an observation, in order. A store's part has a row for each of its owners."""

    def __init__(self, game: Game, actions: Actions) -> None:
        program, players, ranges = game.program, game.players, variable_ranges(game.program)
        self.game, self.size = game, 0
        self.shapes: dict[str, tuple[int, ...]] = {}
        self.starts: dict[str, int] = {}
        self._ranges: list[tuple[list[Range], int]] = []
        self.phases = {name: at for at, name in enumerate(program.phase_docs)}
        self.actions = {name: at for at, name in enumerate(program.actions)}
        self.awarded = [
            line.name for line in program.scoring.lines if line.awarded and line.seen_by is Audience.EVERYONE
        ]
        self._add("seat", [FLAG] * players)
        self._add("to_move", [FLAG] * players)
        self._add("phase", [FLAG] * len(self.phases))
        self._add("offered", [FLAG] * len(self.actions))
        self._add("begun", [(0, actions.longest)] * len(actions) if actions.longest > 1 else [])
        # Each family of pieces that is ever picked piece by piece, with where its counts start.
        self.picked: dict[Family, int] = {}
        counts: list[Range] = []
        for family in dict.fromkeys(family_of(each.picking.pool) for each in game.unit.decisions if each.picking):
            self.picked[family] = self.size + len(counts)
            counts += [(0, family.capacity)] * len(family.names)
        self._add("picked", counts)
        points = [ranges[program.awards[name]] for name in self.awarded for _ in range(players)]
        self._add("awarded", points, shape=(len(self.awarded), players))

        # By slot of a state: whose it is, where its row starts, and how that is written.
        self.view_start = self.size
        self.rows: dict[int, tuple[Store, int, int, Field]] = {}
        for name, store in program.stores.items():
            assert isinstance(store, Zone | Variable)
            field = seen_zone(store) if isinstance(store, Zone) else seen_value(store.type, ranges.get(store))
            for index, slot in enumerate(game.layout.slots(store)):
                self.rows[slot] = store, index, self.size + index * len(field.ranges), field
            self._add(f"view.{name}", field.ranges, store.count)
        self._add(f"view.{BOX}", [(0, sum(family.total for family in program.boxes))], 1)
        self.view_end = self.size

        hidden = [zone for zone in program.zones if zone.viewers is not None and not zone.is_box]
        self.known = {zone.name: (len(zone.owners), known_zones([zone])) for zone in hidden}
        self.known[BOX] = 0, known_zones(list(program.boxes.values()))
        for name, (_, field) in self.known.items():
            self._add(f"memory.{name}", field.ranges, 1 if name == BOX else program.stores[name].count)
        if self.size > MOST_NUMBERS:
            raise wrong_setting(f"an observation of this game needs more than the limit of {MOST_NUMBERS:,} numbers")

    def _add(self, name: str, row: list[Range], rows: int | None = None, shape: tuple[int, ...] = ()) -> None:
        shape = shape or ((len(row),) if rows is None else (rows, len(row)))
        self.starts[name] = self.size
        self.size += prod(shape)
        if prod(shape):
            self.shapes[name] = shape
            self._ranges.append((row, rows or 1))

    def bounds(self) -> tuple[Array, Array]:
        """The least and the most of each number. All may be 0, and none has equal bounds, which would not scale."""
        ends = np.concatenate([np.tile(np.array(row, np.float32), (rows, 1)) for row, rows in self._ranges])
        low, high = np.minimum(ends[:, 0], 0), np.maximum(ends[:, 1], 0)
        high[high == low] = 1
        return low, high

    def blank(self) -> Array:
        return np.zeros(self.size, np.float32)

    def parts(self, numbers: Array) -> dict[str, Array]:
        """An observation's parts by name, sharing its memory."""
        return named_parts(numbers, self.shapes)

    def write(self, numbers: Array, state: State | None, seat: int, begun: Steps) -> None:
        numbers[:] = SeatObserver(self, seat).observe(state, begun)


class SeatObserver:
    """Makes one seat's observations, of any states in any order, by rewriting only what differs from the last."""

    def __init__(self, observations: Observations, seat: int) -> None:
        game = observations.game
        if not PUBLIC <= seat < game.players:
            raise ValueError(f"there is no seat {seat}: they are 0 to {game.players - 1}")
        self._observations, self._seat = observations, seat
        self._numbers = observations.blank()
        if seat != PUBLIC:
            self._numbers[observations.starts["seat"] + seat] = 1
        self._slots: list[Any] = [_NOT_YET] * (max(observations.rows, default=-1) + 1)
        self._kept_rows: dict[tuple[int, Any], tuple[slice, Array]] = {}
        self._remembered: dict[int, object] = {}
        self._boxes = [(family, game.layout.start[box]) for family, box in game.program.boxes.items()]

    def observe(self, state: State | None, begun: Steps = ()) -> Array:
        """A new array. `begun` are the steps of the move being spelt. There is no state until the setup is done."""
        observations, seat = self._observations, self._seat
        starts = observations.starts
        if state is None:
            numbers = observations.blank()
            numbers[starts["seat"] + seat] = 1
            return numbers
        self._see(state)
        if observations.game.has_secrets:
            self._remember(state)
        else:
            self._count_box(state)
        numbers = self._numbers.copy()
        if state.to_move is not None:
            numbers[starts["to_move"] + state.to_move] = 1
        if (phase := state.phase) in observations.phases:
            numbers[starts["phase"] + observations.phases[phase]] = 1
        for action in state.offered:
            numbers[starts["offered"] + observations.actions[action]] = 1
        if state.to_move == seat and "begun" in observations.shapes:
            for step in begun:
                numbers[starts["begun"] + step] += 1
        pick = observations.game.pick(state.slots) if observations.picked else None
        if pick and (state.to_move == seat or not pick.is_secret):
            for piece, copies in pick.type.family.counts(pick.picked):
                numbers[observations.picked[pick.type.family] + piece] = copies
        if observations.awarded:
            lines = state.breakdown(seat)
            points = [each for name in observations.awarded for each in lines[name]]
            numbers[starts["awarded"] : starts["awarded"] + len(points)] = points
        return numbers

    def _see(self, state: State) -> None:
        numbers, slots, kept = self._numbers, state.slots, self._kept_rows
        # Nothing in a state is changed in place, so a slot that holds the same object holds the same value.
        for slot in list(compress(count(), map(is_not, self._slots, slots))):
            if slot in self._observations.rows:
                where, row = kept.get((slot, slots[slot])) or self._row(slot, slots[slot])
                numbers[where] = row
            self._slots[slot] = slots[slot]
        numbers[self._observations.view_end - 1] = sum([family.size(slots[slot]) for family, slot in self._boxes])

    def _row(self, slot: int, content: Any) -> tuple[slice, Array]:
        store, index, start, (ranges, write) = self._observations.rows[slot]
        row = np.zeros(len(ranges), np.float32)
        write(row, 0, seen(store, index, content, self._seat))
        placed = slice(start, start + len(row)), row
        if len(row) <= _SHORT_ROW and len(self._kept_rows) < _MOST_KEPT_ROWS:
            self._kept_rows[slot, content] = placed
        return placed

    def _remember(self, state: State) -> None:
        memory = state.memory(self._seat)
        for name, (owners, (ranges, write)) in self._observations.known.items():
            values, start = [memory[name]], self._observations.starts[f"memory.{name}"]
            for _ in range(owners):
                values = [value for by_owner in values for value in by_owner.values()]
            for value in values:
                if self._remembered.get(start) != value:
                    self._remembered[start] = value
                    self._numbers[start : start + len(ranges)] = 0
                    write(self._numbers, start, value)
                start += len(ranges)

    def _count_box(self, state: State) -> None:
        """Where nothing is secret, everybody knows that the box holds all that is nowhere else."""
        start = self._observations.view_end
        self._numbers[start:] = 0
        for family, slot in self._boxes:
            for piece, copies in family.counts(state.slots[slot]):
                self._numbers[start + piece] = copies
            start += len(family.names)
