"""The intermediate form: it prints, it is well formed after every pass, and each pass does what it says."""

import pytest
from attrs import evolve

import rulesrun
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.stores import read_variable
from rulesrun_dsl.model.expressions import YES, Apply, Part, Var, local, number
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.statements import Assign, End, If, Let
from rulesrun_interpreter.ir.printer import unit_text
from rulesrun_interpreter.ir.statements import Call
from rulesrun_interpreter.ir.verifier import Malformed, verify
from rulesrun_interpreter.lowering import lower
from rulesrun_interpreter.passes.pipeline import PASSES, prepare
from tests.hardening.outcomes import checked_text

GAME = """
game "Passes"
players 2
components:
    piece Card(rank: 1..6): 9 of each
    board Cell: grid of 4 by 4
    each Cell: height = 0
    each Player: hand: bag of Card
    marks = [1, 2]
    small: 1..3 = 1
    n = 0
flow:
    take turns: choose act
actions:
    act{action}
"""


def lowered(action, passes=PASSES):
    unit = lower(checked_text(GAME.format(action=action)).program)
    prepare(unit, passes)
    verify(unit)
    return unit


def test_a_unit_prints_with_its_types():
    text = unit_text(lowered("(k in 1..2): n += k", ()))
    assert "slot hand[2]: bag of Card\n" in text and "slot returns: stack of the number of a segment\n" in text
    assert "listing act(me%0: Player) = loop(k%1 from [1, 2]: yield(record(0, k%1)))\n" in text
    assert "    call act@5(actor, move%3.1)\n    jump after@3\n" in text
    assert "plain segment act@5(me%0: Player, k%1: number):\n    n = fit(add(n, k%1))\n" in text


# For each pass: an action, and what is in the unit only if that pass has run.
FIRINGS = {
    "move_caching": ("(a in 1..6, b in 1..6 where a + b > small)", "yield(move%"),
    "simplify": (": n = sum(x * 2 for x in marks where 1 > 2)", ": each())"),
    "masking": (": n = count(c in me.hand where c.rank > 3)", "size(only(hand["),
    "tabulation": ("(c in Cell): n = count(l in lines(Cell, 3) where c in l and l[1].height > n)", "from memo0(c%"),
    "subset_index": ("(b in parts([3 of card(1), 3 of card(2), 3 of card(3)]) where b within me.hand)", "fitting("),
    "memoisation": (": n = sum(x * small for x in 1..small)", "n = memo0(small)"),
    "fusion": (": n = sum(y for y in [x % 3 for x in marks])", "collect_sum(loop(x%"),
    "hoisting": (": n = sum(x % 2 for x in marks where x > me.number + small)", "bind(invariant%"),
    "lazy_hoisting": (": n = count(x in marks where x > sum(c.height % 5 for c in Cell where c.height > n))", "once("),
    "unrolling": (": n = sum(c.height % 5 for c in [a1, b2])", "each(yield(remainder(height[0], 5)), yield("),
    "inlining": (": n = 7", "note VariableSet(0, n)\n    let me%"),
}


def test_every_pass_is_shown_firing():
    assert set(FIRINGS) == {each.name for each in PASSES}


@pytest.mark.parametrize("name", FIRINGS)
def test_a_pass_fires(name):
    action, sign = FIRINGS[name]
    assert sign in unit_text(lowered(action))
    assert sign not in unit_text(lowered(action, [each for each in PASSES if each.name != name]))


@pytest.mark.parametrize(
    ("action", "counted"), [(": n = sum(x % 2 for x in 1..3)", False), (": n = sum(x % 2 for x in 1..n)", True)]
)
def test_steps_are_counted_only_where_they_may_be_many(action, counted):
    assert ("metered<" in unit_text(lowered(action, ()))) == counted


@pytest.mark.parametrize("name", rulesrun.shipped_games())
def test_a_shipped_game_is_well_formed_with_the_passes_and_without(name):
    game = rulesrun.load(name)
    verify(game.unit)
    verify(lower(game.program, trace=True))
    assert "segment setup@" in unit_text(game.unit)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["finca", "frankszoo", "hearts", "othello"])
def test_a_game_is_well_formed_after_each_pass(name):
    program = rulesrun.load(name).program
    for done in range(1, len(PASSES)):
        unit = lower(program)
        prepare(unit, PASSES[:done])
        verify(unit)


def broken_statements(unit):
    n, queue = read_variable(unit.program.stores["n"]), read_variable(unit.machine.queue)
    return {
        "a local is used where it is not bound": Assign(n, local(Var("stray", t.NUMBER))),
        "yes or no stands where a number is needed": Assign(n, YES),
        "a number stands where yes or no is needed": If(number(1), ()),
        "the number of arguments is wrong": Assign(n, Apply(Op.ADD, (n,), t.NUMBER)),
        "this lacks the fields of its class": Assign(n, Apply(Op.LOOKUP, (n,), t.NUMBER)),
        "there is no such part": Assign(n, Part(queue, 0, t.NUMBER)),
        "this has no slot": Let(Var("x", t.NUMBER), read_variable(evolve(n.variable))),
        "is reached in the wrong way": Call(unit.setup, ()),
        "End has not been lowered": End("game"),
    }


@pytest.mark.parametrize("fault", broken_statements(lowered("")))
def test_the_verifier_names_what_is_wrong(fault):
    unit = lowered("")
    unit.setup.body = (broken_statements(unit)[fault], *unit.setup.body)
    with pytest.raises(Malformed, match=f"in the segment setup@.*{fault}"):
        verify(unit)


def test_the_verifier_finds_a_path_that_leads_nowhere():
    unit = lowered("", ())
    unit.setup.body = unit.setup.body[:-1]
    with pytest.raises(Malformed, match="a path leads nowhere"):
        verify(unit)
