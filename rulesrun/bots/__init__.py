"""Players for any game. They know no game, and see only what their seat does.

bot = make_bot("mcts:200")
while not state.over:
    state.apply(decide(bot, state, seed=1))
"""

from rulesrun.bots.decision import Bot, BotError, Decision, decide
from rulesrun.bots.seats import BEST, HUMAN, is_from_file, make_bot, parse_seats

__all__ = ["BEST", "HUMAN", "Bot", "BotError", "Decision", "decide", "is_from_file", "make_bot", "parse_seats"]
