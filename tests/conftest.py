import functools
import gc
import itertools
import os
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import rulesrun
from rulesrun_dsl.merging import layers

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

# These need an extra, a terminal or a cluster, or are long. The quick tier does not even import them.
SLOW_TIER = [
    "docs/test_pages.py",
    "docs/test_walkthroughs.py",
    "dsl/test_broken_games.py",
    "dsl/test_formatting.py",
    "games/differential",
    "games/test_card_games.py",
    "games/test_seed_games.py",
    "hardening/test_engines.py",
    "hardening/test_fuzzing.py",
    "hardening/test_limits.py",
    "rulesrun/adapters",
    "rulesrun/bots/test_play.py",
    "rulesrun/cli",
    "rulesrun/editor",
    "rulesrun/lab",
    "rulesrun/terminal/test_commands.py",
    "rulesrun/terminal/test_keyboard.py",
    "rulesrun/test_api_properties.py",
    "rulesrun/test_installing.py",
    "rulesrun/test_makefile.py",
    "rulesrun/test_processes.py",
    "rulesrun/test_tables_in_use.py",
    "rulesrun/testing",
    "search",
    "rulesrun/web",
]
# A test that is made for each shipped game is quick for these few alone, so that the tier does not grow with them.
QUICK_GAMES = {"tictactoe", "pig", "kuhn_poker", "goofspiel", "hearts", "embassy"}
SLOW_GAMES = {path.stem for path in (Path(__file__).parents[1] / "games").glob("*.rules")} - QUICK_GAMES


def pytest_addoption(parser, pluginmanager):
    parser.addoption("--quick", action="store_true", help="leave out the slow tier")
    if not pluginmanager.has_plugin("asyncio"):
        parser.addini("asyncio_default_fixture_loop_scope", "for the slow tier alone")


def pytest_ignore_collect(collection_path, config):
    if config.getoption("--quick") and collection_path in [Path(__file__).parent / each for each in SLOW_TIER]:
        return True
    return None


def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        config.hook.pytest_deselected(items=list(filter(is_slow, items)))
        items[:] = [item for item in items if not is_slow(item)]


def is_slow(item):
    given = list(item.callspec.params.values()) if hasattr(item, "callspec") else []
    given += [each for case in given if isinstance(case, tuple) for each in case]
    given += [case.get("game") for case in given if isinstance(case, dict)]
    is_for_another_game = any(isinstance(each, str) and each in SLOW_GAMES for each in given)
    return bool(item.get_closest_marker("slow")) or "cli" in item.fixturenames or is_for_another_game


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
