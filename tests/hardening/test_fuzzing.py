"""The fuzzers of scripts/, for a few seeds."""

import re
from collections import Counter

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from rulesrun import State
from rulesrun.testing.random_games import Failure
from rulesrun_dsl.checker.builtins import BUILTINS
from rulesrun_interpreter.passes import unrolling
from tests.hardening import mutations
from tests.hardening.invariants import hold_everything
from tests.hardening.large_rules import game
from tests.hardening.outcomes import kind_of
from tests.hardening.programs.games import game_text
from tests.hardening.shrinking import shrunk
from tests.hardening.soup import hold_soup, soup

SEEDS = st.integers(0, 2**32)


# A smaller seed is no smaller a game: `--shrink` cuts one down.
@settings(max_examples=15, phases=[Phase.generate])
@given(SEEDS)
def test_a_generated_game_is_one_game_in_every_build_and_keeps_its_secrets(seed):
    hold_everything(game_text(seed))


def test_most_generated_games_load_and_are_played_to_their_end():
    seen = sum((hold_everything(game_text(seed), seeds=1) for seed in range(8)), Counter())
    assert seen["loaded"] >= 6 and seen["stopped"] <= 2 and seen["decisions"] > 60


def test_generated_games_use_the_whole_language():
    words = set(re.findall(r"\w+", " ".join(map(game_text, range(120)))))
    wanted = """bag pile row slot hidden seen shown changing grid hex ring joins secret when where while because spend
        require together choose before after enters leaves empties short cancel effect deal shuffle roll set swap
        rotate show point say award skip give reverse eliminate reinstate end step otherwise teams measure can"""
    assert {*wanted.split(), *BUILTINS} - words == set()


def test_mangled_text_is_parsed_or_refused_at_a_place():
    seen = sum((mutations.hold_parsed(mutations.mangled(seed)) for seed in range(200)), Counter())
    assert seen["parsed"] and seen["refused"]


def test_reworded_rules_are_a_game_or_are_refused_at_a_place():
    seen = sum((mutations.hold_checked(mutations.reworded(seed)) for seed in range(50)), Counter())
    assert seen["played"] and seen["refused"]


def test_statements_of_any_types_are_played_or_refused_at_a_place():
    seen = sum((hold_soup(soup(seed)) for seed in range(15)), Counter())
    assert seen["moves played"] and seen["statements refused"]


def test_a_fault_of_the_optimiser_is_found_and_cut_down(monkeypatch):
    monkeypatch.setattr(unrolling, "_as_condition", lambda query, clause: unrolling.NO)
    culprit = 'say "{any(x > n for x in 1..3)}"'
    text = game(["n = 0", "if n == 0:", "    n -= 1", culprit], actions="other: n = 2")
    with pytest.raises(Failure, match="the optimised build plays another game") as raised:
        hold_everything(text)
    small = shrunk(text, hold_everything, kind_of(raised.value))
    assert culprit in small and "other" not in small and "if n" not in small


def test_a_sample_that_owes_something_to_the_true_state_is_found(monkeypatch):
    sample = State.sample
    monkeypatch.setattr(State, "sample", lambda state, seat, seed: sample(state, seat, seed + sum(state.slots[0])))
    components = ["deck: pile of Card, hidden", "piece Card(v: 1..30): 1 of each"]
    with pytest.raises(Failure, match="depends on what the seat cannot see"):
        hold_everything(game("deal 9 from box to deck", components=components))
