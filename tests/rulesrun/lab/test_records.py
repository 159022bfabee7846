"""What is counted of each game, and seats that avoid or prefer something."""

import pytest

from rulesrun import RulesError
from rulesrun.bots import decide, make_bot, parse_seats
from rulesrun.lab.design.arms import Arm, Method, Seats
from rulesrun.lab.run.playing import Player
from rulesrun_interpreter.search.cost import cost_of

MARKET = """
game "Market"
players 2
components:
    piece Card:
        1 of bomb: award 100 to me for points
        3 of dud: award 1 to me for points
    market: bag of Card
setup:
    move all Card to market
flow:
    take turns until count(market) == 0: choose buy
actions:
    buy(card in market):
        move card from market to box
        do effect of card
scoring:
    awarded points
    highest wins
"""


def records(game, seats, games=1):
    return Player(Arm("", game, Method(Seats.parse(seats)))).batch(range(games)).records


@pytest.mark.parametrize("bot", ["random", "greedy", "mcts:20"])
def test_faces_effects_turns_and_the_course_are_counted(rules, bot):
    [record] = records(rules(MARKET), f"{bot}-bomb,{bot}+bomb")
    assert record.uses == {
        "buy": [[2, 2], [2, 2], [2, 2]],
        "bomb": [[1, 1], [0, 0], [0, 1]],
        "dud": [[2, 2], [1, 1], [2, 1]],
    }
    assert (record.turns, record.effects) == ([2, 2], {"bomb": [0, 1], "dud": [2, 1]})
    assert record.course == [[0, 0]] * 2 + [[1, 0]] * 2 + [[1, 100]] * 3 + [[2, 100]] * 2


@pytest.mark.parametrize("bot", ["random", "greedy", "mcts:20"])
def test_what_is_forbidden_is_used_when_there_is_no_other_move(rules, bot):
    [record] = records(rules(MARKET), f"{bot}-bomb")
    assert record.uses["bomb"] == [[2, 2], [0, 1], [0, 1]]


def test_a_name_that_no_move_uses_is_refused_before_any_game(rules):
    game = rules(MARKET)
    with pytest.raises(RulesError, match=r"(?s)`bmob`, which no move of this game uses.*did you mean `bomb`"):
        records(game, "random-bmob", games=0)
    with pytest.raises(RulesError, match="`Bomb`, which no move"):
        decide(make_bot(*parse_seats("Greedy+Bomb")), game.start(1), 1)


@pytest.mark.parametrize(
    ("seat", "message"),
    [("mcts-", "an action or a face after each"), ("random-a+a", "both avoids and prefers `a`"), ("mcts:x-a", "whole")],
)
def test_a_seat_that_makes_no_sense(seat, message):
    with pytest.raises(RulesError, match=message):
        parse_seats(seat)


def test_a_longer_game_is_counted_as_costlier(rules):
    short, long = cost_of(rules(MARKET)), cost_of(rules(MARKET.replace("3 of dud", "30 of dud")))
    assert 0 < short.game < long.game and 0 < 5 * short.simulation < long.simulation


@pytest.mark.parametrize("bot", ["random", "mcts:2"])
def test_the_course_is_noted_between_rounds(rules, bot):
    [record] = records(rules(MARKET.replace("award 100", "award 1").replace("3 of dud", "29 of dud")), bot)
    assert record.course == [[3 * part // 2] * 2 for part in range(1, 10)]
