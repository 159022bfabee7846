"""From a state, a memory and a leaning in Python to the words that the native search takes."""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.engine import Engine
from rulesrun_interpreter.knowledge.memory import Memory
from rulesrun_interpreter.play.uses import Leaning, Uses
from rulesrun_interpreter.runtime.layout import Layout, Slots
from rulesrun_interpreter.search.native.masks import mask_words
from rulesrun_interpreter.search.native.uses import FORBIDDEN, PREFERRED
from rulesrun_interpreter.search.native.zones import remembered_slots


class Handover:
    def __init__(self, engine: Engine, layout: Layout) -> None:
        self._engine, self._layout = engine, layout
        self._positions = {slot: at for at, slot in enumerate(remembered_slots(layout))}

    def load(self, slots: Slots, memory: Memory) -> tuple[int, int]:
        """Make this the live state, and give the memory as `samples.handed_memory` takes it."""
        self._engine.reset()
        self._engine.load(slots)
        numbers: dict[int, int] = {}
        words: list[int] = []
        for slot, known in memory.items():
            if known.masks or known.origins:
                bag = self._layout.zone_at(slot)[0].family.unpack(known.bag)
                words += [self._positions[slot], known.lot, len(bag), len(known.masks), 2 * len(known.origins), *bag]
                words += [numbers.setdefault(mask, len(numbers)) for mask in known.masks]
                for mask, count in known.origins:
                    words += [numbers.setdefault(mask, len(numbers)), count]
        masks = [word for mask in numbers for word in mask_words(self._layout.program, mask)]
        return self._engine.put(masks), self._engine.put(words)


def leaning_words(uses: Uses, leaning: Leaning) -> list[int]:
    return [FORBIDDEN * (name in leaning.forbidden) + PREFERRED * (name in leaning.preferred) for name in uses.names]
