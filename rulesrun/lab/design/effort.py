"""How hard the bots think, and how many games they play. Costs are counted, so every machine chooses alike."""

from __future__ import annotations

from collections.abc import Sequence

from rulesrun.bots import is_from_file, make_bot
from rulesrun.bots.mcts import MctsBot
from rulesrun.bots.simple import GreedyBot, LeaningBot
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.search.cost import cost_of

# All times here are seconds of an ordinary core, as counted.
ARM_SECONDS = 6.5
FEWEST_GAMES, USUAL_GAMES, MOST_GAMES = 100, 500, 1_000
_BUDGETS = (10, 12, 16, 20, 25, 30, 40, 50, 60, 80, 100)
_BUDGETS_BY_THE_CLOCK = (*_BUDGETS, 150, 200, 300, 500, 1_000)
# `greedy` is played by the Python build, which tries every move.
_GREEDY_SLOWNESS = 70


def searcher(simulations: int) -> str:
    return f"mcts:{simulations}"


def default_bot(game: Game, seconds: float | None = None) -> str:
    """The strongest search that plays the usual number of games in an arm's time, or in so many seconds."""
    budgets, allowed = (_BUDGETS, ARM_SECONDS) if seconds is None else (_BUDGETS_BY_THE_CLOCK, seconds)
    fitting = [each for each in budgets if USUAL_GAMES * seconds_a_game(game, [searcher(each)]) <= allowed]
    return searcher(max(fitting, default=budgets[0]))


def default_games(games: Sequence[Game], bots: Sequence[str]) -> int:
    """For each of these arms."""
    if not any(map(simulations_of, bots)):
        return MOST_GAMES
    cost = sum(seconds_a_game(game, bots) for game in games)
    return games_within(ARM_SECONDS * len(games), cost, FEWEST_GAMES, MOST_GAMES)


def games_within(seconds: float, cost: float, fewest: int, most: int) -> int:
    """A round number of games that cost so much each."""
    games = seconds / cost
    step = 100 if games >= 300 else 20
    return max(fewest, min(most, step * round(games / step)))


def seconds_a_game(game: Game, bots: Sequence[str]) -> float:
    """With a bot for each seat, or one for all. What a bot from a file thinks is not counted."""
    cost = cost_of(game)
    greedy = sum(isinstance(_thinker(bot), GreedyBot) for bot in bots)
    thinking = cost.simulation * sum(map(simulations_of, bots)) + _GREEDY_SLOWNESS * cost.game * greedy
    return (cost.game + thinking / len(bots)) / 1e6


def simulations_of(bot: str) -> int:
    """0 for a bot that does not search."""
    return thinker.simulations if isinstance(thinker := _thinker(bot), MctsBot) else 0


def _thinker(spec: str) -> object:
    if is_from_file(spec):
        return None
    return bot.bot if isinstance(bot := make_bot(spec), LeaningBot) else bot
