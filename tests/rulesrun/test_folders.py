"""What rulesrun keeps outside a game: the user's folders, its drafts of files, and Python's own settings."""

import gc
import os
import pwd
import subprocess
import sys
import threading
from pathlib import Path

import platformdirs
import pytest
from platformdirs import macos, unix, windows

from rulesrun.cli import main
from rulesrun.files import replace_bytes
from rulesrun.saves import read_save, saves_folder
from rulesrun_dsl.limits import room_to_recurse
from rulesrun_dsl.parsing import lexer


@pytest.fixture
def homeless(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name)
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)


def status_of(line):
    with pytest.raises(SystemExit) as ended:
        main(line.split())
    return ended.value.code


@pytest.mark.parametrize(
    ("system", "folders", "variable", "expected"),
    [
        ("linux", unix.Unix, None, ".local/share"),
        ("darwin", macos.MacOS, None, "Library/Application Support"),
        ("win32", windows.Windows, None, "AppData/Local"),
        ("win32", windows.Windows, "LOCALAPPDATA", "chosen"),
        ("win32", windows.Windows, "XDG_DATA_HOME", "chosen"),
        ("darwin", macos.MacOS, "XDG_DATA_HOME", "chosen"),
    ],
)
def test_the_folder_of_saves_on_each_system(monkeypatch, system, folders, variable, expected):
    home = Path(os.environ["HOME"])
    monkeypatch.delenv("XDG_DATA_HOME")
    monkeypatch.setenv(variable or "UNRELATED", str(home / "chosen"))
    monkeypatch.setattr(sys, "platform", system)
    monkeypatch.setattr(platformdirs, "PlatformDirs", folders)
    monkeypatch.setattr(windows, "get_win_folder", lambda _: str(home / "AppData/Local"))
    assert saves_folder() == home / expected / "rulesrun/saves"


@pytest.mark.slow
def test_with_no_home_folder_a_named_save_is_written_and_nothing_else(homeless, capsys):
    assert status_of("play tictactoe --seats random,random --save game.yaml") == 0
    assert read_save("game.yaml").moves and "Not saved" not in "".join(capsys.readouterr())
    assert status_of("play tictactoe --seats random,random") == 1
    assert "there is no home folder" in "".join(capsys.readouterr())
    assert status_of("resume") == 1 and "XDG_DATA_HOME" in capsys.readouterr().err
    assert lexer.grammar.__wrapped__().parse("1", start="expression")
    assert os.listdir() == ["game.yaml"]


@pytest.mark.slow
def test_a_kill_while_a_file_is_written_leaves_the_old_file_and_no_other(tmp_path):
    (tmp_path / "game.yaml").write_bytes(b"old")
    program = "import os, rulesrun.files as f; os.fsync = lambda _: os.kill(os.getpid(), 9)"
    done = subprocess.run([sys.executable, "-c", f"{program}; f.replace_bytes('game.yaml', b'new')"], cwd=tmp_path)
    assert done.returncode == -9 and [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_where_a_draft_needs_a_name_an_abandoned_one_is_cleared_away_later(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    abandoned, in_use, theirs = ".rulesrun-0123456789ab.tmp", ".rulesrun-ba9876543210.tmp", ".rulesrun-notes.tmp"
    for name in (abandoned, in_use, theirs):
        (tmp_path / name).touch()
    for name in (abandoned, theirs):
        os.utime(tmp_path / name, (0, 0))
    replace_bytes(tmp_path / "game.yaml", b"new")
    assert {*os.listdir(tmp_path)} == {in_use, theirs, "game.yaml"} and (tmp_path / "game.yaml").read_bytes() == b"new"


def test_two_threads_that_load_at_once_have_room_to_the_end_and_leave_python_as_it_was():
    before, seen = (sys.getrecursionlimit(), gc.isenabled()), []
    second_is_in, first_is_out = threading.Event(), threading.Event()

    def second():
        with room_to_recurse():
            second_is_in.set()
            first_is_out.wait()
            seen.append(sys.getrecursionlimit())

    with room_to_recurse():
        room = sys.getrecursionlimit()
        (thread := threading.Thread(target=second)).start()
        second_is_in.wait()
    first_is_out.set()
    thread.join()
    assert seen == [room] and room > before[0] and (sys.getrecursionlimit(), gc.isenabled()) == before
