"""The native memory, samples and batches are held to Python's. `scripts/fuzz_search.py` does so for many more games."""

from functools import cache
from pathlib import Path

import pytest

import rulesrun
from tests.hardening.programs.games import game_text
from tests.language import test_secret_scenarios, test_unseen
from tests.search.checks import hold_batch, hold_memories, native_samples
from tests.search.generated import hold_native_samples, hold_search

load = cache(rulesrun.load)


@cache
def unseen():
    return rulesrun.load(Path(__file__).with_name("unseen.rules"))


@pytest.mark.parametrize("name", ["frankszoo", "hanabi"])
def test_every_observer_remembers_the_same(name):
    assert hold_memories(load(name), seeds=[0], longest=40) > 2


def test_memory_follows_every_way_of_moving_and_showing_pieces():
    assert hold_memories(unseen(), seeds=range(12), longest=25) > 200


def test_samples_keep_what_a_seat_knows_and_owe_nothing_to_the_rest():
    assert sum(hold_native_samples(unseen(), seed) for seed in range(3)) > 100


@pytest.mark.parametrize(
    "test",
    [
        test_unseen.test_a_hand_has_as_many_from_each_deck_as_it_drew,
        test_unseen.test_a_deck_that_is_stacked_in_layers_keeps_them,
        test_unseen.test_no_sample_deals_a_suit_to_a_player_who_has_failed_to_follow_it,
        test_secret_scenarios.test_a_sample_makes_a_secret_pick_again,
        test_secret_scenarios.test_only_the_seat_that_looked_remembers_the_card,
        test_secret_scenarios.test_both_players_remember_a_comparison_and_the_others_infer_nothing,
        test_secret_scenarios.test_bids_with_the_same_result_cannot_be_told_apart,
        test_secret_scenarios.test_a_sample_draws_hidden_amounts_again_and_keeps_every_coin,
    ],
    ids=lambda test: test.__name__,
)
def test_native_samples_pass_the_tests_of_pythons(test):
    with native_samples() as made:
        test()
    assert made["samples"]


@pytest.mark.parametrize(
    ("name", "seats"),
    [("finca", "mcts:6-gust,random+deliver"), ("connect_four", "random")],
)
def test_a_batch_gives_the_records_of_games_played_move_by_move(name, seats):
    assert hold_batch(load(name), seats, games=3, max_moves=400) == 3


def test_a_batch_leaves_crashes_and_endless_games_to_python():
    assert 0 < hold_batch(unseen(), "mcts:4,random,random-ace", games=70, max_moves=12) < 70


def test_a_generated_game():
    seen = hold_search(game_text(3))
    assert seen["memories"] and seen["samples"] and seen["native games"]
