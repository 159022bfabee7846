"""Tell the author of the values that go without the passes: they run slower, and may cost more steps."""

from __future__ import annotations

from collections.abc import Sequence

from rulesrun_dsl.diagnostics import Diagnostic, Label
from rulesrun_dsl.english import counted
from rulesrun_dsl.model.expressions import Expr
from rulesrun_dsl.model.program import Program
from rulesrun_dsl.source import Span
from rulesrun_interpreter.passes.pipeline import MOST_OPTIMISED

_MOST_SHOWN = 4


def warn_of_left_out(program: Program, in_play: Sequence[Expr]) -> tuple[Diagnostic, ...]:
    """One warning, at the largest. The scoring is compiled apart from play, so its values are judged here."""
    scoring = program.scoring
    apart = [*(line.value for line in scoring.lines), *scoring.tie_breaks, *scoring.measures.values()]
    apart += filter(None, (scoring.winners, scoring.team, scoring.estimate))
    values = sorted([*in_play, *(each for each in apart if each.size > MOST_OPTIMISED)], key=lambda each: -each.size)
    if not values:
        return ()
    first, *others = dict.fromkeys(_place(each, program) for each in values)
    notes = [f"At most {MOST_OPTIMISED:,} parts of queries and other costly values are optimised, the smallest first."]
    if len(others) > _MOST_SHOWN:
        notes.append(f"The same goes for {counted(len(others) - _MOST_SHOWN, 'other place')}.")
    warning = Diagnostic(
        "the rules are too large for this to be optimised, so it runs slower and may cost more steps",
        first,
        "a term is written out at each use: work it out once, and keep it with `let` or in a variable",
        tuple(Label(span, "nor is this optimised") for span in others[:_MOST_SHOWN]),
        tuple(notes),
        severity="warning",
    )
    return (warning,)


def _place(value: Expr, program: Program) -> Span:
    return next((each.span for each in value.walk() if each.span.source.name), program.span)
