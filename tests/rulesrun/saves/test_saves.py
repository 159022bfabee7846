import codecs
import re
import runpy
import unicodedata
from pathlib import Path

import pytest
import yaml
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

import rulesrun
from rulesrun.saves import Save, SaveError, latest_unfinished, read_save, save_fault, saves_folder, write_save
from rulesrun.saves.keeper import Keeper
from rulesrun.saves.reading import parse_save
from rulesrun.saves.save import Note
from rulesrun.saves.writing import as_yaml
from rulesrun_dsl.files import Bundle
from rulesrun_dsl.source import Source
from tests.rulesrun.terminal.tables import run, shipped

ROOT = Path(__file__).parents[3]
SAVE = evolve(Save.of(shipped("tictactoe"), 7, ["put a1", "put b2"]), seats=("human", "on"), names=("민수", "no"))
TEXT = as_yaml(SAVE)


def reread(tmp_path, data):
    (tmp_path / "내 게임.yaml").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_save(tmp_path / "내 게임.yaml")


def test_any_yaml_reader_finds_the_moves_and_the_rules():
    data = yaml.safe_load(TEXT)
    assert (data["format"], data["seed"], data["moves"], data["names"]) == (2, 7, ["put a1", "put b2"], ["민수", "no"])
    assert data["files"][0]["text"] == rulesrun.shipped_games()["tictactoe"].read_text()
    assert "    text: |\n" in TEXT and str(ROOT) not in TEXT


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + TEXT.encode(),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("\n", "  \n"),
        TEXT.rstrip(),
        unicodedata.normalize("NFD", TEXT),
        re.sub("(?m)^(    )+", lambda found: "\t" * (len(found[0]) // 4), TEXT),
        re.sub("(?m)^ +", lambda found: "\xa0" * len(found[0]), TEXT),
        TEXT.replace("seed: ", "\n   # mine\nseed:\xa0"),
        TEXT.replace('"on"]', "on,]").replace('"no"', "no"),
        yaml.safe_dump(yaml.safe_load(TEXT)),
    ],
    ids=range(12),
)
def test_files_as_people_save_them(tmp_path, data):
    save = reread(tmp_path, data)
    assert not save.edited and (save.seed, save.moves, save.seats, save.names) == (
        7,
        SAVE.moves,
        SAVE.seats,
        SAVE.names,
    )
    assert list(save.states(save.game()))[-1].snapshot()["held"]["b2"] == ["mark(p2)"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "is empty"),
        ("a: b", "not a saved game"),
        (TEXT.replace("format: 2", "format: 3\nnew: &a thing"), "from a newer rulesrun"),
        (TEXT.replace("seed: 7", "seed: seven"), "`seed` should be a whole number"),
        (TEXT.replace("seed: 7", "sead: 7"), "did you mean `seed`"),
        (TEXT.replace("seed: 7", "seed: 7\nseed: 8"), "`seed` is given twice"),
        (TEXT.replace("seed: 7", "seed：7"), "fullwidth colon"),
        (TEXT.replace("status: unfinished", "status: “unfinished”"), "left double quotation mark"),
        (TEXT.replace("players: 2", "players: &n 2").replace("seed: 7", "seed: *n"), "no YAML aliases"),
        (TEXT.replace("seed: 7", "seed: !!python/name:os.system 7"), "no YAML tags"),
        (TEXT.replace("seed: 7", "seed: " + "[" * 500 + "]" * 500), "nested more deeply"),
        (TEXT.replace("players: 2", "players: 3"), "3 players, and 2 `seats`"),
        (TEXT.replace("seed: 7", "seed: 8").encode("cp949"), "save it again as UTF-8"),
        (TEXT + "#" * 2_000_000, "limit of 2,000,000 bytes"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_bad_save_names_the_cause(tmp_path, data, cause):
    with pytest.raises(SaveError, match=re.escape(cause)):
        reread(tmp_path, data)


def test_a_save_torn_anywhere_says_so():
    for end in range(1, len(TEXT) - 1, 3):
        with pytest.raises(SaveError, match="cut short"):
            parse_save(Source("torn.yaml", TEXT[:end]))


def test_an_edited_move_is_shown_on_its_line(tmp_path):
    save = reread(tmp_path, TEXT.replace("  - put b2", "  - put a1"))
    with pytest.raises(SaveError, match=r"(?s)move 2 of 2, `put a1`.*yaml:13:5.*a1 is taken.*has been edited"):
        list(save.states(save.game()))


def test_use_is_resolved_only_from_the_save_itself(tmp_path):
    save = reread(tmp_path, TEXT.replace("        players 2\n", "        players 2\n        use cards\n", 1))
    with pytest.raises(SaveError, match="`cards` is not among the rules files that were kept"):
        save.game()


composed_text = (
    st.text().map(lambda text: Source("", "x" + text).text[1:]).filter(lambda text: text == Source("", text).text)
)


@given(composed_text, st.text(" \t\n#:|-aé", max_size=20), st.integers())
def test_any_text_comes_back_as_it_was(word, rules, seed):
    bundle = Bundle({"a": rules, "b" + word: word}, {"": {word: "a"}})
    recipe = evolve(SAVE.recipe, bundle=bundle, settings={word: word})
    save = evolve(SAVE, recipe=recipe, seed=seed, moves=(word, "no", "007"), marks=(word,))
    again = parse_save(Source("save", as_yaml(save)))
    assert again == save and not again.edited


def test_a_save_too_large_to_read_is_not_written(tmp_path):
    write_save(SAVE, tmp_path / "save")
    with pytest.raises(SaveError, match="limit"):
        write_save(evolve(SAVE, moves=("a" * 1000,) * 2000), tmp_path / "save")
    assert read_save(tmp_path / "save") == SAVE


def test_each_fault_has_a_file_of_its_own_and_is_not_resumed():
    game = shipped("tictactoe")
    paths = [save_fault(game, seed, ["put a1"]) for seed in (1, 2, 1)]
    assert paths[0] == paths[2] != paths[1] and paths[0].parent == saves_folder()
    assert latest_unfinished() == (None, [])


def test_two_programs_on_one_save_both_keep_their_game(tmp_path):
    write_save(SAVE, path := tmp_path / "save.yaml")
    keepers = [Keeper.opening(path) for _ in range(2)]
    saves = [evolve(SAVE, moves=(*SAVE.moves, move)) for move in ("put c1", "put c2")]
    news = [keeper.keep(save) for keeper, save in zip(keepers, saves, strict=True)]
    assert news[0] is None and str(keepers[1].path) in news[1]
    assert [read_save(keeper.path) for keeper in keepers] == saves


@pytest.mark.parametrize(
    ("path", "result"),
    [
        ("tests/rulesrun/saves/version1/finca.yaml", "total 54 56 50"),
        ("tests/rulesrun/saves/version1/frankszoo.yaml", "total 8 27 21 24 23"),
        ("examples/saved_game.yaml", "It is a draw."),
    ],
)
def test_saves_of_format_1_open_as_they_were_played(path, result):
    """These files are never written again: they stand for the saves that people keep."""
    done = run("replay", ROOT / path)
    assert (done.status, done.err) == (0, "") and result in " ".join(done.out.split())


def test_damaged_saves_never_crash(tmp_path):
    fuzz = runpy.run_path(str(ROOT / "scripts/fuzz_saves.py"))["fuzz"]
    tally = fuzz(tmp_path, seed=0, cases=120, seconds=None, games=["tictactoe"])
    assert tally["crashed"] == 0 and tally["refused"] and tally["edited"]


@given(st.text(st.characters(exclude_categories=["Cs"], max_codepoint=0x10FE00), min_size=1, max_size=30))
def test_notes_and_sealed_choices_come_back_as_they_were(text):
    save = evolve(Save.of(shipped("tictactoe"), 1), notes=(Note(0, 1, text),), sealed=((1, text),))
    read = parse_save(Source("game.yaml", as_yaml(save)))
    assert (read.notes, read.sealed, read.edited) == (save.notes, save.sealed, False)
    assert evolve(save, notes=()).checksum() != save.checksum()


def test_a_note_by_nobody_is_refused():
    text = as_yaml(evolve(Save.of(shipped("tictactoe"), 1), notes=(Note(0, 2, "Hello"),)))
    with pytest.raises(SaveError, match="no player `p3`"):
        parse_save(Source("game.yaml", text))
