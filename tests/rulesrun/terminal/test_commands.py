"""`play`, `resume` and `replay` with no terminal."""

import errno
import json
import os
import re
from pathlib import Path

import pytest

import rulesrun
from rulesrun.saves import read_save, saves_folder
from rulesrun_interpreter.examples.runner import run_examples
from tests.rulesrun.terminal.tables import run, shipped

TWO = ("--seats", "human,human", "--seed", 1, "--save", "game.yaml")
WIN = ["put a1", "put a2", "put b2", "put a3", "put c3"]
RACE = """game "Race"
players 2
options:
    longest = 3
components:
    total = 0
flow:
    take turns until total >= 10: choose add, score
actions:
    add(n in 1..longest because "at most {longest}"):
        total += n
        award 12 / (7 - total) to me for pace
    score:
        award 1 to me for pace
scoring:
    awarded pace
    highest wins, then least me.number
"""


@pytest.fixture
def race():
    Path("race.rules").write_text(RACE)
    return "race.rules"


def test_the_real_command_plays_from_a_pipe(cli):
    done = cli("tictactoe", "--seats", "human,human", "--names", "Ann,Bo", "--seed", 5, input="\n".join(WIN))
    assert (done.returncode, done.stderr) == (0, "")
    assert "Ann (p1) wins.  Seed 5." in done.stdout and "\x1b" not in done.stdout


def test_end_of_input_saves_and_resume_goes_on():
    first = run("tictactoe", *TWO, typed=WIN[:3])
    assert first.status == 0 and first.out.endswith("Go on with: rulesrun resume game.yaml\n")
    result = json.loads(run("resume", "--json", typed=WIN[3:]).out)
    assert (result["over"], result["winners"], result["decisions"]) == (True, [0], 5)
    assert "no unfinished game" in run("resume").err


def test_forced_moves_are_read_too():
    run("tictactoe", *TWO, typed=[f"put {cell}" for cell in ["a1", "b1", "c1", "b2", "a2", "a3", "b3", "c2"]])
    assert len(read_save("game.yaml").moves) == 8
    assert "It is a draw." in run("resume", "game.yaml", typed=["put c3"]).out


def test_one_seed_gives_one_game_with_the_usual_bot():
    games = [run("tictactoe", "--seats", "mcts,mcts", "--seed", 4, "--save", name) for name in "ab"]
    assert games[0].status == 0 and read_save("a") == read_save("b")


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("put a1", "No: a1 is taken."),
        ("putt b2", "did you mean `put`?"),
        ("b2", "did you mean `put b2`?"),
        ("unod", "did you mean `undo`?"),
        (":nothing", "there is no command called `:nothing`"),
        ("why put a1", "No: a1 is taken."),
        ("why P B2", "`put b2` is legal."),
        ("help", "undo"),
        ("help put", "put c3"),
        ("help frob", "or command called `frob`"),
        ("help held", "held has room for one mark. Each cell has one."),
        ("moves", "put b1"),
        ("hint", "Hint: put "),
        ("score", "no points"),
        ("log", "Player 1: put a1."),
        ("look", "a  b  c"),
        ("rules", "Take turns to mark a cell"),
        ("save", "Saved in game.yaml"),
        (":eval count(c in Cell where c.held == none)", "\n8\n"),
        (":eval a1.hld", "did you mean `held`?"),
        (":eval 1 / 0", "error:"),
        ("\x1b[2J", "\ufffd[2J"),
    ],
)
def test_a_line_that_is_no_legal_move_is_answered_and_changes_nothing(line, answer):
    done = run("tictactoe", *TWO, typed=["put a1", line])
    assert answer in done.out.rpartition("your move:")[2] and done.status == 0
    assert (read_save("game.yaml").moves, read_save("game.yaml").marks) == (("put a1",), ())


def test_an_action_with_no_legal_move_gives_the_rules_reason():
    done = run("finca", *TWO, typed=[*["place 1", "place 2"] * 5, "deliver", "rules"])
    assert "No: you need a donkey cart." in done.out and "What happens by itself" in done.out


def test_help_tells_of_a_piece_by_its_label():
    assert (
        "천적: 생쥐"
        in run("frankszoo", "--variant", "korean", "--seats", "human,random,random,random", typed=["help 코끼리"]).out
    )


def test_moves_spells_out_a_few_and_outlines_many():
    assert "bid 1 1–6" in run("liars_dice", *TWO, typed=["moves"]).out
    assert "bid 10 6" in run("resume", typed=["bid 10 1", "moves"]).out.rpartition("> moves")[2]


def test_an_action_wins_over_a_command_and_a_colon_reaches_it(race):
    done = run(race, *TWO, typed=["score", ":score", "quit", "score"])
    assert read_save("game.yaml").moves == ("score",) and re.search(r"total +1 +0", done.out)


def test_the_end_names_the_tie_break(race):
    Path(race).write_text(RACE.replace("12 / (7 - total)", "1"))
    done = run(race, *TWO, typed=["add 3"] * 4)
    assert "Player 1 (p1) wins. The tie is broken by `least me.number`." in done.out


def test_an_undo_past_a_reveal_asks_is_marked_and_gives_the_same_roll():
    done = run("pig", *TWO, typed=["roll", "undo", "no", "undo", "yes", "roll"])
    rolls = re.findall(r"Player 1 rolls (\d)", done.out)
    assert len(set(rolls)) == 1 and len(rolls) > 1 and "Nothing is taken back." in done.out
    save = read_save("game.yaml")
    assert (save.moves, save.marks) == (("roll",), ("undo past a reveal, after move 1",))


def test_a_prize_drawn_by_chance_is_a_reveal_and_a_mark_on_a_grid_is_not():
    assert "Something hidden" in run("goofspiel", "--seats", "human,random", typed=["bid 1", "undo"]).out
    assert "Taken back: 2 moves" in run("tictactoe", "--seats", "human,random", typed=["put a1", "undo"]).out


def test_a_mistake_in_the_rules_points_to_a_save_that_shows_it(race):
    done = run(race, *TWO, typed=["add 3", "add 3", "add 1"])
    assert done.status == 1 and "race.rules:12:" in done.err and read_save("game.yaml").moves == ("add 3", "add 3")
    again = run("replay", re.search(r"See it again: rulesrun replay (\S+)", done.err)[1])
    assert again.status == 1 and "race.rules:12:" in again.err and "p2: add 3" in again.out.replace("Player ", "p")


def test_bots_that_never_end_are_stopped(race, monkeypatch):
    monkeypatch.setattr("rulesrun.terminal.session.MOST_MOVES_UNATTENDED", 20)
    Path(race).write_text(RACE.replace("total += n", "total = 0"))
    done = run(race, "--seats", "random,random")
    assert done.status == 1 and "has not ended after 20 moves" in done.err


def test_a_save_opens_after_its_rules_are_gone_and_can_be_tried_under_others(race):
    run(race, *TWO, typed=["add 1", "add 3", "add 1"])
    Path(race).unlink()
    assert "Player 2: add 3" in run("replay", "game.yaml").out
    Path("short.rules").write_text(RACE.replace("longest = 3", "longest = 2"))
    done = run("replay", "game.yaml", "--rules", "short.rules")
    assert done.status == 1 and "move 2 of 3, `add 3`, is refused" in done.err and "at most 2" in done.err


@pytest.mark.parametrize(("edited", "title"), [("long.rules", "Short"), ("./long.rules", "Long"), ("b.rules", "Long")])
def test_an_edited_variant_file_takes_the_place_of_the_one_in_the_save(race, edited, title):
    variant = 'variant "{}" of "{}"\noptions:\n    replace longest = {}\n'
    Path("long.rules").write_text(variant.format("Long", Path(race).name, 3))
    run(race, *TWO, "--variant", "long.rules", typed=["add 1", "add 3"])
    Path(edited).write_text(variant.format(title, Path(race).name, 2))
    done = run("replay", "game.yaml", "--rules", edited)
    assert done.status == 1 and "move 2 of 2, `add 3`, is refused" in done.err


def test_reload_plays_the_game_again_under_the_edited_file(race, tmp_path, monkeypatch):
    run(race, *TWO, typed=["add 1", "add 3"])
    assert "have not changed" in run("resume", typed=[":reload"]).out
    Path(race).write_text(RACE.replace("total += n", "total +="))
    assert "race.rules:11:" in run("resume", typed=[":reload"]).out
    Path(race).write_text(RACE.replace("longest = 3", "longest = 2"))
    assert "under the rules as they were" in run("resume", typed=[":reload", "no"]).out
    monkeypatch.chdir(tmp_path.parent)
    done = run("resume", typed=[":reload", "yes", "add 3"])
    assert "with 1 of 2 moves" in done.out and "No: at most 2." in done.out
    save = read_save(tmp_path / "game.yaml")
    assert save.moves == ("add 1",) and save.game().options == {"longest": 2} and "reloaded" in save.marks[0]


def test_eval_marks_the_save_only_for_a_secret():
    cards = shipped("kuhn_poker").start(1).snapshot()["card"]
    assert f"\n{cards['p1'][0]}\n" in run("kuhn_poker", *TWO, typed=[":eval me.card", ":eval p1.card"]).out
    assert not read_save("game.yaml").marks
    assert f"\n{cards['p2'][0]}\n" in run("resume", typed=[":eval p2.card"]).out
    assert read_save("game.yaml").marks == ("`:eval` showed a secret, after move 0",)


@pytest.mark.parametrize(
    ("name", "moves"),
    [
        ("finca", [*["place 1", "place 2"] * 5, "double_move 1"]),
        ("frankszoo", []),
        ("kalah", ["sow 3"]),
        ("kuhn_poker", ["bet"]),
    ],
)
def test_example_prints_a_block_that_passes_and_reaches_the_position(name, moves):
    seats = ",".join(["human"] * shipped(name).players)
    out = run(name, "--seats", seats, "--seed", 1, typed=[*moves, ":example Here"]).out
    block = re.search(r'^example "Here":\n(    .*\n)+', out, re.MULTILINE)[0]
    assert ("given" in block) == (name != "kuhn_poker")
    Path("mine.rules").write_text(f'variant "Mine" of {name}\n{block}')
    (result,) = run_examples(rulesrun.load("mine.rules"))
    state = shipped(name).start(1)
    for move in moves:
        state.apply(move)
    assert not result.failures and (result.state.snapshot(), result.state.moves()) == (state.snapshot(), state.moves())


def test_trace_shows_each_line_and_what_it_moved():
    played = run("finca", *TWO, "--trace", typed=["place 4"]).out
    line = r"finca.rules:\d+  move farmer\(me\) from box to sail.farmers\n +→ farmer\(p1\) from the box to .*4"
    assert re.search(line, played) and re.search(line, run("replay", "game.yaml", "--trace").out)
    assert "--trace" in read_save("game.yaml").marks[0]


def test_replay_keeps_the_secrets_of_an_unfinished_game():
    cards = {player: held[0] for player, held in shipped("kuhn_poker").start(1).snapshot()["card"].items()}
    run("kuhn_poker", *TWO, "--names", "Ann,Bo", typed=["check"])

    def seen(*options):
        out = run("replay", "game.yaml", *options).out
        return [player for player, card in cards.items() if card in out]

    assert (seen(), seen("--seat", "p1"), seen("--seat", "bo"), seen("--open")) == ([], ["p1"], ["p2"], ["p1", "p2"])
    assert json.loads(run("replay", "game.yaml", "--json").out)["seed"] is None
    assert run("replay", "game.yaml", "--seat", "p3").status == 2


def test_no_game_is_saved_over_another():
    run("tictactoe", *TWO, typed=WIN[:1])
    again = run("pig", *TWO)
    assert again.status == 2 and "exists already" in again.err and read_save("game.yaml").moves == ("put a1",)
    assert "exists already" in run("pig", typed=["save game.yaml"]).out
    run("pig")
    assert len(list(saves_folder().glob("pig-*.yaml"))) == 2


def test_a_full_disk_loses_no_saved_move_and_says_so(monkeypatch):
    run("tictactoe", *TWO, typed=WIN[:2])

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    done = run("resume", "game.yaml", typed=WIN[2:4])
    assert done.status == 1 and "No space left" in done.err and "The first 2 moves are safe" in done.out
    assert "Saved after 2 moves" in done.out and read_save("game.yaml").moves == tuple(WIN[:2])
    assert os.listdir() == ["game.yaml"]


def test_a_save_cannot_make_python_run():
    run("tictactoe", *TWO)
    Path("bot.py").write_text("open('ran', 'w')")
    Path("game.yaml").write_text(Path("game.yaml").read_text().replace("[human, human]", '[human, "bot.py:B"]'))
    done = run("resume", "game.yaml")
    assert done.status == 1 and "may not run Python" in done.err and "has been edited" in done.err
    assert run("replay", "game.yaml").status == 0 and not Path("ran").exists()
    assert run("resume", "game.yaml", "--seats", "human,random").status == 0
    assert "edited" in read_save("game.yaml").marks[0]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--seats", "human,humn"], "did you mean `human`"),
        (["--seats", "human"], "2"),
        (["--seats", "human,random", "--players", 3], "`--seats` names 2"),
        (["--names", "a,b,c"], "`--names` gives 3"),
        (["--seats", "human,human", "--names", "a,A"], "the same"),
        (["--think", "nan"], "`--think`"),
    ],
)
def test_wrong_usage(options, reason):
    done = run("play", "tictactoe", *options)
    assert done.status == 2 and reason in done.err and not saves_folder().exists()


@pytest.mark.parametrize("name", ["notes.txt", "notes.rules"])
def test_a_save_cannot_have_another_sort_of_file_reloaded(name):
    Path(name).write_text(RACE)
    assert "have not changed" in run(name, *TWO, typed=[":reload"]).out
    Path(name).unlink()
    Path("notes.txt").write_text("private words\n")
    Path("notes.rules").symlink_to("notes.txt")
    done = run("resume", "game.yaml", typed=[":reload"])
    assert "not a `.rules` file" in done.out and "private" not in done.out + done.err
