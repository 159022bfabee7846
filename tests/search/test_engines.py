"""A compiled search lasts as long as its game, and makes way for another if there is no room."""

import gc
import subprocess
import sys
import weakref

import pytest

import rulesrun
from rulesrun_interpreter.search.batches import batches_of
from rulesrun_interpreter.search.judging import judge_of
from rulesrun_interpreter.search.searcher import searcher_of

MANY_ARMS = """
import resource
import rulesrun
from rulesrun.bots import decide, make_bot

def play(game):
    return decide(make_bot("mcts:20"), game.start(1), 1)

resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
games = [rulesrun.load("kuhn_poker") for _ in range(11)]
print(len({str(play(game)) for game in games}))
"""


def test_what_is_compiled_is_kept_with_its_game_and_no_longer():
    game = rulesrun.load("tictactoe")
    kept = [weakref.ref(searcher_of(game)), weakref.ref(batches_of(game, False))]
    gc.collect()
    assert [each() for each in kept] == [searcher_of(game), batches_of(game, False)]
    del game
    judge_of.cache_clear()
    gc.collect()
    assert [each() for each in kept] == [None, None]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to this limit")
def test_many_games_are_searched_in_a_gigabyte_of_addresses():
    done = subprocess.run([sys.executable, "-c", MANY_ARMS], capture_output=True, text=True)
    assert done.stdout == "1\n", done.stderr
