"""Worked examples, and the sheets of components."""

import re
from base64 import b64encode

import pytest

import rulesrun
from rulesrun.rulebook import document as d
from rulesrun.rulebook.book import rulebook
from rulesrun.rulebook.pages import as_html, as_markdown
from rulesrun.rulebook.sheets import sheets
from tests.rulesrun.rulebook.test_rulebook import Page, book, section

MARKET = """
    game "Market"
    players 2 to 3
    options:
        price = 2
    components:
        piece Coin: 400 of coin
        piece Card(points: number):
            ## Mind the <b>gap</b>.
            2 of bridge(3)
            1 of tower(5)
        piece Die(changing pips: 1..6): 2 of die
        market: bag of Card
        each Player:
            purse: bag of Coin
            town: bag of Card
    setup:
        move all Card to market
    flow:
        take turns once: choose buy, wait
    actions:
        buy(card in market):
            spend price of coin from me.purse to box because "you are too poor"
            move card from market to me.town
        wait
    scoring:
        town = sum(card.points for card in me.town)
        highest wins

    variant more:
        components:
            piece Card:
                4 of wall(1)

    ## Two coins buy <i>any</i> card.
    example "A purchase":
        given: p1.purse = [2 of coin]
        p1: buy tower
        p2 cannot: buy bridge saying "too poor"

    example "Not chosen":
        p1: wait

    ## A wall is for sale.
    example "A wall":
        with variant more
        p1 cannot: buy wall

    ## Cards score their points.
    example "A town":
        players 3
        given: p2.town = [bridge, tower]
        expect p2.score == 8
"""


def test_an_example_with_text_is_worked_under_its_action(rules):
    blocks = rulebook(rules(MARKET))
    markdown = as_markdown(blocks)
    buy = section(markdown, "Buy")
    told = [
        "Example: A purchase.",
        "Before:",
        "2 × coin",
        "Player 2 may not choose `buy bridge`: you are too poor.",
        "After:",
    ]
    assert sorted(told, key=buy.index) == told and "town tower" in buy.partition("After:")[2]
    assert "Not chosen" not in markdown and "A wall" not in markdown
    assert "(3 players.)" in section(markdown, "Scoring") and "| Total | 0 | 8 | 0 |" in section(markdown, "Scoring")
    page = Page(as_html(blocks))
    assert page.tags.count("figure") == 3 and "<i>any</i>" in page.words and "<b>gap" not in as_html(blocks)


def test_examples_follow_the_settings(rules):
    assert "Example: A wall." in as_markdown(rulebook(rules(MARKET, variants=["more"])))
    dearer = as_markdown(rulebook(rules(MARKET, options={"price": 3})))
    assert "A purchase" not in dearer and "Example: A town." in dearer


@pytest.mark.slow
def test_a_picture_shows_only_what_its_example_is_about():
    pictures = [block for block in d.unpacked(book("finca")) if isinstance(block, d.Picture)]
    walk, delivery = pictures[0].html, pictures[2].html
    assert 'class="board ring"' in walk and "arta" not in walk
    assert 'class="board ring"' not in delivery and "arta" in delivery and "campos" not in delivery


def cut_out(html):
    return [Page(each).words for each in re.findall(r'<div class="cut .*?(?=<div class="cut |</section>)', html)]


def test_sheets_have_every_copy_of_a_variant(rules):
    html = sheets(rules(MARKET, variants=["more"]))
    pieces = cut_out(html)
    assert [sum(name in each for each in pieces) for name in ("bridge", "tower", "wall", "coin")] == [2, 1, 4, 150]
    assert "Only 150 of the 400 are here" in html and "(more)" in html
    assert sum(set("⚀⚁⚂⚃⚄⚅") <= set(each) for each in pieces) == 2
    assert all("points 3" in each and "Mind the <b>gap</b>." in each for each in pieces if "bridge" in each)
    assert "<script" not in html and "<b>gap" not in html


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "pieces", "boards"), [("stowage", 30, 2), ("fenland", 72 + 14, 72), ("finca", 198 + 10, 1)]
)
def test_sheets_of_shapes_tiles_and_boards(name, pieces, boards):
    html = sheets(rulesrun.load(name))
    assert (len(cut_out(html)), html.count('class="board ')) == (pieces, boards)


def test_the_command_writes_sheets_only_as_a_page(cli, tmp_path):
    assert cli("rulebook", "tictactoe", "--components", "-o", "a.html").returncode == 0
    assert len(cut_out((tmp_path / "a.html").read_text(encoding="utf-8"))) == 10
    done = cli("rulebook", "tictactoe", "--components", "-o", "a.md")
    assert done.returncode == 2 and "ends in .html" in done.stderr and not (tmp_path / "a.md").exists()


def test_an_image_is_put_in_the_page_once(rules, tmp_path):
    image = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>'
    (tmp_path / "bridge.svg").write_bytes(image)
    html = sheets(rules(MARKET + '    display:\n        bridge: image "bridge.svg"\n        tower: image "none.png"\n'))
    assert html.count(b64encode(image).decode()) == 1 and html.count("<img") == 2


def test_pieces_that_lie_face_down_together_are_of_one_size(rules):
    html = sheets(
        rules(MARKET.replace("market: bag of Card", "market: bag of Card\n        deck: pile of Card or Coin, hidden"))
    )
    assert html.count('class="cut playing-card"') == 3 + 150
