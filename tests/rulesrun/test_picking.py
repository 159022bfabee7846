"""A bag that is picked piece by piece: what the others know of it, and how it is shown."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rulesrun.terminal.tables import match_of, run, screen

GAME = """game "Picks"
players 2
components:
    piece Card(value: 1..20): 2 of each
    deck: pile of Card, hidden
    chest: bag of Card, hidden
    wish: bag of Card = [2 of card(1)]
    each Player: hand: bag of Card, seen by owner
setup:
    deal all Card from box to deck
    deal 18 from deck to each hand
flow:
    let {secret} lost = ask p1 "Which go?" to drop {size} from p1.hand
    move lost from p1.hand to chest
    as p2: choose wait
actions:
    wait
"""


@pytest.fixture
def picks(rules):
    return lambda secret="", size=9: rules(GAME.format(secret=secret, size=size))


def after(game, places):
    state = game.start(seed=1)
    for place in places:
        state.apply(state.moves()[place % len(state.moves())])
    return state


def test_half_of_a_large_hand_is_never_more_moves_than_it_has_faces(picks):
    state = picks().start(seed=1)
    for _ in range(9):
        assert state.to_move == 0 and 0 < len(state.moves()) <= 18
        state.apply(state.moves()[-1])
    assert state.to_move == 1 and len(state.snapshot()["chest"]) == 9


def test_an_open_pick_is_remembered_and_is_in_every_sample(picks):
    state = after(picks(), [0, 0, 5, 9])
    picked = Counter(event.arguments["piece"] for event in state.events(1) if event.kind == "played")
    assert Counter(state.memory(1)["hand"]["p1"]["known"]) == picked and picked.total() == 4
    for seed in range(20):
        sample = state.sample(1, seed)
        assert picked <= Counter(sample.snapshot()["hand"]["p1"]) and sample.playout(seed).over


def test_a_secret_pick_leaves_no_trace_for_the_others_even_in_a_sample(picks):
    game = picks("secret")

    @settings(max_examples=15)
    @given(st.lists(st.integers(0, 17), min_size=1, max_size=9), st.integers(0, 99))
    def check(places, seed):
        one, other = after(game, places), after(game, [place + 1 for place in places])
        assert (one.log(1), one.view(1), one.memory(1)) == (other.log(1), other.view(1), other.memory(1))
        ends = [each.sample(1, seed).playout(seed).state.snapshot() for each in (one, other)]
        assert ends[0] == ends[1] and len(ends[0]["chest"]) == 9

    check()


def test_the_picker_keeps_a_secret_pick_in_their_own_samples(picks):
    state = after(picks("secret", size=2), [3])
    [first] = [event.arguments["piece"] for event in state.events(0) if event.kind == "played"]
    assert all(first in state.sample(0, seed).playout(seed).state.snapshot()["chest"] for seed in range(10))


@pytest.mark.slow
@pytest.mark.parametrize(("secret", "seen_by_other"), [("", 3), ("secret", 0)])
def test_an_observation_counts_the_pieces_picked_and_a_bag_variable(picks, secret, seen_by_other):
    from rulesrun.adapters.actions import Actions
    from rulesrun.adapters.observations import Observations, SeatObserver

    state = after(game := picks(secret), [0, 1, 2])
    observations = Observations(game, Actions(game))
    parts = [observations.parts(SeatObserver(observations, seat).observe(state)) for seat in (0, 1)]
    assert [each["picked"].sum() for each in parts] == [3, seen_by_other]
    assert parts[1]["view.wish"].tolist() == [[2] + [0] * 19] and state.view(1)["wish"] == ["card(1)"] * 2


@pytest.mark.parametrize(
    ("size", "wanted"), [(9, "8 more"), ("3..5", "2 to 4 more"), ("at least 2", "at least 1 more"), ("", "any more")]
)
def test_the_table_says_how_far_a_pick_has_come(picks, size, wanted):
    game = picks("secret", size)
    move = game.start(seed=1).moves()[0]
    [line] = [line for line in screen(match_of(game, str(move))) if line.startswith("So far: ")]
    assert move.arguments["piece"].strip("card()") in line and f"Pick {wanted};" in line


def test_several_pieces_are_typed_at_once_and_a_refused_line_picks_none(picks, tmp_path):
    (path := tmp_path / "picks.rules").write_text(GAME.format(secret="", size=3), encoding="utf-8")
    hand = picks(size=3).start(seed=1).snapshot()["hand"]["p1"]
    typed = [f"drop {' '.join(hand[:4])}", f"drop {' '.join(hand[:3])}"]
    played = run("play", path, "--seats", "human,random", "--seed", 1, "--save", tmp_path / "save.yaml", typed=typed)
    assert "No: pick no more than 3." in played.out
    assert (tmp_path / "save.yaml").read_text(encoding="utf-8").count("drop card(") == 3
