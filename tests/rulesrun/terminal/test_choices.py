from itertools import islice

import pytest

import rulesrun
from rulesrun.terminal.choices import Choice
from tests.rulesrun.terminal.tables import at_each_prompt, match_of, scene, shipped


@pytest.mark.parametrize(
    "case", [*((name,) for name in rulesrun.shipped_games()), ("finca", 2, "korean"), ("finca", 2, "mixed_wilds")]
)
def test_the_choices_spell_exactly_the_legal_moves(case):
    for match in islice(at_each_prompt(match_of(shipped(*case))), 1, 30, 7):
        state, ends = match.state, list(Choice.of(scene(match).sight).ends())
        assert {move for each in ends for move in each.moves} == set(state.moves())
        for each in ends[:: 1 + len(ends) // 15]:
            assert (state.parse(each.text, match.look.words),) == each.moves


def test_completion_shows_what_each_choice_is():
    match = match_of(shipped("finca"), *["place 6", "place 1"] * 5)
    root, blades = Choice.of(scene(match).sight), match.state.view(0)["blade"]
    assert [(each.text, each.meaning().text) for each in root.completions("w 6")] == [
        ("walk 6", f"to 11, for {blades['11'][0][6:-1]}")
    ]
    assert [each.word for each in root.completions("gust 6 1")] == ["1", "10", "11", "12"]


def test_many_bags_are_chosen_piece_by_piece():
    match = match_of(shipped("hearts"))
    (passing,) = Choice.of(scene(match).sight).onward()
    assert len(passing.moves) == 286 and len(passing.onward()) == 13 and len(passing.onward()[0].onward()) == 12
    assert passing.reached_by("ac 10d").picked == ("ace_clubs", "ten_diamonds")
