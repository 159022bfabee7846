"""What the card games' examples cannot say: what each seat remembers, and what its samples hold."""

from collections import Counter
from functools import cache
from itertools import permutations

import pytest

import rulesrun
from rulesrun_interpreter.examples.runner import run_examples
from tests.games.memory_checks import assert_memory_is_true, assert_odds, play, random_states, samples, stacked

LOW_RANKS = ["two", "three", "four", "five", "six", "seven", "eight"]


@cache
def game(name, players=None, variant=None):
    return rulesrun.load(name, players, variants=[variant] if variant else [])


@pytest.mark.parametrize(
    ("name", "players", "variant", "games", "limit"),
    [
        ("hearts", 4, None, 1, 120),
        ("crazy_eights", 2, None, 2, 250),
        ("crazy_eights", 6, None, 1, 120),
        ("hanabi", 2, None, 15, 100),
        ("hanabi", 4, "rainbow", 10, 100),
        ("guilds", 2, None, 2, 200),
        ("guilds", 4, None, 1, 300),
        ("glassworks", 3, None, 2, 80),
    ],
)
def test_the_true_state_and_its_samples_agree_with_every_memory(name, players, variant, games, limit):
    facts = 0
    for seed in range(games):
        for state in random_states(game(name, players, variant), seed, limit):
            facts += sum(assert_memory_is_true(state, seat) for seat in range(players))
            seat = state.decisions % players
            sample = state.sample(seat, seed)
            assert (sample.view(seat), sample.memory(seat)) == (state.view(seat), state.memory(seat))
            assert_memory_is_true(sample, seat)
    assert facts > 100


def hearts_after_the_pass(seed):
    state, passed = game("hearts").start(seed), []
    for _ in range(4):
        move = state.moves()[-1]
        passed.append(set(move.arguments["cards"]))
        state.apply(move)
    return state, passed


@pytest.mark.parametrize("seed", range(3))
def test_a_sample_leaves_the_opening_club_with_its_leader(seed):
    state, _ = hearts_after_the_pass(seed)
    leader = f"p{state.to_move + 1}"
    for seat in set(range(4)) - {state.to_move}:
        hands = [each["hand"][leader] for each in samples(state, seat, 20)]
        assert set.intersection(*map(set, hands)) >= {"two_clubs"}
        assert len(set(map(tuple, hands))) == 20


@pytest.mark.parametrize("seed", range(3))
def test_a_sample_leaves_passed_cards_with_their_receiver_until_they_are_played(seed):
    state, passed = hearts_after_the_pass(seed)
    for _ in range(6):
        for giver in range(4):
            receiver = f"p{(giver + 1) % 4 + 1}"
            still_held = passed[giver] & set(state.snapshot()["hand"][receiver])
            assert set(state.memory(giver)["hand"][receiver]["known"]) - {"two_clubs"} == still_held - {"two_clubs"}
            assert all(still_held <= set(each["hand"][receiver]) for each in samples(state, giver, 5))
        for _ in range(7):
            state.apply(state.moves()[-1])


@pytest.mark.parametrize(
    ("typed", "meant"), [("qs", "queen_spades"), ("AS", "ace_spades"), ("queen_h", "queen_hearts"), ("k", "king_clubs")]
)
def test_a_card_is_typed_by_its_initials(typed, meant):
    hand = ["queen_spades", "ace_spades", "queen_hearts", "king_clubs", "two_clubs", "ten_hearts"]
    state = game("hearts").start(0, chance=stacked(*hand, *(f"{rank}_diamonds" for rank in LOW_RANKS)))
    assert set(state.parse(f"pass {typed} two_clubs ten_hearts").arguments["cards"]) == {meant, *hand[-2:]}


def test_a_card_is_typed_by_its_number_at_the_table(cli, tmp_path):
    hand = game("hearts").start(1).snapshot()["hand"]["p1"]
    numbers = [card.split("_") for card in hand if card.split("_")[0] in LOW_RANKS][:3]
    typed = " ".join(f"{LOW_RANKS.index(rank) + 2}{suit[0]}" for rank, suit in numbers)
    cli(
        "play",
        "hearts",
        "--seed",
        1,
        "--seats",
        "human,random,random,random",
        "--save",
        "a.yaml",
        input=f"pass {typed}\n",
    )
    assert "pass " + " ".join(map("_".join, numbers)) in (tmp_path / "a.yaml").read_text("utf-8")


def test_a_seat_does_not_know_what_others_passed():
    state, passed = hearts_after_the_pass(0)
    always = set.intersection(*(set(each["hand"]["p2"]) for each in samples(state, 2, 30)))
    assert not (always - {"two_clubs"}) & passed[0]


SMALL_HANABI = """
    variant "Two fireworks" of hanabi
    options:
        replace hand_size = 3
    components:
        replace kind Colour: red, blue
"""


def test_samples_honour_hints_with_the_odds_of_exact_enumeration(rules):
    dealt = ["red1", "blue1", "blue2", "red3", "red4", "blue5", "blue3", "red2"]
    state = rules(SMALL_HANABI).start(0, chance=stacked(*dealt))
    assert state.snapshot()["hand"] == {"p1": ["red1", "blue2", "red4"], "p2": ["blue1", "red3", "blue5"]}
    play(state, "tell_number p2 1", "tell_colour p1 red", "tell_number p2 5", "tell_number p1 1")

    def enumerated(*hints):
        """Each way to fill p1's hand from the cards that p1 does not see, counting copies as different cards."""
        position = state.snapshot()
        unseen = position["deck"] + position["hand"]["p1"]
        return Counter(
            hand for hand in permutations(unseen, 3) if all(hint(card) for hint, card in zip(hints, hand, strict=True))
        )

    def sampled():
        return [tuple(each["hand"]["p1"]) for each in samples(state, 0, 3000)]

    def red_one(card):
        return card == "red1"

    def other_blue(card):
        return card.startswith("blue") and card != "blue1"

    def other_red(card):
        return card.startswith("red") and card != "red1"

    assert_odds(sampled(), enumerated(red_one, other_blue, other_red))
    # The hints follow the cards as they close up. The new card may be any, and so competes with them for copies.
    play(state, "play 1")
    assert_odds(sampled(), enumerated(other_blue, other_red, lambda card: True))


def test_samples_honour_what_a_hint_left_out(rules):
    """What a hint does not point at is known too, and a card drawn since is free of it."""
    small = rules(SMALL_HANABI.replace("= 3", "= 2"))
    state = small.start(0, chance=stacked("red1", "blue5", "blue2", "red5", "red3", "blue1"))
    play(state, "tell_number p2 5", "tell_colour p1 red", "play 1", "tell_number p1 3")
    position = state.snapshot()
    assert position["hand"]["p1"] == ["blue2", "red3"]
    hands = permutations(position["deck"] + position["hand"]["p1"], 2)
    exact = Counter((a, b) for a, b in hands if a.startswith("blue") and a != "blue3" and b.endswith("3"))
    assert_odds([tuple(each["hand"]["p1"]) for each in samples(state, 0, 2000)], exact)


def test_a_reshuffle_is_remembered_as_cards_but_not_as_an_order():
    for state in random_states(game("crazy_eights", 2), 0, 1000):
        if state.snapshot()["reshuffles_left"] < 3:
            break
    (drawer,) = [event.seat for event in state.events(last=1) if event.kind == "played"]
    stock = state.snapshot()["stock"]
    assert len(stock) > 5
    assert sorted(state.memory(drawer)["stock"]["known"]) == sorted(stock)
    orders = {tuple(each["stock"]) for each in samples(state, drawer, 10)}
    assert len(orders) == 10 and all(sorted(order) == sorted(stock) for order in orders)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_guilds_always_ends_under_random_play(players):
    assert all(game("guilds", players).playout(seed, 2000).over for seed in range(100))


def test_the_examples_of_guilds_play_every_worker():
    guilds = game("guilds", 2)
    played = {
        event.arguments["worker"]
        for result in run_examples(guilds)
        for event in result.state.events()
        if event.kind == "played" and event.name in ("play", "twice")
    }
    assert played == {face.name for face in guilds.program.piece_types["Worker"].faces}


def test_glassworks_is_at_most_69_lines_without_its_display():
    rules = rulesrun.shipped_games()["glassworks"].read_text("utf-8").partition("\ndisplay:")[0]
    assert len([line for line in map(str.strip, rules.splitlines()) if line and not line.startswith("#")]) <= 69


def test_glassworks_ends_even_when_two_players_hold_all_the_glass():
    assert max(game("glassworks", 2, None).playouts(range(8_000), limit=2_000).decisions) < 2_000


def test_hearts_is_at_most_70_lines():
    rules = rulesrun.shipped_games()["hearts"].read_text("utf-8").partition("\nexample ")[0]
    assert len([line for line in map(str.strip, rules.splitlines()) if line and not line.startswith("#")]) <= 70
