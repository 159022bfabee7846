"""The search for the longest path, against trying every path, and at the limit on steps."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesrun import RulesError
from rulesrun_dsl.model.domains import Domain, Shape
from rulesrun_dsl.model.meanings.paths import longest_path

PAIRS = list(combinations(range(7), 2))


def found(joins, stops=()):
    board = Domain("Road", Shape.JOINS, (), ends=tuple(ends for ends, _ in joins))
    return longest_path(board, tuple(enumerate(length for _, length in joins)), stops)


def by_trying_all(place, joins, stops):
    onward = (
        length + (0 if (far := sum(ends) - place) in stops else by_trying_all(far, joins[:at] + joins[at + 1 :], stops))
        for at, (ends, length) in enumerate(joins)
        if place in ends
    )
    return max(onward, default=0)


def lattice(size):
    cells = [(x, y) for x in range(size) for y in range(size)]
    return [(one, other) for (one, a), (other, b) in combinations(enumerate(cells), 2) if _apart(a, b) == 1]


def _apart(one, other):
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(PAIRS), st.integers(0, 6)), max_size=8), st.sets(st.integers(0, 6), max_size=2)
)
def test_it_is_the_longest_of_all_paths(joins, stops):
    assert found(joins, tuple(stops)).length == max(by_trying_all(place, joins, stops) for place in range(7))


def test_a_dense_network_takes_few_steps():
    # Of the eight places on the sides where three joins meet, two are the ends, and the other six lose three joins.
    length, steps = found([(ends, 1) for ends in lattice(4)])
    assert length == 24 - 3 and steps < 5_000


def network(size, section):
    roads = "".join(f"        r{a}_{b}(t{a}, t{b}, {1 + a * b % 5})\n" for a, b in lattice(size))
    return (
        'game "Network"\nplayers 2\ncomponents:\n    toll = 1\n'
        f"    board Town: {', '.join(f't{at}' for at in range(size * size))}\n"
        f"    board Road(start: Town, goal: Town, miles: number): joins start and goal\n{roads}{section}"
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "section", "said"),
    [
        (14, "flow:\n    toll = longest_path(r.miles * toll for r in Road)\n", "the search for the longest path"),
        (14, "options:\n    most = longest_path(r.miles for r in Road)\nflow:\n    toll = most\n", "working this out"),
        (4, "flow:\n    for n in 1..2000: toll = longest_path(r.miles + n for r in Road)\n", "runs again and again"),
    ],
    ids=["in play", "at load", "many small searches"],
)
def test_the_search_stops_at_the_limit_on_steps(rules, size, section, said):
    with pytest.raises(RulesError, match="1,000,000 steps") as raised:
        rules(network(size, section)).start(0)
    assert said in str(raised.value)
