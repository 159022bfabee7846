"""`rulesrun test` on every shipped game and every rules file in examples/, with a small sample."""

from pathlib import Path

import pytest

import rulesrun
from rulesrun.loading import disk
from rulesrun_dsl.compiler import analyse
from tests.rulesrun.testing.helpers import run

EXAMPLES = sorted((Path(__file__).parents[3] / "examples").rglob("*.rules"))
FILES = [*rulesrun.shipped_games().values(), *EXAMPLES]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_it_passes_its_examples_and_the_inherited_checks(path):
    analysis = analyse(disk(), str(path))
    assert not analysis.diagnostics
    done = run("test", path, "--games", 1, "--players", analysis.checked.program.player_range[0], "--json")
    assert done.status == 0, done.out
    (results,) = done.json["games"]
    assert all(check["passed"] for check in results["checks"]) and (results["examples"] or path in EXAMPLES)


def test_each_seed_game_has_a_variant_file():
    headers = [
        line for path in EXAMPLES for line in path.read_text("utf-8").splitlines() if line.startswith("variant ")
    ]
    assert {"finca", "frankszoo"} <= {line.split()[-1] for line in headers}
