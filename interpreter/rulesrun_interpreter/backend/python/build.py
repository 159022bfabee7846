"""One build of a game in Python: silent for playouts, or narrating. Both use the same slots."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TypeVar

from rulesrun_dsl.model.expressions import Expr, Var
from rulesrun_interpreter.backend.python import playouts
from rulesrun_interpreter.backend.python.blocks import block, segment_function
from rulesrun_interpreter.backend.python.dispatch import WRITERS
from rulesrun_interpreter.backend.python.loops import refresh_steps
from rulesrun_interpreter.backend.python.values import value
from rulesrun_interpreter.backend.python.writer import Exit, Module, Writer
from rulesrun_interpreter.ir.machine import FRESH_STEPS
from rulesrun_interpreter.ir.statements import Segment
from rulesrun_interpreter.ir.unit import Unit
from rulesrun_interpreter.runtime.backend import Function, Runner
from rulesrun_interpreter.runtime.layout import Layout, Slots

_Key = TypeVar("_Key")


class OnDemand(dict[_Key, Function]):
    """Functions, each compiled when play first comes to it."""

    def __init__(self, make: Callable[[_Key], Function]) -> None:
        self._make = make

    def __missing__(self, key: _Key) -> Function:
        function = self[key] = self._make(key)
        return function


class PythonBuild:
    """A `Backend`."""

    def __init__(self, unit: Unit, layout: Layout, narrates: bool) -> None:
        self._unit, self._layout, self.narrates = unit, layout, narrates
        self._module = Module(unit, layout, narrates, WRITERS)
        self._module.namespace["segments"] = OnDemand(self._segment)
        self.listers = OnDemand(self._lister)
        self.resumers = OnDemand(self._resumer)
        self._runners = OnDemand(self._runner)

    def runner(self, segment: Segment) -> Runner:
        return self._runners[segment]

    def function(self, parameters: Sequence[Var], expr: Expr) -> Function:
        def write(out: Writer) -> None:
            out.write("s[_0] = _1", self._layout.steps, FRESH_STEPS)
            out.write("return _0", value(out, expr))

        return self._compiled((expr, *parameters), ["s", *parameters], write)

    @cached_property
    def playout(self) -> Callable[[Slots, Sequence[int]], int]:
        write = partial(playouts.playout, self._module.constant(self.listers), self._module.constant(self.resumers))
        return self._compiled("playout", ["s", "numbers"], write)

    def _segment(self, number: int) -> Function:
        return self._module.finished(segment_function(self._module, self._unit.segments[number]))

    def _runner(self, segment: Segment, with_fresh_steps: bool = False) -> Function:
        def write(out: Writer) -> None:
            out.exit = Exit.RUN_ON
            if with_fresh_steps:
                refresh_steps(out)
            block(out, segment.body)

        return self._compiled((segment, with_fresh_steps), ["s", "e", *segment.parameters], write, self.narrates)

    def _resumer(self, decision: int) -> Function:
        return self._runner(self._unit.decisions[decision].resume, with_fresh_steps=True)

    def _lister(self, decision: int) -> Function:
        actions = self._unit.decisions[decision].listings

        def write(out: Writer) -> None:
            playouts.list_moves(actions, out)
            out.write("return moves")

        return self._compiled(actions, ["s"], write)

    def _compiled(
        self, key: object, parameters: list[str | Var], write: Callable[[Writer], None], narrates: bool = False
    ) -> Function:
        return self._module.finished(self._module.function(key, parameters, write, narrates))
