"""Random games from their seeds, many in one call."""

from __future__ import annotations

from array import array
from collections.abc import Sequence

from rulesrun_interpreter.backend.wasm.engine import Engine
from rulesrun_interpreter.backend.wasm.library import playouts
from rulesrun_interpreter.backend.wasm.slices import Slices
from rulesrun_interpreter.backend.wasm.subset import address_of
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
        engine, rows = self._engine, array("q")
        with engine.lock:
            for start in range(0, len(seeds), playouts.MOST_GAMES):
                batch, goes_on = seeds[start : start + playouts.MOST_GAMES], 0
                engine.write(address_of(engine.module, playouts.SEEDS), batch)
                while engine.call(playouts.play_seeds, len(batch), limit, self._slices.start(), goes_on) < len(batch):
                    self._slices.used_up()
                    goes_on = 1
                rows.frombytes(engine.bytes_at(address_of(engine.module, playouts.RESULTS), len(batch) * self._row))
        return rows
