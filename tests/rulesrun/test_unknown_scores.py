"""A line of `scoring` that makes sense only at the end."""

import json

import pytest

import rulesrun
from rulesrun.bots import decide, make_bot
from tests.rulesrun.terminal.tables import run

RULES = """
game "Darts"
players 2
components:
    each Player:
        hits = 0
        darts = 0
flow:
    take turns once: choose throw
actions:
    throw(count in {fewest}..2):
        me.darts += count
        me.hits += 6
scoring:
    accuracy = me.hits / me.darts
    entry = 1
    highest wins
    measure rate = me.hits / me.darts
"""
SOUND, FAULTY = RULES.format(fewest=1), RULES.format(fewest=0)


def test_until_the_end_only_that_line_of_that_player_is_unknown(rules):
    state = rules(SOUND + "    estimate 12 / me.darts\n    teams by me.number / me.darts\n").start(1)
    state.apply("throw 2")
    assert state.breakdown() == {"accuracy": [3, None], "entry": [1, 1]}
    assert (state.scores, state.playout(1, 0).scores) == ([4, 1], [4, 1])
    assert (state.measures(), state.estimates(), state.sides) == ({"rate": [3, None]}, [6, 0], [[0], [1]])


@pytest.mark.parametrize("ask", [lambda s: s.scores, lambda s: s.winners, rulesrun.State.breakdown])
def test_at_the_end_it_is_an_error(rules, ask):
    state = rules(FAULTY).start(1)
    state.apply("throw 1")
    state.apply("throw 0")
    with pytest.raises(rulesrun.RulesError, match=r"game\.rules:14:"):
        ask(state)


@pytest.mark.parametrize("bot", ["greedy", "mcts"])
def test_a_bot_plays_for_the_best_score(rules, bot):
    assert str(decide(make_bot(bot), rules(SOUND).start(1), 1)) == "throw 1"


def test_the_table_shows_a_question_mark(rules, tmp_path):
    rules(SOUND)
    done = run(tmp_path / "game.rules", "--seats", "human,human", typed=["throw 2", "score", "throw 1"])
    assert done.status == 0 and ["accuracy", "3", "?"] in [line.split() for line in done.out.splitlines()]


@pytest.mark.slow
def test_the_checks_and_the_lab_take_it_and_find_a_fault_at_the_end(rules, tmp_path):
    rules(SOUND)
    assert run("test", tmp_path / "game.rules").status == 0
    played = run("simulate", tmp_path / "game.rules", "--games", 4, "--jobs", 1, "--seats", "greedy,mcts", "--json")
    assert played.status == 0 and "errors" not in json.loads(played.out)
    rules(FAULTY)
    done = run("test", tmp_path / "game.rules")
    assert done.status == 1 and "game.rules:14:" in done.out + done.err
