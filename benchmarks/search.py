"""The search: its cost and strength beside the first release's, its strength beside OpenSpiel's, and its memory."""

from __future__ import annotations

import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from statistics import fmean

import rulesrun
from benchmarks.against import FROZEN, ROOT, checkout_of, worker
from benchmarks.timing import table
from rulesrun.bots import decide, make_bot

FIRST_RELEASE = "2d2ba24"
BOT = "mcts:200"
ROWS = ["cost", "finca", "frankszoo", "connect_four", "openspiel/connect_four", "openspiel/hex", "memory"]
_THEIR_SIMULATIONS = 1_000


def measure(parts: list[str], games: int) -> None:
    rows = []
    with checkout_of(FIRST_RELEASE) as folder, worker(folder, "search") as then, worker(ROOT, "search") as now:
        for part in parts:
            if part == "cost":
                rows.append(_cost(then, now))
            elif part == "memory":
                rows.append(_memory(now))
            elif part.startswith("openspiel"):
                rows.append(_against_openspiel(part.removeprefix("openspiel/"), games))
            else:
                rows.append(_against_release(then, part, games))
    table("The search", ["What", "Measured", "Target"], rows)


def _ask(process: subprocess.Popen[str], work: Callable[..., object], *arguments: object):
    assert process.stdin and process.stdout
    print(json.dumps([work.__name__, *arguments]), file=process.stdin, flush=True)
    return json.loads(process.stdout.readline())


def _share(wins: list[float]) -> str:
    """With Wilson's 95% interval, which is a little wide where some games are ties."""
    share, games, z = fmean(wins), len(wins), 1.96
    middle, half = share + z**2 / (2 * games), z * (share * (1 - share) / games + z**2 / (4 * games**2)) ** 0.5
    low, high = ((middle + sign * half) / (1 + z**2 / games) for sign in (-1, 1))
    return f"{share:.0%} ({low:.0%} to {high:.0%}) of {games} games"


def _cost(then: subprocess.Popen[str], now: subprocess.Popen[str]) -> list[str]:
    rounds = [(_ask(then, timed, seed, 1), _ask(now, timed, 10 * seed, 10)) for seed in range(7)]
    # The first round loads and compiles.
    old, new = map(fmean, zip(*rounds[1:], strict=True))
    return [f"A game of Finca between `{BOT}` bots", f"{old / new:.0f}× cheaper ({new:.3f} s, {old:.1f} s)", "40×"]


def _against_release(then: subprocess.Popen[str], name: str, games: int) -> list[str]:
    """The two searches take every other seat, and each deal is played both ways round."""
    game, bot, wins = _load(name), make_bot(BOT), []
    for number in range(games):
        seed, side = divmod(number, 2)
        state, unsent = game.start(seed), []
        _ask(then, started, name, seed)
        while not state.over:
            if state.to_move % 2 == side:
                move = str(decide(bot, state, seed))
            else:
                move, unsent = _ask(then, answer, unsent), []
            state.apply(move)
            unsent.append(move)
        wins.append(state.verdict.share * sum(seat % 2 == side for seat in state.winners))
        if side:
            print(f"  {name}: {_share(wins)}", file=sys.stderr, flush=True)
    return [f"`{name}`: wins against the first release's `{BOT}`", _share(wins), "45%"]


def _against_openspiel(name: str, games: int) -> list[str]:
    """Our budget is set again after each game, so that both sides come to use the same processor time."""
    import pyspiel

    ours, theirs, simulations = rulesrun.load(name), pyspiel.load_game(name), _THEIR_SIMULATIONS
    decide(make_bot(BOT), ours.start(0), 0)
    wins, seconds, budgets = [], [0.0, 0.0], 0
    for seed in range(games):
        state, twin, bot = ours.start(seed), theirs.new_initial_state(), make_bot(f"mcts:{simulations}")
        rollouts = pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed)
        rival = pyspiel.MCTSBot(theirs, rollouts, 2.0, _THEIR_SIMULATIONS, 1000, solve=True, seed=seed, verbose=False)
        # Both list the first moves in the order of the cells or columns.
        texts = [*map(str, state.moves())]
        while not state.over:
            is_theirs, start = state.to_move != seed % 2, time.process_time()
            action = rival.step(twin) if is_theirs else texts.index(str(decide(bot, state, seed)))
            seconds[is_theirs] += time.process_time() - start
            state.apply(texts[action])
            twin.apply_action(action)
        assert twin.is_terminal()
        wins.append((1 + twin.returns()[seed % 2]) / 2)
        budgets += simulations
        simulations = round(budgets / (seed + 1) * seconds[1] / seconds[0])
    spent = (
        f"{budgets // games:,} simulations against {_THEIR_SIMULATIONS:,}, in {seconds[0] / seconds[1]:.2f}× the time"
    )
    return [f"`{name}`: wins against OpenSpiel's MCTS", f"{_share(wins)}; {spent}", "60%"]


def _memory(now: subprocess.Popen[str]) -> list[str]:
    early, late = _ask(now, peak_after, 0, 10_000), _ask(now, peak_after, 10_000, 100_000)
    return [
        "A worker after 10,000 and 100,000 games of Liar's dice, `mcts:4`",
        f"{early:.0f} MB, {late:.0f} MB",
        "200 MB",
    ]


# What follows runs in a worker, on the product of that worker's checkout.

_PLAYING: dict[str, object] = {}


@cache
def _load(name: str) -> rulesrun.Game:
    return rulesrun.load(FROZEN / f"{name}.rules")


def started(name: str, seed: int) -> None:
    _PLAYING.update(state=_load(name).start(seed), seed=seed)


def answer(moves: list[str]) -> str:
    for move in moves:
        _PLAYING["state"].apply(move)
    return str(decide(make_bot(BOT), _PLAYING["state"], _PLAYING["seed"]))


def timed(seed: int, games: int) -> float:
    start = time.process_time()
    _player("finca", BOT).batch(range(seed, seed + games))
    return (time.process_time() - start) / games


def peak_after(first: int, last: int) -> float:
    for start in range(first, last, 250):
        _player("liars_dice", "mcts:4").batch(range(start, start + 250))
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


@cache
def _player(name: str, bot: str):
    if (ROOT / "rulesrun").samefile(rulesrun.__path__[0]):
        from rulesrun.lab.design.arms import Arm, Method, Seats
        from rulesrun.lab.run.playing import Player
    else:
        from rulesrun.lab.arms import Arm, Method, Seats
        from rulesrun.lab.playing import Player
    return Player(Arm("", _load(name), Method(Seats((bot,)))))


def serve() -> None:
    works = {each.__name__: each for each in (started, answer, timed, peak_after)}
    for request in sys.stdin:
        name, *arguments = json.loads(request)
        print(json.dumps(works[name](*arguments)), flush=True)
