"""What a study does unless it is told otherwise. Its bots and its number of games depend on the game: see `effort`."""

from rulesrun_dsl import limits

AS_IS = "as is"
SEED = 1
MAX_MOVES = limits.MAX_MOVES
