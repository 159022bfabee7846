from pathlib import Path

import pytest

from rulesrun.lab.run.playing import Player
from tests.rulesrun.lab.games import RAFT, TOLL


@pytest.fixture
def tune(lab):
    Path("toll.rules").write_text(TOLL, encoding="utf-8")
    return lambda more, **status: lab(f"tune toll.rules --seats random --games 60 {more}", **status)


def test_a_sharp_edge_in_a_wide_range_is_found_in_few_tries_and_confirmed_on_other_seeds(tune):
    data = tune("--option gift --json").data
    assert (data["best"], data["met"], data["goal"]) == ({"gift": 37}, True, "fair") and len(data["tried"]) < 16
    assert data["confirmed"]["games"] == 300 and data["as_is"]["seats"][0]["win_rate"] == 1
    same_seeds = tune("--option gift=37,37 --set gift=37 --games 300 --json").data["as_is"]
    assert same_seeds["measures"] != data["confirmed"]["measures"]


def test_several_options_are_searched_together_where_neither_is_enough(tune):
    best = tune("--option gift=0..40 --option toll --set toll=20 --json").data["best"]
    assert best["gift"] == 2 * best["toll"] + 37


def test_a_measure_is_tuned_to_its_value(tune):
    done = tune("--option laps --goal turns=26")
    assert "laps=13 gives turns=26" in done.prose and "To play it: --set laps=13" in done.prose
    assert max(map(len, done.out.splitlines())) <= 80


def test_a_goal_that_no_value_meets_is_said_to_be_missed(tune):
    data = tune("--option laps=1..3 --goal rounds=9 --json").data
    assert (data["best"], data["met"]) == ({"laps": 3}, False)
    assert data["text"].startswith("No value of laps that was tried gives rounds=9. The nearest is laps=3")


def test_an_option_that_does_nothing_is_left_as_it_is(tune):
    data = tune("--option flip --json").data
    assert data["best"] == {"flip": False} and "gave the same figures" in data["text"]


def test_a_value_that_crashes_is_never_the_best(tune):
    data = tune("--option sides=0,1 --set gift=37 --json").data
    assert data["best"] == {"sides": 1} and data["tried"][0]["passed_over"] == "games crash"
    data = tune("--option sides=0..0 --json").data
    assert data["best"] is None and "can be recommended: games crash" in data["text"]


def test_a_team_is_tuned_by_its_wins_and_has_no_seats_to_make_fair(lab):
    Path("raft.rules").write_text(RAFT, encoding="utf-8")
    line = "tune raft.rules --players 2 --seats random+paddle --games 60 --option shore"
    assert "win or lose together" in lab(line, status=2).err
    # Two throws of 2 to 6 make at least 8 in 15 of 25 games.
    assert lab(line, "--goal", "wins.p1=60%", "--json").data["best"] == {"shore": 4}


def test_ctrl_c_gives_the_nearest_so_far(tune, monkeypatch):
    batch = Player.batch

    def interrupted(self, numbers):
        if self._game.options["laps"] == 3:
            raise KeyboardInterrupt
        return batch(self, numbers)

    monkeypatch.setattr(Player, "batch", interrupted)
    data = tune("--option laps=1..5 --goal rounds=5 --json", status=130).data
    assert (data["best"], data["met"], data["interrupted"]) == ({"laps": 2}, False, True)


@pytest.mark.parametrize(
    ("more", "told"),
    [
        ("", "there is nothing to tune"),
        ("--option spare", "`spare` has no range to search"),
        ("--option gfit", "did you mean `gift`?"),
        ("--option laps=0..5", "from 1 to 40"),
        ("--option laps=5..1", "Put the lowest first"),
        ("--option laps=1,,2", "leaves a value empty"),
        ("--option laps --option laps", "given twice"),
        ("--option laps --goal short", "A goal is `fair`"),
        ("--option laps --goal round=3", "did you mean `rounds`?"),
        ("--option laps --goal wins=50%", "could be wins.p1 or wins.p2"),
        ("--option laps --goal wins.p1=50", "from 0% to 100%"),
        ("--option laps --goal turns=50%", "not a percentage"),
        ("--option laps --time soon", "not a length of time"),
    ],
)
def test_wrong_usage_is_told_plainly(tune, more, told):
    done = tune(more, status=2)
    assert told in done.err and not done.out


def test_an_experiment_ranks_its_arms_by_the_same_goals(lab, tune):
    text = "game: toll.rules\nseats: random\ngames: 60\nsweep: {gift: [34, 37, 50]}\n"
    Path("study.yaml").write_text(text, encoding="utf-8")
    ranks = {arm["name"]: arm["rank"] for arm in lab("experiment study.yaml --json").data["arms"]}
    assert ranks == {"gift=37": 1, "gift=34": 2, "as is": 3, "gift=50": 4}
    assert "Nearest to fair seats is gift=37" in lab("experiment study.yaml").prose
    Path("study.yaml").write_text(f"{text}goal: scores.p2 = 99", encoding="utf-8")
    assert "No arm gives scores.p2=99. The nearest is gift=50" in lab("experiment study.yaml").prose
    assert "Nearest to scores.p2=7 is as is" in lab("experiment study.yaml --goal scores.p2=7").prose
    Path("study.yaml").write_text(f"{text}goal: fun", encoding="utf-8")
    assert "study.yaml:5" in lab("experiment study.yaml", status=1).err
