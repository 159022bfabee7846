import re

from tests.games.differential.harness import Pairing, agree


class Kalah(Pairing):
    def move(self, match, player, action):
        return f"sow {action - 7 * player}"

    def compare_position(self, match):
        ours = match.ours.snapshot()
        first, second = ([len(pit) for pit in ours["seeds"][player].values()] for player in ("p1", "p2"))
        stores = [len(ours["store"][player]) for player in ("p2", "p1")]
        agree("the seeds", [*reversed(second), *stores, *first], their_seeds(match))

    def compare_result(self, match):
        super().compare_result(match)
        seeds = their_seeds(match)
        agree("the scores", match.ours.scores, [sum(seeds[7:]), sum(seeds[:7])])


def their_seeds(match):
    """As their picture reads: the second player's pits backwards and store, then the first player's store and pits."""
    return [int(count) for count in re.findall(r"\d+", str(match.theirs))[:14]]


PAIRINGS = [Kalah("kalah", "mancala")]
