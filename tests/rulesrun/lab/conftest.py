import json
from types import SimpleNamespace

import pytest

from rulesrun.cli import main
from tests.rulesrun.lab.games import RACE


@pytest.fixture
def lab(tmp_path, monkeypatch, capsys):
    """Run a command in this process, with one job unless it says otherwise, in a folder that holds race.rules."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RULESRUN_DEBUG", "1")
    (tmp_path / "race.rules").write_text(RACE, encoding="utf-8")

    def run(line, *more, status=0):
        words = [*line.split(), *map(str, more)]
        with pytest.raises(SystemExit) as ended:
            main(words if {"--jobs", "--cluster"} & {*words} or words[0] == "replay" else [*words, "--jobs", "1"])
        out, err = capsys.readouterr()
        assert ended.value.code == status, err
        return SimpleNamespace(
            out=out, err=err, prose=" ".join(out.split()), data="--json" in words and json.loads(out)
        )

    return run
