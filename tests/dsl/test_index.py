"""What the checker hands to the editor and the rulebook."""

import pytest

from rulesrun_dsl import syntax as s
from rulesrun_dsl.model import types as t
from rulesrun_dsl.parsing import parse_expression
from rulesrun_dsl.source import Source, Span
from tests.hardening.outcomes import checked_text

TEXT = """
game "Index"
players 2
options:
    size = 3
components:
    n = 0
terms:
    step grow(by): n += by * size
    idle(x) = [y for y in 1..x]
flow:
    grow(1)
    grow(2)
    n = count(Player) + size
"""


@pytest.fixture(scope="module")
def checked():
    return checked_text(TEXT)


def written(checked, text):
    nodes = [node for file in checked.index.files for top in file.body for node in s.descendants(top)]
    return next(node for node in nodes if node.span.text == text)


def test_an_expression_has_its_type_and_its_value(checked):
    node = written(checked, "count(Player) + size")
    assert (checked.index.type_of(node), checked.index.constant_of(node).value) == (t.Number(5, 5), 5)
    assert checked.index.reference_at(node.right.span).category == "option"


def test_a_value_inside_a_step_depends_on_where_the_step_is_used(checked):
    node, calls = written(checked, "by * size"), [written(checked, f"grow({by})").name.span for by in (1, 2)]
    assert [checked.index.constant_of(node, (call,)).value for call in calls] == [3, 6]
    assert checked.index.constant_of(node) is None


def test_a_term_that_is_never_used_has_its_locals_and_no_types(checked):
    query = written(checked, "1..x")
    assert checked.index.type_of(query) is None
    [use] = [each for each in checked.index.locals if each.span == query.right.span]
    assert (use.declared.line, use.declared.column) == (10, 10)


def test_a_value_that_is_checked_later_leaves_the_index_as_it_was(checked):
    before = (checked.index.references, checked.index.occurrences)
    node = parse_expression(Span(Source("typed", "size + 1"), 0, 8))
    assert checked.late_values.question(node).value == 4
    assert (checked.index.references, checked.index.occurrences) == before and checked.index.type_of(node) is None
