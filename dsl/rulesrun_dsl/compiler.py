"""The stages of the language in order: files, variants, names and types, secrecy."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress

from attrs import asdict, frozen

from rulesrun_dsl import limits
from rulesrun_dsl.analysis.cycles import refuse_cycles
from rulesrun_dsl.analysis.misreadings import misread_values
from rulesrun_dsl.analysis.secrecy.flow import check_secrecy, require_visible
from rulesrun_dsl.analysis.turn_order import turn_order_surprises
from rulesrun_dsl.analysis.warnings import find_warnings
from rulesrun_dsl.analysis.windows import with_windows_opened
from rulesrun_dsl.checker.declarations.options import as_text
from rulesrun_dsl.checker.display import check_display
from rulesrun_dsl.checker.late_values import LateValues
from rulesrun_dsl.checker.program import check
from rulesrun_dsl.checker.reporter import GiveUp
from rulesrun_dsl.diagnostics import Diagnostic, RulesError, SettingError
from rulesrun_dsl.files import Bundle, Finder
from rulesrun_dsl.merging.layers import Stack, gather
from rulesrun_dsl.merging.variants import Rules, merge
from rulesrun_dsl.model.display import Display
from rulesrun_dsl.model.editions import FIRST_EDITION, LATEST_EDITION
from rulesrun_dsl.model.index import Index, Occurrence
from rulesrun_dsl.model.program import Program


@frozen(getstate_setstate=False)
class Recipe:
    """What a game was loaded from, as plain data: it loads the same after its files are edited or gone."""

    bundle: Bundle
    reference: str
    players: int
    settings: dict[str, str]
    variants: tuple[str, ...]
    # What was stored before there were editions does not name one.
    edition: int = FIRST_EDITION

    def compile(self) -> Checked:
        return compile_rules(self.bundle, self.reference, self.players, self.settings, self.variants, self.edition)

    def __getstate__(self) -> dict[str, object]:
        return asdict(self, recurse=False)

    def __setstate__(self, state: dict[str, object]) -> None:
        for name, value in {"edition": FIRST_EDITION, **state}.items():
            object.__setattr__(self, name, value)


@frozen(eq=False, repr=False)
class Checked:
    """A program with what it was made from, and what was learnt on the way."""

    program: Program
    rules: Rules
    index: Index
    stack: Stack
    warnings: tuple[Diagnostic, ...]
    recipe: Recipe
    display: Display
    late_values: LateValues

    def warnings_of(self, occurrences: Sequence[Occurrence]) -> list[Diagnostic]:
        """For what `late_values` has recorded."""
        return misread_values(occurrences, self.rules, self.program)


@frozen(eq=False, repr=False)
class Analysis:
    """All that could be learnt of rules that may hold mistakes. `checked` is None if they do."""

    diagnostics: tuple[Diagnostic, ...]
    stack: Stack | None = None
    index: Index | None = None
    checked: Checked | None = None


def analyse(
    finder: Finder,
    reference: str,
    players: int | None = None,
    settings: Mapping[str, object] | None = None,
    variants: Sequence[str] = (),
    edition: int = LATEST_EDITION,
) -> Analysis:
    """Raises SettingError for a wrong player count, option or variant; any mistake in the rules is in the result."""
    display, problems = None, list[Diagnostic]()
    try:
        with limits.room_to_recurse():
            stack = gather(finder, reference, variants)
            problems += stack.problems
            rules = merge(stack.layers, stack.tables, problems)
            unread = frozenset().union(*(file.unread for file in stack.files.values()))
            program, context = check(rules, stack.game, players, settings or {}, problems, unread, edition)
            program = program and _analysed(program, problems)
            if program:
                with suppress(GiveUp):
                    display = check_display(context, program, require_visible, stack.translations)
            index = context.symbols.index(stack.files.values())
            if program:
                problems += find_warnings(rules, index, program)
                problems += stack.translations.unused(stack.untranslated.values()) if stack.translations else ()
                problems += misread_values(index.occurrences, rules, program)
                problems += turn_order_surprises(rules, index, program)
    except SettingError:
        # A line that is wrong may be the very one that would allow the setting.
        if not problems:
            raise
        return Analysis(_in_reading_order(problems, list(stack.bundle.texts)), stack)
    except RulesError as error:
        return Analysis(error.diagnostics)
    found = _in_reading_order([*stack.warnings, *rules.warnings, *problems], list(stack.bundle.texts))
    if program is None or display is None or any(each.severity == "error" for each in found):
        return Analysis(found, stack, index)
    as_given = {str(key): as_text(value) for key, value in (settings or {}).items()}
    recipe = Recipe(stack.bundle, reference, len(program.players.names), as_given, tuple(variants), edition)
    checked = Checked(program, rules, index, stack, found, recipe, display, LateValues(context))
    return Analysis(found, stack, index, checked)


def _analysed(program: Program, problems: list[Diagnostic]) -> Program | None:
    """Secrets are followed only through a program that has no cycle."""
    try:
        program = with_windows_opened(program)
        refuse_cycles(program)
    except RulesError as error:
        problems += error.diagnostics
        return None
    return check_secrecy(program, problems)


def _in_reading_order(problems: list[Diagnostic], files: list[str]) -> tuple[Diagnostic, ...]:
    def place(problem: Diagnostic) -> tuple[int, int]:
        name = problem.span.source.name
        return files.index(name) if name in files else -1, problem.span.start

    return tuple(sorted(problems, key=place))


def compile_rules(
    finder: Finder,
    reference: str,
    players: int | None = None,
    settings: Mapping[str, object] | None = None,
    variants: Sequence[str] = (),
    edition: int = LATEST_EDITION,
) -> Checked:
    analysis = analyse(finder, reference, players, settings, variants, edition)
    if analysis.checked is None:
        raise RulesError([each for each in analysis.diagnostics if each.severity == "error"])
    return analysis.checked
