import math
import pickle
import re

import pytest
from pettingzoo.test import api_test, seed_test

import rulesrun
from rulesrun.adapters.pettingzoo import env
from tests.rulesrun.adapters.games import AWKWARD, shipped
from tests.rulesrun.test_unknown_scores import SOUND

# The mask is empty once a game is over, as in PettingZoo's own board games.
pytestmark = pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
DRAWN = ["b2", "a1", "a2", "c2", "b1", "b3", "c3", "c1", "a3"]


def rewards_after(environment, moves, seed=1):
    environment.reset(seed=seed)
    for move in moves:
        for step in environment.actions.steps(environment.game_state.parse(move)):
            environment.step(step)
    return list(environment.rewards.values())


@pytest.mark.parametrize("name", [*rulesrun.shipped_games(), "awkward"])
def test_pettingzoos_own_tests(name, rules):
    game = rules(AWKWARD) if name == "awkward" else shipped(name)
    api_test(env(game), num_cycles=1000)
    seed_test(lambda: env(game), num_cycles=50)


def test_a_seed_deals_the_game_of_start_and_the_resets_after_it():
    game = shipped("frankszoo")
    deals = []
    for environment in (env(game), env(game)):
        environment.reset(seed=7)
        assert environment.game_state.snapshot() == game.start(7).snapshot()
        environment.reset()
        deals.append(environment.game_state.snapshot())
    assert deals[0] == deals[1] != game.start(7).snapshot()


def test_a_win_a_loss_and_a_draw():
    environment = env(shipped("tictactoe"))
    assert rewards_after(environment, [f"put {cell}" for cell in ("a1", "b1", "a2", "b2", "a3")]) == [1, -1]
    assert rewards_after(environment, [f"put {cell}" for cell in DRAWN]) == [0, 0]
    assert all(environment.terminations.values()) and not any(environment.truncations.values())


def test_zero_sum_scores_are_the_returns_unless_overridden():
    assert sorted(rewards_after(env(shipped("kuhn_poker")), ["bet", "call"])) == [-2, 2]
    assert sorted(rewards_after(env(shipped("kuhn_poker"), returns="win_loss"), ["bet", "call"])) == [-1, 1]


def test_where_lowest_wins_scores_are_negated(rules):
    assert rewards_after(env(rules(AWKWARD), returns="scores"), ["add 1"] * 6) == [-2, -2]


def test_a_cooperative_loss_is_a_loss_for_all():
    environment = env(shipped("hanabi"))
    environment.reset(seed=1)
    while not environment.game_state.over:
        environment.step(environment.actions.names.index("play 1"))
    assert list(environment.rewards.values()) == [-1, -1]


def test_a_long_game_is_truncated():
    environment = env(shipped("pig"), max_moves=4)
    assert rewards_after(environment, ["stop"] * 4) == [0, 0]
    assert all(environment.truncations.values()) and not any(environment.terminations.values())
    api_test(environment)
    assert rewards_after(env(shipped("kuhn_poker"), max_moves=1), ["bet"]) == [0, 0]


def test_an_illegal_action_changes_nothing_and_only_the_mover_has_a_mask():
    environment = env(shipped("tictactoe"))
    rewards_after(environment, ["put a1"])
    for action, reason in [(0, "`put a1`. is not legal now"), (9, "there is no action 9"), (-1, "there is no action")]:
        with pytest.raises(rulesrun.IllegalMove, match=reason):
            environment.step(action)
    assert environment.agent_selection == "player_1"
    assert [environment.observe(agent)["action_mask"].sum() for agent in environment.agents] == [0, 8]


def test_an_environment_can_be_sent_to_a_worker():
    environment = pickle.loads(pickle.dumps(env(shipped("kuhn_poker"), returns="win_loss")))
    assert sorted(rewards_after(environment, ["bet", "call"])) == [-1, 1]


def test_rendering_shows_no_secret():
    environment = env(shipped("kuhn_poker"), render_mode="ansi")
    environment.reset(seed=1)
    drawn, state = environment.render(), environment.game_state
    assert "player_0" in drawn and not any(card in drawn for card in ("jack", "queen", "king"))
    environment.game_state = next(
        twin for seed in range(50) if (twin := state.game.start(seed)).snapshot() != state.snapshot()
    )
    assert environment.render() == drawn


def test_rendering_draws_the_board():
    environment = env(shipped("tictactoe"), render_mode="ansi")
    rewards_after(environment, ["put a3", "put b2", "put c3"])
    rows = {line.split()[0]: re.findall("[XO]", line) for line in environment.render().splitlines() if line.strip()}
    assert (rows["3"], rows["2"], rows["1"]) == (["X", "X"], ["O"], [])


def test_a_truncated_game_keeps_the_mask_of_the_player_to_move():
    environment = env(shipped("tictactoe"), max_moves=2)
    rewards_after(environment, ["put a1", "put b1"])
    observation, _, terminated, truncated, _ = environment.last()
    assert truncated and not terminated and observation["action_mask"].tolist() == [0, 0] + [1] * 7


def bounds_of(game, part):
    environment = env(game)
    box = environment.observation_space("player_0")["observation"]
    return [environment.observations.parts(end)[part].ravel().tolist() for end in (box.low, box.high)]


def test_bounds_follow_from_the_rules():
    box = env(shipped("connect_four")).observation_space("player_0")["observation"]
    assert (box.low.min(), box.high.max()) == (0, 42)
    assert bounds_of(shipped("kuhn_poker"), "view.pot") == [[0, 0], [4, 4]]
    assert bounds_of(shipped("liars_dice"), "view.bid_face") == [[0], [6]]
    assert bounds_of(shipped("pig"), "view.at_risk") == [[0], [math.inf]]


def test_the_wrapper_still_asks_for_a_reset_first():
    with pytest.raises(AttributeError, match="before reset"):
        env(shipped("pig")).last()


@pytest.mark.parametrize("wrong", [{"returns": "points"}, {"max_moves": 0}, {"max_moves": 1.5}, {"render_mode": "3d"}])
def test_a_wrong_argument_is_named(wrong):
    with pytest.raises(rulesrun.SettingError, match=f"`{next(iter(wrong))}` must be"):
        env(shipped("pig"), **wrong)


def test_a_line_that_makes_sense_only_at_the_end_spoils_no_observation(rules):
    environment = env(rules(SOUND + "    awarded bonus\n"), returns="scores")
    environment.reset(seed=1)
    for _ in range(2):
        environment.step(int(environment.last()[0]["action_mask"].argmax()))
    assert environment.rewards == {"player_0": 7, "player_1": 7}
