from collections import Counter

from tests.games.differential.deck import NAMES, SUITS
from tests.games.differential.harness import Pairing, agree

MOVES = [*(f"play {name}" for name in NAMES), "draw", "pass", *(f"call {suit}" for suit in SUITS)]
FIRST_DEALER = len(NAMES)


class CrazyEights(Pairing):
    """Ours leads, since it shuffles ahead and theirs draws card by card: they are dealt the cards that we were.

    They reshuffle sooner, so their new stock lacks the latest discards. Our reshuffle is scripted to put those last.
    """

    sample = 10

    def move(self, match, player, action):
        return MOVES[action]

    def pick(self, match, legal):
        """Uniform moves draw so often that a game takes thousands, so after 300 a card is played if it can be."""
        plays = [each for each in legal if each[1].startswith("play")]
        return match.random.choice(plays if plays and len(match.moves) >= 300 else legal)

    def start(self, match):
        match.ours = self.our_game.start(match.seed)
        match.theirs.apply_action(FIRST_DEALER + self.our_game.players - 1)
        position = match.ours.snapshot()
        for cards in (*zip(*position["hand"].values(), strict=True), position["discards"]):
            deal(match.theirs, cards)

    def step(self, match):
        ours, theirs = match.ours, match.theirs
        agree("whether a card is drawn", False, theirs.is_chance_node())
        if ours.over:
            # Theirs waits for one pass more.
            agree("the passes that ended the game", ours.snapshot()["passes"], self.our_game.players)
            theirs.apply_action(MOVES.index("pass"))
            agree("whether the game is over", True, theirs.is_terminal())
            return
        player = theirs.current_player()
        action, move = self.decide(match, player)
        theirs.apply_action(action)
        if move != "draw":
            match.our_move(move)
            return
        before = ours.snapshot()
        due = max(1, before["owed"])
        from_stock, from_reshuffle = before["stock"][:due], []
        deal(theirs, from_stock)
        while theirs.is_chance_node():
            from_reshuffle.append(NAMES[match.random.choice(theirs.legal_actions())])
            deal(theirs, from_reshuffle[-1:])
        left = [name for name, count in zip(NAMES, theirs.get_dealer_deck(), strict=True) for _ in range(count)]
        order = from_reshuffle + match.random.sample(left, len(left))
        match.script = lambda names: names.index(order.pop(0)) if order else None
        match.our_move(move)
        moved = [event for event in ours.events(last=1) if event.kind == "moved" and event.target.name == "hand"]
        drawn = Counter(card for event in moved for card in event.pieces)
        agree("the cards drawn", drawn, Counter(from_stock + from_reshuffle))

    def compare_result(self, match):
        """Their penalties differ, so only who has gone out is compared."""
        agree("whether the game is over", match.ours.over, True)
        agree("who is out", [each == 0 for each in match.ours.scores], [each == 0 for each in match.theirs.returns()])


def deal(theirs, cards):
    for card in cards:
        agree("whether a card is drawn", True, theirs.is_chance_node())
        agree(f"whether {card} is in the stock", True, NAMES.index(card) in theirs.legal_actions())
        theirs.apply_action(NAMES.index(card))


def pairing(players, special_cards=True, reshuffle=True):
    """They reshuffle always or never, so our limit on reshuffles is out of reach, or 0."""
    settings = f"players={players},use_special_cards={special_cards},reshuffle={reshuffle},max_turns=1000000"
    options = {"special_cards": special_cards, "reshuffles": 9999 if reshuffle else 0}
    return CrazyEights("crazy_eights", f"crazy_eights({settings})", players=players, options=options)


PAIRINGS = [
    pairing(3),
    pairing(2, reshuffle=False),
    pairing(7, reshuffle=False),
    pairing(5, special_cards=False, reshuffle=False),
]
