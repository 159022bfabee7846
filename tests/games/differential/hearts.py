from itertools import combinations
from pathlib import Path

from tests.games.differential.deck import NAMES
from tests.games.differential.harness import Pairing, agree

OMNIBUS = str(Path(__file__).parents[3] / "examples" / "omnibus_hearts.rules")
SEATS = range(4)
# Their action for the way of the pass, hand by hand: the number of seats to the left.
WAYS = [1, 3, 2, 0]


class Hearts(Pairing):
    """One game of ours against one of theirs for each hand. Ours leads: they are dealt the cards that we were."""

    sample = 2

    def start(self, match):
        # A script that decides nothing leaves chance to our seed.
        match.script = lambda names: None
        match.ours, self.totals = self.our_game.start(match.seed), [0] * 4
        self.deal(match)

    def deal(self, match):
        position = match.ours.snapshot()
        match.theirs = self.their_game.new_initial_state()
        match.theirs.apply_action(WAYS[position["hands_played"] % 4])
        for cards in zip(*position["hand"].values(), strict=True):
            for card in cards:
                match.theirs.apply_action(NAMES.index(card))

    def move(self, match, player, action):
        return f"play {NAMES[action]}"

    def step(self, match):
        if match.ours.is_simultaneous:
            self.pass_cards(match)
        else:
            action, move = self.decide(match, match.theirs.current_player())
            match.theirs.apply_action(action)
            match.our_move(move)
        if match.theirs.is_terminal():
            self.totals = [total + 26 - each for total, each in zip(self.totals, match.theirs.returns(), strict=True)]
            agree("the scores", match.ours.scores, self.totals)
            agree("whether the game is over", match.ours.over, max(self.totals) >= self.our_game.options["limit"])
            if not match.ours.over:
                self.deal(match)

    def pass_cards(self, match):
        """Three of their decisions are one of ours."""
        player, held = match.theirs.current_player(), match.theirs.legal_actions()
        agree("the player to move", match.ours.to_move, player)
        by_suit = [NAMES[card] for card in sorted(held, key=lambda card: card % 4)]
        passes = ["pass " + " ".join(cards) for cards in combinations(by_suit, 3)]
        agree("the legal moves", sorted(map(str, match.ours.moves())), sorted(passes))
        cards = match.random.sample(held, 3)
        for card in cards:
            match.theirs.apply_action(card)
        match.our_move("pass " + " ".join(name for name in by_suit if NAMES.index(name) in cards))

    def compare_result(self, match):
        agree("the winners", match.ours.winners, [seat for seat in SEATS if self.totals[seat] == min(self.totals)])


PAIRINGS = [
    Hearts("hearts", "hearts"),
    Hearts(
        "hearts",
        "hearts(qs_breaks_hearts=false,no_pts_on_first_trick=false)",
        options={"queen_breaks_hearts": False, "points_on_first_trick": True, "limit": 20},
    ),
    Hearts("hearts", "hearts(jd_bonus=true)", variants=[OMNIBUS], options={"limit": 20}),
]
