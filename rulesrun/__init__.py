"""Load a `.rules` file, and play it from Python.

game = rulesrun.load("tictactoe")
state = game.start(seed=1)
while not state.over:
    state.apply(state.moves()[0])
"""

import importlib

# `python -m rulesrun` runs this file while the working folder is still first on the path, so it loads no module.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from rulesrun import adapters
    from rulesrun.loading import load, shipped_games
    from rulesrun_dsl.diagnostics import RulesError, SettingError
    from rulesrun_interpreter.game import Game
    from rulesrun_interpreter.knowledge.events import Event
    from rulesrun_interpreter.play.batches import Playouts
    from rulesrun_interpreter.play.state import Outcome, State
    from rulesrun_interpreter.text.moves import IllegalMove, Move

__all__ = [
    "Event",
    "Game",
    "IllegalMove",
    "Move",
    "Outcome",
    "Playouts",
    "RulesError",
    "SettingError",
    "State",
    "adapters",
    "load",
    "shipped_games",
]

_HOMES = {
    "Event": "rulesrun_interpreter.knowledge.events",
    "Game": "rulesrun_interpreter.game",
    "IllegalMove": "rulesrun_interpreter.text.moves",
    "Move": "rulesrun_interpreter.text.moves",
    "Outcome": "rulesrun_interpreter.play.state",
    "Playouts": "rulesrun_interpreter.play.batches",
    "RulesError": "rulesrun_dsl.diagnostics",
    "SettingError": "rulesrun_dsl.diagnostics",
    "State": "rulesrun_interpreter.play.state",
    "load": "rulesrun.loading",
    "shipped_games": "rulesrun.loading",
}


def __getattr__(name: str) -> "Any":
    """Each is imported when it is first used, so that the command is listening for Ctrl-C by then."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = importlib.import_module(_HOMES.get(name, f"{__name__}.{name}"))
    globals()[name] = getattr(module, name) if name in _HOMES else module
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
