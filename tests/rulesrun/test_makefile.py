import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scripts.lowest_versions import lowest_versions

OLD_PYTHON = f"""#!{sys.executable}
import sys
sys.version_info = (3, 9, 2)
print("Python 3.9.2") if sys.argv[1] == "--version" else exec(sys.argv[2])
"""


def old_python(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(OLD_PYTHON, encoding="utf-8")
    path.chmod(0o755)
    return path


@pytest.fixture
def make(tmp_path):
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(Path(__file__).parents[2] / name, tmp_path)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    return lambda *words: subprocess.run(
        ["make", *words], cwd=tmp_path, env=environment, capture_output=True, text=True
    )


@pytest.mark.parametrize("target", ["play", "serve", "test", "test-all", "test-lowest", "lint"])
def test_too_old_a_python_is_named_before_anything_is_made(make, tmp_path, target):
    done = make(target, f"PYTHON={old_python(tmp_path / 'old')}")
    assert done.returncode and "needs Python 3.11 or newer" in done.stderr and "Python 3.9.2" in done.stderr
    assert not list(tmp_path.glob(".venv*"))


def test_an_environment_of_too_old_a_python_is_made_again_and_a_good_one_is_kept(make, tmp_path):
    home = tmp_path / ".venv"
    old_python(home / "bin/python")
    for name in ("pyvenv.cfg", "bin/pip", ".can-play"):
        (home / name).touch()
    assert make(".venv/pyvenv.cfg", f"PYTHON={sys.executable}").returncode == 0
    assert (home / "bin/python").is_symlink() and not (home / ".can-play").exists()
    (home / ".can-play").touch()
    done = make(".venv/.can-play", "PYTHON=false")
    assert done.returncode == 0 and "pip" not in done.stdout


def test_each_dependency_of_the_product_is_held_at_its_lower_bound():
    extras = {"far": ["b[more]>=2.1"], "all": ["own[far]"], "dev": ["c"]}
    project = {"name": "own", "dependencies": ["a>=1.2,<2"], "optional-dependencies": extras}
    assert lowest_versions(project) == ["a==1.2", "b==2.1"]
    with pytest.raises(SystemExit, match="no lower bound"):
        lowest_versions(project | {"dependencies": ["a"]})
