"""What the server answers, without the protocol between."""

import json
import re
import textwrap
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types as lsp

from rulesrun.editor import completion
from rulesrun.editor.colouring import LEGEND
from rulesrun.editor.positions import Positions
from rulesrun.editor.session import Session
from rulesrun.loading import shipped_games
from rulesrun_dsl import limits
from rulesrun_dsl.files import LIBRARY
from rulesrun_dsl.parsing.lexer import RESERVED, grammar
from rulesrun_dsl.source import Source

GAME = """\
game "Market"
players 2

options:
    ## Coins to win. <b>Not</b> [a link](x).
    goal = 3 (1 to 9)

components:
    piece Coin(worth: number):
        9 of copper(1)
    board Stall: north_end, south_end
    ## Nobody's coins.
    bank: bag of Coin
    each Stall: till: bag of Coin
    each Player:
        purse: bag of Coin
        turn = 0

terms:
    wealth(player) = sum(coin.worth for coin in player.purse)
    step pay(payer, amount):
        move amount of copper from bank to payer.purse

setup:
    move all Coin to bank

flow:
    phase trading:
        take turns until wealth(me) >= goal:
            choose deed

actions deed:
    ## Take a coin.
    take(stall in Stall):
        let price = stall.number
        pay(me, price)
        me.turn += count(stall.till)

triggers:
    closing: at end of trading:
        say "Left: {count(bank)}"

scoring:
    coins = wealth(me)
    highest wins

variant short:
    options:
        replace goal = 2

example "Taking":
    with variant short
    p1: take north_end
    expect p1.purse == [copper]
"""


class Desk:
    """Files that are open in an editor, and never saved."""

    def __init__(self, folder):
        self.folder, self.session = folder, Session()

    def open(self, text, name="game.rules"):
        """A `|` in the text is the cursor."""
        text = textwrap.dedent(text)
        before = text.partition("|")[0]
        self.uri, self.text = (self.folder / name).as_uri(), text.replace("|", "")
        self.cursor = lsp.Position(before.count("\n"), len(before.rpartition("\n")[2]))
        self.session.edit(self.uri, self.text)
        return self.uri, self.cursor

    def point(self, marked):
        assert marked.replace("|", "") in GAME
        return self.open(GAME.replace(marked.replace("|", ""), marked, 1))

    def words(self, range):
        return self.text.split("\n")[range.start.line][range.start.character : range.end.character]

    def problems(self):
        return [(self.words(each.range), each.message) for each in self.session.diagnostics(self.uri)]


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.mark.parametrize("path", [shipped_games()["frankszoo"], *sorted(LIBRARY.glob("*.rules"))], ids=lambda p: p.stem)
def test_shipped_files_show_no_problem(path):
    session = Session()
    session.edit(path.as_uri(), path.read_text(encoding="utf-8"))
    assert session.diagnostics(path.as_uri()) == []


def test_a_mistake_in_a_variant_block(desk):
    desk.open(GAME.replace("replace goal", "replace gaol"))
    ((word, message),) = desk.problems()
    assert word == "gaol" and "did you mean `goal`?" in message


def test_what_a_variant_breaks_elsewhere_names_the_variant(desk):
    desk.open(GAME.replace("replace goal = 2", "remove goal"))
    (found,) = desk.session.diagnostics(desk.uri)
    assert found.message.startswith("with the variant `short`, nothing is called `goal`")
    assert desk.words(found.related_information[0].location.range) == "goal"


LIBRARY_TEXT = 'library "Purses"\nterms:\n    rich(player) = count(player.purse) > poverty_line\n'


def test_a_library_on_its_own(desk):
    desk.open(LIBRARY_TEXT + "components:\n    piece Gem: 1 + yes of gem\n", "purses.rules")
    assert [word for word, _ in desk.problems()] == ["poverty_line", "yes"]
    warning, error = desk.session.diagnostics(desk.uri)
    assert (warning.severity, error.severity) == (lsp.DiagnosticSeverity.Warning, lsp.DiagnosticSeverity.Error)
    assert "must declare it" in warning.message


def test_a_library_is_checked_in_a_game_that_uses_it(desk):
    game = GAME.replace("players 2", "players 2\nuse purses").replace("wealth(me) >= goal", "rich(me)")
    (desk.folder / "market.rules").write_text(game.replace("goal", "poverty_line"))
    (desk.folder / "purses.rules").write_text(LIBRARY_TEXT)
    desk.open(LIBRARY_TEXT, "purses.rules")
    assert desk.problems() == []
    library, _ = desk.open(LIBRARY_TEXT.replace(".purse", ".purs"), "purses.rules")
    assert [word for word, _ in desk.problems()] == ["purs"]

    desk.open((desk.folder / "market.rules").read_text(), "market.rules")
    (found,) = desk.session.diagnostics(desk.uri)
    assert found.message.startswith("in purses.rules, line 3:") and found.related_information[0].location.uri == library
    desk.session.close(library)
    assert desk.problems() == []


def test_files_that_are_empty_unnamed_or_too_large():
    session = Session()
    for text, expected in [("", ""), ("flow:\n  a", "starts by saying"), (" " * (limits.TEXT_BYTES + 1), "limit")]:
        session.edit("untitled:Untitled-1", text)
        messages = [each.message for each in session.diagnostics("untitled:Untitled-1")]
        assert len(messages) == bool(expected) and all(expected in message for message in messages)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("from b|ank", "```rules\nbank: bag of Coin\n```\n\nzone: a bag of Coin\n\nNobody's coins."),
        ("|purse: bag", "zone of each Player: a bag of Coin"),
        (">= goal|", "option: a number from 1 to 9, now 3\n\nCoins to win. \\<b\\>Not\\</b\\> \\[a link\\](x)."),
        ("= |stall.number", "local: a Stall"),
        ("stall.n|umber", "counting from 1"),
        ("until w|ealth", "term: a number"),
        ("s|um(", "sum(numbers)\nsum(bags)\n```\n\nbuilt-in function"),
        ("pay(|me", "a Player\n\nThe player whose turn"),
        ("p1: t|ake", "Take a coin."),
        ("{count(b|ank)}", "Nobody's coins."),
    ],
)
def test_hover(desk, marked, expected):
    assert expected in desk.session.hover(*desk.point(marked)).contents.value


@pytest.mark.parametrize(
    ("marked", "declaration"),
    [
        ("to payer.p|urse", "|purse: bag"),
        ("me, p|rice)", "let |price"),
        ("to p|ayer", "pay(|payer"),
        ("coin.w|orth", "Coin(|worth"),
        ("end of t|rading", "phase |trading"),
        ("choose d|eed", "actions |deed"),
        ("with variant s|hort", "variant |short:"),
        ("take n|orth_end", "Stall: |north_end"),
        ("p1.p|urse", "|purse: bag"),
        ("[c|opper]", "9 of |copper"),
    ],
)
def test_definition(desk, marked, declaration):
    _, expected = desk.point(declaration)
    assert desk.session.definition(*desk.point(marked)).range.start == expected


def test_a_local_of_a_term_that_nothing_uses(desk):
    uri, cursor = desk.open(GAME.replace("terms:\n", "terms:\n    spare(bank) = [n + b|ank for n in 1..2]\n"))
    assert desk.session.definition(uri, cursor).range.start == lsp.Position(cursor.line, len("    spare("))


def test_keywords_and_comments_have_no_definition(desk):
    for marked in ("m|ove all", "Take a c|oin", "s|um("):
        assert desk.session.definition(*desk.point(marked)) is None


def test_use_leads_to_the_library(desk):
    place = desk.session.definition(*desk.open('game "x"\nuse ca|rds\n'))
    assert place.uri == (LIBRARY / "cards.rules").as_uri()


def test_uses(desk):
    places = desk.session.uses(*desk.point("|bank: bag"), False)
    assert [GAME.split("\n")[each.range.start.line].split()[0] for each in places] == ["move", "move", "say"]


ACTION_END = "count(stall.till)\n"


@pytest.mark.parametrize(
    ("after", "typed", "offered", "not_offered"),
    [
        (ACTION_END, "        move copper from stall.|", "till number", "purse worth score bank"),
        (ACTION_END, "        move copper from me.pu| to bank", "purse turn score", "till"),
        (ACTION_END, "        if any(c.| for c in Coin", "worth", "purse number"),
        (ACTION_END, "        let both = (stall, me)\n        if both.|", "stall player first", "till"),
        (ACTION_END, "        if me.score.|", "coins", "purse"),
        (ACTION_END, "        if stall == Stall.|", "north_end", "copper"),
        (ACTION_END, "        move copper from |", "bank stall price me box goal count to", "purse payer take"),
        (ACTION_END, "        |", "move let pay", "piece bank"),
        (ACTION_END, "        if yes: sh|", "shuffle", "bank"),
        (ACTION_END, "        choose take, |", "take deed", "bank"),
        (ACTION_END, "        end |", "turn game trading", "bank"),
        (ACTION_END, "        move each |", "till purse", "bank"),
        (ACTION_END, '        say "I have {|', "price", "move"),
        (ACTION_END, "    give(\n        a in Stall,\n        b in |", "a Stall", "move price"),
        ("to payer.purse\n", "        variable owed = 0\n        if |", "owed amount", "stall"),
        ("to payer.purse\n", "        variable owed: number = 0\n        |", "owed move", "stall"),
        (
            ACTION_END,
            '        ask "?":\n            bid(x in 1..2, secret y in 1..2):\n                if |',
            "x y stall",
            "bid",
        ),
        (ACTION_END, '        ask "?":\n            bid(x in 1..2): if |', "x stall", "bid"),
        (ACTION_END, '        ask "?":\n            bid(x in 1..2): wait\n            fold: if |', "stall", "x"),
        (ACTION_END, '        ask "?":\n            |', "", "move let"),
        (ACTION_END, '        let secret lot = ask "?" to give 2 from bank\n        if |', "lot", "secret"),
        ("to payer.purse\n", "        if |", "payer amount", "stall"),
        ("terms:\n", "    twice(value) = 2 * |", "value goal", "move"),
        ("    bank: bag of Coin\n", "    deck: |", "pile_of Player", "move"),
        ("    bank: bag of Coin\n", "    deck: pile of |", "Coin", "bank"),
        ("    bank: bag of Coin\n", "    deck: pile of Coin, |", "hidden", "Coin"),
        ("triggers:\n", "    react: before |", "take pay", "bank"),
        ("triggers:\n", "    react: after |", "take pay", "bank"),
        ("copper(1)\n", "        1 of charm(2):\n            |", "while_in move", "before"),
        (
            "copper(1)\n",
            "        1 of charm(2):\n            while in bank:\n                |",
            "before wealth",
            "move",
        ),
        ("highest wins\n", "actions spells |", "at_any_time", "move"),
        ("highest wins\n", "display:\n    |", "bank take copper", "move"),
        ("highest wins\n", "translations:\n    |", "bank take goal", "move"),
        ("highest wins\n", "display:\n    bank: hide, |", "label colour", "bank"),
        ("highest wins\n", "display:\n    bank: colour |", "red", "bank"),
        ("take north_end\n", "    expect |", "over winners bank p1", "take"),
        ("players 2\n", "use |", "cards tricks", "game"),
        ("players 2\n", "comp|", "components:", "move"),
        ("replace goal = 2\n", "        replace |", "goal", "bank"),
        ("take north_end\n", "    p2: |", "take", "bank"),
        ("take north_end\n", "    p2: take |", "south_end", "take"),
    ],
)
def test_completion(desk, after, typed, offered, not_offered):
    items = desk.session.completions(*desk.open(GAME.replace(after, after + typed + "\n", 1)))
    labels = [item.label.replace(" ", "_") for item in items]
    assert set(offered.split()) <= set(labels) and not set(not_offered.split()) & set(labels)


@pytest.mark.parametrize("marked", ["## Take a |coin", 'say "Le|ft'])
def test_nothing_is_offered_in_prose(desk, marked):
    assert desk.session.completions(*desk.point(marked)) == []


def test_every_keyword_that_is_offered_is_in_the_grammar():
    known = {terminal.pattern.value for terminal in grammar().terminals} | {"owner", "others", "number"}
    lists = [value for name, value in vars(completion).items() if name.isupper() and name.startswith("_")]
    texts = [text for each in lists for text in (each.values() if isinstance(each, dict) else [each])]
    words = {word for text in texts if isinstance(text, str) for word in re.findall(r"\w+", text)}
    assert len(words) > 80 and words <= known


def test_outline_survives_a_broken_line(desk):
    desk.open(GAME.replace("bank: bag of Coin", "bank: bag of"))

    def names(symbols):
        return {each.name: names(each.children) for each in symbols}

    found = desk.session.outline(desk.uri)
    assert names(found)["components"] == {
        "Coin": {"worth": {}, "copper": {}},
        "Stall": {"north_end": {}, "south_end": {}},
        "each Stall": {"till": {}},
        "each Player": {"purse": {}, "turn": {}},
    }
    assert names(found)["flow"] == {"trading": {}} and names(found)["short"] == {"options": {"goal": {}}}
    assert found[-1].range.end.line == GAME.count("\n") - 1


def colours(desk):
    data, line, column, found = desk.session.colours(desk.uri).data, 0, 0, []
    for down, along, length, type, _ in zip(*[iter(data)] * 5, strict=True):
        assert min(down, along) >= 0 and length > 0
        line, column = line + down, along + (0 if down else column)
        found.append((desk.text.split("\n")[line][column : column + length], LEGEND.token_types[type]))
    return found


def test_a_soft_keyword_is_coloured_as_it_was_read(desk):
    desk.open(GAME)
    found = colours(desk)
    assert [type for word, type in found if word == "take"] == ["keyword", "method", "method"]
    assert {type for word, type in found if word == "turn"} == {"property"}
    at = found.index(("say", "keyword"))
    assert [word for word, _ in found[at + 1 : at + 6]] == ['"Left: {', "count", "(", "bank", ')}"']


@settings(max_examples=60)
@given(st.integers(0, len(GAME)), st.integers(0, 30), st.sampled_from(["", ".", "(", '"', "\n", ":", "한", "\t", "]"]))
def test_every_question_has_an_answer_in_a_damaged_file(start, length, typed):
    desk = Desk(Path("/nowhere"))
    uri, cursor = desk.open(GAME[:start] + typed + "|" + GAME[start + length :])
    session, lines = desk.session, desk.text.split("\n")
    for each in session.diagnostics(uri):
        assert each.range.start <= each.range.end and each.range.end.line < len(lines)
    for ask in (session.hover, session.definition, session.completions):
        ask(uri, cursor)
    waiting = session.outline(uri)
    while waiting:
        entry = waiting.pop()
        assert entry.range.start <= entry.selection_range.start <= entry.selection_range.end <= entry.range.end
        waiting += entry.children
    assert all(word.strip() for word, type in colours(desk) if type != "string")


@given(
    st.lists(st.sampled_from(["a", " ", "\n", "\r\n", "한", "글", "é", "🍋", "\u2028", "\x0c"]), max_size=12),
    st.sampled_from([("utf-8", "utf-8", 1), ("utf-16", "utf-16-le", 2), ("utf-32", "utf-32-le", 4)]),
    st.sampled_from(["NFC", "NFD"]),
    st.sampled_from(["", "\ufeff"]),
)
def test_positions_are_in_the_editors_own_text_and_units(parts, units, form, mark):
    encoding, codec, width = units
    before = mark + unicodedata.normalize(form, "".join(parts))
    positions = Positions(before + unicodedata.normalize(form, "끝\nend"), encoding)
    expected = lsp.Position(before.count("\n"), len(before.rpartition("\n")[2].encode(codec)) // width)
    offset = len(Source("", before).text)
    assert positions.position(offset) == expected and positions.offset(expected) == offset


def test_the_vs_code_extension_is_whole():
    folder = Path(__file__).parents[3] / "editors" / "vscode"
    manifest = json.loads((folder / "package.json").read_text(encoding="utf-8"))
    (language,), (colouring,) = manifest["contributes"]["languages"], manifest["contributes"]["grammars"]
    assert '["lsp"]' in (folder / manifest["main"]).read_text(encoding="utf-8")
    assert (
        json.loads((folder / language["configuration"]).read_text(encoding="utf-8"))["comments"]["lineComment"] == "#"
    )
    patterns = json.loads((folder / colouring["path"]).read_text(encoding="utf-8"))["patterns"]
    assert all(any(re.fullmatch(each["match"], word) for each in patterns) for word in RESERVED)
