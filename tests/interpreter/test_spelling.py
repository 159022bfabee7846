"""No two moves are spelt alike, and a move's text means that move."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesrun_interpreter.examples.runner import run_examples
from tests.hardening.outcomes import game_from
from tests.rulesrun.terminal.tables import match_of, scene

RULES = """
game "Stall"
players 2
components:
    piece Gem: 2 each of jade, opal
    piece Die(pips: 1..2): 2 of each
    kind Colour: jade, rose
    board Lane: list of 2
    tray: bag of Gem
    cup: bag of Die
    day = 0
setup:
    move [2 of Gem.jade, opal] from box to tray
    move [die(1), 2 of die(2)] from box to cup
flow:
    repeat 2 times:
        take turns once: choose act
        day += 1
actions:
    act({})
"""
BAGS = ["parts(tray)", "parts(cup)", "[part in parts(tray) by least count(part)]"]
OTHERS = ["tray", "cup", "Colour", "Lane", "1..2", "[yes, no]"]


@st.composite
def parameter_lists(draw):
    written, conditions = [], ["day == 0", "day == 1"]
    for name in "abc"[: draw(st.integers(1, 3))]:
        domain = draw(st.sampled_from(BAGS) | st.sampled_from(OTHERS))
        when = draw(st.none() | st.sampled_from(conditions))
        written.append(f"{name} in {domain}" + (f" when {when}" if when else ""))
        if domain in BAGS and not when:
            conditions[:0] = [f"count({name}) == 0", f"count({name}) == 1", f"count({name}) < 2 + day"]
    return ", ".join(written)


def both_days(game):
    first = game.start(1)
    second = first.copy()
    for _ in range(2):
        second.apply(second.moves()[0])
    return first, second


@pytest.mark.slow
@settings(max_examples=120)
@given(parameters=parameter_lists())
def test_each_move_has_a_text_of_its_own_which_means_it(parameters):
    days = both_days(game_from(RULES.format(parameters)))
    moves = [move for state in days for move in state.moves()]
    assert len({move.raw for move in moves}) == len(set(moves)) == len(set(map(str, moves)))
    for state in days:
        for move in state.moves():
            assert state.parse(str(move)).raw == move.raw
            assert state.parse(move.short_text).short_text == move.short_text
        if "least" not in parameters:
            firsts = {move.short_text: move for move in reversed(state.moves())}
            assert all(state.parse(text) == move for text, move in firsts.items())


@pytest.mark.slow
@given(parameters=parameter_lists())
def test_the_table_and_an_example_take_every_move(parameters):
    rules = RULES.format(parameters)
    match = match_of(game_from(rules))
    ends = [end for action in scene(match).question.choices for end in action.ends()]
    assert {match.state.parse(each.text) for each in ends} == set(match.state.moves())
    example = f'example "All":\n    p1 may only: {", ".join(map(str, match.state.moves()))}\n'
    assert [result.failures for result in run_examples(game_from(rules + example))] == [()]


@pytest.mark.parametrize(
    ("parameters", "texts"),
    [
        ("a in parts([2 of opal]), b in [opal] when count(a) < 2", "opal opal|opal / opal|opal"),
        ("a in [opal] when day == 0, b in [opal] when day == 1", "opal|- / opal"),
        ("a in parts([opal]) when day == 0", "opal|[]|"),
        ("a in [Gem.jade] when day == 0, b in [Colour.jade] when day == 1", "jade|- / jade"),
        # No other move that these rules could allow has the same words.
        ("a in parts(tray) where count(a) == 1, b in [opal] when day == 0", "jade opal|opal opal|jade|opal"),
        ("a in parts([opal]), b in [Gem.jade] when count(a) == 1", "opal jade|"),
        ("a in 1..1 when day == 0, b in 2..2 when day == 1", "1|2"),
    ],
)
def test_only_moves_that_would_share_a_text_are_spelt_in_full(parameters, texts):
    moves = [move for state in both_days(game_from(RULES.format(parameters))) for move in state.moves()]
    assert [str(move) for move in dict.fromkeys(moves)] == [f"act {text}".strip() for text in texts.split("|")]


@pytest.mark.parametrize(
    ("parameters", "move", "told"),
    [
        ("a in parts(tray), b in parts(tray)", "act jade / opal", "act jade / opal"),
        ("a in parts(tray), b in parts(tray)", "act / opal", "act nothing / opal"),
        ("a in parts(tray), b in tray when count(a) == 1", "act jade / jade", "act jade / jade"),
    ],
)
def test_the_story_keeps_arguments_apart(parameters, move, told):
    match = match_of(game_from(RULES.format(parameters)), move)
    assert [line.text.text for line in scene(match).story] == [f"You: {told}."]
