from string import ascii_lowercase

from tests.games.differential.harness import Pairing


class Hex(Pairing):
    sample = 10

    def move(self, match, player, action):
        size = self.our_game.options["size"]
        row, column = divmod(action, size)
        return "swap" if row == size else f"put {ascii_lowercase[column]}{row + 1}"


class HexWithSwap(Hex):
    sample = 25

    def pick(self, match, legal):
        """Swap in half of the games."""
        return legal[-1] if legal[-1][1] == "swap" and match.seed % 2 else super().pick(match, legal)


PAIRINGS = [
    Hex("hex", "hex"),
    Hex("hex", "hex(board_size=2)", options={"size": 2}),
    HexWithSwap("hex", "hex(board_size=5,swap=True)", options={"size": 5}, variants=["swap_rule"]),
]
