"""From the words of `--seats` to bots."""

from __future__ import annotations

import re
from pathlib import Path

from rulesrun.bots.decision import Bot
from rulesrun.bots.from_file import FileBot, bot_class, file_spec
from rulesrun.bots.mcts import MctsBot
from rulesrun.bots.simple import GreedyBot, LeaningBot, RandomBot
from rulesrun_dsl.diagnostics import did_you_mean, wrong_setting
from rulesrun_interpreter.play.uses import Leaning

HUMAN = "human"
BEST = "mcts"
SIMULATIONS = 200
SIMULATIONS_AT_THE_TABLE = 20_000
MOST_SIMULATIONS = 1_000_000
_CHOICES = "The bots are `random`, `greedy`, `mcts`, `mcts:200` (simulations a decision) and `file.py:Name`."
_LEANING = re.compile(r"(random|greedy|mcts|mcts:\w+)([+-].*)", re.IGNORECASE)


def is_from_file(spec: str) -> bool:
    """Whether making this bot runs somebody's Python."""
    return spec.rpartition(":")[0].lower().endswith(".py")


def parse_seats(text: str, folder: Path | None = None) -> list[str]:
    """The seats in `human,mcts:200,mine.py:Bold`, each checked.

    A bot's file is looked for from `folder`, and run to find its class. Its seat keeps the file's text when pickled.
    """
    specs = [spec.strip() for spec in text.split(",")]
    if not all(specs):
        raise wrong_setting(f"`{text}` leaves a seat empty", "Name each seat, as in `human,mcts`.", _CHOICES)
    return [_checked(spec, folder) for spec in specs]


def _checked(spec: str, folder: Path | None) -> str:
    if is_from_file(spec):
        bot_class(read := file_spec(spec, folder))
        return read
    if leans := _LEANING.fullmatch(spec):
        spec = leans[1].lower() + leans[2]
    elif not spec.endswith(".py"):
        spec = spec.lower()
    if spec != HUMAN:
        make_bot(spec)
    return spec


def make_bot(spec: str, seconds: float | None = None) -> Bot:
    """A new bot. With `seconds`, plain `mcts` thinks harder, for at most that long; `mcts:N` never looks at a clock."""
    if is_from_file(spec):
        return FileBot(file_spec(spec))
    if (leans := _LEANING.fullmatch(spec)) and not spec.endswith(".py"):
        return LeaningBot(make_bot(leans[1], seconds), _leaning(spec, leans[2]))
    name, colon, budget = spec.partition(":")
    if name == "mcts" and colon:
        return MctsBot(_simulations(spec, budget))
    if name == "mcts":
        return MctsBot(SIMULATIONS) if seconds is None else MctsBot(SIMULATIONS_AT_THE_TABLE, seconds)
    if name in ("random", "greedy"):
        if colon:
            raise wrong_setting(f"`{name}` takes no number of simulations", _CHOICES)
        return RandomBot() if name == "random" else GreedyBot()
    if spec == HUMAN:
        raise wrong_setting("a `human` cannot play here: every seat needs a bot", _CHOICES)
    if spec.endswith(".py"):
        raise wrong_setting(f"`{spec}` does not name a class", f"Add the bot's class, as in `{spec}:MyBot`.")
    raise wrong_setting(
        f"there is no bot called `{spec}`", did_you_mean(name, [HUMAN, "random", "greedy", "mcts"]), _CHOICES
    )


def _leaning(spec: str, text: str) -> Leaning:
    parts = re.findall(r"([+-])([^+-]*)", text)
    if not all(name for _, name in parts):
        raise wrong_setting(f"`{spec}` needs an action or a face after each `-` and `+`, as in `mcts:50-pass`")
    forbidden, preferred = (frozenset(name for sign, name in parts if sign == wanted) for wanted in "-+")
    if both := forbidden & preferred:
        raise wrong_setting(f"`{spec}` both avoids and prefers `{min(both)}`")
    return Leaning(forbidden, preferred)


def _simulations(spec: str, budget: str) -> int:
    if not (budget.isascii() and budget.isdigit() and len(budget) < 10 and 1 <= int(budget) <= MOST_SIMULATIONS):
        raise wrong_setting(f"`{spec}` needs a whole number of simulations, from 1 to {MOST_SIMULATIONS:,}")
    return int(budget)
