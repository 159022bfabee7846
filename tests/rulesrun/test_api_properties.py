"""Properties of the Python API, in random positions of both seed games."""

import json
from functools import cache
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulesrun
from rulesrun.testing.pieces import check_conservation
from rulesrun.testing.random_games import position

loaded = cache(rulesrun.load)
seeds = st.integers(-(2**70), 2**70)
games = st.sampled_from([("finca", 3), ("frankszoo", 5)])


def played(game, seed, moves):
    state, random = loaded(*game).start(seed), Random(seed)
    while state.decisions < moves and not state.over:
        state.apply(random.choice(state.moves()))
    return state


states = st.builds(played, games, seeds, st.integers(0, 220))


@settings(max_examples=15)
@given(games, seeds, st.integers(0, 60))
def test_one_seed_gives_one_game(game, seed, moves):
    assert position(played(game, seed, moves)) == position(played(game, seed, moves))


@given(states)
def test_a_position_is_plain_data_and_keeps_every_piece(state):
    check_conservation(state)
    assert json.loads(json.dumps(state.snapshot())) == state.snapshot()
    assert state.over == (state.to_move is None) == (not state.moves()) == bool(state.winners)
    assert len(state.scores) == state.game.players and state.winners == sorted(state.winners)


@given(states, st.randoms(use_true_random=False))
def test_a_move_and_any_spelling_of_it_do_the_same_and_only_to_the_copy(state, random):
    before = position(state)
    for move in random.sample(state.moves(), min(2, len(state.moves()))):
        action, *words = str(move).split()
        by_move, by_text = state.copy(), state.copy()
        by_move.apply(move)
        by_text.apply(f" {action.upper()}  {', '.join(words).title()} ")
        assert position(by_move) == position(by_text) != before == position(state)


ACTIONS = ["walk", "deliver", "gust", "also", "done", "play", "pass", "ask", "give", "keep", "d"]
WORDS = [*ACTIONS, "arta", "fig", "lion", "joker", "1", "3", "13", "-1", "0", "2", "of", ",", "/", "(", ")", "p1"]


@settings(max_examples=25)
@given(states, st.lists(st.text() | st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join), min_size=5, max_size=9))
def test_any_text_is_a_legal_move_or_is_refused_with_a_reason_and_changes_nothing(state, texts):
    before = position(state)
    for text in texts:
        attempt, reason = state.copy(), state.why_not(text)
        if reason is None:
            assert state.parse(text) in state.moves()
            continue
        with pytest.raises(rulesrun.IllegalMove) as refusal:
            attempt.apply(text)
        assert str(refusal.value) == reason != "" and position(attempt) == before


def hides_or_agrees(view, snapshot):
    if isinstance(snapshot, dict):
        return view.keys() == snapshot.keys() and all(hides_or_agrees(view[key], snapshot[key]) for key in view)
    if isinstance(snapshot, list):
        return len(view) == len(snapshot) and all(map(hides_or_agrees, view, snapshot))
    return view in (None, snapshot)


@settings(max_examples=20)
@given(states, st.integers(0, 2), seeds, seeds)
def test_a_sample_keeps_what_its_seat_knows_and_depends_on_nothing_else(state, seat, seed, other_seed):
    sample = state.sample(seat, seed)
    check_conservation(sample)
    assert hides_or_agrees(state.view(seat), state.snapshot()) and hides_or_agrees(state.view(seat), sample.snapshot())
    assert (sample.view(seat), sample.memory(seat)) == (state.view(seat), state.memory(seat))
    assert sample.log(seat) == state.log(seat)
    assert sample.sample(seat, other_seed).snapshot() == state.sample(seat, other_seed).snapshot()


@given(states, seeds, st.integers(0, 30))
def test_a_playout_ends_or_stops_at_its_limit_and_leaves_the_state_alone(state, seed, limit):
    before, whole, part = position(state), state.playout(seed), state.playout(seed, limit)
    assert whole.over and whole.scores[whole.winners[0]] == max(whole.scores)
    assert part.decisions == min(limit, whole.decisions) and position(state) == before


def test_numpy_s_whole_numbers_serve_as_seeds_and_player_counts():
    game, seed = rulesrun.load("pig", np.int64(3)), np.int64(4)
    assert game.players == 3 and game.playout(seed).scores == game.playout(4).scores
    assert game.start(seed).sample(0, seed).playout(seed).scores == game.start(4).sample(0, 4).playout(4).scores
    with pytest.raises(rulesrun.SettingError, match="not '3'"):
        rulesrun.load("pig", "3")
