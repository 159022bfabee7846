import io
import json
import os
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
from pathlib import Path

import psutil
import pytest

from rulesrun.lab import simulate
from rulesrun.lab.run.progress import Progress
from tests.rulesrun.lab.games import BOT, RACE
from tests.rulesrun.lab.test_simulate import rows

# Plays at random, and kills the process that it is in, once, when it has been made a few times there.
FATAL = """\
import os

made = 0


class Fatal:
    def __init__(self):
        global made
        made += 1
        if made == 40 and os.getpid() != {spared}:
            try:
                os.remove({fuse!r})
            except FileNotFoundError:
                return
            os.kill(os.getpid(), 9)

    def choose(self, decision):
        return decision.random.choice(decision.moves)
"""


STUCK = """\
import time


class Stuck:
    def choose(self, decision):
        print("thinking", flush=True)
        time.sleep(100)
"""


@pytest.fixture
def fuse(lab, tmp_path):
    Path("fatal.py").write_text(FATAL.format(spared=os.getpid(), fuse=str(tmp_path / "fuse")), encoding="utf-8")
    Path("fuse").touch()
    return tmp_path / "fuse"


def test_results_depend_on_neither_the_jobs_nor_the_hash_seed(lab, cli):
    Path("mine.py").write_text(BOT, encoding="utf-8")
    line = "compare race.rules --set trap=1 --games 30 --seats mcts:4,mine.py:Runner,random --rotate --json"
    alone = lab(line, "--csv", "alone.csv", status=1)
    shared = cli(*line.split(), "--csv", "shared.csv", "--jobs", 2, env={"PYTHONHASHSEED": "7"})
    assert shared.stdout == alone.out and Path("shared.csv").read_bytes() == Path("alone.csv").read_bytes()


def test_a_process_that_dies_is_told_of_with_the_games_so_far(lab, fuse):
    done = lab("simulate race.rules --games 5000 --seats fatal.py:Fatal --jobs 2 --json", status=1)
    assert "has died" in done.err and done.data["interrupted"] and 0 < done.data["games"] < 5000


def test_ctrl_c_reports_what_is_done_and_leaves_no_process(lab):
    line = "simulate race.rules --games 100000000 --seats random --jobs 2 --json --csv games.csv"
    command = [sys.executable, "-m", "rulesrun", *line.split()]
    with subprocess.Popen(command, stdout=-1, stderr=-1, text=True, start_new_session=True) as running:
        try:
            while running.poll() is None and not (os.path.exists("games.csv") and os.path.getsize("games.csv")):
                time.sleep(0.05)
            children = psutil.Process(running.pid).children()
            os.killpg(running.pid, signal.SIGINT)
            # The pipes close only when every process that holds them has gone.
            out, err = running.communicate(timeout=120)
        finally:
            running.kill()
    data = json.loads(out)
    assert running.returncode == 130 and "Traceback" not in err and len(children) >= 2
    assert data["interrupted"] and data["games"] == len(rows("games.csv")) > 0


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_workers_end_with_the_command_even_in_the_middle_of_a_move(lab, ending):
    Path("stuck.py").write_text(STUCK, encoding="utf-8")
    command = [sys.executable, "-m", "rulesrun", "simulate", "race.rules", "--seats", "stuck.py:Stuck", "--jobs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as running:
        try:
            assert running.stderr.readline().startswith(b"thinking")
            children = psutil.Process(running.pid).children()
            running.send_signal(ending)
            # The pipe closes only when every process that holds it has gone, and the bot thinks for longer than this.
            running.communicate(timeout=30)
        finally:
            running.kill()
    assert running.returncode == -ending and len(children) == 2


def test_what_a_bot_reads_or_writes_does_not_disturb_its_worker(lab, cli):
    noisy = BOT.replace('return "run"', 'os.write(1, b"noise" + os.read(0, 9))\n        return "run"')
    Path("noisy.py").write_text(f"import os\n{noisy}", encoding="utf-8")
    done = cli("simulate", "race.rules", "--games", 4, "--seats", "noisy.py:Runner", "--jobs", 2, "--json")
    assert json.loads(done.stdout)["games"] == 4 and done.stderr == "noise" * 24


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(lab, fuse, tmp_path, monkeypatch):
    from distributed import LocalCluster

    line = "compare race.rules --set head_start=2 --games 120 --seats fatal.py:Fatal,random --json --csv"
    here = lab(line, "here.csv")
    # The workers start in another folder, and so have neither the rules nor the bot.
    (tmp_path / "far").mkdir()
    monkeypatch.chdir(tmp_path / "far")
    quiet = {"dashboard_address": None, "silence_logs": 100, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", local_directory="dask", **quiet) as cluster:
        monkeypatch.chdir(tmp_path)
        there = lab(line, "there.csv", "--cluster", cluster.scheduler_address)
        address = cluster.scheduler_address
        tuning = "tune race.rules --option head_start=0..2 --games 5 --seats random --json"
        assert lab(tuning, "--cluster", address).data == lab(tuning).data
    assert not fuse.exists(), "no worker was killed"
    assert there.data == here.data and Path("there.csv").read_bytes() == Path("here.csv").read_bytes()
    assert [int(row["game"]) for row in rows("there.csv")[::2]] == list(range(1, 121))
    monkeypatch.setattr("rulesrun.lab.run.cluster._CONNECT_SECONDS", 0.3)
    assert "no scheduler to be reached" in lab("simulate race.rules --cluster", address, status=2).err


def test_memory_does_not_grow_with_the_games(rules, monkeypatch):
    monkeypatch.setattr("rulesrun.lab.run.batches._LARGEST_BATCH", 10)
    game, peaks = rules(RACE, options={"rounds": 1}), []
    for games in (20, 60, 600):
        tracemalloc.start()
        simulate(game, games, "random", jobs=1)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    # Keeping as little as a row of numbers for each game would take half a megabyte.
    assert peaks[2] < peaks[1] + 150_000


def test_a_simulation_may_run_outside_the_main_thread(rules):
    game, found = rules(RACE), []
    thread = threading.Thread(target=lambda: found.append(simulate(game, 5, jobs=1)["games"]))
    thread.start()
    thread.join()
    assert found == [5]


@pytest.mark.parametrize("is_terminal", [False, True])
def test_progress_tells_the_time_left_by_each_arms_own_pace(is_terminal):
    stream, now = io.StringIO(), [0.0]
    stream.isatty = lambda: is_terminal
    progress = Progress(stream, lambda: now[0])
    progress.begin(1200, [1000, 100])
    progress.played(0, 100, 1.0)
    assert stream.getvalue() == ""
    now[0] = 10.0
    progress.played(1, 10, 20.0)
    # Left: 900 games of 0.01 s and 90 of 2 s, on what acts as two workers.
    assert "210 of 1,200 games, about 2 min left" in stream.getvalue()
    assert ("\r[####...." in stream.getvalue()) == is_terminal
