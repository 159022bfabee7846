"""Check values that are written after a game is loaded: in an example, or at the table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.regions import Region
from rulesrun_dsl.checker.reporter import GiveUp
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Expr, Var, local
from rulesrun_dsl.model.index import Occurrence


class LateValues:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._record: list[Occurrence] | None = None

    @contextmanager
    def recording(self) -> Iterator[list[Occurrence]]:
        """Gathers the expressions that are checked meanwhile."""
        self._record = []
        try:
            yield self._record
        finally:
            self._record = None

    def question(self, node: s.Node, me: Var | None = None, known: Mapping[str, Expr] | None = None) -> Expr:
        """`known` are further names that it may use."""
        with self._scope(Region.QUESTION, me, known) as scope:
            return scope.certain(scope.value(node), Region.QUESTION.value)

    def target(self, node: s.Node) -> Expr:
        """What a `given` sets."""
        with self._scope(Region.EXAMPLE) as scope:
            return scope.certain(scope.value(node), Region.EXAMPLE.value)

    def given(self, node: s.Node, want: t.Type) -> Expr:
        """What a `given` sets it to."""
        with self._scope(Region.EXAMPLE) as scope:
            return scope.certain(scope.value(node, want), "a position")

    def unknown(self, what: str, name: s.Name, known: Iterable[str]) -> RulesError:
        return self._context.reporter.unknown(what, name, known)

    @contextmanager
    def _scope(self, region: Region, me: Var | None = None, known: Mapping[str, Expr] | None = None) -> Iterator[Scope]:
        context = self._context
        known_before = len(context.symbols.occurrences)
        context.quota.start_afresh()
        try:
            with limits.room_to_recurse():
                yield Scope(context, region, local(me) if me else None, dict(known or {}))
        except GiveUp:
            raise RulesError([context.reporter.problems.pop()]) from None
        finally:
            # The index is made already, and a long session should not grow.
            if self._record is not None:
                self._record += context.symbols.occurrences[known_before:]
            context.symbols.occurrences.clear()
