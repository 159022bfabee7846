"""`check` and `test` say all that is wrong, soon, and nothing that play would contradict."""

import pytest

from tests.rulesrun.testing.helpers import run, written

WAITING = 'game "G"\nplayers 2 to 4\ncomponents:\n    n = 0\nactions:\n    wait\nflow:\n'


@pytest.mark.parametrize(
    ("flow", "check"),
    [("    as p1: choose wait\n    n = 1 / n\n", "decisions"), ("    take turns until n > 0: choose wait\n", "ending")],
)
def test_no_game_is_played_after_the_first_fault(tmp_path, flow, check):
    [game] = run("test", written(tmp_path, WAITING + flow), "--max-moves", 20, "--json").json["games"]
    assert [each["name"] for each in game["checks"] if each["passed"] is False] == [check]
    assert game["random_games"] == 1
