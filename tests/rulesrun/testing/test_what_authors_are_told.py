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


@pytest.mark.parametrize("command", ["check", "test", "info"])
@pytest.mark.parametrize("setting", [("--players", 3), ("--set", "size=4"), ("--variant", "long")], ids=str)
def test_a_line_that_cannot_be_read_is_reported_before_a_setting(tmp_path, command, setting):
    done = run(command, written(tmp_path, 'variant "More" of tictactoe\nreplace players 2 to 3\n'), *setting)
    assert done.status == 1
    assert done.err.startswith("error: `replace` does not fit here")


def test_a_condition_that_is_never_reached_is_listed_once(tmp_path):
    flow = "    if n > 0:\n        if n == 5: n = 1\n    if n < 1:\n        as p1: choose wait\n"
    [game] = run("test", written(tmp_path, WAITING + flow), "--games", 1, "--coverage", "--json").json["games"]
    missed = [each["message"] for each in game["coverage"]["missed"]]
    assert missed == ["`n > 0` never holds", "`n == 5` is never reached", "`n < 1` always holds"]
    assert game["coverage"]["branches"] == {"reached": 2, "total": 6}


# Written as it is, this takes 2,250,000 steps.
RECOUNTING = """\
game "Recounting"
players 1
components:
    total = 0
    floor = 0
actions:
    wait
flow:
    repeat 1500 times: total = count(x for x in 1..1500 where x > floor)
    as p1: choose wait
"""


@pytest.mark.parametrize("command", [["check"], ["test", "--games", 1], ["test", "--games", 1, "--coverage"]], ids=str)
def test_steps_are_counted_as_in_play(tmp_path, command):
    assert run(*command, written(tmp_path, RECOUNTING)).status == 0


def test_a_large_file_keeps_its_passes_for_the_rest_and_is_told_where_it_loses_them(tmp_path):
    terms = "terms:\n    t0 = count(x for x in 1..9 where x > floor)\n"
    terms += "".join(f"    t{n + 1} = t{n} + t{n}\n" for n in range(13))
    path = written(tmp_path, RECOUNTING + "    total = t13 + 1\n" + terms)
    checked = run("check", path, "--json").json
    [warning] = checked["warnings"]
    assert checked["passed"] and "too large for this to be optimised" in warning["message"] and warning["line"] == 11
    tested = run("test", path, "--games", 0)
    assert tested.status == 0 and warning["message"] in tested.err
