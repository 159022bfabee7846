"""The bound on a game's length."""

import pytest

import rulesrun
from rulesrun.adapters.length import Unbounded, most_moves
from tests.hardening.outcomes import game_from
from tests.hardening.programs.games import game_text
from tests.rulesrun.adapters.games import shipped

COUNTING = """
game "Counting"
players 2
components:
    piece Coin: 5 of coin
    purse: bag of Coin
    laps = 0
flow:
    {flow}
actions:
    wait
    count_up:
        laps += 1
    earn:
        move coin from box to purse
    lose:
        move coin from purse to box
    again:
        give turn to me
{more}
"""
SKIPPING = "triggers:\n    skipping: after wait:\n        end turn"


@pytest.mark.parametrize(
    ("name", "most"),
    [("kuhn_poker", 3), ("tictactoe", 9), ("connect_four", 42), ("goofspiel", 26), ("liars_dice", 61), ("hex", 121)],
)
def test_the_longest_game_of_shipped_rules(name, most):
    assert most_moves(shipped(name).program) == most


@pytest.mark.parametrize(
    ("flow", "more", "most"),
    [
        ("take turns until laps == 4: choose count_up", "", 4),
        ("take turns until count(purse) == 3: choose earn", "", 3),
        ("take turns once: choose wait", "", 2),
        ('take turns once:\n        ask "Go on?":\n            stop\n            go_on: choose wait', "", 4),
        ("take turns once: choose wait", "triggers:\n    extra: at end of turn:\n        choose wait", 4),
    ],
)
def test_what_brings_the_end_nearer(flow, more, most, rules):
    text = COUNTING.format(flow=flow, more=more).replace("give turn to me", "laps = laps")
    assert most_moves(rules(text).program) == most


@pytest.mark.parametrize(
    ("flow", "more"),
    [
        ("take turns until laps == 4: choose count_up, wait", ""),
        ("take turns until count(purse) == 3: choose earn, lose", ""),
        ("take turns once: choose again", ""),
        ("take turns until laps == 4:\n        choose wait\n        laps += 1", SKIPPING),
    ],
)
def test_a_game_that_can_go_on_for_ever_has_no_bound(flow, more, rules):
    with pytest.raises(Unbounded, match=r"the loop at .*game.rules:\d+"):
        most_moves(rules(COUNTING.format(flow=flow, more=more)).program)


def test_no_generated_game_outlasts_its_bound():
    played = 0
    for seed in range(12):
        try:
            game = game_from(game_text(seed))
            most = most_moves(game.program)
            lengths = [game.playout(deal).decisions for deal in range(20)]
        except (rulesrun.RulesError, Unbounded):
            continue
        assert max(lengths) <= most
        played += 1
    assert played >= 3
