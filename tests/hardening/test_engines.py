"""The language's cases, its limits and generated games, in both engines."""

from collections import Counter

import pytest

import rulesrun
from rulesrun_interpreter.backend.wasm import words
from tests.hardening.engines import hold_both_engines, hold_same_playouts, hold_same_steps
from tests.hardening.large_rules import LIMITS, game, write
from tests.hardening.programs.games import game_text
from tests.language.cases import all_cases

# Those that are met in play.
IN_PLAY = [
    *("a sum", "a product", "a range kept as a list", "a list that grows", "a query's list", "moves"),
    *("items in lists of lists", "parts of a bag"),
    *(name for name in LIMITS if name.startswith("steps in a ") or name == "steps in scoring"),
]


@pytest.mark.parametrize("case", [each for each in all_cases() if not each.expects("error")], ids=str)
def test_a_case(case):
    """Compiling is most of the cost, so each has one of the four builds."""
    loaded = case.load(optimise=len(case.name) % 2 == 0)
    if len(case.name) % 4 < 2 or case.setting("slow"):
        hold_same_playouts(loaded, range(2), 40)
    else:
        hold_same_steps(loaded, range(2), 20)


@pytest.mark.parametrize("name", IN_PLAY)
def test_a_limit(tmp_path, name):
    limit = LIMITS[name]
    for size, outcome in ((limit.most, "native games"), (limit.past, "native faults")):
        assert hold_same_playouts(rulesrun.load(write(limit.rules(size), tmp_path)), range(1), 1)[outcome] == 1


def test_generated_games():
    assert sum(map(hold_both_engines, map(game_text, range(5))), Counter())["native decisions"] > 200


def test_a_fault_of_the_native_engine_is_found(monkeypatch):
    text = game("n = random(1..9)\nn = max(n, 5)", scoring=["total = n", "highest wins"])
    assert hold_both_engines(text)["native games"]
    monkeypatch.setattr(words, "select", lambda condition, then, otherwise: then)
    with pytest.raises(AssertionError, match="the native engine has other"):
        hold_both_engines(text)
