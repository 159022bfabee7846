import os
import sys

import pytest

import rulesrun
from tests.rulesrun.testing.helpers import PASSING, edited, run, shipped_text, written


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")


def test_games_lists_every_shipped_game():
    listed = {game["name"]: game for game in run("games", "--json").json["games"]}
    assert list(listed) == list(rulesrun.shipped_games()) and all(game["description"] for game in listed.values())
    assert (listed["frankszoo"]["title"], listed["frankszoo"]["players"]) == ("Frank's Zoo", {"fewest": 4, "most": 7})
    lines = run("games").out.splitlines()
    assert any(line.split()[:5] == ["finca", "2", "to", "4", "Finca."] for line in lines) and max(map(len, lines)) <= 80


def test_info_shows_players_options_variants_and_moves(cli):
    done = cli("info", "finca", "--players", 3, "--set", "cart_load=8", "--variant", "no_action_tiles")
    text = " ".join(done.stdout.split())
    assert done.returncode == 0 and "Finca, for 2 to 4 players (shown for 3)" in text
    assert "cart_load = 8 Fruit that a donkey cart carries. (6 to 30; usually 6)" in text
    assert "villages_to_finish = 5" in text and "With: no_action_tiles" in text and "mixed_wilds An `any`" in text
    assert "deliver VILLAGE [KIND] Return a donkey cart" in text and "gust START" not in text


def test_info_as_json():
    data = run("info", "frankszoo", "--set", "teams=off", "--json").json
    options, moves = ({each["name"]: each for each in data[key]} for key in ("options", "moves"))
    assert data["players"] == {"fewest": 4, "most": 7, "chosen": 4}
    assert (options["teams"]["value"], options["teams"]["default"], options["target"]["value"]) == (False, True, 19)
    assert moves["give"]["usage"] == "give CARDS..." and moves["give"]["arguments"][0]["secret"]
    assert [each["name"] for each in data["variants"]][:3] == [
        "whale_fears_mosquito",
        "lowest_leads",
        "last_trick_void",
    ]


def test_info_of_a_game_with_no_options_or_descriptions(tmp_path):
    out = run("info", written(tmp_path, edited(PASSING, "2 to 3", "2"))).out
    assert out.startswith("Passing, for 2 players\n") and out.endswith("\nMoves\n  keep HELD\n")
    assert "Options" not in out and "Variants" not in out


def test_new_writes_a_game_that_plays_and_passes_its_tests(cli):
    assert "rulesrun play gem_rush.rules" in cli("new", "gem_rush").stdout
    assert run("check", "gem_rush.rules").out == "gem_rush.rules: ok\n"
    tested = run("test", "gem_rush.rules", "--games", 1, "--coverage")
    assert tested.status == 0 and "2 of 2 pass" in tested.out and "never" not in tested.out
    game = rulesrun.load("gem_rush.rules", players=4)
    assert game.title == "Gem rush" and game.playout(1).over


@pytest.mark.parametrize(
    ("name", "title"), [("보석 게임", "보석 게임"), ("a{b}-c.rules", "A b c"), ("it's", "It's"), ("_", "My game")]
)
def test_new_takes_any_name_that_a_file_can_have(name, title):
    assert rulesrun.load(run("new", name, "--json").json["file"], optimise=False).title == title


def test_new_from_a_shipped_game_is_a_copy_even_under_its_own_name(tmp_path):
    assert "rulesrun play hearts.rules" in run("new", "hearts", "--from", "hearts").out
    assert (tmp_path / "hearts.rules").read_text("utf-8") == shipped_text("hearts")
    assert rulesrun.load("hearts.rules", optimise=False).title == "Hearts"


@pytest.mark.parametrize("words", [[], ["--from", "finca"]])
def test_new_never_overwrites(tmp_path, words):
    path = written(tmp_path, "my work", "mine.rules")
    done = run("new", "mine", *words)
    assert done.status == 1 and "already there" in done.err and path.read_text() == "my work"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["mine", "--from", "finka"], "did you mean `finca`?"),
        ([""], "cannot be the name"),
        (["a\nb"], "cannot be the name"),
        (["nowhere/mine"], "there is no folder `nowhere`"),
    ],
)
def test_new_writes_nothing_when_it_is_misused(tmp_path, words, message):
    done = run("new", *words)
    assert done.status == 2 and message in done.err and not list(tmp_path.iterdir())


def test_ctrl_c_among_the_imports_shows_no_traceback(cli, tmp_path):
    (tmp_path / "attrs.py").write_text("raise KeyboardInterrupt")
    done = cli("games", env={"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])})
    assert (done.returncode, done.stderr) == (130, "")
