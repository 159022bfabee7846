"""Games and positions that the adapters' tests share."""

from functools import cache
from random import Random

import rulesrun

shipped = cache(rulesrun.load)

# Every kind of argument and variable that has no short list of values.
AWKWARD = """
game "Awkward"
players 2
components:
    piece Fruit: 3 each of fig, olive
    basket: bag of Fruit
    total = 0
    last: number or none
    route: list of Player
    each Player: hand: bag of Fruit, seen by owner
setup:
    deal 2 from box to each hand
    move all Fruit from box to basket
    route = random([[p1], [p2], [p2, p1]])
    total = random([5, 50000, -7])
flow:
    repeat 3 times:
        for player in Player:
            as player: choose add, trade, travel, maybe
actions:
    add(amount in [total, -total, 1, 12]):
        total = amount
        last = amount
    trade(given in parts(me.hand), taken in parts(basket), player in Player):
        move given from me.hand to basket
        move taken from basket to player.hand
    travel(far in [yes, no]):
        route = random([[p1], [p1, p2], [p2, p1]]) if far else [me]
    maybe(some in parts(me.hand, 1) when total > 5)
scoring:
    fruit = count(me.hand)
    lowest wins
"""


def positions(game, seed, most):
    """The states of one random game."""
    state, random = game.start(seed), Random(seed)
    yield state.copy()
    while not state.over and state.decisions < most:
        state.apply(random.choice(state.moves()))
        yield state.copy()


def step_at_random(state, random):
    if state.is_chance_node():
        state.apply_action(random.choices(*zip(*state.chance_outcomes(), strict=True))[0])
    else:
        state.apply_action(random.choice(state.legal_actions()))
