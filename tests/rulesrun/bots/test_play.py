"""The bots play well, whatever a game asks of them."""

import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest

import rulesrun
from rulesrun.bots import decide, make_bot, mcts
from rulesrun.bots.tree import Tree
from rulesrun_interpreter.search.judging import Horizon, judge_of

ROOT = Path(__file__).parents[3]
THINKERS = ["greedy", "mcts:60"]
GIFTS = """
game "Gifts"
players 4
components:
    each Player: points = 0
flow:
    as p1: choose give
actions:
    give(player in Player, amount in 1..3):
        player.points += amount
        me.points += 1 if player != me else 0
scoring:
    total = me.points
"""


def choices(spec, state, seeds=range(4)):
    return {str(decide(make_bot(spec), state, seed)) for seed in seeds}


def after(game, *moves):
    state = game.start(1)
    for move in moves:
        state.apply(move)
    return state


@pytest.mark.parametrize("spec", THINKERS)
def test_highest_lowest_and_teams(rules, spec):
    assert choices(spec, rules(GIFTS + "    highest wins\n").start(1)) == {"give p1 3"}
    assert choices(spec, rules(GIFTS + "    lowest wins\n").start(1)) <= {"give p2 3", "give p3 3", "give p4 3"}
    assert choices(spec, rules(GIFTS + "    highest wins\n    teams by me.number % 2\n").start(1)) == {"give p3 3"}


@pytest.mark.parametrize("spec", THINKERS)
def test_a_cooperative_game(rules, spec):
    game = rules("""
        game "Together"
        players 2
        components:
            heap = 0
        flow:
            take turns until heap >= 200: choose add
        actions:
            add(amount in 1..4):
                heap += amount
        scoring:
            size = heap
            won by [p in Player where heap >= 200]
    """)
    assert judge_of(game).shared
    assert choices(spec, game.start(1)) <= ({"add 4"} if spec == "greedy" else {"add 3", "add 4"})


@pytest.mark.parametrize("spec", THINKERS)
def test_with_no_score_a_win_is_taken(spec):
    assert choices(spec, after(rulesrun.load("tictactoe"), "put a1", "put b1", "put a2", "put b2")) == {"put a3"}


def test_the_search_blocks_a_threat_and_finds_a_fork():
    game = rulesrun.load("connect_four")
    assert choices("mcts:100", after(game, "drop 1", "drop 7", "drop 1", "drop 7", "drop 1")) == {"drop 1"}
    assert choices("mcts:200", after(game, "drop 3", "drop 3", "drop 4", "drop 4")) <= {"drop 2", "drop 5"}


def test_the_search_is_not_fooled_by_a_lucky_win(rules):
    game = rules("""
        game "Gamble"
        players 2
        flow:
            as p1: choose risky, safer
        actions:
            risky:
                end game won by (p1 if random(1..4) == 1 else p2)
            safer:
                end game won by (p2 if random(1..4) == 1 else p1)
    """)
    assert choices("mcts:60", game.start(1), range(12)) == {"safer"}


def test_a_rival_cannot_answer_a_choice_made_together(rules):
    """Hiding scores 3 half the time. Were the guesser to see it, it would never score, and `stay` would be better."""
    game = rules("""
        game "Hide"
        players 2
        components:
            each Player: door = 0
        flow:
            together: choose pick
        actions:
            pick(number in 1..3):
                require number < 3 or me == p1
                me.door = number
        scoring:
            gain = (1 if p1.door == 3 else 6 if p1.door != p2.door else 0) * (1 if me == p1 else -1)
            highest wins
            zero sum
    """)
    assert choices("mcts:300", game.start(1)) <= {"pick 1", "pick 2"}
    assert choices("greedy", game.start(1)) <= {"pick 1", "pick 2"}


@pytest.mark.parametrize("spec", THINKERS)
def test_an_estimate_is_used_and_an_endless_game_is_no_trouble(rules, spec):
    text = """
        game "Endless"
        players 2
        components:
            each Player: height = 0
        flow:
            as p1: choose climb
            take turns: choose wait
        actions:
            climb(steps in 1..5):
                me.height = steps
            wait
    """
    assert len(choices(spec, rules(text).start(1), range(8))) > 1
    assert choices(spec, rules(text + "    scoring:\n            estimate me.height\n").start(1)) == {"climb 5"}


@pytest.mark.parametrize(
    ("name", "horizon"),
    [
        ("finca", Horizon.SCORING),
        ("frankszoo", Horizon.SCORING),
        ("othello", Horizon.END),
        ("goofspiel", Horizon.END),
        ("hex", Horizon.END),
        ("hanabi", Horizon.NONE),
    ],
)
def test_the_horizon_is_learnt_from_the_rules(name, horizon):
    assert judge_of(rulesrun.load(name)).horizon is horizon


def test_a_rollout_goes_on_until_somebody_scores():
    start = rulesrun.load("frankszoo").start(1)
    judge = judge_of(start.game)
    end = judge.played_on(start, 1, 0, judge.standing(start))
    assert sum(end.breakdown()["place"]) == 4 + 3 + 2 and end.decisions > 30


@pytest.mark.parametrize("budget", [1, 2, 3, 50, 200])
def test_the_budget_is_kept_and_mostly_used(budget, monkeypatch):
    counter, simulate = itertools.count(), Tree.simulate
    monkeypatch.setattr(Tree, "simulate", lambda *arguments: (next(counter), simulate(*arguments)))
    decide(make_bot(f"mcts:{budget}"), rulesrun.load("hex", options={"size": 6}).start(1), 1)
    assert 0.9 * budget - 2 <= next(counter) <= budget


def test_the_search_stops_when_its_time_is_up(monkeypatch):
    """Here each simulation takes a hundredth of a second."""
    done, simulate = [], Tree.simulate
    monkeypatch.setattr(Tree, "simulate", lambda *arguments: done.append(simulate(*arguments)))
    monkeypatch.setattr(mcts, "monotonic", lambda: len(done) / 100)
    decide(make_bot("mcts", seconds=1), rulesrun.load("connect_four").start(1), 1)
    assert 90 <= len(done) <= 101


def matches(*arguments, **env):
    command = [sys.executable, "scripts/bot_matches.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT, env=os.environ | env)


def test_the_measured_matches_in_small():
    done = matches("finca/random", "finca/greedy", "--games", "2")
    assert done.returncode == 0 and done.stdout.count("100.0% (") == 2, done.stderr
    assert "against openspiel" in matches("connect_four/openspiel", "--games", "2").stdout


def test_a_missed_target_is_said():
    done = matches("frankszoo/random", "--bot", "random", "--games", "12")
    assert done.returncode == 1 and "target 60% MISSED" in done.stdout


def test_the_same_seed_gives_the_same_moves_under_any_hash_seed():
    program = (
        "import rulesrun; from rulesrun.bots import *\n"
        "state = rulesrun.load('liars_dice').start(2)\n"
        "while not state.over: state.apply(decide(make_bot('mcts:100'), state, 2))\n"
        "print(state.log(0))"
    )
    logs = {
        subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in ("1", "2")
    }
    assert len(logs) == 1 and b"liar" in logs.pop()


def test_the_example_bot_beats_random(monkeypatch):
    monkeypatch.chdir(ROOT)
    game = rulesrun.load("connect_four")
    for seed in range(4):
        state, bots = game.start(seed), [make_bot("examples/flat_bot.py:FlatBot"), make_bot("random")]
        while not state.over:
            state.apply(decide(bots[state.to_move], state, seed))
        assert state.winners == [0]
