"""Play Finca and Frank's Zoo at random, and compare the figures with those of separate implementations.

    python scripts/random_play_figures.py [--games 1000] [--seed 0] [GAME ...]

Every game must end with every piece still there, and every mean must agree within sampling error. The exit status
is 1 if not.
"""

import argparse
import math
import statistics
import sys
from collections.abc import Iterator
from typing import NamedTuple

import rulesrun
from rulesrun.testing.pieces import check_conservation
from rulesrun.testing.random_games import play_at_random

MAX_MOVES = 10_000
# 18 figures are compared at once: chance alone takes one of them this far about once in a hundred runs.
MOST_ERRORS = 3.5


class Reference(NamedTuple):
    """`rounding` is half of the last digit given."""

    mean: float
    rounding: float


def row(decisions: int, score: float, hands: float | None = None) -> dict[str, Reference]:
    figures = {"decisions": Reference(decisions, 0.5), "score": Reference(score, 0.05)}
    return figures | ({"hands": Reference(hands, 0.05)} if hands else {})


REFERENCE_GAMES = {"finca": 3_000, "frankszoo": 1_000}
REFERENCES = {
    "finca": {2: row(114, 59.6), 3: row(125, 43.1), 4: row(142, 34.8)},
    "frankszoo": {4: row(543, 19.6, 4.5), 5: row(550, 19.9, 3.9), 6: row(551, 17.9, 3.2), 7: row(574, 18.9, 3.0)},
}


class Figure(NamedTuple):
    """`errors` is how many standard errors lie between the mean and the nearest value that rounds to the reference."""

    name: str
    mean: float
    deviation: float
    reference: float
    errors: float

    @property
    def agrees(self) -> bool:
        return self.errors <= MOST_ERRORS


def measured(game: rulesrun.Game, seed: int, count_hands: bool) -> dict[str, float]:
    played = play_at_random(game, seed, MAX_MOVES, narrating=count_hands)
    if played.error:
        raise played.error
    state = played.last
    if state is None or not state.over:
        raise RuntimeError(f"{game} has not ended after {MAX_MOVES} moves of seed {seed}")
    check_conservation(state)
    figures = {"decisions": state.decisions, "score": statistics.mean(state.scores)}
    if count_hands:
        figures["hands"] = sum((event.kind, event.name) == ("phase", "round") for event in state.events(0))
    return figures


def compared(name: str, game: rulesrun.Game, games: int, seed: int = 0) -> Iterator[Figure]:
    references = REFERENCES[name][game.players]
    rows = [measured(game, seed + number, "hands" in references) for number in range(games)]
    for figure, (reference, rounding) in references.items():
        values = [each[figure] for each in rows]
        mean, deviation = statistics.mean(values), statistics.stdev(values)
        # A small sample may hold a single value; it still cannot show a share finer than one game.
        error = max(deviation * math.sqrt(1 / games + 1 / REFERENCE_GAMES[name]), 1 / games)
        yield Figure(figure, mean, deviation, reference, max(0.0, abs(mean - reference) - rounding) / error)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="GAME", help="finca or frankszoo (default: both)")
    parser.add_argument("--games", type=int, default=1_000, help="games at each player count")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first game")
    given = parser.parse_args()
    if given.games < 2 or not set(given.names) <= set(REFERENCES):
        parser.error("give at least 2 games, of finca or frankszoo")
    agreed = True
    print(f"{'game':<11}{'players':<9}{'figure':<11}{'mean':>8}{'sd':>8}{'reference':>11}{'errors off':>12}")
    for name in given.names or REFERENCES:
        for players in REFERENCES[name]:
            for each in compared(name, rulesrun.load(name, players), given.games, given.seed):
                numbers = f"{each.mean:8.2f}{each.deviation:8.2f}{each.reference:11g}{each.errors:12.1f}"
                print(f"{name:<11}{players:<9}{each.name:<11}{numbers}{'' if each.agrees else '  DIFFERS'}", flush=True)
                agreed &= each.agrees
    print(f"All {given.games:,} games at each player count ended, and kept every piece.")
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
