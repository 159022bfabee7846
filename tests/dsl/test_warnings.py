"""Each warning has its cases in tests/language/warnings."""

import pytest

import rulesrun


@pytest.mark.parametrize("name", rulesrun.shipped_games())
def test_shipped_games_and_their_variants_have_no_warnings(name):
    game = rulesrun.load(name)
    assert game.warnings == ()
    for variant in game.checked.stack.variants:
        assert rulesrun.load(name, variants=[variant]).warnings == ()


def test_what_only_the_display_shows_is_used(rules):
    game = 'game "G"\nplayers 1\ncomponents:\n    round = 1\nflow:\n    say "Hello"\n'
    assert [warning.title for warning in rules(game).warnings] == ["the variable `round` is never used"]
    assert rules(game + 'display:\n    round: label "Round"\n').warnings == ()
