"""All of `rulesrun check` for one file: its errors and warnings, in every way that it can be played."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from attrs import Factory, define, evolve

from rulesrun.loading import disk, reference_to
from rulesrun.testing.setups import Setup, first_file, in_words
from rulesrun_dsl import syntax as s
from rulesrun_dsl.compiler import Analysis, analyse
from rulesrun_dsl.diagnostics import Diagnostic, RulesError, SettingError
from rulesrun_dsl.layers import Stack
from rulesrun_dsl.source import Span
from rulesrun_dsl.syntax.nodes import descendants
from rulesrun_interpreter.examples import run_examples
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.moves import IllegalMove
from rulesrun_interpreter.reading import Reader
from rulesrun_interpreter.words import PLAIN


@define
class Mistakes:
    """A library can only be read for its syntax: its names mean something in a game that uses it."""

    setup: Setup
    is_library: bool = False
    _found: dict[object, Diagnostic] = Factory(dict)

    @property
    def diagnostics(self) -> list[Diagnostic]:
        files = list(dict.fromkeys(each.span.source.name for each in self._found.values()))
        return sorted(self._found.values(), key=lambda each: (files.index(each.span.source.name), each.span.start))

    def of(self, severity: str) -> list[Diagnostic]:
        return [each for each in self.diagnostics if each.severity == severity]

    def add(self, diagnostics: Iterable[Diagnostic], note: str = "") -> None:
        """One mistake is worded with other numbers for each count of players, and is still one mistake."""
        for each in diagnostics:
            key = (each.span.source.name, each.span.start, re.sub(r"[0-9]+", "", each.title))
            self._found.setdefault(key, evolve(each, notes=(*each.notes, note)) if note else each)


def find_mistakes(setup: Setup) -> Mistakes:
    """Raises SettingError for a wrong name, player count, option or variant."""
    mistakes, opened = Mistakes(setup), Stack(disk())
    try:
        mistakes.is_library = opened.open(reference_to(setup.game))[1].kind == "library"
    except SettingError:
        raise
    except RulesError as error:
        mistakes.add([*opened.problems, *error.diagnostics])
        return mistakes
    if mistakes.is_library:
        mistakes.add(opened.problems)
        return mistakes
    first, game = _analysed(setup)
    mistakes.add(first.diagnostics)
    # Each variant of rules that are wrong would only be wrong in the same ways, or in ways that follow from those.
    if game is None or first.stack is None:
        return mistakes
    for other in setup.at_each_count(game.program.player_range)[1:]:
        mistakes.add(_analysed(other)[0].diagnostics, f"With {in_words(other.players or 0, other.variants)}.")
    for variant in setup.with_each_variant(first.stack):
        block = first.stack.variants[variant.variants[0]]
        for other in variant.at_each_count(game.program.player_range):
            mistakes.add(_of_variant(other, block), f"With {in_words(other.players or 0, other.variants)}.")
    mistakes.add(_in_examples(game))
    return mistakes


def _analysed(setup: Setup) -> tuple[Analysis, Game | None]:
    """Some mistakes show only when the rules are lowered, or when the setup is run."""
    analysis = analyse(disk(), reference_to(setup.game), setup.players, setup.settings, setup.variants)
    if analysis.program is None:
        return analysis, None
    try:
        game = setup.load()
        game.start(seed=0)
    except RulesError as error:
        return evolve(analysis, diagnostics=(*analysis.diagnostics, *error.diagnostics)), None
    return analysis, game


def _of_variant(setup: Setup, block: s.Variant) -> list[Diagnostic]:
    """What a variant leaves unused in the game is no mistake of the game's, so only its own lines get warnings."""
    try:
        found = _analysed(setup)[0].diagnostics
    except SettingError:
        return []  # It does away with an option that was set, or with this number of players.
    return [each for each in found if each.severity == "error" or _is_inside(each.span, block)]


def _is_inside(span: Span, node: s.Node) -> bool:
    end = max(each.span.end for each in descendants(node))
    return span.source.name == node.span.source.name and node.span.start <= span.start <= end


def _in_examples(game: Game) -> Iterator[Diagnostic]:
    """An example that is well written, and expects what does not happen, is for `rulesrun test` to report."""
    examples = [node for node in first_file(game.checked.stack).body if isinstance(node, s.Example)]
    for example, result in zip(examples, run_examples(game), strict=True):
        yield from (each for each in result.failures if not _is_unmet_expectation(each))
        if result.state:
            yield from _unreadable_moves(result.state.game, example)


def _is_unmet_expectation(failure: Diagnostic) -> bool:
    return failure.title.endswith("is refused") or any(note.startswith("expected:") for note in failure.notes)


def _unreadable_moves(game: Game, example: s.Example) -> Iterator[Diagnostic]:
    """Those that are legal in no position. A move that an example expects to be refused may well be nonsense."""
    for line in example.body:
        moves = [line.move] if isinstance(line, s.Play) else line.moves if isinstance(line, s.OnlyMoves) else []
        for move in moves:
            try:
                Reader(game.program, PLAIN).readings(move.value, list(game.program.actions))
            except IllegalMove as refusal:
                yield Diagnostic(f"`{move.value}` is not a move of this game", move.span, str(refusal))
