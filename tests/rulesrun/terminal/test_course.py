"""A long game keeps few of its states, and can still give any of them."""

import gc
import random

from rulesrun.terminal.course import Course
from rulesrun_interpreter.play.state import State

RULES = """
game "Walk"
players 2
components:
    total = 0
flow:
    take turns: choose walk
actions:
    walk(pace in 1..3): total += pace * random(1..6)
"""


def play(course, totals, count, chance):
    for _ in range(count):
        state = course.state.copy()
        state.apply(move := chance.choice(state.moves()))
        course.add(str(move), state)
        totals.append(state.snapshot()["total"])


def test_any_earlier_position_comes_back_from_a_few_states(rules):
    game, chance = rules(RULES), random.Random(1)
    course, totals = Course(game.start(1)), [0]
    play(course, totals, 400, chance)
    course.go_back_to(130)
    del totals[131:]
    play(course, totals, 170, chance)
    now = course.state
    for decision in [*chance.sample(range(301), 40), *reversed(range(301))]:
        assert course.before(decision).snapshot()["total"] == totals[decision]
    assert course.state is now
    assert sum(type(each) is State and each.game is game for each in gc.get_objects()) < 40
