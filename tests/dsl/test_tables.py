"""Tables as spreadsheets save them: each form gives the same game, and a bad cell is named."""

import csv
import io
import pickle
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulesrun
from rulesrun import RulesError
from rulesrun.saves import Save, read_save, write_save
from rulesrun_dsl import limits
from rulesrun_dsl.compiler import analyse
from rulesrun_dsl.files import Bundle
from rulesrun_dsl.model import types as t
from rulesrun_dsl.source import Source
from rulesrun_dsl.tables.grid import header_and_rows

RULES = """game "Mills"
players 2
components:
    piece Good: 9 each of wood, cut_stone
    piece Card({attributes}) from "{file}"
    hand: bag of Card
    store: bag of Good
setup:
    move all Card to hand
    move all Good to store
flow:
    take turns until not can play: choose play
actions:
    play(card in hand): move card from hand to box
"""
ATTRIBUTES = "points: 0..9, cost: bag of Good = []"
ROWS = [
    ["Name", "Copies", "Points", "Cost", "Text"],
    ["Old Mill", 2, 1, "1 wood, 2 cut stone", "It turns."],
    ["Café", None, 3, None, None],
]
CARDS = {"old_mill": (2, "1", "wood cut_stone cut_stone"), "café": (1, "3", "")}


def as_csv(rows=ROWS, **style):
    text = io.StringIO()
    csv.writer(text, **style).writerows(rows)
    return text.getvalue()


def as_workbook(**sheets):
    from openpyxl import Workbook

    book, data = Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


@pytest.fixture
def load(rules, tmp_path):
    def loaded(table, file="cards.csv", attributes=ATTRIBUTES):
        (tmp_path / file.partition("#")[0]).write_bytes(table.encode() if isinstance(table, str) else table)
        return rules(RULES.format(file=file, attributes=attributes))

    return loaded


def cards(game):
    def said(type, value):
        if isinstance(type, t.Bag):
            return " ".join(type.family.names[piece] for piece in type.family.unpack(value))
        return t.spell(type, value)

    card = game.program.piece_types["Card"]
    return {
        face.name: (face.copies, *(said(each.type, each.values[at]) for each in card.attributes.values()))
        for at, face in enumerate(card.faces)
    }


def errors(load, *arguments):
    with pytest.raises(RulesError) as raised:
        load(*arguments)
    return [(each.span.line, each.title) for each in raised.value.diagnostics]


FORMS = {
    "plain": as_csv(),
    "semicolons": as_csv(delimiter=";"),
    "tabs": as_csv(delimiter="\t"),
    "bars": as_csv(delimiter="|"),
    "a declared separator": "sep=!\n" + as_csv(delimiter="!"),
    "all in quotes": as_csv(quoting=csv.QUOTE_ALL),
    "old line ends": as_csv(lineterminator="\r"),
    "a mark": as_csv().encode("utf-8-sig"),
    "UTF-16": as_csv(delimiter="\t").encode("utf-16"),
    "a title": "Cards, second draft\nName;Ann\n\n" + as_csv(delimiter=";"),
    "a fence": f"```csv\n{as_csv()}```",
    "empty rows": as_csv([[], ROWS[0], [None] * 5, ROWS[1], ["  "], ROWS[0], ROWS[2], []]),
    "a margin and a remark": as_csv([[None, *row, None] for row in ROWS] + [[None] * 6 + ["to do"]]),
    "reversed columns": as_csv([row[::-1] for row in ROWS]),
    "synonyms": 'Artist, CARD NAME , Qty,points (VP),COST\nA, old  mill,2.0,"1,0", "Wood + CutStone x2"\nB,CAFÉ,,3e0,-',
    "a column for each face": "card,count,points,Wood,Cut Stones\nOld Mill,2,1,1,2\nCafé,1,3,0,",
    "columns named for the bag": "id,copies,points,cost: wood,cut stone cost\nOld Mill,2,1,1,2\nCafé,,3",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_cards(load, form):
    game = load(FORMS[form])
    assert cards(game) == CARDS and game.checked.warnings == ()


@pytest.mark.parametrize(
    ("name", "encoding", "face"), [("Café Noir", "Windows-1252", "café_noir"), ("낡은 방앗간", "CP949", "낡은_방앗간")]
)
def test_a_legacy_code_page_is_read_with_a_warning(load, name, encoding, face):
    game = load(f"name,points\n{name},1\n".encode(encoding))
    (warning,) = game.checked.warnings
    assert list(cards(game)) == [face] and encoding in warning.title and warning.span.line == 2


@pytest.mark.parametrize(
    ("type", "cell", "value"),
    [
        ("number", "−2", "-2"),
        ("number", "１２", "12"),
        ("number", "1 200", "1200"),
        ("yes or no", "TRUE", "yes"),
        ("yes or no", "0", "no"),
        ("Good", "Cut-Stone", "cut_stone"),
        ("Good or none", "None", "none"),
        ("Player", "P2", "p2"),
        ("bag of Good", "none", ""),
        ("bag of Good", "2 of wood; wood", "wood wood wood"),
        ("bag of Good", "1 wood 1 cut stone", "wood cut_stone"),
        ("bag of Good", "wood and 2x Cut Stones", "wood cut_stone cut_stone"),
        ("bag of Good", "wood: 2\ncut stone (1)", "wood wood cut_stone"),
    ],
)
def test_what_a_cell_may_say(load, type, cell, value):
    assert cards(load(as_csv([["name", "a"], ["mill", cell]]), attributes=f"a: {type}")) == {"mill": (1, value)}


def test_names_are_made_typeable_and_keep_their_labels_and_text(load):
    game = load('name,points,text\nKing’s Road,1,"Long,\nand ""straight""."\n7 Seas,1\nNone,1\nwell,1')
    assert list(cards(game)) == ["kings_road", "card_7_seas", "card_none", "well"]
    assert game.checked.display.labels == {"kings_road": "King’s Road", "card_7_seas": "7 Seas", "card_none": "None"}
    assert game.program.piece_types["Card"].faces[0].doc == 'Long, and "straight".'


def test_an_attribute_wins_over_a_synonym(load):
    assert cards(load("name,count\nmill,3", attributes="count: number")) == {"mill": (1, "3")}


@pytest.mark.parametrize(
    ("row", "title"),
    [
        ("Well,1,lots,", "`lots` in the column `Points` is not a whole number"),
        ("Well,1,1.5,", "`1.5` in the column `Points` is not a whole number"),
        ("Well,1,12,", "`12` in the column `Points` is more than 9"),
        ("Well,1,1.000,", "`1.000` in the column `Points` may have a sign for thousands, or for decimals"),
        ("Well,-1,1,", "`-1` in the column `Copies` is less than 0"),
        ("Well,1,1,2 wod", "`2 wod` in the column `Cost` has `wod`, which is no Good"),
        ("Well,1,1,-2 wood", "`-2 wood` in the column `Cost` is no Good"),
        ("Well,1,1,1.5 wood", "`1.5 wood` in the column `Cost` is no Good"),
        ("Well,1,1,999 wood", "`999 wood` in the column `Cost` makes more than the limit of 127 pieces for such a bag"),
        ("Well,1,,", "`Well` has nothing in the column `Points`"),
        (",1,1,", "this row has nothing in the column `Name`"),
        ("OLD MILL,1,1,", "`OLD MILL` in the column `Name` is in the table twice"),
        ("???,1,1,", "`???` in the column `Name` is no name"),
        ("Well,1,1,wood,wood,wood", "this row has more cells than there are headings"),
    ],
)
def test_a_bad_cell_is_named_with_its_line_column_and_value(load, row, title):
    assert errors(load, as_csv() + row) == [(4, title)]


def test_every_bad_cell_is_reported_at_once_under_the_name_of_the_table(load):
    with pytest.raises(RulesError) as raised:
        load("name,points,cost\nmill,x,y\nwell,z,")
    assert [str(each.span).rpartition("cards.")[2] for each in raised.value.diagnostics] == [
        *("csv:2:6", "csv:2:8", "csv:3:6")
    ]


@pytest.mark.parametrize(
    ("table", "title"),
    [
        ("", "this table is empty"),
        ("name,points\n", "this table has no rows below its headings"),
        ("nmae,points\nmill,1", "this table has no column headed `name`"),
        ("name,pionts\nmill,1\nwell,2", "this table has no column headed `points`"),
        ("name,points,Points\nmill,1,2", "two columns are headed `Points`"),
        ("name,points" + ",a" * limits.TABLE_COLUMNS, "this table has more than the limit of 1,000 columns"),
    ],
    ids=lambda each: each[:30],
)
def test_a_bad_table_is_one_mistake(load, table, title):
    assert errors(load, table) == [(1, title)]


def test_a_column_of_a_face_must_say_which_of_two_bags_it_fills(load):
    found = errors(load, "name,wood\nmill,1", "cards.csv", "cost: bag of Good, makes: bag of Good")
    assert found == [(1, "the column `wood` may be for `cost` or `makes`")]


@pytest.mark.parametrize(
    ("table", "title"),
    [
        ("name,points,cots\nmill,1,wood", "the column `cots` is ignored"),
        ("name,points,copys\nmill,1,2", "the column `copys` is ignored"),
        ("name,points,wood,cut stoen\nmill,1,,2", "the column `cut stoen` is ignored"),
        ("name,points\nmill,1\nTotal,1", "this row looks like a total, and is left out"),
    ],
)
def test_what_is_left_out_and_may_be_meant_is_warned_of(load, table, title):
    game = load(table)
    assert cards(game) == {"mill": (1, "1", "")} and [each.title for each in game.checked.warnings] == [title]


def test_a_join_to_nowhere(rules, tmp_path):
    (tmp_path / "towns.csv").write_text("town,next to\nYork,Hull\nHull,York; Leds\nLeeds,")
    text = 'game "Map"\nplayers 2\ncomponents:\n    board Town from "towns.csv"\nflow:\n    say "{york}"'
    assert errors(rules, text) == [(3, "`York; Leds` in the column `next to` has `Leds`, which is no Town")]


def test_a_link_must_lead_to_a_table(rules, tmp_path):
    (tmp_path / "diary.txt").write_text(as_csv())
    (tmp_path / "cards.csv").symlink_to("diary.txt")
    ((_, title),) = errors(rules, RULES.format(file="cards.csv", attributes=ATTRIBUTES))
    assert title.endswith("leads to something that is not a table")


@pytest.mark.slow
class TestWorkbooks:
    def test_the_first_sheet_or_the_one_named(self, load):
        assert cards(load(as_workbook(Cards=[["A title"], [], *ROWS], Notes=[["x"]]), "game.xlsx")) == CARDS
        book = as_workbook(Notes=[["x"]], Cards=ROWS)
        assert cards(load(book, "game.xlsx#cards")) == CARDS
        with pytest.raises(RulesError, match="Name another as in"):
            load(book, "game.xlsx")
        assert errors(load, book, "game.xlsx#Crads")[0][1].endswith("has no sheet called `Crads`")

    def test_a_line_is_a_row_whatever_the_cells_hold(self, load):
        rows = [[], ROWS[0], ["Mill", 1.0, 1, "wood\nwood", "Two\nlines"], [], ["Well", "=1+1", 1]]
        found = errors(load, as_workbook(Cards=rows), "game.xlsx")
        assert found == [(5, "`=1+1` in the column `Copies` is not a whole number")]

    def test_one_that_is_damaged(self, load):
        assert errors(load, as_workbook(Cards=ROWS)[:900], "game.xlsx")[0][1].endswith("as a workbook")

    def test_the_unpacked_size_has_a_limit(self, load):
        data = io.BytesIO(as_workbook(Cards=ROWS))
        with zipfile.ZipFile(data, "a", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("padding", " " * limits.WORKBOOK_BYTES)
        ((_, title),) = errors(load, data.getvalue(), "game.xlsx")
        assert title.endswith("unpacks to more than the limit of 10,000,000 bytes")

    def test_so_have_the_cells(self, load):
        found = errors(load, as_workbook(Cards=[{16_000: "x"}] * 130), "game.xlsx")
        assert found[0][1].endswith("more than the limit of 2,000,000 cells")

    def test_a_sheet_travels_in_saves_and_pickles(self, load, tmp_path):
        game = load(as_workbook(Cards=ROWS), "game.xlsx#Cards")
        write_save(Save.of(game, 1, ["play café"]), tmp_path / "save.yaml")
        (tmp_path / "game.xlsx").unlink()
        save = read_save(tmp_path / "save.yaml")
        assert not save.edited and cards(save.game()) == cards(pickle.loads(pickle.dumps(game))) == CARDS


@pytest.mark.slow
def test_the_rows_have_a_limit(load):
    found = errors(load, "name\n" + "a\n" * (limits.TABLE_ROWS + 1))
    assert found == [(20_002, "this table has more than the limit of 20,000 rows")]


def test_a_reload_reads_the_table_again_and_a_save_does_not(load, tmp_path):
    from rulesrun.saves.other_rules import under_edited_files

    write_save(Save.of(load("\tname\tpoints\t\n\tmill\t1\t\n", "cards.tsv"), 1), tmp_path / "save.yaml")
    (tmp_path / "cards.tsv").write_text("name\tpoints\nmill\t2")
    save = read_save(tmp_path / "save.yaml")
    assert [cards(game)["mill"][1] for game in (save.game(), under_edited_files(save))] == ["1", "2"]
    assert cards(rulesrun.load(tmp_path / "game.rules"))["mill"][1] == "2"


CELLS = st.text('ab1 ,;"\n\t', max_size=6)


@given(st.lists(st.tuples(CELLS, CELLS), max_size=4), st.sampled_from(",;\t|"))
def test_cells_are_read_as_they_were_written(rows, separator):
    source = Source("", as_csv([("x", "y"), *rows], delimiter=separator))
    _, read = header_and_rows(source, lambda row: (sum(cell.text in "xy" for cell in row.cells),))
    written = [{at: text.strip() for at, text in enumerate(row) if text.strip()} for row in rows]
    assert [{cell.column: cell.text for cell in row.cells} for row in read] == [row for row in written if row]


@given(st.lists(st.sampled_from([*',,,\n\n";(-', "mill", "wood", "2", " ", "1e9", "\x1b", "points", "é"])).map("".join))
def test_any_table_loads_or_has_a_mistake_with_a_place(text):
    texts = {"game": RULES.format(file="c.csv", attributes=ATTRIBUTES), "c.csv": "name,points,cost\n" + text}
    analysis = analyse(Bundle(texts, {"": {"game": "game"}, "game": {"c.csv": "c.csv"}}), "game")
    assert analysis.checked or {each.span.source.name for each in analysis.diagnostics} == {"c.csv"}


@pytest.mark.parametrize(("players", "copies"), [(2, 0), (3, 1), (5, 3)])
@pytest.mark.parametrize("heading", ["Players", "Copies"])
def test_copies_may_go_by_the_number_of_players(tmp_path, rules, heading, players, copies):
    (tmp_path / "cards.csv").write_text(f'Name,{heading}\nWell,"3+, 4+, 4+"\nMill,2+\n', encoding="utf-8")
    text = RULES.format(attributes="points: number = 0", file="cards.csv").replace("players 2", "players 2 to 5")
    assert rules(text, players=players).start(0).snapshot()["hand"] == ["well"] * copies + ["mill"]


def test_a_slash_sets_choices_apart(load):
    table = 'Name,Makes,After\nWell,"2 wood / wood, cut stone or Cut Stone",Well / Mill\nMill,Wood,\n'
    assert cards(load(table, attributes="makes: list of bag of Good, after: list of Card = []")) == {
        "well": (1, "[[2 of wood], [wood, cut_stone], [cut_stone]]", "[well, mill]"),
        "mill": (1, "[[wood]]", "[]"),
    }


def test_an_attribute_called_copies_is_warned_of(tmp_path, rules):
    (tmp_path / "cards.csv").write_text("Name,Copies\nWell,3\n", encoding="utf-8")
    game = rules(RULES.format(attributes="copies: number", file="cards.csv"))
    assert any("does not say how many pieces" in each.title for each in game.warnings)
