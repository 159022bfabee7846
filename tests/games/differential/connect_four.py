from tests.games.differential.harness import Pairing


class ConnectFour(Pairing):
    def move(self, match, player, action):
        return f"drop {action + 1}"


PAIRINGS = [
    ConnectFour("connect_four", "connect_four"),
    ConnectFour("connect_four", "connect_four(columns=5,rows=4)", options={"columns": 5, "rows": 4}),
    ConnectFour("connect_four", "connect_four(rows=8,x_in_row=5)", options={"rows": 8, "line_length": 5}),
]
