"""Work things out when they are first needed, so that declarations can come in any order."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar, cast

from attrs import Factory, define

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.quota import Quota
from rulesrun_dsl.checker.reporter import Reporter, already_reported
from rulesrun_dsl.diagnostics import RulesError, mistake
from rulesrun_dsl.source import Span

_T = TypeVar("_T")
_UNDER_WAY, _FAILED = object(), object()
_ENTRIES_A_PART = 20


class _TooSoon(Exception):
    """Something that was only being tried needs `key`, which was under way before it."""

    def __init__(self, key: object) -> None:
        self.key = key


@define(eq=False, repr=False)
class Lazy:
    reporter: Reporter
    quota: Quota
    _results: dict[object, object] = Factory(dict)
    _under_way: list[object] = Factory(list)
    # How many were under way when the innermost `attempt` began.
    _before_attempt: int = 0
    _waiting_for: dict[object, object] = Factory(dict)

    def once(self, key: object, name: s.Name, work_out: Callable[[], _T]) -> _T:
        """Declarations may use each other in any order, so long as none needs itself."""
        if key not in self._results:
            self._results[key] = _UNDER_WAY
            self._under_way.append(key)
            try:
                self._results[key] = work_out()
            except RulesError as error:
                self._results[key] = _FAILED
                self.reporter.report(error)
            except _TooSoon:
                del self._results[key]
                raise
            finally:
                self._under_way.pop()
        elif self._results[key] is _UNDER_WAY:
            if self._under_way.index(key) < self._before_attempt:
                raise _TooSoon(key)
            raise mistake(f"`{name.text}` is needed to work out `{name.text}` itself", name.span)
        if self._results[key] is _FAILED:
            raise already_reported()
        return cast(_T, self._results[key])

    def attempt(self, key: object, work_out: Callable[[], object]) -> None:
        """Work out what may not be needed yet. If it needs something under way, it is left for later."""
        if self._results.get(self._waiting_for.get(key)) is _UNDER_WAY:
            return
        outer, self._before_attempt = self._before_attempt, len(self._under_way)
        try:
            work_out()
        except _TooSoon as needed:
            self._waiting_for[key] = needed.key
        finally:
            self._before_attempt = outer

    def table(self, key: object, span: Span, work_out: Callable[[], _T], size: int) -> _T:
        """A table of so many entries, made once however often it is used."""
        if key not in self._results:
            self.quota.count(size // _ENTRIES_A_PART, span)
            self._results[key] = work_out()
        return cast(_T, self._results[key])

    def has_started(self, key: object) -> bool:
        return key in self._results
