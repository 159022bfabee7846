"""All that a seat has ever seen, as a fixed number of numbers: an information-state tensor with perfect recall."""

from __future__ import annotations

from hashlib import blake2b
from math import prod
from typing import Any

import numpy as np

from rulesrun.adapters.fields import Array
from rulesrun.adapters.observations import SeatObserver, named_parts
from rulesrun.adapters.positions import Numbering, Position
from rulesrun.adapters.recall import Past
from rulesrun_interpreter.knowledge.log import sentence

_DIGEST_BYTES = 8


class InformationStates:
    """The observation, and then a row of each part of the history for the setup and for each of `most_moves` moves."""

    def __init__(self, numbering: Numbering, most_moves: int) -> None:
        game, actions, observations = numbering.game, numbering.actions, numbering.observations
        self._numbering, rows = numbering, most_moves + 1
        self._view = slice(observations.view_start, observations.view_end)
        self._observers: dict[int, SeatObserver] = {}
        self.shapes = dict(observations.shapes)
        if actions.longest > 1:
            self.shapes["begun.order"] = (actions.longest,)
        self.shapes["history.moves"] = (rows, game.players, len(actions))
        # Otherwise the moves alone settle all that has happened.
        if game.has_secrets or numbering.outcomes.count or actions.longest > 1:
            self.shapes["history.views"] = (rows, observations.view_end - observations.view_start)
            self.shapes["history.told"] = (rows, 8 * _DIGEST_BYTES)
        self.size = sum(map(prod, self.shapes.values()))

    def write(self, numbers: Array, position: Position, seat: int) -> None:
        numbers.fill(0)
        parts, state = named_parts(numbers, self.shapes), position.state
        numbers[: self._numbering.observations.size] = self._observer(seat).observe(state, position.begun)
        if state and state.to_move == seat and "begun.order" in parts:
            parts["begun.order"][: len(position.begun)] = [step + 1 for step in position.begun]
        for past, reader in position.past.chapters(seat) if position.past else ():
            if reader not in past.rows:
                past.rows[reader] = self._rows(past, reader)
            for name, (places, values) in past.rows[reader].items():
                row = parts[name][past.state.decisions].reshape(-1)
                row.fill(0)
                row[places] = values

    def _observer(self, seat: int) -> SeatObserver:
        if seat not in self._observers:
            self._observers[seat] = SeatObserver(self._numbering.observations, seat)
        return self._observers[seat]

    def _rows(self, past: Past, reader: int) -> dict[str, tuple[Any, Array]]:
        """Where each row is not 0, and what it has there. A sample is no move, and only puts its view in place."""
        rows: dict[str, Array] = {}
        events = past.events(reader)
        if not past.is_sample:
            moves = rows["history.moves"] = np.zeros(self.shapes["history.moves"][1:], np.float32)
            for event in events:
                for step in self._numbering.actions.steps(event.move) if event.move else ():
                    moves[event.seat, step] += 1
        if "history.views" in self.shapes:
            rows["history.views"] = self._observer(reader).observe(past.state)[self._view]
            if not past.is_sample:
                # What a `say` or a `show` tells may have left no trace by the next decision, and has no fixed size.
                told = repr([line for event in events if (line := sentence(event)) is not None]).encode()
                digest = np.frombuffer(blake2b(told, digest_size=_DIGEST_BYTES).digest(), np.uint8)
                rows["history.told"] = np.unpackbits(digest).astype(np.float32)
        return {name: (np.flatnonzero(row), row[row != 0]) for name, row in rows.items()}
