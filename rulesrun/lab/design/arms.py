"""An arm is one game, with its settings and its bots, to be played many times."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from attrs import Factory, frozen

from rulesrun.bots import make_bot, parse_seats
from rulesrun.bots.from_file import FileSpec
from rulesrun.lab.design.defaults import AS_IS, MAX_MOVES, SEED
from rulesrun.lab.design.goals import Goal
from rulesrun.lab.design.measures import Measure, Ratios, chosen, measures_of, trial_measures
from rulesrun_dsl.diagnostics import Diagnostic, wrong_setting
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.runtime.chance import stream

_FIRST_GAME = 6


@frozen
class Seats:
    """A bot for each seat, or one for all. A bot from a file carries the file's text with it."""

    bots: tuple[str, ...]

    @staticmethod
    def parse(text: str | Sequence[str], folder: Path | None = None) -> Seats:
        bots = parse_seats(text if isinstance(text, str) else ",".join(text), folder)
        for bot in bots:
            make_bot(bot)
        return Seats(tuple(bots))

    @property
    def files(self) -> list[FileSpec]:
        return [bot for bot in self.bots if isinstance(bot, FileSpec)]

    def players(self, asked: int | None) -> int | None:
        """The number of players that these seats imply. One bot alone fills any number of seats."""
        if len(self.bots) == 1:
            return asked
        if asked not in (None, len(self.bots)):
            raise wrong_setting(
                f"{len(self.bots)} bots are named for {asked} players", "Name one bot for each seat, or one for all."
            )
        return len(self.bots)


@frozen
class Method:
    """How an arm's games are played and measured. Two arms that share it meet the same deals and the same bots.

    A trial measures only how the first bot fares, as it moves round the table.
    """

    seats: Seats
    rotate: bool = False
    seed: int = SEED
    max_moves: int = MAX_MOVES
    ratios: Ratios = Factory(dict)
    is_trial: bool = False

    def seed_of(self, number: int) -> int:
        """Runs from neighbouring seeds share no games."""
        return (stream(self.seed, _FIRST_GAME) >> 32) + number

    def bots_of(self, number: int, players: int) -> list[str]:
        bots = self.seats.bots
        return [bots[(seat - number * self.rotate) % len(bots)] for seat in range(players)]


@frozen(eq=False)
class Arm:
    name: str
    game: Game
    method: Method
    games: int = 0

    @property
    def bots(self) -> list[str]:
        return [*map(str, self.method.bots_of(0, self.game.players))]

    @cached_property
    def measures(self) -> list[Measure]:
        if self.method.is_trial:
            return trial_measures(self.game)
        return measures_of(self.game, self.bots, self.method.ratios)


@frozen
class Study:
    """In each group, the first arm is the baseline of the others. `chosen` are the measures that were asked for.

    It ends early after `seconds` by the clock, or once the games that were stopped have taken `patience` decisions.
    """

    title: str
    groups: tuple[tuple[Arm, ...], ...]
    chosen: tuple[str, ...] = ()
    warnings: tuple[Diagnostic, ...] = ()
    seconds: float | None = None
    patience: int | None = None
    goal: Goal | None = None

    @property
    def arms(self) -> list[Arm]:
        return [arm for group in self.groups for arm in group]

    @property
    def games(self) -> int:
        """Of all arms together."""
        return sum(arm.games for arm in self.arms)


def study_of(title: str, arms: Sequence[Arm], measures: Sequence[str] = ()) -> Study:
    return Study(title, (tuple(arms),), tuple(chosen(measures, measure_names(arms))))


def measure_names(arms: Sequence[Arm]) -> list[str]:
    return list(dict.fromkeys(measure.name for arm in arms for measure in arm.measures))


def title_of(game: Game) -> str:
    name = change_name(game.recipe.settings, game.recipe.variants)
    return game.title if name == AS_IS else f"{game.title} with {name}"


def change_name(settings: dict[str, str], variants: Sequence[str]) -> str:
    """What an arm is called when nobody has named it."""
    parts = [Path(variant).stem for variant in variants] + [f"{name}={value}" for name, value in settings.items()]
    return " ".join(parts) or AS_IS
