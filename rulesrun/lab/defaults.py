"""What a study does unless it is told otherwise."""

AS_IS = "as is"
BOT = "greedy"
GAMES = 1_000
SEED = 1
MAX_MOVES = 10_000
