"""One build of a game: silent for playouts, or narrating. Both use the same slots."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

from rulesrun_dsl.model.expressions import Expr, Var
from rulesrun_interpreter.backend.python import memos as tables
from rulesrun_interpreter.backend.python import playouts
from rulesrun_interpreter.backend.python.blocks import block, segment_function
from rulesrun_interpreter.backend.python.loops import refresh_steps
from rulesrun_interpreter.backend.python.values import value
from rulesrun_interpreter.backend.python.writer import Module, Writer
from rulesrun_interpreter.ir.statements import FRESH_STEPS, Segment, Unit
from rulesrun_interpreter.runtime.layout import Layout

# Importing `tables` registers how a remembered value is written.
__all__ = ["Build", "tables"]

Slots = list[Any]
RawMove = tuple[Any, ...]


class OnDemand(dict[int, Any]):
    """Functions by number, each compiled when play first comes to it."""

    def __init__(self, make: Callable[[int], Any]) -> None:
        self._make = make

    def __missing__(self, number: int) -> Any:
        function = self[number] = self._make(number)
        return function


class Build:
    """By decision, `listers` give the legal moves and `resumers` play one. A narrating function also takes `emit`."""

    def __init__(self, unit: Unit, layout: Layout, narrates: bool) -> None:
        self.unit, self.layout, self.narrates = unit, layout, narrates
        self.program, self.decision_slot, self.actor_slot = unit.program, layout.decision, layout.actor
        self.module = Module(unit, layout, narrates)
        self.module.namespace["segments"] = OnDemand(lambda number: self.segment(unit.segments[number]))
        self.listers = OnDemand(self._lister)
        self.resumers = OnDemand(self._resumer)

    def segment(self, segment: Segment) -> Any:
        return self.module.finished(segment_function(self.module, segment))

    @cached_property
    def setup(self) -> Any:
        return self.segment(self.unit.setup)

    def _resumer(self, decision: int) -> Any:
        resume = self.unit.decisions[decision].resume

        def write(out: Writer) -> None:
            refresh_steps(out)
            block(out, resume.body)

        parameters: list[str | Var] = ["s", *["e"] * self.narrates, *resume.parameters]
        return self.module.finished(self.module.function(("resume", decision), parameters, write, self.narrates))

    def _lister(self, decision: int) -> Any:
        actions = self.unit.decisions[decision].actions

        def write(out: Writer) -> None:
            playouts.list_moves(actions, out)
            out.write("return moves")

        return self.module.finished(self.module.function(actions, ["s"], write))

    def function(self, parameters: Sequence[Var], expr: Expr) -> Callable[..., Any]:
        """A function of the slots and these parameters, for an expression that changes nothing."""

        def write(out: Writer) -> None:
            out.write("s[_0] = _1", self.layout.steps, FRESH_STEPS)
            out.write("return _0", value(out, expr))

        made: Callable[..., Any] = self.module.finished(self.module.function(expr, ["s", *parameters], write))
        return made

    @cached_property
    def playout(self) -> Callable[[Slots, Sequence[int]], int]:
        module = self.module
        write = partial(playouts.playout, module.constant(self.listers), module.constant(self.resumers))
        made: Callable[[Slots, Sequence[int]], int] = module.finished(
            module.function("playout", ["s", "numbers"], write)
        )
        return made
