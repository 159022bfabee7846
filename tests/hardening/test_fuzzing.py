"""The fuzzers of scripts/, for a few seeds."""

import re
from collections import Counter
from functools import cache

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from rulesrun import Move, RulesError, State
from rulesrun.testing.random_games import Failure
from rulesrun_dsl.checker.builtins import BUILTINS
from rulesrun_dsl.checker.statements import assignments
from rulesrun_dsl.diagnostics import mistake
from rulesrun_interpreter.lowering import heads
from rulesrun_interpreter.passes import unrolling
from tests.hardening import mutations
from tests.hardening.invariants import hold_everything
from tests.hardening.large_rules import game
from tests.hardening.outcomes import checked_text, kind_of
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


@cache
def generated():
    return [game_text(seed) for seed in range(150)]


@pytest.mark.parametrize(
    "pattern",
    [
        pytest.param(r"in parts\(2 of .*, arg_\d+ in \[.*\] when ", id="an optional argument after a bag"),
        pytest.param(r"in parts\(2 of .*, secret arg_", id="a secret argument after a bag"),
        pytest.param(r"secret (arg_\d+) in (Player|others)\b(?s:.*) \1\.(bag|pile|row|slot)_", id="a secret player"),
        pytest.param(r"secret (arg_\d+) in (Spot|Cell|Town)\b(?s:.*) \1\.(bag|pile|row|slot)_", id="a secret place"),
        pytest.param(r"secret (arg_\d+) in (Player|others)\b(?s:.*) (skip|turn to|eliminate) \1\b", id="a secret turn"),
        pytest.param(r"(move \[c in Card where .*\n(.* shuffle .*\n)? +deal 1 .*\n +){2}", id="sorted decks"),
        pytest.param(
            r"\n    (\w+): (?:pile|row) of \w+\n    (\w+): \w+ of \w+, hidden\n(?s:.*)shuffle \1\n +move \1 to \2\n",
            id="an open shuffle, moved out of sight",
        ),
        pytest.param(r"each (var_\d+) [-+]?= .*\(each \1\)", id="an `each` that reads itself"),
        pytest.param(r"arg_\d+ in (\S+)\):\n +require 6 / count\(\1\)", id="a guard on a list that may be empty"),
        pytest.param(r"ask \(.*\n +option_", id="a question for another player"),
        pytest.param(r" (and|or) step_\d+\(", id="a step's result"),
        pytest.param(r"variable tally_", id="a variable of a block's own"),
        pytest.param(r"arg_\d+ in placements\(", id="a placement as an argument"),
        pytest.param(r"around crop(?s:.*)choose .*sow", id="a board that grows"),
        pytest.param(r"let secret lot_\d+ = ask ", id="a secret pick"),
        pytest.param(r"let (zone_\d+) = (?s:.*) from \1 ", id="a zone that a condition chooses"),
        pytest.param(r" if .*:\n +spend .* % 3 from ", id="a number spent under a condition"),
        pytest.param(r" when clock % 2 == 0 else ", id="a default for an argument"),
        pytest.param(r"var_\d+: bag of ", id="a bag in a variable"),
        pytest.param(r"while in .*\n +allowance", id="a lasting rule"),
        pytest.param(r"at any time, and before ", id="a window"),
        pytest.param(r": at once when ", id="a trigger that runs at once"),
        pytest.param(r": when clock .* for player in", id="a trigger on a condition"),
        pytest.param(r"step (step_\d+)\(given\), up to(?s:.*)flow:(?s:.*) \1\(", id="a step that uses itself"),
        pytest.param(r"show no c in ", id="a zone shown to lack something"),
        pytest.param(r"line_\d+ = .* / finished\n", id="a score that holds only at the end"),
    ],
)
def test_a_generated_game_that_loads_has(pattern):
    assert any(re.search(pattern, text) and loads(text) for text in generated())


def loads(text):
    try:
        return checked_text(text)
    except RulesError:
        return None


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


def test_an_each_that_reads_what_it_has_changed_is_found(monkeypatch):
    text = game("each debt -= sum(each debt)", components=["each Player: debt = 5"])
    assert hold_everything(text)["games"]
    monkeypatch.setattr(assignments, "each_assigns_at_once", lambda edition: False)
    with pytest.raises(AssertionError, match="reads what it has already changed"):
        hold_everything(text)


GUARDED = """\
game "Guarded"
players 1
components:
    n = 0
flow:
    as p1: choose share, wait
actions:
    wait
    share(k in (1..n)):
        require 6 / count((1..n)) >= 0
"""


def test_a_guard_that_fails_with_no_argument_to_try_is_found(monkeypatch):
    assert not hold_everything(GUARDED)["stopped"]
    assert hold_everything(GUARDED.replace("k in (1..n)", "k in (0..n)"))["stopped"]
    steps = heads._steps
    monkeypatch.setattr(heads, "_steps", lambda action, fails_in_place=False: steps(action))
    with pytest.raises(AssertionError, match="a guard fails the game with no argument to try"):
        hold_everything(GUARDED)


def test_a_score_that_stops_the_game_before_its_end_is_found(monkeypatch):
    def breakdown(state, seat=None):
        raise mistake("this divides by zero", state.game.program.span)

    monkeypatch.setattr(State, "breakdown", breakdown)
    with pytest.raises(AssertionError, match="a scoring line stops the game before its end"):
        hold_everything(GUARDED)


def test_two_moves_that_are_spelt_alike_at_different_decisions_are_found(monkeypatch):
    text = """\
game "Either"
players 2
flow:
    take turns once: choose name
actions:
    name(a in [1] when me == p1, b in [1] when me == p2)
"""
    assert hold_everything(text)["games"]
    monkeypatch.setattr(Move, "is_spelt_in_full", False)
    with pytest.raises(Failure, match="both written `name 1`"):
        hold_everything(text)


def test_a_sample_that_owes_something_to_the_true_state_is_found(monkeypatch):
    sample = State.sample
    monkeypatch.setattr(State, "sample", lambda state, seat, seed: sample(state, seat, seed + sum(state.slots[0])))
    components = ["deck: pile of Card, hidden", "piece Card(v: 1..30): 1 of each"]
    with pytest.raises(Failure, match="depends on what the seat cannot see"):
        hold_everything(game("deal 9 from box to deck", components=components))
