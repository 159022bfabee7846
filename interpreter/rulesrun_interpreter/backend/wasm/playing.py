"""Random games from their seeds, many in one call."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Sequence

from rulesrun_interpreter.backend.wasm.engine import Engine
from rulesrun_interpreter.backend.wasm.faults import Fault
from rulesrun_interpreter.backend.wasm.library import playouts
from rulesrun_interpreter.backend.wasm.slices import Slices
from rulesrun_interpreter.backend.wasm.words import BYTES
from rulesrun_interpreter.ir.unit import Unit
from rulesrun_interpreter.passes.pipeline import Pass
from rulesrun_interpreter.runtime.layout import Layout


class NativePlayouts:
    def __init__(self, unit: Unit, layout: Layout, passes: Sequence[Pass]) -> None:
        """Raises CannotCompile."""
        self._engine, self._slices = Engine(unit, layout, passes, [playouts.play_seeds]), Slices()
        self._row = playouts.SCORES + len(unit.program.players.names)
        self._results = self._engine.place_of(playouts.RESULTS)

    def rows(self, seeds: array[int], limit: int, on_fault: Callable[[int], None] = lambda _: None) -> array[int]:
        """For each seed: its decisions, the mask of its winners, and its scores.

        A game that meets a fault has -1 decisions, and `on_fault` is given its position before the next is played.
        """
        rows = array("q")
        with self._engine.lock:
            for start in range(0, len(seeds), playouts.MOST_GAMES):
                batch = seeds[start : start + playouts.MOST_GAMES]
                for at in self._faults_in(batch, limit):
                    on_fault(start + at)
                rows.frombytes(self._engine.bytes_at(self._results, len(batch) * self._row))
        return rows

    def _faults_in(self, seeds: array[int], limit: int) -> Iterator[int]:
        engine, played, goes_on = self._engine, 0, 0
        engine.write(engine.place_of(playouts.SEEDS), seeds)
        while played < len(seeds):
            before = played
            try:
                played = engine.call(playouts.play_seeds, len(seeds), limit, self._slices.start(), goes_on)
            except Fault:
                engine.write(self._results + played * self._row * BYTES, [-1] * ((len(seeds) - played) * self._row))
                yield from range(played, len(seeds))
                return
            goes_on = 1
            if played > before and engine.get(self._results + (played - 1) * self._row * BYTES | 1 << 32) == [-1]:
                yield played - 1
            elif played < len(seeds):
                self._slices.used_up()
