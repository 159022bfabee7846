from pathlib import Path

import pytest

import rulesrun
from rulesrun.lab import simulate
from rulesrun.lab.bench import run
from rulesrun.lab.design.arms import Seats
from rulesrun.lab.design.experiments import read_experiment
from rulesrun.lab.report.plots import write_plot
from rulesrun.lab.report.tables import experiment_report

STUDIES = Path(__file__).parents[3] / "examples" / "studies"


@pytest.mark.parametrize("path", sorted(STUDIES.glob("*.yaml")), ids=lambda path: path.stem)
def test_a_study_runs_and_has_its_page(path, tmp_path):
    study = read_experiment(path, games=3, seats=Seats(("random",)))
    evidence = run(study, jobs=1)
    assert evidence.games == 3 * len(study.arms) > 0 and "none unfinished" in " ".join(
        experiment_report(evidence).split()
    )
    assert write_plot(evidence, tmp_path / "plot.png") == []
    assert (tmp_path / "plot.png").read_bytes()[:4] == path.with_suffix(".png").read_bytes()[:4] == b"\x89PNG"
    assert f"({path.stem}.png)" in path.with_suffix(".md").read_text(encoding="utf-8")


def test_watching_the_lone_player_changes_nothing_in_the_play():
    plain, watched = (
        simulate(rulesrun.load(game, 5), 3, "random", jobs=1) for game in ("frankszoo", STUDIES / "lone_player.rules")
    )
    assert (plain["seats"], plain["decisions"]) == (watched["seats"], watched["decisions"])
    found = {name: measure["mean"] for name, measure in watched["measures"].items()}
    assert (found["measure.first_alone"], found["measure.next_in_rank"]) == (1 / 5, 2 / 5)
    assert 5 * found["measure.lone_compared"] == pytest.approx(4 * (found["fired.score_hand"] - 1))
