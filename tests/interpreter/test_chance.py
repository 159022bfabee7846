from hypothesis import given
from hypothesis import strategies as st

from rulesrun_interpreter.runtime.chance import MASK, draw

# The first outputs of splitmix64 from the state 1234567, as its reference implementation gives them.
REFERENCE = [6457827717110365317, 3203168211198807973, 9817491932198370423, 4593380528125082431, 16408922859458223821]


def drawn(seed, size, counts):
    slots, pool = [seed], list(range(size))
    return [item for count in counts for item in draw(slots, 0, pool, count, str)], slots[0]


def test_draws_follow_splitmix64():
    pool = list(range(1000))
    expected = [pool.pop(value * len(pool) >> 64) for value in REFERENCE]
    assert drawn(1234567, 1000, [1] * 5)[0] == expected
    assert drawn(1234567, 1000, [5])[0] == expected


@given(st.integers(0, MASK), st.integers(1, 300), st.data())
def test_many_at_once_are_the_same_as_one_by_one(seed, size, data):
    count = data.draw(st.integers(0, size))
    assert drawn(seed, size, [count]) == drawn(seed, size, [1] * count)


def test_the_last_of_a_pool_takes_no_draw():
    assert drawn(7, 1, [1]) == ([0], 7)
