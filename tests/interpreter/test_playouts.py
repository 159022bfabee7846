"""`game.playouts` gives what `game.playout` gives, whether the native engine plays a game or leaves it to Python."""

import pickle
import signal
import subprocess
import sys
from array import array

import pytest

import rulesrun
from rulesrun import RulesError
from rulesrun_interpreter.backend.wasm import playing
from rulesrun_interpreter.backend.wasm.faults import CannotCompile
from tests.hardening.engines import hold_same_playouts, hold_same_steps
from tests.hardening.large_rules import game
from tests.hardening.outcomes import game_from

LARGEST = 2**63 - 1
SCORED = ["total = n", "highest wins"]


def one_by_one(loaded, seeds, limit=None):
    ends = [loaded.playout(seed, limit) for seed in seeds]
    return [end.decisions for end in ends], [end.scores for end in ends], [end.winners for end in ends]


def at_once(loaded, seeds, limit=None):
    ends = loaded.playouts(seeds, limit)
    return ends.decisions, ends.scores, ends.winners


@pytest.fixture(scope="module")
def pig():
    return rulesrun.load("pig")


@pytest.mark.parametrize("limit", [None, -1, 0, 1, 16, 17, 10**30])
def test_any_seeds_and_any_limit(pig, limit):
    seeds = [3, 3, -1, 2**63, 2**64 + 3, -(2**70), True]
    assert at_once(pig, iter(seeds), limit) == one_by_one(pig, seeds, limit)


def test_no_seeds_and_more_than_one_call_takes(pig):
    assert at_once(pig, []) == ([], [], [])
    ends = pig.playouts(range(9000), 3)
    assert len(ends) == 9000 and ends.scores[4090:4100] == one_by_one(pig, range(4090, 4100), 3)[1]


def test_a_seed_is_a_whole_number(pig):
    with pytest.raises(TypeError):
        pig.playouts([1.5])


def test_a_game_that_has_been_compiled_can_be_pickled(pig):
    assert at_once(pig, [1]) == at_once(pickle.loads(pickle.dumps(pig)), [1])


def test_a_mistake_has_the_message_of_the_first_seed_that_meets_it():
    loaded = game_from(game("n = 6 / random(0..3)"))
    seed = next(seed for seed in range(99) if loaded.native.rows(array("q", [seed]), 9)[0] < 0)
    with pytest.raises(RulesError) as expected:
        loaded.playout(seed)
    with pytest.raises(RulesError, match="divides by zero") as raised:
        loaded.playouts(range(99))
    assert str(raised.value) == str(expected.value)


def test_games_left_to_python_stand_among_the_others():
    loaded = game_from(game(f"n = random([1, {LARGEST}])\nn = n + n - n", scoring=SCORED))
    found = at_once(loaded, range(4090, 8200))
    assert found == one_by_one(loaded, range(4090, 8200)) and {1, LARGEST} == {row[0] for row in found[1]}


def test_a_score_that_cannot_be_worked_out_is_a_mistake_only_when_it_is_read():
    loaded = game_from(game(scoring=["total = 6 / n", "highest wins"]))
    assert loaded.playouts([0], 0).scores == [[0, 0]]
    ends = loaded.playouts([0])
    assert ends.decisions == [1]
    with pytest.raises(RulesError, match="divides by zero"):
        _ = ends.scores


@pytest.mark.parametrize(
    ("flow", "score", "is_native"),
    [
        (f"n = {LARGEST}", LARGEST, True),
        (f"n = -{LARGEST}\nn -= 1", -LARGEST - 1, True),
        ("n = -7\nn = n / 2 * 10 + n % 5", -37, True),
        (f"n = {LARGEST}\nn = n + n - n", LARGEST, False),
        (f"n = {-0x7A3C_59E1_0000_0000 + 1}\nn -= 1", -0x7A3C_59E1_0000_0000, False),
    ],
)
def test_numbers_at_the_edge_of_a_word(flow, score, is_native):
    loaded = game_from(game(flow, scoring=SCORED))
    assert loaded.playouts([0]).scores == [[score, score]]
    assert bool(hold_same_playouts(loaded, range(1), 9, may_give_up=True)["native games"]) == is_native


def test_a_long_game_reuses_its_memory():
    flow = ["kept = 1..900", "repeat 30000 times:", " as p1: choose wait", " kept = reversed(kept)", "n = kept[1]"]
    ends = game_from(game(flow, components="kept = [1]", scoring=SCORED)).native.rows(array("q", [0]), 10**6)
    assert list(ends) == [30001, 0b11, 1, 1]


def test_without_the_engine_python_plays_them(monkeypatch):
    def refuse(*_):
        raise CannotCompile("not here")

    monkeypatch.setattr(playing, "NativePlayouts", refuse)
    loaded = rulesrun.load("tictactoe")
    assert at_once(loaded, range(5)) == one_by_one(loaded, range(5))


@pytest.mark.parametrize("name", rulesrun.shipped_games())
def test_a_shipped_game_is_the_same_in_both_engines(name):
    assert hold_same_playouts(rulesrun.load(name), range(3), 400)["native games"] == 3


@pytest.mark.slow
def test_bags_with_wide_fields():
    hold_same_steps(rulesrun.load("finca", 4, {"fruit_per_kind": 99}), range(2), 200)


ALONE = """
import faulthandler, resource, rulesrun
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
game = rulesrun.load("pig")
print(game.playouts([1]).scores == [game.playout(1).scores] and game.native is not None, flush=True)
faulthandler.enable()
try:
    game.playouts(range(10**7))
except KeyboardInterrupt:
    print(game.playouts([1]).scores == [game.playout(1).scores])
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="a limit on addresses holds only there")
def test_it_runs_in_a_gigabyte_of_addresses_and_hears_ctrl_c():
    with subprocess.Popen([sys.executable, "-c", ALONE], stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout.readline() == "True\n"
        with pytest.raises(subprocess.TimeoutExpired):
            child.wait(1)
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=20)[0] == "True\n"
