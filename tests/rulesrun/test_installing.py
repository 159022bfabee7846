"""Install as a user would, outside the checkout. Nothing is downloaded: the dependencies are borrowed from here."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

import rulesrun
from rulesrun.testing.random_games import play_at_random

ROOT = Path(__file__).parents[2]
SOURCES = ["pyproject.toml", "README.md", "dsl", "interpreter", "rulesrun", "games"]
OFFLINE = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]


def succeeds(*words, **settings):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "GIT_"))}
    done = subprocess.run([*map(str, words)], capture_output=True, encoding="utf-8", env=environment, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def installed(tmp_path):
    """Gives the folder of commands of a new environment into which something has been installed."""

    def install(what):
        home = tmp_path / "environment"
        venv.create(home, symlinks=os.name != "nt")
        paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
        # A folder named in a .pth file has its own .pth files ignored, and so the checkout stays out of reach.
        Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
        python = Path(paths["scripts"], "python")
        succeeds(python, "-m", "pip", "install", *OFFLINE, "--no-compile", "--ignore-installed", what, cwd=tmp_path)
        script = "import rulesrun as r, rulesrun_dsl as d, rulesrun_interpreter as i"
        script += "; print(r.__file__, d.__file__, i.__file__, r.shipped_games()['finca'], sep='\\n')"
        found = succeeds(python, "-c", script, cwd=tmp_path).splitlines()
        assert len(found) == 4 and all(Path(each).resolve().is_relative_to(home.resolve()) for each in found)
        return Path(paths["scripts"])

    return install


def test_the_wheel_plays_a_game_to_its_final_scores(tmp_path, installed):
    succeeds(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert any(name.startswith("rulesrun_dsl/library/") for name in names)
    packages = {name.split("/")[0] for name in names if ".dist-info" not in name}
    assert packages == {"rulesrun", "rulesrun_dsl", "rulesrun_interpreter"}
    assert {f"rulesrun/games/{name}.rules" for name in rulesrun.shipped_games()} <= set(names)
    assert "rulesrun/games/glassworks_windows.csv" in names

    game = play_at_random(rulesrun.load("finca"), seed=3, max_moves=1_000)
    state, lines = game.last, "".join(f"{move}\n" for move in game.moves)
    command = installed(wheel) / "rulesrun"
    played = succeeds(command, "finca", "--seats", "human,human", "--seed", 3, input=lines, cwd=tmp_path)
    totals = [line.split()[1:] for line in played.lower().splitlines() if line.strip().startswith("total")]
    assert totals[-1] == [str(score) for score in state.scores]
    assert "당신 차례" in succeeds(command, "tictactoe", "--language", "ko", input="", cwd=tmp_path)
    assert "Wrote mine.rules" in succeeds(command, "new", "mine", cwd=tmp_path)


def test_a_local_git_url_installs(tmp_path, installed):
    repository = tmp_path / "repository"
    repository.mkdir()
    for name in [*SOURCES, ".gitignore"]:
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, repository / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "."], ["commit", "-m", "Everything"]):
        succeeds(*git, *words, cwd=repository)
    command = installed(f"git+{repository.as_uri()}") / "rulesrun"
    assert succeeds(command, "check", "tictactoe", cwd=tmp_path) == "tictactoe: ok\n"
