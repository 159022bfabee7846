"""The ways in which one file can be played: at each number of players, and with each of its variants."""

from __future__ import annotations

import os
import shlex
from collections.abc import Sequence

from attrs import Factory, evolve, frozen

from rulesrun.loading import PathLike, load
from rulesrun_dsl import syntax as s
from rulesrun_dsl.diagnostics import listed
from rulesrun_dsl.layers import Stack
from rulesrun_interpreter.game import Game


@frozen
class Setup:
    """What the user asked for. No `players` means every count; no `variants`, each of the file's own too."""

    game: str
    players: int | None = None
    settings: dict[str, str] = Factory(dict)
    variants: tuple[str, ...] = ()

    def load(self, *, trace: bool = False) -> Game:
        return load(self.game, self.players, self.settings, self.variants, trace=trace)

    def at_each_count(self, allowed: Sequence[int]) -> list[Setup]:
        return [evolve(self, players=count) for count in allowed] if self.players is None else [self]

    def with_each_variant(self, stack: Stack) -> list[Setup]:
        blocks = [] if self.variants else [node for node in first_file(stack).body if isinstance(node, s.Variant)]
        return [evolve(self, variants=(block.name.text,)) for block in blocks]


def first_file(stack: Stack) -> s.File:
    """The file that the user named."""
    return next(iter(stack.files.values()))


def in_words(players: int, variants: Sequence[str]) -> str:
    named = f" and the variant{'s' * (len(variants) > 1)} {listed(variants, 'and')}" if variants else ""
    return counted(players, "player") + named


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def quoted(path: PathLike) -> str:
    """As it must be typed in a command."""
    return f'"{path}"' if os.name == "nt" else shlex.quote(os.fspath(path))
