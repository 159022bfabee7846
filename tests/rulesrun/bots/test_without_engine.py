"""Where the engine cannot start, one line says why, and `random` and `greedy` still play."""

import os

import pytest

WHY = "`mcts` cannot play, though `random` and `greedy` can: wasmtime cannot be loaded: not for this processor"


@pytest.fixture
def run(cli, tmp_path):
    (folder := tmp_path / "modules").mkdir()
    (folder / "wasmtime.py").write_text("raise ImportError('not for this processor')")
    path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
    return lambda *arguments, **more: cli(*arguments, env={"PYTHONPATH": path}, **more)


@pytest.mark.parametrize("seats", ["mcts:5", "mcts:5,greedy"])
def test_the_lab_says_why_in_one_line(run, seats):
    done = run("simulate", "tictactoe", "--seats", seats, "--games", 2, "--jobs", 1)
    assert done.returncode != 0 and done.stderr.strip().splitlines() == [f"error: {WHY}"]


def test_random_games_are_the_same_without_it(run, cli):
    command = ["simulate", "tictactoe", "--seats", "random", "--games", 900, "--jobs", 1]
    done = run(*command)
    assert done.returncode == 0 and done.stdout == cli(*command).stdout


@pytest.mark.parametrize("seats", ["mcts,mcts", "mcts,human"])
def test_the_table_says_why_once_and_plays_on(run, seats):
    done = run("play", "tictactoe", "--seats", seats, "--seed", 1, "--plain", input="hint\nquit\n")
    assert done.returncode == 0 and " ".join(done.stdout.split()).count(WHY) == 1 and "put " in done.stdout
