import re

from tests.games.differential.harness import Pairing, agree

COLOURS = {"R": "red", "Y": "yellow", "G": "green", "W": "white", "B": "blue"}
NAMES = [f"{colour}{value}" for colour in COLOURS.values() for value in range(1, 6)]


class Hanabi(Pairing):
    """Ours leads, since it shuffles ahead and theirs draws card by card: they are dealt the cards that we were."""

    sample = 12

    def start(self, match):
        match.ours = self.our_game.start(match.seed)
        position = match.ours.snapshot()
        self.deck = [*(card for hand in position["hand"].values() for card in hand), *position["deck"]]
        match.their_chance = lambda: self.deal(match.theirs)
        match.their_chance()
        # Blind play burns the fuse in a few turns, so most games are played with a look at the cards.
        self.care = match.random.choice([0, 0.9, 1, 1])

    def deal(self, theirs):
        while theirs.is_chance_node():
            theirs.apply_action(NAMES.index(self.deck.pop(0)))

    def move(self, match, player, action):
        match match.theirs.action_to_string(player, action).strip("()").split():
            case [verb, position]:
                return f"{verb.lower()} {int(position) + 1}"
            case [_, _, seats, what, clue]:
                told = f"p{(player + int(seats)) % self.our_game.players + 1}"
                return f"tell_colour {told} {COLOURS[clue]}" if what == "color" else f"tell_number {told} {clue}"

    def pick(self, match, legal):
        if match.random.random() < self.care:
            position = match.ours.snapshot()
            hand = position["hand"][f"p{match.ours.to_move + 1}"]
            needed = {f"{colour}{len(built) + 1}" for colour, built in position["firework"].items()}
            played = {card for built in position["firework"].values() for card in built}
            for moves in (
                {f"play {at}" for at, card in enumerate(hand, 1) if card in needed},
                {f"discard {at}" for at, card in enumerate(hand, 1) if card in played},
                {move for _, move in legal if move.startswith("tell")},
                {move for _, move in legal if move.startswith("discard")},
            ):
                if good := [each for each in legal if each[1] in moves]:
                    return match.random.choice(good)
        return match.random.choice(legal)

    def compare_position(self, match):
        """The tokens, the hands, and what the hints have told the player to move of each of their cards."""
        position, theirs = match.ours.snapshot(), str(match.theirs)
        tokens = [int(each) for each in re.findall(r"(?:Life|Info) tokens: (\d+)", theirs)]
        agree("the fuse and the hints", [position["fuse"], position["hints"]], tokens)
        cards = re.findall(r"(\w)(\d) \|\|", theirs)
        agree(
            "the hands",
            [card for hand in position["hand"].values() for card in hand],
            [COLOURS[colour] + value for colour, value in cards],
        )
        seat = match.ours.to_move
        own = re.findall(r"\|([A-Z]+)(\d+)", theirs.partition("Cur player")[2].partition("-----")[0])
        hinted = [[COLOURS[colour] + value for colour in colours for value in values] for colours, values in own]
        ours = [possible or NAMES for possible in match.ours.memory(seat)["hand"][f"p{seat + 1}"]["positions"]]
        # Theirs follows only the hints. Ours also knows that a card whose every copy is in sight was not drawn.
        unseen = {*position["deck"], *position["hand"][f"p{seat + 1}"]}
        wanted = [
            [card for card in cards if card in unseen or card in mine] for cards, mine in zip(hinted, ours, strict=True)
        ]
        agree("what each card may be", ours, wanted)

    def compare_result(self, match):
        agree("whether the game is over", match.ours.over, True)
        agree("the scores", match.ours.scores, match.theirs.returns())
        agree("the winners", match.ours.winners, [seat for seat, each in enumerate(match.ours.scores) if each == 25])


PAIRINGS = [Hanabi("hanabi", f"hanabi(players={players})", players=players) for players in range(2, 6)]
