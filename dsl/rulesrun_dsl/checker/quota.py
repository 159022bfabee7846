"""Hold the work of checking, and the size of what it makes, to their limits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from attrs import Factory, define

from rulesrun_dsl import limits
from rulesrun_dsl.checker.reporter import GiveUp, Reporter
from rulesrun_dsl.diagnostics import RulesError, mistake
from rulesrun_dsl.model.evaluator import Evaluator
from rulesrun_dsl.source import Span


@define(eq=False, repr=False)
class Quota:
    reporter: Reporter
    evaluator: Evaluator = Factory(Evaluator)
    # Pieces, faces and places so far.
    totals: Counter[str] = Factory(Counter)
    _depth: int = 0
    _work: int = 0
    _statements: int = 0

    def count(self, parts: int, span: Span) -> None:
        self._work += parts
        if self._work > limits.CODE_SIZE:
            self.reporter.report(self.too_large(span))
            raise GiveUp

    def count_statements(self, statements: int, span: Span) -> None:
        """A statement makes far more code than a name or a sign does."""
        self._statements += statements
        if self._statements > limits.STATEMENTS:
            most = f"{limits.STATEMENTS:,} statements"
            self.reporter.report(
                mistake(f"with steps written out where used, the rules pass the limit of {most}", span)
            )
            raise GiveUp

    @contextmanager
    def deeper(self, span: Span) -> Iterator[None]:
        self.count(1, span)
        if self._depth == limits.INLINED_NESTING:
            raise mistake(
                f"this nests past the limit of {limits.INLINED_NESTING}",
                span,
                "each term that is used, each `elif` and each row of a case table is one level",
            )
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def start_afresh(self) -> None:
        """Give a value typed after loading the whole of each limit."""
        self._work, self._statements, self.evaluator = 0, 0, Evaluator()

    def too_large(self, span: Span) -> RulesError:
        title = f"with terms and steps written out where used, the rules pass the limit of {limits.CODE_SIZE:,} parts"
        return mistake(title, span)
