"""Clusters that are not as they should be. Each is on this machine, and its workers are real processes."""

import os
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from distributed import LocalCluster

from rulesrun.lab.design.arms import Arm, Method, Seats
from rulesrun.lab.run.cluster import Cluster
from rulesrun.processes import PACKAGES
from rulesrun_dsl.diagnostics import RulesError
from tests.rulesrun.lab.games import RACE

QUIET = {"dashboard_address": None, "silence_logs": 100, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
ADVISED = "import {}\n\n\nclass Advised:\n    def choose(self, decision):\n        return 'run'\n"


def race(rules):
    return Arm("", rules(RACE), Method(Seats(("random",))))


@pytest.fixture
def scheduler(tmp_path):
    with LocalCluster(n_workers=0, host="127.0.0.1", local_directory=tmp_path / "dask", **QUIET) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def far(tmp_path):
    """The workers' folder, which is first on their path."""
    (tmp_path / "far").mkdir()
    return tmp_path / "far"


@pytest.fixture
def start_worker(scheduler, far):
    def start(first="pass"):
        program = f"{first}; from distributed.cli.dask_worker import main; main()"
        words = [scheduler, "--host", "127.0.0.1", "--no-nanny", "--no-dashboard", "--nthreads", "1"]
        words += ["--dashboard-address", "127.0.0.1:0", "--local-directory", os.fspath(far)]
        worker = subprocess.Popen([sys.executable, "-c", program, *words], cwd=far, stderr=subprocess.PIPE)
        stack.enter_context(worker)
        stack.callback(worker.kill)
        assert any(b"Registered to" in line for line in worker.stderr)
        return worker

    with ExitStack() as stack:
        yield start


def test_a_worker_with_other_code_of_the_same_version_is_refused_and_nothing_is_kept(lab, scheduler, far, start_worker):
    for package in PACKAGES:
        shutil.copytree(package, far / package.name)
    with (far / "rulesrun_interpreter/runtime/chance.py").open("a", encoding="utf-8") as file:
        file.write("EDITED = True\n")
    start_worker()
    Path("study.yaml").write_text("game: race.rules\ngames: 4", encoding="utf-8")
    assert "their games could differ" in lab("experiment study.yaml --cluster", scheduler, status=1).err
    assert "are kept" not in lab("experiment study.yaml").err


def test_a_worker_is_refused_while_it_runs_an_older_module_of_a_bot(lab, scheduler, far, start_worker):
    Path("mine.py").write_text(ADVISED.format("far_advice"), encoding="utf-8")
    start_worker()
    line = f"simulate race.rules --games 2 --seats mine.py:Advised --json --cluster {scheduler}"
    for folder in (far, Path()):
        (folder / "far_advice.py").write_text("BOLD = 1\n", encoding="utf-8")
    assert lab(line).data["games"] == 2
    for folder in (far, Path()):
        (folder / "far_advice.py").write_text("BOLD = 2\n", encoding="utf-8")
    assert "a worker has another version of `far_advice`" in lab(line, status=1).err


def test_the_loss_of_the_last_worker_is_told_and_the_next_goes_on(rules, scheduler, start_worker, monkeypatch):
    monkeypatch.setattr("rulesrun.lab.run.cluster._RECOUNT_SECONDS", 0.1)
    first, told = start_worker(), []
    second = threading.Thread(target=start_worker)

    def tell(text):
        told.append(text)
        second.start()

    with closing(Cluster(scheduler, tell)) as cluster:
        assert cluster.width == 1
        first.kill()
        assert [record.number for record in cluster.submit(race(rules), [3, 4])().records] == [3, 4]
    second.join()
    assert told == [
        f"The cluster's last worker has gone. Waiting for a worker: start one with `dask worker {scheduler}`."
    ]


def test_another_dask_is_named_at_the_start_and_when_the_games_fail(rules, scheduler, far, start_worker):
    (far / "dask-1.2.dist-info").mkdir()
    (far / "dask-1.2.dist-info/METADATA").write_text("Name: dask\nVersion: 1.2\n", encoding="utf-8")
    start_worker("import rulesrun.lab.run.parcels as broken; broken.Player = None")
    told = []
    with (
        closing(Cluster(scheduler, told.append)) as cluster,
        pytest.raises(RulesError) as failed,
    ):
        cluster.submit(race(rules), [0])()
    for text in (*told, str(failed.value)):
        assert "A worker has dask 1.2, and this machine has 20" in text and "rulesrun" not in text
    assert len(told) == 1


def test_a_scheduler_whose_dask_turns_this_one_away_is_named(lab, cli, monkeypatch):
    def identity(self):
        raise TypeError("got an unexpected keyword argument")

    packages = {"dask": "1.2", "distributed": "1.2", "python": "3.11.0"}
    with LocalCluster(n_workers=0, host="127.0.0.1", local_directory="dask", **QUIET) as cluster:
        monkeypatch.setitem(cluster.scheduler.handlers, "identity", identity)
        monkeypatch.setitem(cluster.scheduler.handlers, "versions", lambda: {"packages": packages})
        done = cli("simulate", "race.rules", "--cluster", cluster.scheduler_address)
    assert done.returncode == 2 and "The scheduler has dask 1.2, and this machine has 20" in done.stderr
