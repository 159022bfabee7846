"""The bots play well, whatever a game asks of them."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

import rulesrun
from rulesrun.bots import decide, make_bot
from rulesrun_interpreter.search import searcher
from rulesrun_interpreter.search.judging import Horizon, judge_of
from rulesrun_interpreter.search.searcher import searcher_of

ROOT = Path(__file__).parents[3]
load = cache(rulesrun.load)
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
    game = load("connect_four")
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


def test_a_rollout_goes_on_until_somebody_scores(rules):
    """What is sown pays after 30 moves, and then far more is lost after 90, which no rollout sees."""
    game = rules("""
        game "Harvest"
        players 2
        components:
            sown = 0
        flow:
            as p1: choose sow
            repeat 30 times:
                as p2: choose wait
            award sown to p1 for harvest
            repeat 60 times:
                as p2: choose wait
            award sown * 3 to p2 for tithe
        actions:
            sow(seeds in 1..4): sown = seeds
            wait
        scoring:
            awarded harvest
            awarded tithe
            highest wins
    """)
    assert choices("mcts:8", game.start(1)) == {"sow 4"}


@pytest.mark.parametrize("budget", [1, 2, 3, 50, 200, 5_000])
def test_the_budget_is_kept_and_mostly_used(budget):
    game = load("hex")
    assert 0.9 * budget - 2 <= searcher_of(game).search(game.start(1), 1, budget).simulations <= budget


def test_the_search_stops_when_its_time_is_up(monkeypatch):
    """Here each simulation takes a thousandth of a second."""
    game = load("connect_four")
    search = searcher_of(game)
    search.search(game.start(1), 1, 1)
    monkeypatch.setattr(searcher, "monotonic", lambda: search.found().simulations / 1000)
    monkeypatch.setattr(search._slices, "start", lambda: 100)
    assert 900 <= search.search(game.start(1), 1, 100_000, seconds=1).simulations <= 1020


def test_how_the_work_is_cut_into_calls_changes_nothing(monkeypatch):
    game = load("hex")
    search, found = searcher_of(game), []
    for work in (1, 10**9):
        monkeypatch.setattr(search._slices, "start", lambda work=work: work)
        found.append([search.search(game.start(1), seed, 60) for seed in range(4)])
    assert found[0] == found[1] and len(set(found[0])) > 1


RACE = """
game "Race"
players 2
components:
    left = 0
flow:
    as p1: choose route
    take turns until left == 0: choose walk, stroll
    end game won by WINNER
actions:
    route(length in [4, 6, 2, 7, 3]): left = length
    walk: left -= 1
    stroll: left -= 1
"""


@pytest.mark.parametrize(("winner", "move"), [("p1", "route 2"), ("p2", "route 7")])
def test_the_shortest_win_and_the_longest_loss(rules, winner, move):
    game = rules(RACE.replace("WINNER", winner))
    assert choices("mcts:200", game.start(1), range(8)) == choices("mcts:20", game.start(1), range(8)) == {move}


@pytest.mark.parametrize("secret", ["", "hand: bag of Card, hidden"])
def test_a_win_in_one_is_found_among_many_moves_on_any_budget(rules, secret):
    game = rules(f"""
        game "Needle"
        players 2
        components:
            piece Card: 1 each of ace, king
            {secret}
        flow:
            take turns: choose guess
        actions:
            guess(number in 1..900):
                if number == 617 or (number < 300 and random(1..2) == 1): end game won by me
    """)
    assert choices("mcts:1", game.start(1)) == choices("mcts:50", game.start(1)) == {"guess 617"}


def test_among_more_moves_than_its_budget_it_tries_those_that_gain_most(rules):
    game = rules("""
        game "Many"
        players 2
        components:
            each Player: points = 0
        flow:
            take turns once: choose take
        actions:
            take(number in 1..900): me.points = number * 37 % 901
        scoring:
            total = me.points
            highest wins
    """)
    assert all(int(move.split()[1]) * 37 % 901 > 890 for move in choices("mcts:20", game.start(1)))


def test_the_search_knows_that_it_will_not_use_what_it_is_forbidden(rules):
    game = rules("""
        game "Doors"
        players 2
        components:
            door = 0
        flow:
            as p1: choose enter
            as p1: choose unlock, knock
        actions:
            enter(number in 1..2): door = number
            unlock: end game won by (p1 if door == 1 else p2)
            knock: end game won by (p1 if door == 2 else p2)
    """)
    assert choices("mcts:20-unlock", game.start(1)) == choices("mcts:20+knock", game.start(1)) == {"enter 2"}


def test_a_mistake_that_the_search_runs_into_is_told_at_its_line(rules):
    game = rules("""
        game "Brittle"
        players 2
        components:
            left = 25
            share = 0
        flow:
            take turns: choose walk, stroll
        actions:
            walk: left -= 1
            stroll:
                left -= 1
                share = 100 / max(0, left)
    """)
    with pytest.raises(rulesrun.RulesError, match=r"(?s)divides by zero.*game.rules:12"):
        decide(make_bot("mcts:20"), game.start(1), 1)


def test_it_starts_from_a_sample_a_silent_state_and_the_end_of_a_playout():
    game = load("hearts")
    state = game.start(1).playout(1, 9).state
    live = game.start(2)
    for start in (state, live.silenced(), live.sample(2, 1), live.sample(0, 1).sample(0, 2)):
        assert decide(make_bot("mcts:20"), start, 1) in start.moves()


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


def test_the_same_seed_gives_the_same_moves_on_every_machine():
    """These are to be recorded again only when the search itself is changed."""
    state, moves = rulesrun.load(ROOT / "tests/promises/release_0_1/games/finca.rules").start(1), []
    for _ in range(18):
        moves.append(str(decide(make_bot("mcts:40"), state, 1)))
        state.apply(moves[-1])
    assert moves[:10] == [f"place {blade}" for blade in (11, 8, 9, 7, 11, 2, 11, 9, 4, 8)]
    assert ", ".join(moves[10:]) == (
        "walk 9, gust 2 9, gust 11 7, double_move 9, walk 9, large_cart son_severa fig, also villafranca, "
        "large_cart palma fig"
    )


def test_the_example_bot_beats_random(monkeypatch):
    monkeypatch.chdir(ROOT)
    game = load("connect_four")
    for seed in range(4):
        state, bots = game.start(seed), [make_bot("examples/flat_bot.py:FlatBot"), make_bot("random")]
        while not state.over:
            state.apply(decide(bots[state.to_move], state, seed))
        assert state.winners == [0]
