"""The budget of steps between two decisions."""

from __future__ import annotations

from attrs import frozen

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import Label, mistake
from rulesrun_dsl.source import Span
from rulesrun_interpreter.ir.machine import WATCHED_STEPS
from rulesrun_interpreter.runtime.layout import Layout, Slots


@frozen(eq=False)
class Meter:
    """One place where steps are counted. It is called when the count of steps left has gone below zero."""

    layout: Layout
    span: Span
    what: str

    def __call__(self, slots: Slots, steps: int) -> None:
        left = slots[self.layout.steps]
        trail = slots[self.layout.trail] if left + steps < 0 else ()
        if self.span.source.name and all(each.span != self.span for each in trail):
            trail = (*trail, self)
        slots[self.layout.trail] = trail
        if left < -WATCHED_STEPS:
            first, *others = sorted(trail or [self], key=lambda each: each.span.start)
            raise mistake(
                f"this goes on for more than {limits.STEPS:,} steps with no decision, which is the limit",
                first.span,
                f"{first.what or 'this'} runs again and again",
                [Label(each.span, f"and so does {each.what or 'this'}") for each in others[:6]],
            )
