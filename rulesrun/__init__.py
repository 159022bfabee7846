"""Load a `.rules` file, and play it from Python.

game = rulesrun.load("tictactoe")
state = game.start(seed=1)
while not state.over:
    state.apply(state.moves()[0])
"""

from rulesrun import adapters
from rulesrun.loading import load, shipped_games
from rulesrun_dsl.diagnostics import RulesError, SettingError
from rulesrun_interpreter.events import Event
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.moves import IllegalMove, Move
from rulesrun_interpreter.playouts import Outcome
from rulesrun_interpreter.state import State

__all__ = [
    "Event",
    "Game",
    "IllegalMove",
    "Move",
    "Outcome",
    "RulesError",
    "SettingError",
    "State",
    "adapters",
    "load",
    "shipped_games",
]
