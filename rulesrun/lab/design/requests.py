"""What the user has asked for, and the study that it comes to once the rest is chosen."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from attrs import evolve, frozen

from rulesrun.lab.design import effort
from rulesrun.lab.design.arms import Arm, Method, Seats, Study, study_of
from rulesrun.lab.design.defaults import MAX_MOVES, SEED
from rulesrun_dsl.diagnostics import wrong_setting
from rulesrun_interpreter.game import Game

_TIME = re.compile(r"(\d{1,6}(?:\.\d+)?) *(s|sec|m|min|h|)")
_UNITS = {"m": 60, "min": 60, "h": 3600}
UNTIL_THE_CLOCK_STOPS = 10**9
# Of the clock's time. The rest is for the checks.
_MAIN_SHARE = 0.85
# One game that never ends costs as much as a hundred that do.
_STOPPED_DECISIONS = 10 * MAX_MOVES


@frozen
class Request:
    """Whatever is None is left to the lab. `seconds` are by the clock."""

    seats: Seats | None = None
    games: int | None = None
    rotate: bool = False
    seed: int = SEED
    max_moves: int = MAX_MOVES
    seconds: float | None = None

    def players(self, asked: int | None) -> int | None:
        return self.seats.players(asked) if self.seats else asked

    def allowance(self, usual: float, width: int) -> float:
        """In counted seconds, for so many processes."""
        return usual if self.seconds is None else self.seconds * width

    def method(self, game: Game, cores: float) -> Method:
        """For an arm that has so many cores, or so much of one, for the clock's time."""
        seconds = None if self.seconds is None else self.seconds * cores
        return Method(self.seats or Seats((effort.default_bot(game, seconds),)), self.rotate, self.seed, self.max_moves)

    def limited(self, study: Study, share: float = 1.0) -> Study:
        """It ends with its share of the clock's time, and early if many of its games never end."""
        searches = any(effort.simulations_of(bot) for arm in study.arms for bot in arm.bots)
        return evolve(
            study,
            seconds=self.seconds and self.seconds * share,
            patience=_STOPPED_DECISIONS if searches and self.games is None else None,
        )

    def study(self, title: str, rules: Mapping[str, Game], measures: Sequence[str] = (), width: int = 1) -> Study:
        """An arm for each of these rules. The first is the baseline, and chooses the bot."""
        loaded = list(rules.values())
        method = self.method(loaded[0], _MAIN_SHARE * width / len(loaded))
        games = self.games or (
            UNTIL_THE_CLOCK_STOPS if self.seconds else effort.default_games(loaded, method.seats.bots)
        )
        arms = [Arm(name, game, method, games) for name, game in rules.items()]
        return self.limited(study_of(title, arms, measures), _MAIN_SHARE)


def seconds_of(text: str | None) -> float | None:
    if text is None:
        return None
    if not (found := _TIME.fullmatch(text.strip().lower())) or not float(found[1]):
        raise wrong_setting(f"`--time {text}` is not a length of time", "Write it as in `30s`, `5m` or `1.5h`.")
    return float(found[1]) * _UNITS.get(found[2], 1)
