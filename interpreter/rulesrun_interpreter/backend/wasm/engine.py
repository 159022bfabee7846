"""A game, compiled together with some functions of the library, and ready to run."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from rulesrun_interpreter.backend.wasm.generator.context import Listener, Target
from rulesrun_interpreter.backend.wasm.generator.dispatch import WRITERS
from rulesrun_interpreter.backend.wasm.generator.interface import GENERATORS
from rulesrun_interpreter.backend.wasm.host import Instance
from rulesrun_interpreter.backend.wasm.library import tidying
from rulesrun_interpreter.backend.wasm.subset.names import Routine
from rulesrun_interpreter.ir.unit import Unit
from rulesrun_interpreter.passes.pipeline import Pass, prepared
from rulesrun_interpreter.runtime.layout import Layout, Slots


class Engine(Instance):
    def __init__(
        self,
        unit: Unit,
        layout: Layout,
        passes: Sequence[Pass],
        exports: Iterable[Routine],
        extra: Any = None,
        listener: Listener | None = None,
    ) -> None:
        """Raises CannotCompile. `extra` is for the constants and tables of the caller's own functions."""
        game = Target(unit, layout, lambda expr: prepared(expr, passes), WRITERS, GENERATORS, extra, listener)
        self.forms = game.forms
        super().__init__(game.module, [*exports, tidying.reset])
        self.write(self.place_of(tidying.MEMO_WORDS_USED), [game.memo_words])

    def reset(self) -> None:
        self.call(tidying.reset)

    def load(self, slots: Slots) -> None:
        """Make them the live state. Raises Fault if they hold more than the engine can."""
        self.write(self.forms.state, self.forms.encode_state(slots, self.put))

    def slots(self) -> Slots:
        return self.forms.decode_state(self.get)
