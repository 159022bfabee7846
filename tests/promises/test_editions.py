"""`each x = ...` had another meaning in the first release, which what was stored then still has."""

import pickle
from pathlib import Path

from attrs import evolve

from rulesrun import Game
from rulesrun.saves import Save, read_save, write_save

STORED = Path(__file__).parent / "release_0_1"


def coins(game):
    state = game.start(1)
    state.apply("toll")
    return list(state.snapshot()["coins"].values())


def test_a_save_of_format_1_replays_and_is_saved_again_as_it_was_played(tmp_path):
    save = read_save(STORED / "saves/tolls.yaml")
    *_, last = save.states(save.game())
    assert not save.edited and save.moves == ("toll", "tip 6") and last.snapshot()["coins"] == {"p1": 4, "p2": 6}
    write_save(Save.of(save.game(), save.seed, save.moves), tmp_path / "again.yaml")
    assert "\nformat: 1\n" in (tmp_path / "again.yaml").read_text(encoding="utf-8")
    assert coins(read_save(tmp_path / "again.yaml").game()) == [4, 6]


def test_the_same_rules_in_a_save_of_format_2_have_the_new_meaning():
    save = read_save(STORED.parent / "release_0_2/saves/tolls.yaml")
    *_, last = save.states(save.game())
    assert not save.edited and save.moves == ("toll", "tip 4") and last.snapshot()["coins"] == {"p1": 4, "p2": 4}


def test_a_change_of_format_by_hand_counts_as_an_edit(tmp_path):
    text = (STORED / "saves/tolls.yaml").read_text(encoding="utf-8")
    (tmp_path / "edited.yaml").write_text(text.replace("format: 1", "format: 2"), encoding="utf-8")
    assert read_save(tmp_path / "edited.yaml").edited


def test_a_pickled_game_keeps_the_meaning_that_it_was_loaded_with():
    old = pickle.loads((STORED / "pickles/tolls.pickle").read_bytes())
    new = Game(evolve(old.recipe, edition=2).compile())
    assert [coins(pickle.loads(pickle.dumps(game))) for game in (old, new)] == [[4, 6], [4, 4]]
