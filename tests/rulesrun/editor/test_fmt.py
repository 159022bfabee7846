import json
import os
from pathlib import Path

import pytest

from rulesrun.files import replace_bytes
from rulesrun.loading import shipped_games
from rulesrun_dsl.files import LIBRARY

ROOT = Path(__file__).parents[3]
FINCA = shipped_games()["finca"].read_text(encoding="utf-8")
UNTIDY = FINCA.replace("    ", "\t").replace(" = ", "=").replace("\n\n", "\n\n\n")


def test_the_shipped_files_are_in_order(cli):
    done = cli("fmt", "--diff", ROOT / "games", ROOT / "examples", LIBRARY)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "already in order" in done.stdout


def test_check_names_a_file_and_fmt_mends_it(cli, tmp_path):
    path = tmp_path / "my 게임.rules"
    path.write_text(UNTIDY, encoding="utf-8")
    checked = cli("fmt", "--check", ".", "finca")
    assert checked.returncode == 1
    assert checked.stdout == "would format my 게임.rules\n1 file to format, 1 file already in order.\n"
    assert "+    cart_load = 6 (6 to 30)" in cli("fmt", "--diff", path).stdout
    assert path.read_text(encoding="utf-8") == UNTIDY

    done = cli("fmt", path.name, "--json")
    assert (done.returncode, json.loads(done.stdout)) == (0, {"changed": [path.name], "unchanged": [], "errors": []})
    assert path.read_text(encoding="utf-8") == FINCA
    assert os.listdir(tmp_path) == [path.name]


def test_a_file_with_a_syntax_error_is_untouched_and_the_others_are_done(cli, tmp_path):
    broken = 'game  "x"\nflow\n  a\n'
    (tmp_path / "a.rules").write_text(broken)
    (tmp_path / "b.rules").write_bytes('game  "x"\r\nplayers  2'.encode("utf-16"))
    (tmp_path / "c.rules").write_bytes('game  "게임"\n'.encode("cp949"))
    (tmp_path / ".kept").mkdir()
    (tmp_path / ".kept" / "d.rules").write_text('game  "x"')
    done = cli("fmt", ".")
    assert done.returncode == 1
    assert "a.rules:2:" in done.stderr and "read as CP949" in done.stderr
    assert done.stdout.endswith("2 files formatted, 1 file left untouched because of errors.\n")
    assert (tmp_path / "c.rules").read_bytes() == 'game "게임"\n'.encode("cp949")
    assert (tmp_path / "a.rules").read_text() == broken
    assert (tmp_path / "b.rules").read_bytes() == b'game "x"\r\nplayers 2\r\n'


def test_standard_input(cli):
    assert cli("fmt", "-", input='game   "게임"').stdout == 'game "게임"\n'
    refused = cli("fmt", "-", input="game")
    assert (refused.returncode, refused.stdout) == (1, "")


def test_a_wrong_path_is_wrong_usage(cli):
    done = cli("fmt", "finka")
    assert done.returncode == 2 and "did you mean `finca`?" in done.stderr


def test_a_link_and_a_mode_are_kept(tmp_path):
    real, link = tmp_path / "real.rules", tmp_path / "link.rules"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real)
    replace_bytes(link, b"new")
    assert link.is_symlink() and real.read_text() == "new" and real.stat().st_mode & 0o777 == 0o640


def test_a_failed_write_loses_nothing(tmp_path, monkeypatch):
    def full(handle):
        raise OSError("no space left")

    path = tmp_path / "game.rules"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="no space"):
        replace_bytes(path, b"new")
    assert path.read_text() == "old" and os.listdir(tmp_path) == [path.name]
