import queue
import subprocess
import sys
import threading

import pytest

from tests.rulesrun.testing.helpers import PASSING, edited, rules_alone, run, written


def checked(tmp_path, text, *words):
    done = run("check", written(tmp_path, text), "--json", *words)
    assert done.status == (1 if done.json["errors"] else 0) and done.json["passed"] == (done.status == 0)
    return done.json


def places(diagnostics):
    return [(each["line"], *each["notes"][-1:]) for each in diagnostics]


def test_a_sound_file_is_ok(tmp_path):
    assert run("check", written(tmp_path, PASSING)) == (0, f"{tmp_path / 'game.rules'}: ok\n", "")


def test_each_mistake_in_a_shipped_game_is_reported_once_with_its_place(tmp_path, cli):
    text = edited(rules_alone("finca"), "move all Cart to mill", "move all Cart to mil")
    text = edited(text, "deal 1 from bonuses to", "deal 1 from bonusses to")
    done = cli("check", written(tmp_path, text).name)
    line = 1 + text.splitlines().index("    move all Cart to mil")
    assert done.returncode == 1 and done.stdout == "game.rules: 2 errors\n"
    assert done.stderr.count("error:") == 2 and f"game.rules:{line}:22" in done.stderr
    assert "did you mean `mill`?" in done.stderr


def test_a_warning_is_given_once_and_is_no_failure(tmp_path):
    done = run("check", written(tmp_path, PASSING + "options:\n    spare = 1\n"))
    assert done.status == 0 and done.out.endswith(": 1 warning\n")
    assert done.err.count("warning:") == 1 and "game.rules:23:5" in done.err and "With" not in done.err


def test_a_mistake_at_some_player_counts_names_the_first(tmp_path):
    text = edited(PASSING, "2 to 3", "2 to 5") + "options:\n    size = count(Player) (1 to 3)\n"
    assert places(checked(tmp_path, text)["errors"]) == [(23, "With 4 players.")]
    assert not checked(tmp_path, text, "--players", 3)["errors"]


def test_a_setup_that_cannot_be_done_is_found(tmp_path):
    (error,) = checked(tmp_path, edited(PASSING, "deal 2 from", "deal 5 from"))["errors"]
    assert error["line"] == 11 and "With 3 players." in error["notes"]


def test_each_variant_block_is_checked(tmp_path):
    variants = "variant one:\n    terms:\n        x = dek\nvariant two:\n    options:\n        spare = 1\n"
    found = checked(tmp_path, PASSING + variants)
    assert places(found["errors"]) == [(24, "With 2 players and the variant one.")]
    assert places(found["warnings"]) == [(27, "With 2 players and the variant two.")]
    assert not checked(tmp_path, PASSING + variants, "--variant", "two")["errors"]


def test_a_mistake_in_the_game_does_not_hide_one_in_a_variant(tmp_path):
    text = edited(PASSING, "to me.kept", "to me.kep") + "variant one:\n    terms:\n        x = dek\n"
    assert [each["line"] for each in checked(tmp_path, text)["errors"]] == [17, 24]


def test_what_a_variant_leaves_unused_is_not_warned_of(tmp_path):
    text = edited(PASSING, "    highest wins\n", "    extra = bonus\n    highest wins\n")
    text += "options:\n    bonus = 1\nvariant plain:\n    scoring:\n        remove extra\n"
    assert not checked(tmp_path, text)["warnings"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("expect count(dek) == 8", "dek"),
        ("expect p1.score", "yes or no"),
        ("expect p1.score ==", ""),
        ("p1: kep card(1)", "is not a move of this game"),
        ("p1: keep card(9)", "is not a move of this game"),
        ("p1 may only: keep card(1), drop", "`drop` is not a move of this game"),
        ("p7: keep card(1)", "there is no player `p7`"),
    ],
)
def test_a_mistake_in_the_writing_of_an_example_is_found(tmp_path, line, message):
    (error,) = checked(tmp_path, f'{PASSING}example "Slip":\n    {line}\n')["errors"]
    assert error["line"] == 23 and message in error["message"]


@pytest.mark.parametrize("line", ["expect p1.score == 9", "p2: keep card(1)", "p1: keep card(2)", "p1 cannot: fly"])
def test_what_an_example_expects_is_left_to_the_test_command(tmp_path, line):
    example = f'example "Unmet":\n    given p1 to move:\n        p1.hand = [card(1)]\n    {line}\n'
    assert not checked(tmp_path, PASSING + example)["errors"]


def test_a_library_is_read_for_its_syntax(tmp_path):
    done = run("check", written(tmp_path, 'library "Bits"\nterms:\n    twice(n) = n * 2\n'))
    assert done.status == 0 and "only for its syntax" in done.out
    assert places(checked(tmp_path, 'library "Bits"\nterms:\n    twice(n) = n *\n')["errors"]) == [(3,)]


@pytest.mark.parametrize("text", ["", "players 2\n", "game Passing\n"])
def test_a_file_with_no_proper_first_line(tmp_path, text):
    assert [each["line"] for each in checked(tmp_path, text)["errors"]] == [1]


def test_a_missing_file_does_not_stop_the_next(tmp_path):
    done = run("check", tmp_path / "gone.rules", written(tmp_path, PASSING))
    assert done.status == 1 and "no such file" in done.err and done.out.endswith("game.rules: ok\n")


def test_a_wrong_name_or_setting_is_wrong_usage(tmp_path):
    assert run("check", "finka").status == 2 and run("check", written(tmp_path, PASSING), "--players", 9).status == 2


@pytest.mark.parametrize(
    ("command", "good", "bad"), [(["check"], "ok", "1 error"), (["test", "--games", "0"], "passed", "FAILED")]
)
def test_watch_runs_again_when_a_file_that_the_game_rests_on_is_saved(tmp_path, command, good, bad):
    base = written(tmp_path, PASSING, "base.rules")
    written(tmp_path, 'variant "Mine" of "base.rules"\n', "mine.rules")
    words = [sys.executable, "-m", "rulesrun", *command, "mine.rules", "--watch"]
    lines = queue.Queue()
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as watch:
        reader = threading.Thread(target=lambda: [lines.put(line) for line in watch.stdout if line.startswith("mine")])
        reader.start()
        try:
            assert lines.get(timeout=120) == f"mine.rules: {good}\n"
            written(tmp_path, edited(PASSING, "to me.kept", "to me.kep"), "swap.tmp").replace(base)
            assert lines.get(timeout=120) == f"mine.rules: {bad}\n"
            written(tmp_path, PASSING, "base.rules")
            assert lines.get(timeout=120) == f"mine.rules: {good}\n"
        finally:
            watch.kill()
            reader.join()
