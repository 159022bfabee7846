"""All of `rulesrun check` for one file: its errors and warnings, in every way that it can be played."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from attrs import Factory, define, evolve

from rulesrun.loading import disk, reference_to
from rulesrun.testing.setups import Loads, Setup, in_words
from rulesrun_dsl import syntax as s
from rulesrun_dsl.compiler import analyse
from rulesrun_dsl.diagnostics import Diagnostic, RulesError, SettingError
from rulesrun_dsl.merging.layers import Stack
from rulesrun_dsl.source import Span
from rulesrun_dsl.syntax.nodes import descendants
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.play.compiled import CompiledGame
from rulesrun_interpreter.text.moves import IllegalMove
from rulesrun_interpreter.text.reading import Reader
from rulesrun_interpreter.text.words import PLAIN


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
        file, header = opened.open(reference_to(setup.game))
    except SettingError:
        raise
    except RulesError as error:
        mistakes.add([*opened.problems, *error.diagnostics])
        return mistakes
    if header.kind == "library":
        mistakes.is_library = True
        mistakes.add([*opened.warnings, *opened.problems])
        return mistakes
    found, game = _loaded(setup)
    mistakes.add(found)
    if game is None:
        # Any more that a variant brings out in the rest of the rules would only follow from what is wrong there.
        for variant, block in setup.with_each_variant(file):
            mistakes.add(each for each in _of_variant(variant, block) if _is_inside(each.span, block))
        return mistakes
    counts = game.program.player_range
    for other in setup.at_each_count(counts)[1:]:
        mistakes.add(_loaded(other)[0], f"With {in_words(other.players or 0, other.variants)}.")
    for variant, block in setup.with_each_variant(file):
        for other in variant.at_each_count(sorted({counts[0], counts[-1]})):
            mistakes.add(_of_variant(other, block), f"With {in_words(other.players or 0, other.variants)}.")
    mistakes.add(_in_examples(game))
    return mistakes


def _loaded(setup: Setup) -> tuple[list[Diagnostic], Game | None]:
    """Some mistakes show only when the setup is run, and with the passes of play: they decide how steps are counted."""
    try:
        game = setup.load()
        game.start(seed=0)
    except SettingError:
        raise
    except RulesError as error:
        # An error comes without the warnings.
        analysis = analyse(disk(), reference_to(setup.game), setup.players, setup.settings, setup.variants)
        return [*analysis.diagnostics, *error.diagnostics], None
    return list(game.warnings), game


def _of_variant(setup: Setup, block: s.Variant) -> list[Diagnostic]:
    """What a variant leaves unused in the game is no mistake of the game's, so only its own lines get warnings."""
    try:
        found = _loaded(setup)[0]
    except SettingError:
        return []  # It does away with an option that was set, or with this number of players.
    return [each for each in found if each.severity == "error" or _is_inside(each.span, block)]


def _is_inside(span: Span, node: s.Node) -> bool:
    end = max(each.span.end for each in descendants(node))
    return span.source.name == node.span.source.name and node.span.start <= span.start <= end


def _in_examples(game: Game) -> Iterator[Diagnostic]:
    """An example that is well written, and expects what does not happen, is for `rulesrun test` to report."""
    for example, result in Loads(game).examples():
        yield from (each for each in result.failures if not _is_unmet_expectation(each))
        yield from result.warnings
        if result.state:
            yield from _unreadable_moves(result.state.game, example)


def _is_unmet_expectation(failure: Diagnostic) -> bool:
    return failure.title.endswith("is refused") or any(note.startswith("expected:") for note in failure.notes)


def _unreadable_moves(game: CompiledGame, example: s.Example) -> Iterator[Diagnostic]:
    """Those that are legal in no position. A move that an example expects to be refused may well be nonsense."""
    for line in example.body:
        moves = [line.move] if isinstance(line, s.Play) else line.moves if isinstance(line, s.OnlyMoves) else []
        for move in moves:
            try:
                Reader(game.program, PLAIN).readings(move.value, list(game.program.actions))
            except IllegalMove as refusal:
                yield Diagnostic(f"`{move.value}` is not a move of this game", move.span, str(refusal))
