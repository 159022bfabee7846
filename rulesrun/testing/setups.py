"""The ways in which one file can be played: at each number of players, and with each of its variants."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from attrs import Factory, evolve, frozen

from rulesrun.loading import load
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.options import as_text
from rulesrun_dsl.compiler import compile_rules
from rulesrun_dsl.english import counted, listed, noun_for
from rulesrun_dsl.merging.layers import Stack
from rulesrun_interpreter.examples.runner import ExampleResult, run_example
from rulesrun_interpreter.game import Game


@frozen
class Setup:
    """What the user asked for. No `players` means every count; no `variants`, each of the file's own too."""

    game: str
    players: int | None = None
    settings: dict[str, str] = Factory(dict)
    variants: tuple[str, ...] = ()

    def load(self, *, optimise: bool = True, trace: bool = False) -> Game:
        return load(self.game, self.players, self.settings, self.variants, optimise=optimise, trace=trace)

    def at_each_count(self, allowed: Sequence[int]) -> list[Setup]:
        return [evolve(self, players=count) for count in allowed] if self.players is None else [self]

    def with_each_variant(self, file: s.File) -> list[tuple[Setup, s.Variant]]:
        blocks = [] if self.variants else [node for node in file.body if isinstance(node, s.Variant)]
        return [(evolve(self, variants=(block.name.text,)), block) for block in blocks]


class Loads:
    """One file under other settings. Loading is most of the time that testing takes, so each is loaded once."""

    def __init__(self, first: Game) -> None:
        self.first, self._games = first, [first]

    def load(self, players: int | None, settings: Mapping[str, object], variants: Sequence[str]) -> Game:
        asked = ({name: as_text(value) for name, value in settings.items()}, tuple(variants))
        for game in self._games:
            count = game.program.player_range[0] if players is None else players
            if (game.recipe.settings, game.recipe.variants) == asked and game.players == count:
                return game
        recipe = self.first.recipe
        checked = compile_rules(recipe.bundle, recipe.reference, players, settings, variants)
        self._games.append(Game(checked, optimise=self.first.optimise, trace=self.first.trace))
        return self._games[-1]

    def examples(self) -> Iterator[tuple[s.Example, ExampleResult]]:
        for node in first_file(self.first.checked.stack).body:
            if isinstance(node, s.Example):
                yield node, run_example(node, self.load)


def first_file(stack: Stack) -> s.File:
    """The file that the user named."""
    return next(iter(stack.files.values()))


def in_words(players: int, variants: Sequence[str]) -> str:
    named = f" and the {noun_for(len(variants), 'variant')} {listed(variants, 'and')}" if variants else ""
    return counted(players, "player") + named
