from tests.games.differential.harness import Pairing


class LiarsDice(Pairing):
    sample = 100

    def move(self, match, player, action):
        name = match.theirs.action_to_string(player, action)
        return "liar" if name == "Liar" else f"bid {name.replace('-', ' ')}"

    def outcome(self, match, action):
        return f"die({action + 1})"

    def pick(self, match, legal):
        """Uniform bids soon outrun the dice. Low bids and early challenges test the counting."""
        return match.random.choice(legal[:8] + legal[-1:] * 3)


PAIRINGS = [
    LiarsDice("liars_dice", "liars_dice(numdice=5)"),
    LiarsDice("liars_dice", "liars_dice(numdice=1)", options={"dice": 1}),
]
