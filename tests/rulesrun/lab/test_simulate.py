import csv
import shlex
from pathlib import Path
from statistics import mean

import pytest

import rulesrun
from rulesrun.lab import simulate
from rulesrun.saves import read_save
from tests.rulesrun.lab.games import BOT, RACE, SCRIPTED


def means(data):
    return {name: measure["mean"] for name, measure in data["measures"].items()}


def rows(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_every_measure_of_a_scripted_game(rules):
    found = means(simulate(rules(SCRIPTED), 3, "random", jobs=1))
    assert found == {
        **{"decisions": 5, "choices": 2, "margin": 4, "lead_changes": 2, "ties": 0, "unfinished": 0},
        **{"wins.p1": 1, "wins.p2": 0, "bot_wins.random": 0.5, "scores.p1": 8, "scores.p2": 4, "bot_scores.random": 6},
        **{"score": 6, "line.points": 6, "measure.prizes": 0.5, "measure_wins.prizes": 1},
        **{"offered.gain": 5, "taken.gain": 5, "preferred.gain": 1, "used.gain": 1, "action_wins.gain": 0.5},
        **{"offered.never": 0, "taken.never": 0, "used.never": 0, "ran.prize": 5, "fired.prize": 1},
        **{"gained.cup": 0.5, "face_wins.cup": 1, "gained.spoon": 0},
        **{"turns": 5, "rounds": 3},
        **{f"leader_wins.{at}": wins for at, wins in {20: 1, 30: 1, 40: 0, 50: 0, 80: 0, 90: 0}.items()},
        **{f"winner_lead.{10 * at}": lead for at, lead in enumerate([0, 2, 2, -1, -1, 0, 0, -1, -1], 1)},
    }


def test_where_the_lowest_wins_the_lowest_leads(rules):
    found = means(simulate(rules(SCRIPTED.replace("highest", "lowest")), 1, "random", jobs=1))
    assert (found["wins.p2"], found["margin"], found["lead_changes"], found["face_wins.cup"]) == (1, 4, 2, 0)


@pytest.mark.parametrize(
    ("scoring", "wins", "ties", "edges"),
    [
        ("points = min(me.number, 2)\n    highest wins", [0, 1 / 3, 1 / 3, 1 / 3], 1, ["behind", None, None, None]),
        ("points = me.number\n    teams by me.number % 2\n    highest wins", [0, 1, 0, 1], 0, ["behind", "ahead"] * 2),
        ("won by Player", [1, 1, 1, 1], 0, [None] * 4),
        ("won by [p in Player where p.number > 9]", [0, 0, 0, 0], 0, [None] * 4),
    ],
    ids=["a tie among three", "teams", "all win", "all lose"],
)
def test_what_a_win_counts(rules, scoring, wins, ties, edges):
    game = rules(f'game "One"\nplayers 4\nflow:\n    as p1: choose go\nactions:\n    go\nscoring:\n    {scoring}\n')
    data = simulate(game, 40, "random", jobs=1)
    assert [seat["win_rate"] for seat in data["seats"]] == pytest.approx(wins)
    assert (means(data)["ties"], [seat["edge"] for seat in data["seats"]]) == (ties, edges)


def test_random_tictactoe_has_its_known_odds():
    data = simulate(rulesrun.load("tictactoe"), 2000, "random", jobs=1)
    low, high = data["seats"][0]["win_rate_ci"]
    assert low < (737 + 160 / 2) / 1260 < high < low + 0.045
    assert data["measures"]["ties"]["ci"][0] < 160 / 1260 < data["measures"]["ties"]["ci"][1]
    assert [seat["edge"] for seat in data["seats"]] == ["ahead", "behind"]


def test_the_rows_add_up_to_the_figures_and_name_each_deal(lab):
    data = lab("simulate race.rules --games 60 --seats random,greedy,random --rotate --json --csv games.csv").data
    games = rows("games.csv")
    assert [int(row["game"]) for row in games] == list(range(1, 61)) and len({row["seed"] for row in games}) == 60
    assert [row["bot.p2"] for row in games[:4]] == ["greedy", "random", "random", "greedy"]
    assert data["decisions"]["mean"] == mean(int(row["decisions"]) for row in games) == 9
    for seat in data["seats"]:
        assert seat["win_rate"] == pytest.approx(mean(float(row[f"wins.{seat['seat']}"]) for row in games))
        assert seat["mean_score"] == pytest.approx(mean(int(row[f"scores.{seat['seat']}"]) for row in games))
    seats = [(row, name) for row in games for name in ("p1", "p2", "p3")]
    for measure, belongs in {
        "bot_wins.greedy": lambda row, name: row[f"bot.{name}"] == "greedy",
        "face_wins.gold": lambda row, name: "gold" in row[f"gained.{name}"],
        "action_wins.dig": lambda row, name: row[f"taken.dig.{name}"] != "0",
    }.items():
        expected = mean(float(row[f"wins.{name}"]) for row, name in seats if belongs(row, name))
        assert means(data)[measure] == pytest.approx(expected)


def test_bots_keep_their_seats_unless_asked_and_the_report_says_what_that_hides(lab):
    done = lab("simulate race.rules --games 10 --seats greedy,random --csv games.csv")
    assert {row["bot.p1"] for row in rows("games.csv")} == {"greedy"}
    assert "greedy, random in that order" in done.prose and "rotate them" in done.prose


def test_neighbouring_seeds_share_no_games(lab):
    for seed in (1, 2):
        lab(f"simulate race.rules --games 20 --seats random --seed {seed} --csv {seed}.csv")
    assert not {row["seed"] for row in rows("1.csv")} & {row["seed"] for row in rows("2.csv")}


def test_the_report_has_its_tables_and_fits_a_small_terminal(lab):
    done = lab("simulate race.rules --games 200 --seats random --set head_start=9")
    for part in (
        "Race with head_start=9 · 2 players",
        "winner's margin",
        "█",
        "does something",
        "gold",
        "The seats are not equal: p1 wins",
    ):
        assert part in done.prose
    assert done.prose.endswith("200 games; random bots in every seat; seed 1; none unfinished.")
    assert max(map(len, done.out.splitlines())) <= 80 and not done.err


def test_measures_can_be_chosen(lab):
    done = lab("simulate race.rules --games 5 --measure dig --measure line.s*")
    assert "dig preferred" in done.out and "steps score" in done.out and "luck score" not in done.out


def test_a_crash_is_counted_saved_and_replayed(lab):
    done = lab("simulate race.rules --games 40 --seats random --set trap=1 --json --csv games.csv", status=1)
    crashed = [row for row in rows("games.csv") if row["ending"] == "crashed"]
    assert done.data["games"] == 40 and 3 < done.data["unfinished"] == done.data["crashed"] == len(crashed) < 40
    assert sum(seat["win_rate"] for seat in done.data["seats"]) == pytest.approx(1)
    assert [fault["seed"] for fault in done.data["faults"]] == [int(row["seed"]) for row in crashed[:3]]
    assert done.err.count("race.rules:21") == 1
    _, *words = shlex.split(done.err.splitlines()[-1].partition("See it again: ")[2])
    assert "race.rules:21" in lab(*words, status=1).err


def test_a_game_that_does_not_end_is_counted_and_saved(lab):
    done = lab("simulate race.rules --games 4 --seats random --set rounds=100 --max-moves 30 --json")
    assert (done.data["games"], done.data["unfinished"], done.data["crashed"]) == (4, 4, 0)
    assert done.data["seats"][0]["win_rate"] is None and done.data["decisions"]["mean"] == 30
    assert len(read_save(done.data["faults"][0]["save"]).moves) == 30
    text = lab("simulate race.rules --games 4 --seats random --set rounds=100 --max-moves 30 --plot all.svg")
    assert "4 unfinished (4 stopped at 30 moves)" in text.prose and "rulesrun replay" in text.err


def test_a_game_that_ends_on_its_last_allowed_move_is_finished(lab):
    assert lab("simulate race.rules --games 2 --max-moves 6 --json").data["unfinished"] == 0


def test_a_crash_in_the_setup_or_in_a_bot_is_counted(lab):
    Path("early.rules").write_text(RACE.replace("award head_start", "award 1 / rolled"), encoding="utf-8")
    assert "2 unfinished (2 crashed)" in lab("simulate early.rules --games 2", status=1).prose
    Path("mine.py").write_text(BOT, encoding="utf-8")
    assert "mine.py:8" in lab("simulate race.rules --games 2 --seats mine.py:Broken,random", status=1).err


def test_a_scoring_line_need_not_make_sense_before_the_end(rules):
    game = rules(SCRIPTED.replace("    highest", "    late = 0 * (1 / (turn - 3))\n    highest"))
    assert simulate(game, 1, "random", jobs=1)["unfinished"] == 0


@pytest.mark.parametrize(
    ("more", "told"),
    [
        ("--seats human,random", "every seat needs a bot"),
        ("--seats gredy", "did you mean `greedy`"),
        ("--seats random,random --players 3", "2 bots are named for 3 players"),
        ("--games 0", "--games"),
        ("--jobs 0", "--jobs"),
        ("--measure margins", "did you mean `margin`"),
        ("--plot out.doc", "End its name in .png"),
        ("--csv nowhere/out.csv", "there is no folder `nowhere`"),
        ("--csv race.rules", "not written to a `.rules` file"),
        ("--csv --all", "each take the file to write"),
        ("--jobs 2 --cluster unused", "give one of them"),
    ],
)
def test_wrong_usage_is_told_before_any_game_is_played(lab, more, told):
    done = lab(f"simulate race.rules {more}", status=2)
    assert told in done.err and not done.out
