"""Rules on which a pass could change the game: each has its right outcome, in both builds."""

import pytest

from rulesrun import RulesError
from tests.hardening.large_rules import game
from tests.hardening.outcomes import game_from

BUILDS = pytest.mark.parametrize("optimise", [False, True], ids=["plain", "optimised"])
COMPONENTS = [
    "piece Card(v: number, big: yes or no):",
    " 1 of low(0, no)",
    " 1 of high(1, yes)",
    "card: Card = high",
    "some = [1, 2]",
    "each Player: w = 5",
    "each Player: kept = [1]",
]


def started(optimise, flow, **sections):
    return game_from(game(flow, components=COMPONENTS, **sections), optimise=optimise).start(0)


@BUILDS
@pytest.mark.parametrize(
    ("domain", "condition", "local", "guard", "legal"),
    [
        ("some", "n > 5", "me + n", "x.w > a", ["pick 1", "pick 2"]),
        ("some", "n > 5", "n + 1", "x + 1 > a", ["pick 1", "pick 2"]),
        ("1..2", "n > 5", "me + n", "any(k > a for k in x.kept)", ["pick 1", "pick 2"]),
        ("1..2", "a > 1", "a + 1", "x < n", ["pick 1"]),
        ("1..2", "a > 1", "[a, a]", "n in x", ["pick 1"]),
    ],
)
def test_a_local_under_an_if_in_a_head_is_not_used_when_the_if_fails(optimise, domain, condition, local, guard, legal):
    action = [f"pick(a in {domain}):", f" if {condition}:", f"  let x = {local}", f"  require {guard}"]
    assert list(map(str, started(optimise, "as p1: choose pick", actions=action).moves())) == legal


@BUILDS
@pytest.mark.parametrize(
    ("value", "said"),
    [
        ("any(x in [1, 0] where 10 / x > 1 and x > n)", "yes"),
        ("first(x in [1, 0] where 10 / x > 1 and x > n)", "1"),
        (
            "[[c.v, k if c.big else 0] for c in [card, card] for k in some]",
            "(1 and 1), (1 and 2), (1 and 1) and (1 and 2)",
        ),
        ("[(card.v if card.big else k) for k in some]", "1 and 1"),
    ],
)
def test_a_query_does_no_more_than_is_written(optimise, value, said):
    assert started(optimise, f'say "{{{value}}}"').log(0) == [said]


@BUILDS
@pytest.mark.parametrize(
    "value",
    [
        "first(y for y in [10 / (x + n) for x in [1, 0]])",
        "any(y > 0 for y in [10 / (x + n) for x in [1, 0]])",
        "count(10 / (x + n) for x in [1, 0]) + count([10 / n for x in some] + [])",
    ],
)
def test_an_error_in_a_list_that_is_built_is_met(optimise, value):
    with pytest.raises(RulesError, match="divides by zero"):
        started(optimise, f'say "{{{value}}}"')
