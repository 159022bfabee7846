"""The stages of the language in order: files, variants, names and types, secrecy."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress

from attrs import frozen

from rulesrun_dsl import limits
from rulesrun_dsl.analysis.secrecy.flow import check_secrecy
from rulesrun_dsl.analysis.warnings import find_warnings
from rulesrun_dsl.checker.context import GiveUp, World
from rulesrun_dsl.checker.declarations.options import as_text
from rulesrun_dsl.checker.display import Display, check_display
from rulesrun_dsl.checker.program import check
from rulesrun_dsl.diagnostics import Diagnostic, RulesError, SettingError
from rulesrun_dsl.files import Bundle, Finder
from rulesrun_dsl.merging.layers import Stack, gather
from rulesrun_dsl.merging.variants import merge
from rulesrun_dsl.model.program import Program


@frozen
class Recipe:
    """What a game was loaded from, as plain data: it loads the same after its files are edited or gone."""

    bundle: Bundle
    reference: str
    players: int
    settings: dict[str, str]
    variants: tuple[str, ...]

    def compile(self) -> Checked:
        return compile_rules(self.bundle, self.reference, self.players, self.settings, self.variants)


@frozen(eq=False, repr=False)
class Checked:
    """A program with what it was made from. `world` can check a value written later, in an example or at the table."""

    program: Program
    world: World
    stack: Stack
    warnings: tuple[Diagnostic, ...]
    recipe: Recipe
    display: Display


@frozen(eq=False, repr=False)
class Analysis:
    """All that could be learnt of rules that may hold mistakes. `program` is None if they do."""

    diagnostics: tuple[Diagnostic, ...]
    program: Program | None = None
    world: World | None = None
    stack: Stack | None = None
    display: Display | None = None


def analyse(
    finder: Finder,
    reference: str,
    players: int | None = None,
    settings: Mapping[str, object] | None = None,
    variants: Sequence[str] = (),
) -> Analysis:
    """Raises SettingError for a wrong player count, option or variant; any mistake in the rules is in the result."""
    display = None
    try:
        with limits.room_to_recurse():
            stack = gather(finder, reference, variants)
            problems = list(stack.problems)
            rules = merge(stack.layers, problems)
            unread = frozenset().union(*(file.unread for file in stack.files.values()))
            program, world = check(rules, stack.game, players, settings or {}, problems, unread)
            if program:
                program = check_secrecy(program, problems)
                with suppress(GiveUp):
                    display = check_display(world, program)
                problems += find_warnings(stack, world, program)
    except SettingError:
        raise
    except RulesError as error:
        return Analysis(error.diagnostics)
    order = list(stack.files)
    problems.sort(
        key=lambda each: (order.index(name) if (name := each.span.source.name) in order else -1, each.span.start)
    )
    failed = any(problem.severity == "error" for problem in problems)
    return Analysis(tuple(problems), None if failed else program, world, stack, display)


def compile_rules(
    finder: Finder,
    reference: str,
    players: int | None = None,
    settings: Mapping[str, object] | None = None,
    variants: Sequence[str] = (),
) -> Checked:
    analysis = analyse(finder, reference, players, settings, variants)
    if analysis.program is None or analysis.world is None or analysis.stack is None or analysis.display is None:
        raise RulesError([each for each in analysis.diagnostics if each.severity == "error"])
    as_given = {str(key): as_text(value) for key, value in (settings or {}).items()}
    recipe = Recipe(analysis.stack.bundle, reference, len(analysis.program.players.names), as_given, tuple(variants))
    return Checked(analysis.program, analysis.world, analysis.stack, analysis.diagnostics, recipe, analysis.display)
