"""A pair is one number in play, whatever its parts are."""

from hypothesis import given
from hypothesis import strategies as st

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import convert
from rulesrun_dsl.model.builders.pairs import pair, part
from rulesrun_dsl.model.evaluator import Evaluator
from rulesrun_dsl.model.expressions import const
from rulesrun_dsl.source import NOWHERE

NUMBERS = st.integers(-20, 20)


@given(NUMBERS, NUMBERS, st.lists(st.integers(0, 5), min_size=4, max_size=4))
def test_a_pair_keeps_its_parts_in_a_wider_type(first, second, margins):
    narrow = t.pair_of(t.Number(first, first + 1), t.Number(second - 1, second))
    wide = t.pair_of(
        t.Number(first - margins[0], first + margins[1]), t.Number(second - margins[2], second + margins[3])
    )
    made = convert(pair(narrow, const(t.NUMBER, first), const(t.NUMBER, second), NOWHERE), wide)
    assert [Evaluator().value(part(made, which, NOWHERE), {}) for which in (0, 1)] == [first, second]
    assert t.spell(wide, Evaluator().value(made, {})) == f"({first},{second})"
