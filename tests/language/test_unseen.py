"""What memory and samples keep of pieces that move unseen, and what they must not learn."""

from collections import Counter
from random import Random

import pytest

import rulesrun
from rulesrun import RulesError
from tests.hardening.outcomes import game_from

GAME = """
game "Unseen"
players 4
components:
    kind Age: old, new
    piece Relic(age: Age, mark: 1..3): 2 of each
    piece Gem: 12 of gem
    ancient: pile of Relic, hidden
    modern: pile of Relic, hidden
    ruins: pile of Relic
    heap: pile of Relic, top shown
    each Player:
        hand: bag of Relic, seen by owner
        charm: slot of Relic, seen by owner
        stack: pile of Relic, hidden
        pouch: bag of Gem, seen by owner, count hidden
terms:
    of_age(age) = [2 of relic for relic in Relic where relic.age == age]
setup:
    move 3 of gem from box to each pouch
    move of_age(old) from box to ancient
    move of_age(new) from box to modern
    shuffle ancient
    shuffle modern
    {setup}
flow:
    take turns: choose act, wait
actions:
    wait
    act{action}
"""


def start(setup="shuffle ancient", action="", seed=1):
    return game_from(GAME.format(setup="\n    ".join(setup.split("; ")), action=action)).start(seed)


def samples(state, seat=0):
    return [state.sample(seat, seed).snapshot() for seed in range(40)]


def ages(pieces):
    return [piece[len("relic(") :][:3] for piece in pieces]


def all_known(state, seat):
    return state.log(seat), state.events(seat), state.view(seat), state.memory(seat), state.sample(seat, 1).snapshot()


def test_a_hand_has_as_many_from_each_deck_as_it_drew():
    found = samples(
        start("deal 2 from ancient to p2.hand; deal 1 from modern to p2.hand; deal 1 from modern to p3.hand")
    )
    assert {(*ages(each["ancient"]), *ages(each["modern"])) for each in found} == {("old",) * 4 + ("new",) * 4}
    assert {tuple(ages(each["hand"]["p2"])) for each in found} == {("old", "old", "new")}
    assert len({tuple(each["hand"]["p2"]) for each in found}) > 5


def test_a_piece_passed_on_unseen_may_be_from_either_deck():
    setup = "deal 1 from ancient to p2.hand; deal 1 from modern to p2.hand; deal 1 from p2.hand to p3.hand"
    hands = {(*ages(each["hand"]["p2"]), *ages(each["hand"]["p3"])) for each in samples(start(setup))}
    assert hands == {("old", "new"), ("new", "old")}


def test_what_is_dealt_out_of_a_hand_is_one_of_its_pieces_and_no_more_is_known():
    setup = "move ancient to box; move modern to box; deal 3 of Relic from box to p1.hand"
    setup += "; deal 1 of Relic from box to each stack; deal all from p1.hand to each stack starting with p2"
    by_hand = {}
    for seed in range(40):
        state = start(setup, seed=seed)
        stacks = state.snapshot()["stack"]
        by_hand.setdefault(tuple(sorted(stacks[seat][0] for seat in ("p2", "p3", "p4"))), []).append(state)
    hand, states = max(by_hand.items(), key=lambda each: len({str(state.snapshot()) for state in each[1]}))
    assert len({str(state.snapshot()) for state in states}) > 1
    assert {each["stack"]["p2"][0] for each in samples(states[0])} == set(hand)
    assert all(samples(state) == samples(states[0]) for state in states)


@pytest.mark.parametrize("then", ["", "; deal 1 from p2.stack to ruins; deal 1 from ruins to p2.stack"])
def test_a_shuffled_pile_keeps_how_many_came_from_each_deck(then):
    # What p3 holds may be of either age, so that counting alone does not settle it.
    setup = "deal 2 from ancient to p3.hand; deal 2 from modern to p3.hand; deal 2 from p3.hand to p4.hand"
    setup += "; deal 1 from ancient to p2.stack; deal 1 from modern to p2.stack; shuffle p2.stack"
    setup += "; deal 1 from p3.hand to modern; deal 1 from modern to p3.hand"
    found = {tuple(ages(each["stack"]["p2"])) for each in samples(start(setup + then))}
    assert {tuple(sorted(each)) for each in found} == {("new", "old")} and len(found) == 2 - bool(then)


def test_a_deck_that_is_stacked_in_layers_keeps_them():
    found = samples(start("move modern to ancient; deal 2 from ancient to p2.hand"))
    assert {tuple(ages(each["ancient"])) for each in found} == {("new",) * 4 + ("old",) * 6}
    assert len({tuple(each["ancient"]) for each in found}) > 30


def test_a_move_of_nothing_changes_no_memory():
    assert start("shuffle ancient; deal count(ruins) from ancient to modern")._recall(0) == start()._recall(0)


def test_decks_with_the_same_faces_keep_their_own_counts():
    one, other = "[2 of relic(old, 1), relic(old, 2)]", "[relic(old, 2), 2 of relic(old, 3)]"
    setup = f"move {one} from ancient to p2.stack; move {other} from ancient to p3.stack; shuffle each stack"
    state = start(setup + "; deal 2 from p2.stack to p2.hand; deal 2 from p3.stack to p3.hand")
    for each in samples(state):
        assert Counter(each["stack"]["p2"] + each["hand"]["p2"]) == {"relic(old,1)": 2, "relic(old,2)": 1}


@pytest.mark.parametrize("pile", ["ruins", "heap"])
@pytest.mark.parametrize("move", ["move {} to p2.stack", "repeat 6 times: deal 1 from {} to p2.stack"])
def test_nobody_knows_the_order_of_a_pile_that_is_shuffled_and_put_away(pile, move):
    setup = f"move ancient to box; move of_age(old) from box to {pile}; shuffle {pile}; {move.format(pile)}"
    states = [start(setup, seed=seed) for seed in range(4)]
    assert len({tuple(state.snapshot()["stack"]["p2"]) for state in states}) > 1
    assert all(all_known(state, 0) == all_known(states[0], 0) for state in states)
    assert {tuple(sorted(each["stack"]["p2"])) for each in samples(states[0])} == {
        tuple(sorted(states[0].snapshot()["stack"]["p2"]))
    }


def test_an_order_that_lay_open_at_a_decision_is_remembered():
    state = start("move ancient to ruins; shuffle ruins", ": move ruins to p2.stack")
    state.apply("act")
    assert state.memory(2)["stack"]["p2"]["positions"] == [[each] for each in state.snapshot()["stack"]["p2"]]


def test_an_order_that_only_passes_through_a_pile_in_view_is_not():
    state = start("move ancient to ruins; move ruins to p2.stack")
    assert all(len(faces) == 3 for faces in state.memory(0)["stack"]["p2"]["positions"])


# Each with the seats that must be unable to tell p2 from p3.
SECRETLY = {
    "show rival.hand to me": (1, 2, 3, -1),
    "show me.hand to rival": (3, -1),
    "move gem from me.pouch to rival.pouch": (3, -1),
    "move gem from rival.pouch to me.pouch": (3, -1),
    "shuffle rival.stack": (1, 2, 3, -1),
    "swap rival.charm with me.charm": (3, -1),
}


@pytest.mark.parametrize("statement", SECRETLY)
def test_the_others_cannot_tell_whose_zone_a_secret_argument_picked(statement):
    setup = (
        "move relic(old, 1) from ancient to p2.charm; deal 1 from ancient to p1.charm; deal 1 from ancient to p3.charm"
    )
    setup += (
        "; deal 1 from ancient to p4.charm; deal 1 from ancient to p2.hand; move relic(new, 1) from modern to p2.stack"
    )
    setup += "; move relic(new, 2) from modern to p2.stack; deal 2 from modern to p3.stack"
    one, other = (start(setup, f"(secret rival in others): {statement}") for _ in range(2))
    assert not [each for each in one.game.warnings if "secret" in each.title]
    one.apply("act p2")
    other.apply("act p3")
    assert [seat for seat in (1, 2, 3, -1) if all_known(one, seat) == all_known(other, seat)] == [*SECRETLY[statement]]
    assert "p2" in " ".join(one.log(0)[-2:])


def test_no_sample_deals_a_suit_to_a_player_who_has_failed_to_follow_it():
    state, picker, voids, looked = rulesrun.load("hearts").start(3), Random(3), set(), 0
    while len(voids) < 3:
        table, seat, move = state.snapshot(), state.to_move, picker.choice(state.moves())
        state.apply(move)
        if move.action == "play" and (led := table["played"][table["leader"]]):
            suit = led[0].partition("_")[2]
            voids |= set() if move.arguments["card"].endswith(suit) else {(f"p{seat + 1}", suit)}
    for seed in range(30):
        hands = state.sample(seed % 4, seed).snapshot()["hand"]
        looked += sum(len(hands[player]) for player, _ in voids)
        assert [card for player, suit in voids for card in hands[player] if card.endswith(suit)] == []
    assert looked > 200 and any(f"hand has no {suit}" in line for _, suit in voids for line in state.log(-1))


BUSY = """game "Busy"
players 1
components:
 n = 0
flow:
 take turns:
  repeat {} times: {}
  choose wait
actions:
 wait
"""


def test_too_much_between_two_decisions_is_refused_at_its_line():
    assert len(game_from(BUSY.format(19_000, 'say "{n}"')).start(0).log(0)) == 19_000
    with pytest.raises(RulesError, match="more than 20,000 things happen between two decisions") as raised:
        game_from(BUSY.format(21_000, 'say "{n}"')).start(0)
    assert raised.value.diagnostics[0].span.text == 'say "{n}"'


@pytest.mark.slow
def test_too_much_in_a_whole_game_is_refused():
    state = game_from(BUSY.format(19_000, 'say "{n}"')).start(0)
    with pytest.raises(RulesError, match="more than 1,000,000 things have happened in this game"):
        for _ in range(60):
            state.apply("wait")


def test_of_very_many_changes_to_a_variable_the_last_is_kept():
    state = game_from(BUSY.format(30_000, "n += 1")).start(0)
    assert [event.message[0].value for event in state.events(0) if event.kind == "set"] == [30_000]


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        (f"{'n' * 201} = 0", "name is longer than the limit of 200"),
        (f'piece Card(v: 1..9999): 1 of each named "{"x" * 300}{{v}}"', "longer than the limit of 200"),
        (
            f'piece Card(v: 1..9999): 1 of each named "{"x" * 200_000}{{v}}"',
            "message is longer than the limit of 5,000",
        ),
    ],
    ids=["a name", "a name that is made", "a message"],
)
def test_long_text_is_refused_with_its_limit(line, limit):
    with pytest.raises(RulesError, match=limit):
        game_from(BUSY.format(1, "n += 1").replace(" n = 0\n", f" n = 0\n {line}\n"))
