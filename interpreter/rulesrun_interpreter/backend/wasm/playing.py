"""Random games from their seeds, many in one call."""

from __future__ import annotations

from array import array
from collections.abc import Sequence

from rulesrun_interpreter.backend.wasm.engine import Engine
from rulesrun_interpreter.backend.wasm.faults import Fault
from rulesrun_interpreter.backend.wasm.library import playouts
from rulesrun_interpreter.backend.wasm.slices import Slices
from rulesrun_interpreter.ir.unit import Unit
from rulesrun_interpreter.passes.pipeline import Pass
from rulesrun_interpreter.runtime.layout import Layout


class NativePlayouts:
    def __init__(self, unit: Unit, layout: Layout, passes: Sequence[Pass]) -> None:
        """Raises CannotCompile."""
        self._engine, self._slices = Engine(unit, layout, passes, [playouts.play_seeds]), Slices()
        self._row = playouts.SCORES + len(unit.program.players.names)

    def rows(self, seeds: array[int], limit: int) -> array[int]:
        """For each seed: its decisions, which are -1 if it met a fault; the mask of its winners; and its scores."""
        rows = array("q")
        with self._engine.lock:
            for start in range(0, len(seeds), playouts.MOST_GAMES):
                batch = seeds[start : start + playouts.MOST_GAMES]
                try:
                    rows.frombytes(self._played(batch, limit))
                except Fault:
                    rows.extend([-1] * (len(batch) * self._row))
        return rows

    def _played(self, seeds: array[int], limit: int) -> bytes:
        engine, goes_on = self._engine, 0
        engine.write(engine.place_of(playouts.SEEDS), seeds)
        while engine.call(playouts.play_seeds, len(seeds), limit, self._slices.start(), goes_on) < len(seeds):
            self._slices.used_up()
            goes_on = 1
        return engine.bytes_at(engine.place_of(playouts.RESULTS), len(seeds) * self._row)
