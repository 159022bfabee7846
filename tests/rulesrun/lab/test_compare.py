import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from rulesrun.lab.figures import in_encoding
from scripts.false_alarms import false_alarms
from tests.rulesrun.lab.games import RACE
from tests.rulesrun.lab.test_simulate import rows


def test_a_real_change_is_found_and_told_in_words(lab):
    line = "compare race.rules --set head_start=4 --games 200 --seats random"
    measures = lab(line, "--json").data["measures"]
    wins = measures["wins.p1"]
    assert wins["real"] and 0.1 < wins["difference_ci"][0] < wins["difference"] < wins["difference_ci"][1] < 0.35
    assert wins["difference"] == pytest.approx(wins["changed"] - wins["base"])
    # On the same seeds, nothing but the head start differs.
    assert measures["scores.p1"]["difference_ci"] == [4, 4]
    assert (measures["decisions"]["difference"], measures["decisions"]["verdict"]) == (0, "the same")
    assert measures["decisions"]["difference_ci"] == pytest.approx([-0.01487, 0.01487], abs=1e-5)
    done = lab(line)
    assert f"Who wins changes: p1 wins {wins['changed']:.0%}, up from {wins['base']:.0%}. p1 is ahead" in done.prose
    assert done.prose.endswith(
        "200 pairs of games on the same seeds; random bots in every seat; seed 1; none unfinished."
    )


def test_each_side_is_what_simulate_gives(lab):
    arms = lab("compare race.rules --set rounds=2 --games 20 --players 3 --json").data["arms"]
    for arm, more in (("base", ""), ("changed", "--set rounds=2")):
        assert (
            arms[arm]["measures"] == lab(f"simulate race.rules {more} --games 20 --players 3 --json").data["measures"]
        )


def test_a_change_that_touches_nothing_says_so(lab):
    prose = lab("compare race.rules --set unused=yes --games 20").prose
    assert "unused=yes changed nothing" in prose and "could miss a change to 14% of games" in prose


def test_a_change_with_no_effect_is_called_real_in_at_most_one_run_in_twenty(rules):
    called, tempted = false_alarms(rules(RACE, options={"rounds": 2}), runs=100, games=40)
    assert called <= 5
    # Without the allowance for the number of measures, far more would have been.
    assert tempted > 25


def test_too_few_games_call_nothing_real(lab):
    for games in (1, 2, 5):
        assert lab(f"compare race.rules --set rounds=9 --games {games} --json").data["real"] == []
        prose = lab(f"compare race.rules --set rounds=9 --games {games} --all").prose
        assert "The length does not clearly change" in prose and "so few games" in prose


def test_an_edited_copy_is_compared_with_what_it_adds_and_drops(lab):
    Path("mine.rules").write_text(RACE.replace("dig", "mine"), encoding="utf-8")
    data = lab("compare race.rules mine.rules --games 10 --json").data
    assert "taken.dig" in data["only_base"] and "taken.mine" in data["only_changed"]
    assert all(isinstance(measure["difference"], float) for measure in data["measures"].values())
    assert lab("compare race.rules mine.rules --games 10").out.count("only in one") == 2


def test_a_variant_that_breaks_the_game_is_not_hidden(lab):
    done = lab("compare race.rules --set trap=1 --games 60 --seats random --csv games.csv", status=1)
    assert "games with trap=1 (against none as is) crashed" in done.prose and "(trap=1, 2 players)" in done.err
    games = rows("games.csv")
    assert [row["arm"] for row in games] == ["as is", "trap=1"] * 60
    assert [row["seed"] for row in games[::2]] == [row["seed"] for row in games[1::2]]


def test_no_change_is_wrong_usage(lab):
    assert "no change to compare" in lab("compare race.rules", status=2).err


def test_names_stay_text_in_rows_plots_and_tables(lab):
    name = "=1+$x^{$ <b>"
    Path(f"{name}.rules").write_text(RACE, encoding="utf-8")
    Path("odd.rules").write_text(RACE.replace('"Race"', r'"$frac_^$ [red]"'), encoding="utf-8")
    done = lab("compare odd.rules", f"{name}.rules", *["--games", "3", "--csv", "a.csv", "--plot", "a.svg"])
    assert "$frac_^$ [red]" in done.out and rows("a.csv")[1]["arm"] == f"'{name}"
    assert {"$frac_^$ [red]", name} <= {*ElementTree.parse("a.svg").getroot().itertext()}


@pytest.mark.parametrize(
    ("module", "more", "extra"), [("matplotlib", "--plot a.png", "plot"), ("distributed", "--cluster a", "cluster")]
)
def test_a_missing_extra_gets_one_line(lab, monkeypatch, module, more, extra):
    monkeypatch.setitem(sys.modules, module, None)
    [line] = lab(f"compare race.rules --set rounds=2 {more}", status=2).err.splitlines()
    assert line.endswith(f'pip install "rulesrun[{extra}]"')


def test_a_report_is_readable_where_only_ascii_can_be_shown(lab):
    report = lab("compare race.rules --set rounds=2 --games 30").out
    assert not report.isascii() and in_encoding(report, "cp1252").isascii() and in_encoding(report, "utf-8") == report
