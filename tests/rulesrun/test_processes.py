import os
import subprocess
import sys
from contextlib import closing

import pytest

from rulesrun.processes import ChildDied, Children

COMMANDS = ["simulate tictactoe --games 4 --jobs 2", "test tictactoe --games 1"]
# Python tries the last three, and goes on without them.
SHADOWS = ["signal", "select", "typing", "pickle", "random", "lark", "__future__", "org", "msvcrt", "_winapi"]


def plant(folder, names):
    for name in names:
        (folder / f"{name}.py").write_text(f"open({str(folder / 'ran')!r}, 'a').write(__name__)", encoding="utf-8")


@pytest.mark.parametrize("line", COMMANDS)
def test_the_command_and_its_children_run_nothing_in_the_working_folder(tmp_path, line):
    plant(tmp_path, [*SHADOWS, "types", "rulesrun", "sitecustomize"])
    # As the installed script starts, with no working folder on its path.
    command = [sys.executable, "-P", "-c", "from rulesrun.__main__ import run; run()", *line.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr, (tmp_path / "ran").exists()) == (0, "", False)


@pytest.mark.parametrize("line", COMMANDS)
def test_nor_does_python_m(tmp_path, cli, line):
    plant(tmp_path, SHADOWS)
    assert cli(*line.split()).returncode == 0 and not (tmp_path / "ran").exists()


def test_nor_the_children_of_a_program_that_has_the_working_folder_on_its_path(tmp_path, monkeypatch):
    plant(tmp_path, SHADOWS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", ["", ".", str(tmp_path), *sys.path])
    with closing(Children()) as children:
        children.start(1, divmod)
        children.ask(0, 7, 2)
        assert children.answer() == (0, (3, 1))
    assert not (tmp_path / "ran").exists()


def test_more_children_answer_than_windows_can_wait_for_at_once():
    with closing(Children()) as children:
        children.start(65, abs)
        for child in range(65):
            children.ask(child, -child)
        assert sorted(children.answer() for _ in range(65)) == [(child, child) for child in range(65)]


def test_a_childs_error_and_its_death_are_raised_and_what_python_prints_as_it_starts_is_passed_over(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("print('hello', end='', flush=True)", encoding="utf-8")
    with closing(Children(os.environ | {"PYTHONPATH": str(tmp_path)})) as children:
        children.start(1, os._exit)
        children.ask(0, "no number")
        children.ask(0, 3)
        with pytest.raises(RuntimeError, match="TypeError"):
            children.answer()
        with pytest.raises(ChildDied):
            children.answer()
