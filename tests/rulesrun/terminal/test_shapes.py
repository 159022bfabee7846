"""Shapes are drawn on the table and in the rulebook, and a placement is chosen cell by cell."""

from rulesrun.presentation.sight import Sight
from rulesrun.presentation.tabling import table_of
from rulesrun.rulebook.book import rulebook
from rulesrun.rulebook.pages import as_markdown
from rulesrun.terminal.choices import reached_by
from rulesrun.terminal.drawing.table import table_in_full
from tests.rulesrun.terminal.tables import match_of, scene, screen

TILES = """
    game "Tiles"
    players 2
    components:
        board Cell: grid of 4 by 4
        piece Tile(shape: shape of Cell):
            3 of ell("X. / XX")
            3 of bar("XXX")
            1 of dot("X")
        offer: row of Tile
        reserve: bag of Tile, hidden
        each Player: hand: bag of Tile, seen by owner
    setup:
        move [bar, ell] from box to offer
        move ell from box to reserve
        move [2 of bar] from box to p1.hand
        move dot from box to p2.hand
    flow:
        take turns once: choose lay
    actions:
        lay(tile in offer, spot in placements(tile.shape, Cell, turned))
"""


def shown(game, width=80):
    return "\n".join(screen(match_of(game), width, 40))


def test_shapes_are_drawn_with_no_display_where_the_viewer_sees_them(rules):
    text = shown(rules(TILES))
    assert "offer\nbar      ell\n██████   ██\n         ████\n" in text
    assert "Your hand\n2 bar\n██████\n" in text
    assert text.count("██") == 3 + 3 + 3, "the reserve and the other hand are not drawn"


def test_a_narrow_table_draws_the_first_shapes_and_look_draws_all(rules):
    game = rules(TILES + '    display:\n        Tile: explain "the shape is {shape}"\n')
    assert "offer (and 1 more)\nbar\nthe shape is XXX\n██████\n" in shown(game, 30)
    match = match_of(game)
    in_full = "\n".join(
        line.text for line in table_in_full(table_of(Sight(match.state, match.look, 0), in_full=True), 30)
    )
    assert "██████\nell\nthe shape is X. / XX\n██\n████\n" in in_full


def test_display_can_turn_the_drawing_off(rules):
    assert "█" not in shown(rules(TILES + "    display:\n        offer: as list\n        hand: as count\n"))


def test_rows_of_hexes_stand_half_a_cell_along(rules):
    assert "● ● ●    ●\n        ● ●\n" in shown(rules(TILES.replace("grid", "hex")))


def test_a_placement_is_chosen_cell_by_cell(rules):
    root = scene(match_of(rules(TILES))).question
    assert [each.word for each in reached_by(root, "lay bar b1").onward()] == ["a1", "c1", "d1", "b2", "b3"]
    assert reached_by(root, "lay bar b3 b1 b2").offer.move == "lay bar b1 b2 b3"


def test_the_rulebook_draws_each_shape(rules):
    assert "| ell | 3 | ■□ <br>■■ |" in as_markdown(rulebook(rules(TILES)))
