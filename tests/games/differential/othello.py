from tests.games.differential.harness import Pairing, agree

DISCS = {"x": ["disc(p1)"], "o": ["disc(p2)"], "-": []}


class Othello(Pairing):
    sample = 8

    def move(self, match, player, action):
        name = match.theirs.action_to_string(player, action)
        return name if name == "pass" else f"put {name}"

    def compare_position(self, match):
        rows = str(match.theirs).splitlines()[2:10]
        theirs = [DISCS[mark] for row in rows for mark in row.split()[1:-1]]
        agree("the board", list(match.ours.snapshot()["held"].values()), theirs)


PAIRINGS = [Othello("othello", "othello")]
