import re

from tests.games.differential.harness import Pairing, agree


class Pig(Pairing):
    def move(self, match, player, action):
        return match.theirs.action_to_string(player, action)

    def outcome(self, match, action):
        return f"die({action + 1})"

    def compare_position(self, match):
        theirs = [int(number) for number in re.findall(r"\d+", str(match.theirs).splitlines()[0])]
        agree("the scores and the total at risk", [*match.ours.scores, match.ours.snapshot()["at_risk"]], theirs)


# Theirs calls a game a draw at its horizon, and ours has none.
PAIRINGS = [
    Pig("pig", "pig(horizon=100000)"),
    Pig("pig", "pig(horizon=100000,players=4,winscore=20)", players=4, options={"target": 20}),
]
