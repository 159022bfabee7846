import functools
import gc
import itertools
import os
import signal
import subprocess
import sys
import textwrap

import pytest
from hypothesis import HealthCheck, settings

import rulesrun
from rulesrun_dsl import layers

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")
# A shell starts a background job with Ctrl-C ignored, which the commands under test would inherit.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)
gc.set_threshold(200_000, 50, 1000)
HOMES = itertools.count()
# Among hundreds of small files, the shipped games would fall out of the product's own cache, and be parsed again.
layers._parsed = functools.lru_cache(maxsize=600)(layers._parsed.__wrapped__)


@pytest.fixture(scope="session")
def cache_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, cache_folder, monkeypatch):
    """No test reads or writes the saves or caches of whoever runs it."""
    # A numbered folder would cost a look at all the earlier ones.
    home = tmp_path_factory.mktemp(f"home-{next(HOMES)}", numbered=False)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache_folder))
    monkeypatch.delenv("RULESRUN_DEBUG", raising=False)


@pytest.fixture
def rules(tmp_path):
    """Load a game from its text."""

    def load(text, name="game.rules", **settings):
        (tmp_path / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return rulesrun.load(tmp_path / name, **settings)

    return load


@pytest.fixture
def cli(tmp_path):
    """Run the real command in an empty folder, and see that it shows no traceback."""

    def run(*arguments, input="", env=None, cwd=tmp_path):
        done = subprocess.run(
            [sys.executable, "-m", "rulesrun", *map(str, arguments)],
            input=input,
            capture_output=True,
            encoding="utf-8",
            cwd=cwd,
            env=os.environ | (env or {}),
            timeout=300,
        )
        assert "Traceback" not in done.stderr and "rulesrun itself went wrong" not in done.stderr, done.stderr
        return done

    return run
