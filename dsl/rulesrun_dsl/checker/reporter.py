"""Collect the mistakes of a rules file, each once, so that checking can go on after them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property

from attrs import Factory, define, evolve

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.habits import HABITS
from rulesrun_dsl.diagnostics import Diagnostic, Label, RulesError, SettingError, closest, did_you_mean, mistake
from rulesrun_dsl.english import listed, noun_for
from rulesrun_dsl.merging.variants import Rules
from rulesrun_dsl.model.evaluator import OutOfSteps
from rulesrun_dsl.source import Span

_MOST_MISTAKES = 100


class GiveUp(Exception):
    """Checking cannot usefully go on."""


def already_reported() -> RulesError:
    """Gives up on something whose cause has its own message."""
    return RulesError([])


@define(eq=False, repr=False)
class Reporter:
    """`unread` are the words of lines that could not be parsed: such a word may well be declared there."""

    rules: Rules
    problems: list[Diagnostic]
    unread: frozenset[str]
    _unknown_names: dict[str, str] = Factory(dict)
    _uses: dict[Span, set[Span]] = Factory(dict)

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
            return already_reported()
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

    def _note_another_use(self, diagnostic: Diagnostic) -> bool:
        """An unknown name is one mistake, however often it is used."""
        name = self._unknown_names.get(diagnostic.title)
        for position, known in enumerate(self.problems):
            if name and name == self._unknown_names.get(known.title) and known.span.source is diagnostic.span.source:
                spans = self._uses.setdefault(known.span, {known.span})
                spans.add(diagnostic.span)
                first = min(spans, key=lambda span: span.start)
                lines = [str(line) for line in sorted({span.line for span in spans} - {first.line})]
                also = f"It is also used at {noun_for(len(lines), 'line')} {listed(lines, 'and')}."
                self._uses[first] = spans
                self.problems[position] = evolve(
                    known if first == known.span else diagnostic, notes=(also,) if lines else ()
                )
                return True
        return False

    def _only_mention(self, word: str | None) -> list[Span]:
        """Where a name is declared, if the rules never say it again."""
        spans = list({name.span for name in self._mentions if name.text == word})
        return spans if len(spans) == 1 and spans[0].source.name not in self.rules.libraries else []

    @cached_property
    def _mentions(self) -> list[s.Name]:
        return [each for line in self.rules.lines() for each in s.descendants(line) if isinstance(each, s.Name)]
