"""The native engine: its playouts beside Python's and beside OpenSpiel's own C++ loop, and the cost of compiling."""

from __future__ import annotations

import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median

import pyspiel

import rulesrun
from benchmarks.growth import long_file
from benchmarks.jobs import peak_memory
from benchmarks.play import GAMES, openspiel
from benchmarks.timing import Contender, interleaved, ratio, table
from benchmarks.workloads import batches

_GAMES_MEASURED = 300
_THOUSANDS = """
import sys, rulesrun
game = rulesrun.load("frankszoo")
for thousand in range(int(sys.argv[1])):
    game.playouts(range(thousand * 1000, (thousand + 1) * 1000)).scores
"""


def in_its_own_loop(name: str) -> dict[str, Contender]:
    """Whole random games in C++, the deal included; and the `calls` from Python alone, whose time is taken off.

    Their decisions are reckoned from the mean length of other games.
    """
    game, one_game = pyspiel.load_game(name), openspiel(name)
    length = sum(map(one_game, range(_GAMES_MEASURED))) / _GAMES_MEASURED
    games = max(1, round(2_000 / length))
    decisions, end = round(games * length), game.new_initial_state()
    if not end.is_chance_node():
        # One simulation of its search is nothing but rollouts. That crashes if the game starts with chance.
        searcher = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(games, 1), 2, 1, 100, False, 1, False)
        return {"other": lambda _: searcher.mcts_search(end).explore_count * decisions}
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    pyspiel.evaluate_bots(end, bots, 0)

    def play(number: int, is_empty: bool) -> int:
        for seed in range(number * games, (number + 1) * games):
            start = game.new_initial_state()
            pyspiel.evaluate_bots(end if is_empty else start, bots, seed % 2**31)
        return decisions

    return {"other": partial(play, is_empty=False), "calls": partial(play, is_empty=True)}


def _compiling(name: str, players: int | None) -> tuple[float, float]:
    """The seconds to load a game, with nothing parsed beforehand, and then to compile it."""
    start = time.process_time()
    game = rulesrun.load(name, players)
    loaded = time.process_time()
    game.playouts([])
    return loaded - start, time.process_time() - loaded


def _growth() -> list[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / f"long{actions}.rules" for actions in (100, 1000)]
        for path, actions in zip(paths, (100, 1000), strict=True):
            path.write_text(long_file(actions), encoding="utf-8")
        usual, large = (_compiling(str(path), None)[1] for path in paths)
    few, many = (peak_memory([sys.executable, "-c", _THOUSANDS, games]) for games in ("10", "100"))
    return [
        ["Compiling a file of 400 and of 4,000 lines", f"{usual:.2f} s", f"{large:.2f} s"],
        ["Peak memory, over 10,000 and 100,000 games of Frank's Zoo", f"{few:.0f} MB", f"{many:.0f} MB"],
    ]


def measure(names: list[str], seconds: float) -> None:
    rulesrun.load(Path(__file__).parents[1] / "rulesrun/cli/starter.rules").playouts([0])
    costs = {name: _compiling(name, GAMES[name][0]) for name in dict.fromkeys(["finca", *names])}
    finca, rows, classics = batches(rulesrun.load("finca", GAMES["finca"][0])), [], []
    for name in names:
        players, counterpart, _ = GAMES[name]
        game = rulesrun.load(name, players)
        is_classic = counterpart != "connect_four" or name == counterpart
        times = interleaved(
            {
                "native": batches(game),
                "python": lambda seed, game=game: game.playout(seed).decisions,
                **(in_its_own_loop(counterpart) if is_classic else {"other": finca}),
            },
            seconds,
        )
        calls = times.get("calls", [0.0] * len(times["other"]))
        beside = ratio([whole - call for whole, call in zip(times["other"], calls, strict=True)], times["native"])
        classics += [beside] if is_classic else []
        rows.append(
            [
                f"`{name}`, {game.players} players",
                f"{1 / median(times['native']):.2f}",
                f"{ratio(times['python'], times['native']):.0f}×",
                *((f"{beside:.1f}×", "") if is_classic else ("", f"{beside:.2g}×")),
                *(f"{each:.2f} s" for each in costs[name]),
            ]
        )
    if classics:
        rows.append(["geometric mean", "", "", f"{geometric_mean(classics):.1f}×", "", "", ""])
    header = ["Game", "Million decisions a second", "Beside `playout`", "Beside OpenSpiel", "Beside Finca"]
    table("Native playouts", [*header, "Loading", "Compiling"], rows)
    if len(names) == len(GAMES):
        table("Native growth", ["What", "Usual", "Ten times"], _growth())
