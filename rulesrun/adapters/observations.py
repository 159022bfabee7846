"""What a seat sees and remembers, as numbers. It is made from the seat's view and memory, so it holds no secret."""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulesrun.adapters.actions import Actions, Steps
from rulesrun_dsl.diagnostics import wrong_setting
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.statements import Audience
from rulesrun_dsl.model.stores import BOX, Store, Zone, ZoneKind
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.play.state import State

Array = NDArray[np.float32]
# Puts one value of a view or a memory into a list of numbers, at the positions from a given one on.
Writer = Callable[[Array, int, Any], None]
Field = tuple[int, Writer]

# So many positions of an ordered zone are told piece by piece. All are told by number.
_DETAILED = {ZoneKind.PILE: 2, ZoneKind.ROW: 12, ZoneKind.SLOT: 1}
_LONGEST_LIST = 64
MOST_NUMBERS = 10_000_000


class Observations:
    """`shapes` names the parts of an observation, in order. A store's part has a row for each of its owners."""

    def __init__(self, game: Game, actions: Actions) -> None:
        program, players = game.program, game.players
        self._phases = {name: at for at, name in enumerate(program.phase_docs)}
        self._actions = {name: at for at, name in enumerate(program.actions)}
        self._awarded = [
            line.name for line in program.scoring.lines if line.awarded and line.seen_by is Audience.EVERYONE
        ]
        pieces = [name for family in program.boxes for name in family.names]
        self._seen = [(name, len(store.owners), *_seen(store)) for name, store in program.stores.items()]
        self._seen.append((BOX, 0, 1, _length))
        self._known = [
            (zone.name, len(zone.owners), *_known(_names(zone.holds), _detailed(zone)))
            for zone in program.zones
            if zone.viewers is not None and not zone.is_box
        ]
        self._known.append((BOX, 0, *_known(pieces, 0)))
        counts = {name: store.count for name, store in program.stores.items()} | {BOX: 1}
        shapes: dict[str, tuple[int, ...]] = {
            "seat": (players,),
            "to_move": (players,),
            "phase": (len(self._phases),),
            "offered": (len(self._actions),),
            "begun": (len(actions) * (actions.longest > 1),),
            "awarded": (len(self._awarded), players),
        }
        shapes |= {f"view.{name}": (counts[name], width) for name, _, width, _ in self._seen}
        shapes |= {f"memory.{name}": (counts[name], width) for name, _, width, _ in self._known}
        self._starts, self.size = {}, 0
        for name, shape in shapes.items():
            self._starts[name], self.size = self.size, self.size + prod(shape)
        self.shapes = {name: shape for name, shape in shapes.items() if prod(shape)}
        if self.size > MOST_NUMBERS:
            raise wrong_setting(f"an observation of this game needs more than the limit of {MOST_NUMBERS:,} numbers")

    def blank(self) -> Array:
        return np.zeros(self.size, np.float32)

    def parts(self, numbers: Array) -> dict[str, Array]:
        """An observation's parts by name, sharing its memory."""
        return {
            name: numbers[self._starts[name] :][: prod(shape)].reshape(shape) for name, shape in self.shapes.items()
        }

    def write(self, numbers: Array, state: State | None, seat: int, begun: Steps) -> None:
        """`begun` are the steps of the move that is being spelt. There is no state until the setup is done."""
        starts = self._starts
        numbers.fill(0)
        numbers[starts["seat"] + seat] = 1
        if state is None:
            return
        if state.to_move is not None:
            numbers[starts["to_move"] + state.to_move] = 1
        if state.phase in self._phases:
            numbers[starts["phase"] + self._phases[state.phase]] = 1
        for action in state.offered:
            numbers[starts["offered"] + self._actions[action]] = 1
        for step in begun if state.to_move == seat and "begun" in self.shapes else ():
            numbers[starts["begun"] + step] += 1
        if self._awarded:
            lines = state.breakdown(seat)
            points = [each for name in self._awarded for each in lines[name]]
            numbers[starts["awarded"] :][: len(points)] = points
        for part, fields, data in (("view", self._seen, state.view(seat)), ("memory", self._known, state.memory(seat))):
            for name, owners, width, write in fields:
                values, start = [data[name]], starts[f"{part}.{name}"]
                for _ in range(owners):
                    values = [value for by_owner in values for value in by_owner.values()]
                for index, value in enumerate(values):
                    if value != []:
                        write(numbers, start + index * width, value)


def _names(type: t.Type) -> list[Any]:
    return [t.plain(type, value) for value in t.values_of(type) or ()]


def _index(names: list[Any]) -> dict[Any, int]:
    return {name: at for at, name in enumerate(names)}


def _longest(zone: Zone) -> int:
    total = sum(face.copies for type in zone.holds.types for face in type.faces)
    return {ZoneKind.BAG: 0, ZoneKind.SLOT: 1}.get(zone.kind, total)


def _detailed(zone: Zone) -> int:
    return min(_longest(zone), _DETAILED.get(zone.kind, 0))


def _length(numbers: Array, start: int, pieces: list[Any]) -> None:
    numbers[start] = len(pieces)


def _seen(store: Store) -> Field:
    if not isinstance(store, Zone):
        return _value(store.type)
    index = _index(_names(store.holds))
    # In order: the size, or -1 if it is hidden; the count of each piece; the first positions; every position.
    kinds, is_sequence = len(index), store.is_ordered
    is_seen = store.viewers is None or any(store.viewers)
    counted = kinds * (is_seen or store.top_shown)
    detailed, numbered = (_detailed(store), _longest(store)) if is_seen and is_sequence else (0, 0)

    def write(numbers: Array, start: int, pieces: list[str | None] | None) -> None:
        numbers[start] = -1 if pieces is None else len(pieces)
        for at, name in enumerate(pieces or ()):
            if name is not None:
                numbers[start + 1 + index[name]] += 1
                if at < detailed:
                    numbers[start + 1 + (1 + at) * kinds + index[name]] = 1
                if at < numbered:
                    numbers[start + 1 + (1 + detailed) * kinds + at] = 1 + index[name]

    return 1 + counted + detailed * kinds + numbered, write


def _known(names: list[str], detailed: int) -> Field:
    """The count of each piece known to be there; then, for the first positions, the pieces that each may be."""
    index = _index(names)

    def write(numbers: Array, start: int, memory: dict[str, Any] | None) -> None:
        if memory is None:
            return
        for name in memory["known"]:
            numbers[start + index[name]] += 1
        for at, possible in enumerate(memory["positions"][:detailed], 1):
            for name in possible or ():
                numbers[start + at * len(index) + index[name]] = 1

    return (1 + detailed) * len(index), write


def _value(type: t.Type) -> Field:
    """A number is itself; a thing is one of a row; a bag has its counts; a list has its length, and then its items."""
    inner = t.definite(type)
    if isinstance(inner, t.Named | t.Piece | t.Bag):
        index = _index(_names(inner.item if isinstance(inner, t.Bag) else inner))

        def count(numbers: Array, start: int, value: Any) -> None:
            for name in value if isinstance(value, list) else [value]:
                numbers[start + index[name]] += 1

        return _or_none(type, len(index), count)
    if isinstance(inner, t.List):
        (width, write_item), longest = _value(inner.item), min(inner.longest, _LONGEST_LIST)

        def items(numbers: Array, start: int, value: list[Any]) -> None:
            numbers[start] = len(value)
            for at, item in enumerate(value[:longest]):
                write_item(numbers, start + 1 + at * width, item)

        return _or_none(type, 1 + longest * width, items)

    def number(numbers: Array, start: int, value: int | None) -> None:
        numbers[start] = value or 0

    return _or_none(type, 1, number)


def _or_none(type: t.Type, width: int, write: Writer) -> Field:
    def optional(numbers: Array, start: int, value: Any) -> None:
        if value is None:
            numbers[start + width] = 1
        else:
            write(numbers, start, value)

    return (width + 1, optional) if isinstance(type, t.Maybe) else (width, write)
