from itertools import islice

import pytest

import rulesrun
from rulesrun.presentation.asking import meaning
from rulesrun.presentation.sight import Sight
from rulesrun.terminal.choices import completions, reached_by
from tests.rulesrun.terminal.tables import at_each_prompt, match_of, scene, shipped


@pytest.mark.parametrize(
    "case", [*((name,) for name in rulesrun.shipped_games()), ("finca", 2, "korean"), ("finca", 2, "mixed_wilds")]
)
def test_the_choices_spell_exactly_the_legal_moves(case):
    for match in islice(at_each_prompt(match_of(shipped(*case))), 1, 30, 7):
        state, ends = match.state, [end for action in scene(match).question.choices for end in action.ends()]
        assert sorted(each.offer.move for each in ends) == sorted(map(str, state.moves()))
        for each in ends[:: 1 + len(ends) // 15]:
            assert str(state.parse(each.text, match.look.words)) == each.offer.move


def test_completion_shows_what_each_choice_is():
    match = match_of(shipped("finca"), *["place 6", "place 1"] * 5)
    root, blades = scene(match).question, match.state.view(0)["blade"]
    assert [
        (each.text, meaning(Sight(match.state, match.look, 0), each).text) for each in completions(root, "w 6")
    ] == [("walk 6", f"to 11, take 1 {blades['11'][0][6:-1]} and 1 cart")]
    assert [each.word for each in completions(root, "gust 6 1")] == ["1", "10", "11", "12"]


def test_many_bags_are_chosen_piece_by_piece():
    (passing,) = scene(match_of(shipped("hearts"))).question.choices
    assert len(passing.offers) == 286 and len(passing.onward()) == 13 and len(passing.onward()[0].onward()) == 12
    assert [part.name for part in reached_by(passing, "ac 10d").picked] == ["ace_clubs", "ten_diamonds"]
