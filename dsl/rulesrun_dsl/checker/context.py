"""Everything that a game declares, worked out when first needed, and the mistakes found on the way."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from attrs import Factory, define, evolve, frozen

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.habits import HABITS
from rulesrun_dsl.diagnostics import Diagnostic, Label, RulesError, SettingError, closest, did_you_mean, listed, mistake
from rulesrun_dsl.merging.variants import Rules
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.evaluator import Evaluator, OutOfSteps
from rulesrun_dsl.model.expressions import Expr
from rulesrun_dsl.model.pieces import DIRECTIONS, Domain, Family, PieceType
from rulesrun_dsl.model.program import Option, OwnVariables
from rulesrun_dsl.model.stores import Owner, Store, Variable, Zone
from rulesrun_dsl.source import Span

_T = TypeVar("_T")
_UNDER_WAY, _FAILED = object(), object()
_MOST_MISTAKES = 100
_ENTRIES_A_PART = 20


@frozen
class Reference:
    """One use of a name, for the editor and for finding what is never used."""

    span: Span
    name: str
    category: str
    declared: Span
    type: t.Type | None
    doc: str


@frozen
class Thing:
    """A face, place or other named value."""

    value: Expr
    category: str
    span: Span
    doc: str = ""


class GiveUp(Exception):
    """Checking cannot usefully go on."""


@define(eq=False, repr=False)
class World:
    rules: Rules
    players: Domain
    problems: list[Diagnostic]
    unread: frozenset[str]
    settings: dict[str, s.Node | str] = Factory(dict)
    direction: Domain = Factory(lambda: Domain("Direction", "kind", DIRECTIONS))
    options: dict[str, Option] = Factory(dict)
    types: dict[str, Domain | PieceType] = Factory(dict)
    families: dict[str, Family] = Factory(dict)
    things: dict[str, list[Thing]] = Factory(dict)
    # For each `of each`, by the name that builds its pieces: the attributes, and the face for each set of values.
    makers: dict[str, tuple[PieceType, list[t.Type], dict[tuple[Any, ...], int]]] = Factory(dict)
    boxes: dict[Family, Zone] = Factory(dict)
    stores: dict[str, Store] = Factory(dict)
    awards: dict[str, Variable] = Factory(dict)
    phase_docs: dict[str, str] = Factory(dict)
    references: dict[tuple[Span, str], Reference] = Factory(dict)
    evaluator: Evaluator = Factory(Evaluator)
    _results: dict[object, Any] = Factory(dict)
    _unknown_names: dict[str, str] = Factory(dict)
    _uses: dict[Span, set[Span]] = Factory(dict)
    # Pieces, faces and places so far, for their limits.
    totals: Counter[str] = Factory(Counter)
    all_types_started: bool = False
    _depth: int = 0
    _work: int = 0
    _statements: int = 0

    @property
    def player(self) -> t.Named:
        return t.Named(self.players)

    @property
    def each_player(self) -> tuple[Owner, ...]:
        return (Owner(self.player, self.players.names),)

    @property
    def own(self) -> OwnVariables:
        def declare() -> OwnVariables:
            anyone, each = t.Maybe(self.player), self.each_player
            return OwnVariables(
                turn=Variable("turn", anyone, None, True),
                direction=Variable("direction", t.Number(-1, 1), 1, True),
                given_turn=Variable("given turn", anyone, None, True),
                skips=Variable("skips", t.Number(0, limits.LARGEST_NUMBER), 0, True, owners=each),
                eliminated=Variable("eliminated", t.TRUTH, False, True, owners=each),
                winners=Variable("winners", t.Maybe(t.List(self.player)), None, True),
            )

        return self.once("own", s.Name(""), declare)

    def once(self, key: object, name: s.Name, work_out: Callable[[], _T]) -> _T:
        """Declarations may use each other in any order, so long as none needs itself."""
        if key not in self._results:
            self._results[key] = _UNDER_WAY
            try:
                self._results[key] = work_out()
            except RulesError as error:
                self._results[key] = _FAILED
                self.report(error)
        elif self._results[key] is _UNDER_WAY:
            raise mistake(f"`{name.text}` is needed to work out `{name.text}` itself", name.span)
        if self._results[key] is _FAILED:
            raise RulesError([])
        result: _T = self._results[key]
        return result

    def table(self, key: object, span: Span, work_out: Callable[[], _T], size: int) -> _T:
        """A table of so many entries, made once however often it is used."""
        if key not in self._results:
            self.count(size // _ENTRIES_A_PART, span)
            self._results[key] = work_out()
        result: _T = self._results[key]
        return result

    def has_started(self, key: object) -> bool:
        return key in self._results

    @property
    def has_failures(self) -> bool:
        return bool(self.unread or self.problems)

    @contextmanager
    def going_on(self) -> Iterator[None]:
        """Note a mistake in the block, and carry on after it."""
        try:
            yield
        except RulesError as error:
            self.report(error)

    def count(self, parts: int, span: Span) -> None:
        self._work += parts
        if self._work > limits.CODE_SIZE:
            self.report(self.too_large(span))
            raise GiveUp

    def count_statements(self, statements: int, span: Span) -> None:
        """A statement makes far more code than a name or a sign does."""
        self._statements += statements
        if self._statements > limits.STATEMENTS:
            most = f"{limits.STATEMENTS:,} statements"
            self.report(mistake(f"with steps written out where used, the rules pass the limit of {most}", span))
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

    def report(self, error: RulesError) -> None:
        if isinstance(error, SettingError):
            raise error
        for diagnostic in error.diagnostics:
            if not any(known.span == diagnostic.span for known in self.problems) and not self._note_another_use(
                diagnostic
            ):
                self.problems.append(diagnostic)
        if isinstance(error, OutOfSteps) or len(self.problems) >= _MOST_MISTAKES:
            raise GiveUp

    def unknown(self, what: str, name: s.Name, known: Iterable[str], hint: str = "", title: str = "") -> RulesError:
        if name.text in self.unread:
            return RulesError([])
        title = title or (f"there is no {what} called `{name.text}`" if what else f"nothing is called `{name.text}`")
        if removal := self.rules.removal_of(name.text):
            cause = Label(removal.span, f"the variant `{removal.layer.title}` removes it here")
            return mistake(title, name.span, "it is still used here", [cause])
        known = list(known)
        is_used = what in ("", "term", "step") and not hint
        hint = (HABITS.get(name.text) if is_used else hint) or did_you_mean(name.text, known)
        match = closest(name.text, known) if hint.startswith("did you mean") else None
        unused = [Label(span, "or is this misspelt? nothing uses it") for span in self._only_mention(match)]
        self._unknown_names[title] = name.text
        return mistake(title, name.span, hint, unused)

    def _only_mention(self, word: str | None) -> list[Span]:
        """Where a name is declared, if the rules never say it again."""
        rules = self.rules
        tables = (rules.options, rules.components, rules.terms, rules.actions, rules.triggers, rules.scoring)
        lines = [*rules.setup, *rules.flow, *(node for table in tables for node in table.values())]
        names = self.once(
            "mentions",
            s.Name(""),
            lambda: [each for line in lines for each in s.descendants(line) if isinstance(each, s.Name)],
        )
        spans = list({name.span for name in names if name.text == word})
        return spans if len(spans) == 1 and spans[0].source.name not in rules.libraries else []

    def _note_another_use(self, diagnostic: Diagnostic) -> bool:
        """An unknown name is one mistake, however often it is used."""
        name = self._unknown_names.get(diagnostic.title)
        for position, known in enumerate(self.problems):
            if name and name == self._unknown_names.get(known.title) and known.span.source is diagnostic.span.source:
                spans = self._uses.setdefault(known.span, {known.span})
                spans.add(diagnostic.span)
                first = min(spans, key=lambda span: span.start)
                lines = [str(line) for line in sorted({span.line for span in spans} - {first.line})]
                also = f"It is also used at line{'s' * (len(lines) > 1)} {listed(lines, 'and')}."
                self._uses[first] = spans
                self.problems[position] = evolve(
                    known if first == known.span else diagnostic, notes=(also,) if lines else ()
                )
                return True
        return False

    def refer(self, name: s.Name, category: str, declared: Span, type: t.Type | None = None, doc: str = "") -> None:
        self.references[name.span, category] = Reference(name.span, name.text, category, declared, type, doc)
