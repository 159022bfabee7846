"""The library's lists, bags and paths against Python's, at sizes that small games do not reach."""

from functools import cache
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulesrun_dsl.model.domains import Domain, Shape
from rulesrun_dsl.model.meanings import lists as meanings
from rulesrun_dsl.model.meanings.paths import longest_path
from rulesrun_interpreter.backend.wasm.assembly import Module
from rulesrun_interpreter.backend.wasm.host import Instance
from rulesrun_interpreter.backend.wasm.library import lists, paths
from rulesrun_interpreter.backend.wasm.library.primitives import Words
from tests.hardening.engines import hold_same_playouts, hold_same_steps
from tests.hardening.outcomes import game_from

ITEMS = st.lists(st.integers(-20, 20), max_size=60)


def distinct(items: Words) -> Words:
    return lists.distinct(0, items)


def without(items: Words, unwanted: Words) -> Words:
    return lists.without(0, items, unwanted)


def ranked(rows: Words) -> Words:
    return lists.ranked(2, rows)


def best(rows: Words) -> Words:
    return lists.best(2, rows)


@cache
def instance():
    return Instance(Module(), [distinct, without, ranked, best, paths.longest_path])


def natively(routine, *rows):
    return tuple(instance().get(instance().call(routine, *map(instance().put, rows))))


@given(ITEMS, ITEMS)
def test_distinct_and_without(items, unwanted):
    assert natively(distinct, items) == tuple(dict.fromkeys(items))
    assert natively(without, items, unwanted) == meanings.without(None, items, unwanted)


@given(st.lists(st.tuples(st.integers(-1, 1), st.integers(-2, 2), st.integers(0, 99)), max_size=40))
def test_ranked_and_best_keep_the_order_of_ties(rows):
    assert (natively(ranked, rows), natively(best, rows)) == (meanings.ranked(None, rows), meanings.best(None, rows))


def hold_same_path(ends, lengths, stops):
    native = instance()
    board = Domain("Road", Shape.JOINS, (), ends=tuple(ends))
    flat = [end for pair in ends for end in pair]
    length = native.call(paths.longest_path, native.put(flat), max(flat) + 1, native.put(lengths), native.put(stops))
    assert (length, *native.get(native.place_of(paths.SEARCH) | 1 << 32)) == longest_path(board, lengths, stops)


@given(st.lists(st.tuples(st.integers(0, 27), st.integers(0, 6)), max_size=18), st.lists(st.integers(0, 7), max_size=3))
def test_the_longest_path_takes_the_same_steps(lengths, stops):
    hold_same_path([*combinations(range(8), 2)], lengths, stops)


def test_a_path_among_more_joins_than_a_word_has_bits():
    ends = [(at, at + 1) for at in range(140)] + [(3, 9), (60, 70), (65, 130)]
    hold_same_path(ends, [(join, 1 + join % 3) for join in range(len(ends))], [100])


BAGS = """
game "Bags"
players 2
components:
    piece Card(v: 1..{faces}): {copies} of each
    stock: bag of Card
    heap: pile of Card
    each Player: hand: bag of Card
    kept: bag of Card = []
    seen: list of bag of Card
    last: Card or none
    n = 0
setup:
    deal 60 from box to stock
flow:
    take turns:
        deal up to 3 from stock to me.hand
        choose give, trim
        if count(me.hand) > 1: as me: choose drop
        kept = me.hand reduced by (me + 1).hand
        seen = distinct([part + kept for part in parts(me.hand, 2) where part within me.hand + kept])
        n = sum(card.v for card in kept) + count(card in me.hand where card.v % 2 == 0) + count(each hand)
        if last != none and last in me.hand and count(me.hand, last) > 1: n += 1
        if n % 3 == 0: swap p1.hand with p2.hand
        if count(heap) > 6: move heap to stock
        last = first(me.hand)
actions:
    give(lot in parts(me.hand) where count(lot) < 3): move lot from me.hand to (me + 1).hand
    trim: move all [card in Card where card.v > 2] from me.hand to stock
    drop(lot in parts(me.hand, count(me.hand) / 2 + 1)):
        move lot from me.hand to heap
        shuffle heap
scoring:
    total = n + count(me.hand)
    highest wins
"""


@pytest.mark.slow
@pytest.mark.parametrize(("faces", "copies"), [(3, 20), (8, 20), (20, 3), (20, 9), (70, 1), (300, 2)])
def test_bags_of_any_width_in_any_number_of_words(faces, copies):
    game = game_from(BAGS.format(faces=faces, copies=copies))
    hold_same_steps(game, range(3), 40)
    assert hold_same_playouts(game, range(5), 60)["native games"] == 5
