"""Cases at the edge of what a pass may assume. Each is played with the passes and without."""

import pytest

from rulesrun import RulesError

GAME = """
    game "Edges"
    players 2
    components:
        piece Card(rank: 1..6): 1 of each
        board Cell: grid of 3 by 3
        each Cell: held: slot of Card
        deck: pile of Card
        line: row of Card
        divisor = 0
        each Player: hand: bag of Card
    setup:
        move [card(1), card(2), card(3), card(4), card(5), card(6)] from box to deck
        deal 2 from deck to p1.hand
    flow:
        take turns: choose act, wait
    actions:
        wait:
            divisor += 1
        act{action}
"""


@pytest.fixture(params=[True, False], ids=["optimised", "plain"])
def start(request, rules):
    return lambda action: rules(GAME.format(action=action), optimise=request.param).start(1)


def acts(state):
    return [str(move) for move in state.moves() if move.action == "act"]


SHARE = "sum(card.rank for p in Player for card in p.hand) / divisor"


def test_a_loop_s_invariant_is_worked_out_only_if_a_pass_needs_it_and_afresh_each_time(start):
    state = start(f"(n in 1..3 where n > divisor or n <= {SHARE})")
    seen = [acts(state)]
    for _ in range(3):
        state.apply("wait")
        seen.append(acts(state))
    every = ["act 1", "act 2", "act 3"]
    assert seen == [every, every, ["act 1", "act 3"], ["act 1"]]


def test_a_mistake_in_an_invariant_is_met_when_a_pass_needs_it(start):
    with pytest.raises(RulesError, match="zero"):
        start(f"(n in 1..3 where n < 3 or n <= {SHARE})")


def test_the_last_of_a_list_that_is_not_empty_may_still_be_none(start):
    head = """:
            let held = [c.held for c in ray(a1, north)]
            let ways = [n in 1..2 where n == 1 or count(held) == 0 or last(held).rank > 0]
            require any(ways)"""
    with pytest.raises(RulesError, match="none"):
        start(head)


def test_a_step_on_a_grid_is_looked_up_from_a_cell_that_is_worked_out(start):
    empty = "last([c in Cell where c.held == none and c.column < 3])"
    state = start(f"(cell in Cell where cell == {empty} + south or cell == {empty} + east)")
    assert acts(state) == ["act b2", "act c3"]


@pytest.mark.parametrize(
    ("target", "expected"),
    [("line", ["card(3)", "card(4)", "card(5)"]), ("deck", ["card(5)", "card(4)", "card(3)", "card(6)"])],
)
def test_several_are_dealt_from_a_pile_one_at_a_time(start, target, expected):
    state = start(f":\n            deal 3 from deck to {target}")
    state.apply("act")
    assert state.snapshot()[target] == expected


def test_a_deal_of_more_than_there_is_takes_the_rest_or_is_a_mistake(start):
    state = start(":\n            deal up to 5 from deck to p2.hand")
    state.apply("act")
    assert (len(state.snapshot()["hand"]["p2"]), state.snapshot()["deck"]) == (4, [])
    with pytest.raises(RulesError, match="this deals 5, and `deck` has only 4"):
        start(":\n            deal 5 from deck to p2.hand").apply("act")
