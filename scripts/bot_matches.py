"""Measure how often a bot wins, with seats rotated. Game n has the seed n, so every run gives the same figures."""

import argparse
import math
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial

from attrs import frozen

import rulesrun
from rulesrun.bots import decide, make_bot
from rulesrun.lab.analysis.stats import Column, Sums, estimate

OPENSPIEL = "openspiel"
load = cache(rulesrun.load)


@frozen
class Match:
    game: str
    rival: str
    target: float | None = None


TARGETS = [
    Match("finca", "random", 0.95),
    Match("finca", "greedy", 0.85),
    Match("frankszoo", "random", 0.60),
    Match("connect_four", OPENSPIEL, 0.45),
]


class OpenSpielMcts:
    """OpenSpiel's C++ search on its own connect four, with its solver and the settings of its `mcts` example."""

    def __init__(self, simulations, seed):
        import pyspiel

        self.game = pyspiel.load_game("connect_four")
        rollouts = pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed)
        self.bot = pyspiel.MCTSBot(self.game, rollouts, 2.0, simulations, 1000, solve=True, seed=seed, verbose=False)

    def choose(self, decision):
        state = self.game.new_initial_state()
        for event in decision.events:
            if event.kind == "played":
                state.apply_action(int(str(event.move).split()[1]) - 1)
        return f"drop {self.bot.step(state) + 1}"


def play_game(match, spec, seed):
    """What one game counts for the bot, 1 for a win and 1/k for a tie among k; and the CPU seconds that it took."""
    game, rival, started = load(match.game), match.rival, time.process_time()
    own, seat = make_bot(spec), seed % game.players
    bots = [
        OpenSpielMcts(getattr(own, "simulations", 200), seed) if rival == OPENSPIEL else make_bot(rival)
        for _ in range(game.players)
    ]
    bots[seat] = own
    state = game.start(seed)
    while not state.over:
        state.apply(decide(bots[state.to_move], state, seed))
    return state.verdict.share * (seat in state.winners), time.process_time() - started


def play(match, spec, seeds, run_each):
    game, spent = load(match.game), 0.0
    sums, whole = Sums(), math.lcm(*range(1, game.players + 1))
    for share, seconds in run_each(partial(play_game, match, spec), seeds):
        sums.add_games(Column([round(whole * share)], [whole]))
        spent += seconds
        if sums.games % 20 == 0:
            print(f"  {match.game}: {float(sums.ratio):.1%} of {sums.games}", file=sys.stderr, flush=True)
    found = estimate(sums, is_share=True)
    is_met = match.target is None or found.value >= match.target
    target = "" if match.target is None else f"; target {match.target:.0%} {'met' if is_met else 'MISSED'}"
    print(
        f"{match.game}, {spec} against {match.rival}: {found.value:.1%} "
        f"({found.interval[0]:.1%} to {found.interval[1]:.1%}) of {sums.games} games, "
        f"{spent / sums.games:.2f} s a game{target}",
        flush=True,
    )
    return is_met


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matches", nargs="*", metavar="GAME/RIVAL", help="as `hex/greedy` (default: the four targets)")
    parser.add_argument("--bot", default="mcts:200", help="the bot to measure (default: %(default)s)")
    parser.add_argument("--games", type=int, default=200, help="how many a match (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="the first game's seed (default: %(default)s)")
    parser.add_argument("--jobs", type=int, default=1, help="how many processes (default: %(default)s)")
    arguments = parser.parse_args()
    known = {f"{match.game}/{match.rival}": match for match in TARGETS}
    if min(arguments.games, arguments.jobs) < 1 or not all("/" in name for name in arguments.matches):
        parser.error("--games and --jobs must be at least 1, and a match is written GAME/RIVAL")
    matches = [known.get(name) or Match(*name.rsplit("/", 1)) for name in arguments.matches or known]
    if any(match.rival == OPENSPIEL and match not in TARGETS for match in matches):
        parser.error(f"`{OPENSPIEL}` plays only connect_four")
    seeds = range(arguments.seed, arguments.seed + arguments.games)
    try:
        with ProcessPoolExecutor(arguments.jobs) as pool:
            met = [play(match, arguments.bot, seeds, pool.map if arguments.jobs > 1 else map) for match in matches]
    except rulesrun.RulesError as error:
        sys.exit(str(error))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
