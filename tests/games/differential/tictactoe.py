from tests.games.differential.harness import Pairing


class TicTacToe(Pairing):
    def move(self, match, player, action):
        row, column = divmod(action, 3)
        return f"put {'abc'[column]}{row + 1}"


PAIRINGS = [TicTacToe("tictactoe", "tic_tac_toe")]
