"""What a study does unless it is told otherwise."""

from rulesrun_dsl import limits

AS_IS = "as is"
BOT = "greedy"
GAMES = 1_000
SEED = 1
MAX_MOVES = limits.MAX_MOVES
