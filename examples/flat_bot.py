"""A bot of your own, for any game. Try it with:

rulesrun simulate connect_four --seats examples/flat_bot.py:FlatBot,random --games 20
"""


class FlatBot:
    """Tries each move, plays on at random a few times, and keeps the move that won most often."""

    tries = 10

    def choose(self, decision):
        wins = dict.fromkeys(decision.moves, 0.0)
        for _ in range(self.tries):
            # One guess at all that this seat cannot see. Silenced, it keeps no log, and plays faster.
            guess = decision.sample().silenced()
            seed = decision.random.getrandbits(32)
            for move in decision.moves:
                state = guess.copy()
                state.apply(move)
                outcome = state.playout(seed, limit=1000)
                if decision.seat in outcome.winners:
                    wins[move] += outcome.share
        return max(wins, key=wins.get)
