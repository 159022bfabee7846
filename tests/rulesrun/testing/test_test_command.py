import shlex

import pytest

from rulesrun.testing import suite
from tests.rulesrun.testing.helpers import PASSING, edited, rules_alone, run, written

EXAMPLES = """
example "A kept card scores":
    given p1 to move:
        p1.hand = [card(5)]
    p1: keep card(5)
    expect p1.score == 5

example "A wrong sum":
    given p1 to move:
        p1.hand = [card(5)]
    p1: keep card(5)
    expect p1.score == 6
"""


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    """The check across processes has tests of its own, and runs in those that use the real command."""
    monkeypatch.setattr(suite, "check_seeds", lambda *_: None)


def test_a_failed_example_shows_expected_beside_actual(tmp_path):
    done = run("test", written(tmp_path, PASSING + EXAMPLES), "--games", 0)
    assert done.status == 1 and 'FAILED example "A wrong sum"' in done.out and "A kept card" not in done.out
    assert "game.rules:33:12" in done.out and "  expected: 6\n  actual:   5\n" in done.out
    assert "1 of 2 pass" in done.out and "secrets" not in done.out


def test_json_has_every_example_and_check(tmp_path):
    done = run("test", written(tmp_path, PASSING + EXAMPLES), "--games", 2, "--json")
    (game,) = done.json["games"]
    assert (done.status, done.json["passed"], game["title"], game["random_games"]) == (1, False, "Passing", 4)
    assert [(each["title"], each["passed"]) for each in game["examples"]] == [
        ("A kept card scores", True),
        ("A wrong sum", False),
    ]
    assert game["examples"][1]["failures"][0]["line"] == 33
    assert {each["name"]: each["passed"] for each in game["checks"]} == dict.fromkeys(suite.CHECKS, True)


def test_every_player_count_and_variant_is_played_unless_one_is_named(tmp_path):
    relabelled = 'variant words:\n    display:\n        deck: label "Stock"\n'
    path = written(tmp_path, PASSING + "variant low:\n    scoring:\n        replace lowest wins\n" + relabelled)

    def played(*words):
        data = run("test", path, "--games", 1, "--json", *words).json["games"][0]
        return [(each["players"], *each["variants"]) for each in data["played"]]

    assert played() == [(2,), (3,), (2, "low")]
    assert played("--players", 3) == [(3,), (3, "low")]
    assert played("--variant", "low") == [(2, "low"), (3, "low")]


def test_a_fault_of_one_variant_names_it_and_the_command_shown_meets_it_again(tmp_path, cli):
    stuck = "variant stuck:\n    flow:\n        as p1: choose never\n    actions:\n        never: require no\n"
    done = run("test", written(tmp_path, PASSING + stuck), "--games", 1)
    assert done.status == 1 and "FAILED decisions" in done.out and "with 2 players and the variant stuck" in done.out
    (tmp_path / "game.rules").unlink()
    again = cli(*shlex.split(done.out.split("See it again: rulesrun ")[1].splitlines()[0]))
    assert again.returncode == 1 and "p1 has no legal move here" in again.stderr


def test_checks_that_had_no_finished_game_are_not_called_ok(tmp_path):
    done = run("test", written(tmp_path, PASSING), "--games", 1, "--max-moves", 3)
    assert "FAILED  ending" in done.out and "not run secrets" in done.out and "raise --max-moves" in done.out


def test_a_file_that_does_not_load_does_not_stop_the_next(tmp_path):
    broken = written(tmp_path, edited(PASSING, "to me.kept", "to me.kep"), "broken.rules")
    done = run("test", broken, written(tmp_path, PASSING), "--games", 0)
    assert done.status == 1 and "broken.rules:17:" in done.err
    assert "broken.rules: FAILED" in done.out and "game.rules: passed" in done.out


def test_a_mistake_at_one_player_count_fails_the_test(tmp_path):
    text = edited(PASSING, "2 of each", "12 / (3 - count(Player)) of each")
    done = run("test", written(tmp_path, text), "--games", 1)
    assert done.status == 1 and "With 3 players." in done.err


@pytest.mark.parametrize("words", [["--players", 9], ["--set", "x=1"], ["--variant", "x"], ["--games", -1]])
def test_wrong_usage_exits_2(tmp_path, words):
    assert run("test", written(tmp_path, PASSING), *words).status == 2


def test_coverage_names_an_action_of_a_shipped_game_that_was_made_unreachable(tmp_path, cli):
    spend = "        spend gust from me.tiles"
    path = written(tmp_path, edited(rules_alone("finca"), spend, "        require built < 0\n" + spend))
    done = cli("test", path.name, "--coverage", "--games", 3, "--players", 2, "--variant", "wild_majority")
    line = 1 + [each.startswith("    gust(") for each in path.read_text("utf-8").splitlines()].index(True)
    assert done.returncode == 0 and "8 of 9 actions" in done.stdout
    assert f"game.rules:{line}:5: the action `gust` is never played" in done.stdout


COVERED = """
game "Covered"
players 1
components:
    piece Card:
        1 of live:
            n += 1
        1 of dead:
            n += 2
    n = 0
    jar: bag of Card
flow:
    as p1: choose go, rare
actions:
    go:
        if n > 5:
            require n > 6
        do effect of live
        if n == 50:
            n = 0
        elif n == 1:
            n = 2
        repeat while n > 90:
            n -= 1
    rare:
        require n == 49
triggers:
    filled: when card enters jar:
        n = 3
    early: before rare:
        n = 4
    late: after go:
        n = 5
"""


def missed(tmp_path, text):
    coverage = run("test", written(tmp_path, text), "--coverage", "--games", 2, "--json").json["games"][0]["coverage"]
    return [(each["line"], each["message"]) for each in coverage["missed"]]


def test_coverage_lists_each_kind_of_part_and_leaves_guards_out(tmp_path):
    assert missed(tmp_path, COVERED) == [
        (7, "the effect of `dead` is never done"),
        (18, "`n == 50` never holds"),
        (20, "`n == 1` always holds"),
        (22, "the inside of this loop never runs"),
        (24, "the action `rare` is never played"),
        (27, "the trigger `filled` never runs"),
        (29, "the trigger `early` never runs"),
    ]


def test_coverage_counts_what_an_example_reaches(tmp_path):
    example = 'example "{0}":\n    given:\n        n = 49\n    p1: {0}\n'
    left = missed(tmp_path, COVERED + example.format("rare") + example.format("go"))
    assert [line for line, _ in left] == [7, 20, 22, 27]


def test_coverage_lists_an_option_and_follows_a_loop_that_starts_with_a_question(tmp_path):
    text = 'game "Poll"\nplayers 2\nflow:\n    for voter in Player:\n        ask voter "Aye?":\n            aye\n'
    assert missed(tmp_path, text + "            nay: require voter.number > 2\n") == [
        (7, "the action `nay` is never played")
    ]


CHARMS = """
game "Charms"
players 1
components:
    piece Charm:
        2 of worn: while in neck:
            before climb: n += 1
        2 of lost: while in neck:
            before climb: n += 1
    neck: bag of Charm
    n = 0
terms:
    step climb(left), up to 3 deep:
        for side in 1..left: n += descend(left - 1)
    step descend(left):
        climb(left)
        return 1
flow:
    move worn from box to neck
    climb(2)
"""


def test_coverage_lists_the_lasting_rule_of_a_face_that_is_never_in_force(tmp_path):
    assert missed(tmp_path, CHARMS) == [(8, "this rule of `lost` never runs")]
