"""What no `example` can say: views, memory, samples, withheld scores and the order of moves."""

from textwrap import dedent, indent

import pytest

GAME = """
game "Knowledge"
players 3
components:
    piece Card: 2 each of a, b, c
    piece Die(changing pips: 1..6): 1 of die
    deck: pile of Card, hidden
    discard: pile of Card, top shown
    table: bag of Card
    each Player:
        hand: bag of Card, seen by owner
        rack: row of Card, seen by others
        safe: bag of Card, seen by owner, count hidden
        cup: row of Die, seen by owner
actions:
    wait
flow:
"""
SEEDS = range(40)


@pytest.fixture
def after(rules):
    def play(flow, more=""):
        return rules(GAME + indent(dedent(flow), "    ") + "\n    as p1: choose wait\n" + dedent(more)).start(seed=1)

    return play


def sampled(state, seat, read):
    return {tuple(read(state.sample(seat, seed).snapshot())) for seed in SEEDS}


def test_a_view_has_what_the_declarations_show(after):
    state = after("""
        move [a, b] from box to discard
        move a from box to p1.hand
        move b from box to p1.rack
        move c from box to p1.safe
        move c from box to deck
    """)
    own, other = state.view(0), state.view(1)
    assert [own[zone]["p1"] for zone in ("hand", "rack", "safe")] == [["a"], [None], ["c"]]
    assert [other[zone]["p1"] for zone in ("hand", "rack", "safe")] == [[None], ["b"], None]
    assert (own["discard"], own["deck"]) == (["a", None], [None])


PASSED = "move [a, a, b] from box to table\nmove table to p2.hand\n"


@pytest.mark.parametrize(
    ("then", "owner", "known"),
    [
        ("", "p2", ["a", "a", "b"]),
        ("move a from p2.hand to table", "p2", ["a", "b"]),
        ("deal 1 from p2.hand to p3.hand", "p2", ["a"]),
        ("deal 1 from p2.hand to p3.hand", "p3", []),
        ("move p2.hand to p3.hand", "p3", ["a", "a", "b"]),
        ("swap p2.hand with p3.hand", "p3", ["a", "a", "b"]),
        ("rotate each hand by 1", "p3", ["a", "a", "b"]),
        ("rotate each hand by 1", "p2", []),
    ],
)
def test_memory_follows_pieces_in_sight_or_all_together(after, then, owner, known):
    state = after(PASSED + then)
    assert state.memory(0)["hand"][owner]["known"] == known
    for hand in sampled(state, 0, lambda position: position["hand"][owner]):
        assert all(hand.count(card) >= known.count(card) for card in known)


def test_only_those_who_are_shown_remember(after):
    state = after("deal 2 of Card from box to p3.hand\nshow p3.hand to p1")
    assert state.memory(0)["hand"]["p3"]["known"] == state.snapshot()["hand"]["p3"]
    assert state.memory(1)["hand"]["p3"]["known"] == []


@pytest.mark.parametrize(("then", "orders"), [("", {("a", "b")}), ("shuffle deck", {("a", "b"), ("b", "a")})])
def test_a_shuffle_erases_positions_and_keeps_pieces(after, then, orders):
    state = after("move [a, b] from box to deck\nshow deck\n" + then)
    assert sampled(state, 0, lambda position: position["deck"]) == orders


def test_a_hint_says_what_each_position_is_and_is_not(after):
    state = after("""
        deal 2 of Card from box to p1.rack
        point out card in p1.rack where card == a
    """)
    truth = state.snapshot()["rack"]["p1"]
    assert state.memory(0)["rack"]["p1"]["positions"] == [["a"] if card == "a" else ["b", "c"] for card in truth]
    for rack in sampled(state, 0, lambda position: position["rack"]["p1"]):
        assert [card == "a" for card in rack] == [card == "a" for card in truth]


def test_a_die_that_was_seen_is_forgotten_once_rolled(after):
    shown = "move die(3) from box to p2.cup\nshow p2.cup\n"
    assert sampled(after(shown), 0, lambda position: position["cup"]["p2"]) == {("die(3)",)}
    assert len(sampled(after(shown + "roll p2.cup"), 0, lambda position: position["cup"]["p2"])) == 6


def test_samples_draw_no_inference_from_play(after):
    state = after("""
        deal 1 of Card from box to p2.hand
        if a in p2.hand: say "It is a."
        else: say "It is not a."
    """)
    assert sampled(state, 0, lambda position: position["hand"]["p2"]) == {("a",), ("b",), ("c",)}


def test_a_sample_makes_pending_choices_of_others_afresh(after):
    more = "components:\n    each Player: bet = 0\nactions:\n    bid(n in 1..3): me.bet = n"
    state = after("together: choose bid", more)
    state.apply("bid 1")
    state.apply("bid 2")
    bets = set()
    for seed in SEEDS:
        sample = state.sample(1, seed)
        sample.apply("bid 3")
        bets.add(tuple(sample.snapshot()["bet"].values()))
    assert bets == {(1, 2, 3), (2, 2, 3), (3, 2, 3)}


def test_a_line_that_reads_secrets_is_withheld_until_the_end(after):
    scoring = """
        scoring:
            cards = count(me.hand)
            own = count(me.hand, a)
            unseen = count(me.rack, a)
            highest wins
    """
    state = after("move a from box to p1.hand", scoring)
    assert state.breakdown(0) == {"cards": [1, 0, 0], "own": [1, None, None], "unseen": [None] * 3}
    assert state.breakdown(1)["own"] == [None, 0, None]
    state.apply("wait")
    assert state.breakdown(1)["own"] == [1, 0, 0]


def test_moves_come_by_action_and_then_by_argument(after):
    actions = """
        actions group:
            pair(n in [2, 1], p in others)
            one(card in table)
        actions:
            some(cards in parts(table) where count(cards) > 0)
    """
    state = after("move [b, a, a] from box to table\nas p2: choose some, group", actions)
    assert [str(move) for move in state.moves()] == [
        *("some a a b", "some a a", "some a b", "some a", "some b"),
        *("pair 2 p3", "pair 2 p1", "pair 1 p3", "pair 1 p1"),
        *("one a", "one b"),
    ]


@pytest.mark.parametrize("pieces", [["a"], ["a", "b"]])
def test_a_piece_dealt_back_onto_its_own_pile_is_remembered_once(after, pieces):
    state = after(f"move [{', '.join(pieces)}] from box to discard\ndeal 1 from discard to discard")
    assert state.memory(0)["discard"] == {"known": pieces, "positions": [[each] for each in pieces]}


def test_a_sample_keeps_what_an_onlooker_knows_though_the_seat_lost_track_of_it(after):
    state = after("""
        move a from box to table
        move table to p1.hand
        deal all from p1.hand to each safe starting with p2
    """)
    assert state.memory(-1)["safe"]["p2"]["known"] == ["a"]
    assert all("a" in safe for safe in sampled(state, 0, lambda table: table["safe"]["p2"]))


@pytest.mark.parametrize(
    "sorting",
    [
        "for card in Card where card != c: move all card from box to deck",
        "move all [a, b] from box to deck",
    ],
)
def test_a_sample_keeps_a_deck_to_the_faces_that_were_sorted_into_it(after, sorting):
    state = after(sorting + "\nshuffle deck\ndeal 1 from deck to p2.hand")
    assert sampled(state, 0, lambda seen: seen["hand"]["p2"]) == {("a",), ("b",)}
