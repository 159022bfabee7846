from tests.games.differential.harness import Pairing, agree


class Goofspiel(Pairing):
    def move(self, match, player, action):
        return f"bid card({action + 1})"

    def outcome(self, match, action):
        return f"prize({action + 1})"

    def compare_result(self, match):
        """Their last round plays itself, and ours asks each player for the one card left."""
        for player in range(self.our_game.players):
            agree("the player to move", match.ours.to_move, player)
            agree("the number of last bids", len(match.ours.moves()), 1)
            match.our_move(str(match.ours.moves()[0]))
        super().compare_result(match)
        agree("the points", match.ours.scores, match.theirs.returns())


PAIRINGS = [
    Goofspiel("goofspiel", "goofspiel(returns_type=total_points)"),
    Goofspiel(
        "goofspiel", "goofspiel(num_cards=5,players=3,returns_type=total_points)", players=3, options={"cards": 5}
    ),
]
