"""What is not a rules file is refused, in words that say what it is."""

import pytest

import rulesrun
from rulesrun_dsl.files import Bundle
from rulesrun_dsl.source import NOWHERE


@pytest.mark.parametrize("text", ["", "# only a note\n", "players 2\n"])
def test_a_file_starts_by_saying_what_it_is(rules, text):
    with pytest.raises(rulesrun.RulesError, match="starts by saying what it is"):
        rules(text)


def test_a_control_character_is_refused_and_never_printed(rules):
    with pytest.raises(rulesrun.RulesError, match=r"U\+001B") as raised:
        rules('game "\x1b[2J"\n')
    assert "\x1b" not in str(raised.value)


def test_a_folder_is_not_a_file(tmp_path):
    (tmp_path / "game.rules").mkdir()
    with pytest.raises(rulesrun.RulesError, match="not a regular file"):
        rulesrun.load(tmp_path / "game.rules")


def test_a_link_does_not_bring_in_another_sort_of_file(rules, tmp_path):
    (tmp_path / "notes.txt").write_text("private words")
    (tmp_path / "notes.rules").symlink_to(tmp_path / "notes.txt")
    with pytest.raises(rulesrun.RulesError, match="leads to something that is not") as raised:
        rules('game "G"\nuse notes\n')
    assert "private" not in str(raised.value)


def test_a_game_is_not_a_variant(tmp_path):
    (tmp_path / "other.rules").write_text('game "Other"\n')
    with pytest.raises(rulesrun.RulesError, match="this is a game, and was given as a variant"):
        rulesrun.load("tictactoe", variants=[tmp_path / "other.rules"])


def test_kept_files_never_fall_back_on_the_disk():
    with pytest.raises(rulesrun.RulesError, match="not among the rules files that were kept"):
        Bundle().find("cards", None, NOWHERE)
