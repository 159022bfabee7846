"""A save gives back the very moves and file names that went into it."""

import os
import sys

import pytest
from attrs import evolve

import rulesrun
from rulesrun.saves import Save, read_save, write_save
from rulesrun.saves.other_rules import under_edited_files
from rulesrun.terminal.match import Match

RULES = """game "Toll"
players 2
components:
    piece Coin: 2 of penny
flow:
    take turns: choose pay
actions:
    pay(lot in [[penny], [2 of penny]], tip in Coin when count(lot) == 1)
"""
ONE_AND_A_TIP, TWO = {"lot": ["penny"], "tip": "penny"}, {"lot": ["penny", "penny"], "tip": None}


def played(save):
    *_, last = save.states(save.game())
    return [event.arguments for event in last.events() if event.kind == "played"]


@pytest.mark.parametrize("format", [1, 2])
def test_moves_that_share_their_words_come_back_as_they_were_played(rules, tmp_path, format):
    save = Save.of(rules(RULES), 1)
    save = evolve(save, recipe=evolve(save.recipe, edition=format), seats=("human", "human"))
    match = Match(game := save.game(), save, save.states(game))
    for move in match.state.moves():
        match.play(move)
    write_save(match.save, tmp_path / "game.yaml")
    assert played(read_save(tmp_path / "game.yaml")) == [ONE_AND_A_TIP, TWO]


def test_in_format_1_a_shared_text_means_the_first_that_is_listed(rules):
    save = Save.of(rules(RULES), 1, ["pay penny penny"])
    assert played(evolve(save, recipe=evolve(save.recipe, edition=1))) == [ONE_AND_A_TIP]


def test_a_save_in_an_older_encoding_opens_by_its_checksum(rules, tmp_path):
    write_save(save := Save.of(rules(RULES.replace("Toll", "통행료")), 1), path := tmp_path / "game.yaml")
    path.write_bytes(path.read_text(encoding="utf-8").encode("cp949"))
    assert read_save(path) == save and not read_save(path).edited


# Other systems allow no such name.
if sys.platform == "linux":

    def test_a_file_name_that_is_not_utf_8_is_kept_and_is_no_edit(tmp_path):
        game_file = tmp_path / os.fsdecode("보석.rules".encode("cp949"))
        game_file.write_text(RULES)
        write_save(save := Save.of(rulesrun.load(game_file), 1), path := tmp_path / "game.yaml")
        assert read_save(path) == save and not read_save(path).edited
        assert under_edited_files(read_save(path)).title == "Toll"


def test_a_save_that_lost_such_a_name_is_no_edit_either(rules):
    save = Save.of(rules(RULES), 1)
    summed, read = (evolve(save, recipe=evolve(save.recipe, reference=f"{each}.rules")) for each in "\udcba\ufffd")
    assert read.matches(summed.checksum()) and not save.matches(summed.checksum())
