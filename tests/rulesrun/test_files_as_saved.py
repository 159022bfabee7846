"""A rules file gives the same game however an editor has saved it, or else a message that names the cause."""

import re
import unicodedata

import pytest

import rulesrun
from rulesrun.testing.random_games import play_at_random
from rulesrun_interpreter.examples.runner import run_examples
from tests.rulesrun.terminal.tables import run
from tests.rulesrun.testing.helpers import edited

TEXT = """\
## Un café, 보석.
game "Café 보석"
players 2

options:
    teams = yes

components:
    piece Gem(price: number):
        3 of 루비(2)
        3 of émeraude(3)
    deck: pile of Gem, hidden
    each Player:
        손: bag of Gem, seen by owner

terms:
    kinds = [루비, émeraude]
    worth(gem, number) = gem.price * number if teams else 1

setup:
    deal all from box to deck

flow:
    take turns until count(deck) == 0:
        choose draw, sell

actions:
    ## Take the top card.
    draw:
        deal 1 from deck to me.손
    sell(
        gem in kinds where gem in me.손 because "you have no {gem}"
    ):
        move gem from me.손 to box
        say "{me} sells {gem}, très bien."
        award worth(gem, 2) to me for sales

scoring:
    awarded sales
    highest wins

example "Vendre une émeraude":
    given p1 to move:
        p1.손 = [émeraude]
    p1 cannot: sell 루비 saying "you have no 루비"
    p1: sell émeraude
    expect p1.score == 6
"""


def indented(unit):
    return re.sub(r"^(?: {4})+", lambda match: unit * (len(match[0]) // 4), TEXT, flags=re.MULTILINE)


def outside_quotes(old, new):
    return re.sub(r'"[^"\n]*"|#.*|' + re.escape(old), lambda match: new if match[0] == old else match[0], TEXT)


SAME = {
    "a byte-order mark": TEXT.encode("utf-8-sig"),
    "CRLF": TEXT.replace("\n", "\r\n").encode(),
    "CR": TEXT.replace("\n", "\r").encode(),
    "tabs": indented("\t").encode(),
    "2 spaces": indented("  ").encode(),
    "trailing spaces": TEXT.replace("\n", " \t \n").encode(),
    "no final newline": TEXT.rstrip().encode(),
    "blank lines at any indentation": TEXT.replace(":\n", ":\n\n \n\t\n              \n").encode(),
    "comments at any indentation": TEXT.replace(":\n", ":\n# a\n # b\n\t# c\n              # d\n").encode(),
    "decomposed accents and Hangul": unicodedata.normalize("NFD", TEXT).encode(),
    "UTF-16 LE with a mark": ("\ufeff" + TEXT.replace("\n", "\r\n")).encode("utf-16-le"),
    "UTF-16 BE with a mark": ("\ufeff" + TEXT).encode("utf-16-be"),
    "a trailing comma in a list": edited(TEXT, "[루비, émeraude]", "[루비, émeraude,]").encode(),
    "a trailing comma in a call": edited(TEXT, "worth(gem, 2)", "worth(gem, 2,)").encode(),
    "a trailing comma in parameters": edited(TEXT, '{gem}"\n', '{gem}",\n').replace("number)", "number,)").encode(),
    "a trailing comma in a line": edited(TEXT, "draw, sell", "draw, sell,").encode(),
}
SAME |= {
    "curly quotes": re.sub(r'"([^"\n]*)"', r"“\1”", TEXT).encode(),
    "no-break spaces in the indentation": indented("\xa0" * 4).encode(),
    "no-break spaces between words": TEXT.replace(" from ", "\xa0from\xa0").encode(),
    "full-width spaces in the indentation": indented("\u3000" * 2).encode(),
    "full-width spaces between words": TEXT.replace(" from ", "\u3000from\u3000").encode(),
}


def behaviour(path):
    game = rulesrun.load(path, optimise=False)
    played = play_at_random(game, 1, 100, narrating=True)
    examples = [(each.title, each.failures) for each in run_examples(game)]
    assert examples == [("Vendre une émeraude", ())] and played.last.over
    return game.title, game.program.doc, game.program.actions["draw"].doc, played.last.snapshot(), played.last.log(0)


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    path = tmp_path_factory.mktemp("plain") / "game.rules"
    path.write_bytes(TEXT.encode())
    return behaviour(path)


@pytest.mark.parametrize("form", SAME)
def test_it_gives_the_same_game(tmp_path, expected, form):
    assert SAME[form] != TEXT.encode()
    (tmp_path / "game.rules").write_bytes(SAME[form])
    assert behaviour(tmp_path / "game.rules") == expected


@pytest.mark.parametrize("mark", ":,()[=.*2")
def test_a_full_width_mark_from_a_korean_keyboard_is_named(tmp_path, mark):
    (tmp_path / "game.rules").write_bytes(outside_quotes(mark, chr(ord(mark) + 0xFEE0)).encode())
    with pytest.raises(rulesrun.RulesError, match=re.escape(f"write `{mark}`")):
        rulesrun.load(tmp_path / "game.rules")


def test_a_path_with_spaces_and_korean(tmp_path, expected, cli):
    (folder := tmp_path / "내 게임 folder").mkdir()
    (folder / "보석 game.rules").write_bytes(TEXT.encode())
    (folder / "변형 1.rules").write_bytes('variant "변형" of "보석 game.rules"\n'.encode())
    assert behaviour(folder / "보석 game.rules") == expected
    assert cli("check", "내 게임 folder/변형 1.rules").stdout == "내 게임 folder/변형 1.rules: ok\n"


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("보석", "CP949"),
        ("똠방각하 · 大", "CP949"),
        ("Café", "Windows-1252"),
        # These are sound CP949 too, but of rare syllables.
        ("Ann’s Äpfel", "Windows-1252"),
    ],
)
def test_an_older_encoding_is_read_with_a_warning_that_names_it(tmp_path, title, encoding):
    path = tmp_path / "game.rules"
    path.write_bytes(f'# A game\r\ngame "{title}"\r\nplayers 2\r\nflow:\r\n    say "Hello."\r\n'.encode(encoding))
    game = rulesrun.load(path, optimise=False)
    assert game.title == title
    assert [each.span.line for each in game.warnings if each.title.endswith(f"read as {encoding}")] == [2]


@pytest.mark.slow
@pytest.mark.parametrize("command", [["check"], ["test", "--games", 0], ["play"], ["info"], ["fmt"]])
def test_each_command_tells_of_the_guess(tmp_path, command):
    (tmp_path / "game.rules").write_bytes(TEXT.replace("é", "e").replace("è", "e").encode("cp949"))
    done = run(*command, tmp_path / "game.rules")
    assert done.status == 0 and done.err.count("has been read as CP949") == 1


@pytest.mark.parametrize("data", ['game "보석 게임"\n'.encode() + b"# \xff", b'game "G"\n# \x81 ', b'game "G"\n\0\xe9'])
def test_a_damaged_file_is_not_guessed_at(tmp_path, data):
    (tmp_path / "game.rules").write_bytes(data)
    with pytest.raises(rulesrun.RulesError, match=r"(?s)game\.rules:2:.*save it again as UTF-8"):
        rulesrun.load(tmp_path / "game.rules")


def test_an_extension_in_capitals(tmp_path):
    (tmp_path / "GEMS.RULES").write_bytes(TEXT.encode())
    (tmp_path / "SOLO.Rules").write_text('variant "Solo" of "GEMS.RULES"\noptions:\n    replace teams = no\n')
    assert rulesrun.load(tmp_path / "SOLO.Rules", optimise=False).options == {"teams": False}
    game = rulesrun.load(tmp_path / "GEMS.RULES", variants=[tmp_path / "SOLO.Rules"], optimise=False)
    assert game.options == {"teams": False}


@pytest.mark.parametrize("name", ["gems", "gems.rules", "by_name.rules", "by_path.rules"])
def test_a_txt_that_an_editor_added_is_pointed_out(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gems.rules.txt").write_bytes(TEXT.encode())
    (tmp_path / "by_name.rules").write_text('variant "V" of gems\n')
    (tmp_path / "by_path.rules").write_text('variant "V" of "gems.rules"\n')
    with pytest.raises(rulesrun.RulesError, match=r"there is a `gems\.rules\.txt`: rename it to `gems\.rules`"):
        rulesrun.load(name)


@pytest.mark.parametrize("word", ["No", "off", "false", "FALSE", False])
def test_each_way_to_say_no(rules, word):
    assert rules(TEXT, options={"teams": word}, optimise=False).options == {"teams": False}
