import pickle
import subprocess
import sys
from pathlib import Path
from random import Random

import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability, get_all_states

import rulesrun
from rulesrun.adapters.openspiel import wrap
from tests.rulesrun.adapters.games import AWKWARD, shipped, step_at_random

ROOT = Path(__file__).parents[3]
NAMES = [*rulesrun.shipped_games(), "awkward"]


@pytest.fixture
def named(rules):
    return lambda name: rules(AWKWARD) if name == "awkward" else shipped(name)


def after(game, *steps):
    state = game.new_initial_state()
    for step in steps:
        if state.is_chance_node():
            state.apply_action(state.string_to_action(step))
        else:
            state.apply_action(*game.actions.steps(state.game_state.parse(step)))
    return state


@pytest.mark.parametrize("name", NAMES)
def test_openspiels_own_test(name, named):
    pyspiel.random_sim_test(wrap(named(name), max_moves=160), num_sims=1, serialize=True, verbose=False)


def test_cfr_solves_kuhn_poker():
    game = wrap(shipped("kuhn_poker"))
    solver = cfr.CFRPlusSolver(game)
    for _ in range(150):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    assert len(policy.state_lookup) == 12
    value, _ = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)
    assert value == pytest.approx(-1 / 18, abs=5e-4)
    assert exploitability.exploitability(game, policy) < 2e-3


def test_information_states_are_as_many_as_in_openspiels_liars_dice():
    def count(game):
        states = get_all_states.get_all_states(game, 4, False, False, to_string=lambda state: state.history_str())
        return len({state.information_state_string() for state in states.values()})

    assert count(wrap(rulesrun.load("liars_dice", options={"dice": 1}))) == count(pyspiel.load_game("liars_dice")) > 400


TELLING = """
game "Telling"
players 2
components:
    piece Card(value: 1..3): 1 of each
    deck: bag of Card, hidden
setup:
    move all Card to deck
flow:
    as p1: choose whisper
    let omen = random([1, 2])
    say "The omen is {omen}."
    together: choose nod, shrug
actions:
    whisper(secret word in 1..2, loudness in 1..2)
    nod
    shrug
"""


@pytest.mark.parametrize(
    ("name", "options", "depth", "count"),
    [
        ("kuhn_poker", {}, -1, 12),
        ("goofspiel", {"cards": 2}, -1, 20),
        ("tictactoe", {}, 3, 586),
        ("telling", {}, -1, 13),
    ],
)
def test_tensors_tell_apart_just_what_information_states_do(name, options, depth, count, rules):
    game = wrap(rules(TELLING) if name == "telling" else rulesrun.load(name, options=options))
    assert game.get_type().provides_information_state_tensor
    states = get_all_states.get_all_states(game, depth, False, False, to_string=lambda state: state.history_str())
    pairs = {(each.information_state_string(), tuple(each.information_state_tensor())) for each in states.values()}
    assert len(pairs) == len({text for text, _ in pairs}) == len({tensor for _, tensor in pairs}) == count
    assert {len(tensor) for _, tensor in pairs} == {game.information_state_tensor_size()}


def test_a_game_with_no_bound_on_its_length_says_why_it_has_no_tensor():
    game = wrap(shipped("pig"))
    state = after(game, "stop")
    assert not game.get_type().provides_information_state_tensor and "stop" in state.information_state_string(0)
    for ask in (state.information_state_tensor, game.information_state_tensor_size):
        with pytest.raises(rulesrun.SettingError, match=r"no information-state tensor.*pig.rules:\d+.*`max_moves`"):
            ask()
    assert any(after(wrap(shipped("pig"), max_moves=5), "stop").information_state_tensor())
    with pytest.raises(rulesrun.SettingError, match="the limit is 10,000,000"):
        wrap(shipped("pig"), max_moves=10**6).information_state_tensor_size()


def test_the_cpp_mcts_bot_finds_a_win():
    game = wrap(shipped("tictactoe"))
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 0), 2.0, 100, 100, True, 0, False)
    state = after(game, "put a1", "put a2", "put b1", "put b2")
    assert game.actions.names[pyspiel.Bot.step(bot, state)] == "put c1"


def test_equal_pieces_are_one_outcome():
    state = wrap(shipped("hanabi")).new_initial_state()
    chances = sorted(round(chance * 50) for _, chance in state.chance_outcomes())
    assert chances == [1] * 5 + [2] * 15 + [3] * 5


def test_chance_decides_the_deal_and_a_forced_draw_is_no_node():
    state = after(wrap(shipped("kuhn_poker")), "king", "jack")
    assert state.game_state.snapshot()["card"] == {"p1": ["king"], "p2": ["jack"]}
    assert "king" in state.information_state_string(0) and "jack" not in state.information_state_string(0)
    small = wrap(rulesrun.load("goofspiel", options={"cards": 2}))
    assert after(small, "prize(1)", "bid 1", "bid 2").current_player() == 0


def test_a_choice_made_together_is_hidden_until_all_have_chosen():
    game = wrap(shipped("goofspiel"))
    low, high = (after(game, "prize(3)", bid) for bid in ("bid 1", "bid 9"))
    assert low.information_state_string(1) == high.information_state_string(1)
    assert low.observation_tensor(1) == high.observation_tensor(1)
    assert low.information_state_string(0) != high.information_state_string(0)


def test_an_information_state_forgets_nothing_that_an_observation_does():
    game = wrap(shipped("tictactoe"))
    one, other = after(game, "put a1", "put b2", "put c3"), after(game, "put c3", "put b2", "put a1")
    assert one.observation_string(0) == other.observation_string(0)
    assert one.information_state_string(0) != other.information_state_string(0)


@pytest.mark.parametrize("name", NAMES)
def test_recall_is_perfect_and_a_resample_cannot_be_told_apart(name, named):
    game, random = wrap(named(name), max_moves=25), Random(1)
    state, recalled = game.new_initial_state(), {}
    while not state.is_terminal():
        for seat in range(0 if state.is_chance_node() else game.num_players()):
            known, twin = state.information_state_string(seat), state.resample_from_infostate(seat, random.random)
            assert known.startswith(recalled.get(seat, ""))
            recalled[seat] = known.partition("\nbegun: ")[0]
            assert twin.information_state_string(seat) == known and twin.current_player() == state.current_player()
            assert twin.observation_string(seat) == state.observation_string(seat)
            assert twin.information_state_tensor(seat) == state.information_state_tensor(seat)
            assert twin.legal_actions(seat) == state.legal_actions(seat)
        step_at_random(state, random)
    while not twin.is_terminal():
        step_at_random(twin, random)


def test_a_resample_keeps_nothing_of_the_true_secrets():
    game, seen = wrap(shipped("kuhn_poker")), set()
    for seed in range(20):
        twins = [
            after(game, "queen", card, "check").resample_from_infostate(0, Random(seed).random)
            for card in ("jack", "king")
        ]
        assert twins[0].information_state_tensor(1) == twins[1].information_state_tensor(1)
        assert len({(str(twin), twin.information_state_string(1), twin.history_str()) for twin in twins}) == 1
        seen.add(twins[0].information_state_string(1))
    assert len(seen) == 2


def test_a_game_and_a_state_can_be_pickled_for_another_process(rules, tmp_path):
    game, random = wrap(rules(AWKWARD), returns="scores", bounds=(-6, 0)), Random(2)
    state = game.new_initial_state()
    for _ in range(9):
        step_at_random(state, random)
    state = state.resample_from_infostate(0, random.random)
    (tmp_path / "game.rules").unlink()
    program = "import pickle, sys; game, state = pickle.load(sys.stdin.buffer); print(game.min_utility(), state)"
    shown = subprocess.check_output([sys.executable, "-c", program], input=pickle.dumps((game, state)))
    assert shown.decode().split() == f"-6.0 {state}".split()


@pytest.mark.parametrize(
    ("name", "chance", "information", "utility"),
    [
        ("tictactoe", "DETERMINISTIC", "PERFECT_INFORMATION", "ZERO_SUM"),
        ("pig", "EXPLICIT_STOCHASTIC", "PERFECT_INFORMATION", "ZERO_SUM"),
        ("goofspiel", "EXPLICIT_STOCHASTIC", "IMPERFECT_INFORMATION", "ZERO_SUM"),
        ("hanabi", "EXPLICIT_STOCHASTIC", "IMPERFECT_INFORMATION", "GENERAL_SUM"),
    ],
)
def test_the_type_of_a_game(name, chance, information, utility):
    kind = wrap(shipped(name)).get_type()
    assert (kind.chance_mode.name, kind.information.name, kind.utility.name) == (chance, information, utility)


def test_a_cut_off_game_is_terminal_with_nothing_paid():
    state = after(wrap(shipped("pig"), max_moves=2), "stop", "stop")
    assert state.is_terminal() and state.returns() == [0, 0] and state.legal_actions() == []


def test_bounds_come_from_the_rules_or_the_caller_and_are_kept():
    game = wrap(shipped("kuhn_poker"))
    assert (game.min_utility(), game.max_utility()) == (-2, 2)
    with pytest.raises(rulesrun.SettingError, match="outside the bounds -1 to 1"):
        after(wrap(shipped("kuhn_poker"), bounds=(-1, 1)), "king", "jack", "bet", "call").returns()
    for wrong in [(1, 1), (0, float("inf")), (1,), 5, ("a", "b")]:
        with pytest.raises(rulesrun.SettingError, match="`bounds` must be two numbers"):
            wrap(shipped("kuhn_poker"), bounds=wrong)


def test_an_illegal_action_changes_nothing():
    state = after(wrap(shipped("kuhn_poker")), "king")
    with pytest.raises(rulesrun.IllegalMove, match="not an outcome"):
        state.apply_action(2)
    state.apply_action(0)
    with pytest.raises(rulesrun.IllegalMove, match="`call`"):
        state.apply_action(3)
    assert state.history() == [2, 0] and state.legal_actions() == [0, 1]


def test_the_example_plays_franks_zoo_with_ismcts():
    command = [sys.executable, "examples/openspiel_ismcts.py", "--simulations", "4"]
    lines = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
    assert any(line.startswith("p1: play") for line in lines) and lines[-1].startswith("IS-MCTS was p1. Scores: [")
