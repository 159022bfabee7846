import json
import sys
from pathlib import Path

import pytest

from rulesrun.bots.from_file import file_spec, look_beside
from rulesrun.bots.imports import imports_of

ADVISED = """\
class Advised:
    def choose(self, decision):
        import advice

        return advice.best(decision)
"""


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


@pytest.fixture
def imports(lab, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    look_beside(Path("mine.py"))
    return lambda: imports_of(file_spec("mine.py:Any"))


def test_an_edit_to_what_a_bot_imports_plays_its_arms_again_and_no_others(lab, cli):
    def run():
        done = cli("experiment", "study.yaml", "--json", "--jobs", 2)
        return json.loads(done.stdout)["arms"][0]["measures"]["taken.dig"]["mean"], done.stderr

    write({"study.yaml": "game: race.rules\ngames: 3\nbots: [mine.py:Advised, random]", "mine.py": ADVISED})
    write({"advice.py": "from habits import best", "habits.py": "best = lambda decision: 'run'"})
    assert run()[0] == 0
    write({"unrelated.py": "", "habits.py": "best = lambda decision: decision.moves[-1]"})
    digs, told = run()
    assert digs == 2 and "3 of the 6 games are kept" in told
    write({"unrelated.py": "edited = True"})
    assert "6 of the 6 games are kept" in run()[1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("import json, rulesrun.bots, nowhere", ""),
        ("import lone as other", "lone"),
        ("import kit.deep", "kit kit.deep kit.near"),
        ("from kit import near", "kit kit.near"),
        ("from kit import *", "kit kit.deep kit.near"),
        ("from loose.inner import part", "loose.inner.part"),
        ("import broken", "broken"),
        ("import importlib; importlib.import_module('lone')", "lone"),
        ("__import__('lo' + 'ne')", "broken kit kit.deep kit.near lone mine"),
    ],
)
def test_every_way_to_import_is_followed_and_nothing_is_run(imports, text, expected):
    write({"lone.py": "raise SystemExit", "broken.py": "def", "loose/inner/part.py": "", "mine.py": text})
    write({"kit/__init__.py": "raise SystemExit", "kit/deep.py": "from . import near", "kit/near.py": "import kit"})
    assert sorted(imports().own) == expected.split()


def test_a_change_anywhere_in_an_installed_library_is_seen(imports, tmp_path):
    write({"mine.py": "import shelf", "site-packages/shelf/__init__.py": "", "site-packages/shelf/weights.txt": "1"})
    sys.path.append(str(tmp_path / "site-packages"))
    before = imports()
    assert imports() == before and not before.own
    write({"site-packages/shelf/weights.txt": "22"})
    assert imports() != before
