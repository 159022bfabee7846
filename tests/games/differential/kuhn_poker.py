from tests.games.differential.harness import Pairing, agree


class KuhnPoker(Pairing):
    sample = 100

    def move(self, match, player, action):
        """Their two actions, pass and bet, mean fold and call in answer to a bet."""
        facing_a_bet = 1 in match.theirs.history()[2:]
        return (("fold", "call") if facing_a_bet else ("check", "bet"))[action]

    def outcome(self, match, action):
        return ("jack", "queen", "king")[action]

    def compare_result(self, match):
        super().compare_result(match)
        agree("the winnings", match.ours.scores, match.theirs.returns())


PAIRINGS = [KuhnPoker("kuhn_poker", "kuhn_poker")]
