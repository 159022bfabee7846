"""Random play against OpenSpiel's, and what stepping, copying and sampling cost beside it."""

from __future__ import annotations

import random
from statistics import median

import pyspiel

import rulesrun
from benchmarks.timing import Contender, interleaved, ratio, table
from benchmarks.workloads import on_each, positions, stepping

# Each game's players, the OpenSpiel game that it is measured against, and the least ratio aimed at.
GAMES: dict[str, tuple[int | None, str, float | None]] = {
    "tictactoe": (None, "tic_tac_toe", 1.0),
    "connect_four": (None, "connect_four", 1.0),
    "finca": (3, "connect_four", 0.2),
    "frankszoo": (4, "connect_four", 0.3),
    "othello": (None, "othello", None),
    "hex": (None, "hex", None),
    "kalah": (None, "mancala", None),
    "pig": (None, "pig", None),
    "kuhn_poker": (None, "kuhn_poker", None),
    "liars_dice": (None, "liars_dice(numdice=5)", None),
    "goofspiel": (None, "turn_based_simultaneous_game(game=goofspiel())", None),
    "hearts": (None, "hearts", None),
    "crazy_eights": (5, "crazy_eights(use_special_cards=true,reshuffle=true)", None),
    "hanabi": (None, "hanabi", None),
    "guilds": (None, "connect_four", None),
    "glassworks": (None, "connect_four", None),
    "ferries": (None, "connect_four", None),
    "embassy": (4, "connect_four", None),
    "craters": (None, "connect_four", None),
    "stowage": (None, "connect_four", None),
    "fenland": (None, "connect_four", None),
    "levees": (None, "connect_four", None),
    "eyrie": (None, "connect_four", None),
}


def openspiel(name: str) -> Contender:
    game, choice = pyspiel.load_game(name), random.choice

    def without_chance(_: int) -> int:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(choice(state.legal_actions()))
        return int(state.move_number())

    def with_chance(_: int) -> int:
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            decisions += not state.is_chance_node()
            state.apply_action(choice(state.legal_actions()))
        return decisions

    return without_chance if game.get_type().chance_mode == pyspiel.GameType.ChanceMode.DETERMINISTIC else with_chance


def measure(names: list[str], seconds: float) -> None:
    speeds, costs = [], []
    for name in names:
        players, counterpart, target = GAMES[name]
        game = rulesrun.load(name, players)
        plain, states = rulesrun.load(name, players, optimise=False), positions(game)
        time = interleaved(
            {
                "openspiel": openspiel(counterpart),
                "playout": lambda seed, game=game: game.playout(seed).decisions,
                "plain": lambda seed, plain=plain: plain.playout(seed).decisions,
                "step": stepping(game),
                "copy": on_each(states, lambda state, _: state.copy()),
                "step and sample": stepping(game, sampling=True),
                "sample": on_each(states, lambda state, seed: state.sample(state.to_move or 0, seed)),
            },
            seconds,
        )
        playout = time["playout"]
        time["first sample"] = [both - step for both, step in zip(time["step and sample"], time["step"], strict=True)]
        speeds.append(
            [
                f"`{name}`, {game.players} players",
                f"{1e6 / median(playout):,.0f}",
                f"`{name if name in counterpart else counterpart}` {1e6 / median(time['openspiel']):,.0f}",
                f"{ratio(time['openspiel'], playout):.2f}×",
                f"{target:.2f}×" if target else "",
                f"{ratio(time['plain'], playout):.1f}×",
            ]
        )
        costs.append(
            [
                f"`{name}`",
                f"{ratio(playout, time['step']):.2f}×",
                *(f"{ratio(time[each], playout):.2f}" for each in ("copy", "sample", "first sample")),
            ]
        )
    table("Playouts", ["Game", "Decisions a second", "OpenSpiel", "Ratio", "Target", "Gain from the passes"], speeds)
    table(
        "Beside a playout",
        [
            "Game",
            "Stepping speed (0.33× or more)",
            "`copy`, in decisions (1 or fewer)",
            "`sample` (20 or fewer)",
            "The first `sample` of a position",
        ],
        costs,
    )
