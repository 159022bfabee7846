import re

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

from rulesrun.presentation.ink import ink
from rulesrun.presentation.second_person import plural_verbs
from rulesrun.terminal.match import Match
from rulesrun.terminal.paint import Painter
from rulesrun.terminal.scenes import composed
from tests.rulesrun.terminal.tables import match_of, scene, screen, shipped

BARE = """
    game "Bare"
    players 2
    components:
        piece Gem: 6 each of ruby, jade
        board Town(size: number = 0):
            york(3) joins leeds
            leeds(2)
        board Cell: grid of 2 by 2
        stock: pile of Gem, hidden
        each Town: stall: bag of Gem
        each Player:
            purse: bag of Gem, seen by owner, count hidden
            each Cell: plot: slot of Gem
    setup:
        move all Gem to stock
        deal 2 from stock to each purse
    flow:
        take turns until count(stock) == 0: choose sell, plant, give
    actions:
        sell(town in Town):
            deal 1 from stock to town.stall
        plant(cell in Cell where me.plot[cell] == none):
            deal 1 from stock to me.plot[cell]
        give(secret gem in me.purse):
            move gem from me.purse to stock
"""


def story(match):
    return [line.text.text for line in scene(match).story]


def test_a_game_with_no_display_shows_every_component(rules):
    text = "\n".join(screen(match_of(rules(BARE), "plant b2", "sell leeds"), 80, 40))
    for expected in (
        "town   stall  size  joins",
        "york   ·         3  leeds",
        "stock 6",
        "Your purse: 2 ",
        "Bot      ?",
    ):
        assert " ".join(expected.split()) in " ".join(text.split()), text
    assert text.count(" a ") >= 2


def test_a_secret_argument_is_told_only_to_its_player(rules):
    match = match_of(rules(BARE), "sell york")
    match.play(match.state.moves()[-1])
    assert story(match)[-1] == "Bot: give (in secret), moves 1 gem to the stock."


def test_a_walk_is_one_sentence_and_the_player_is_you():
    match = match_of(shipped("finca"), *["place 6", "place 1"] * 5, "walk 6", "walk 1")
    fruit = {sail: held[0][6:-1] for sail, held in match.state.view(0)["blade"].items()}
    assert story(match) == [
        f"You walk from 6 to 11, take 1 {fruit['11']} and 1 cart.",
        f"Bot walks from 1 to 6, takes 5 {fruit['6']}.",
    ]


def test_a_trigger_is_told_in_its_own_words():
    match = match_of(shipped("finca"), *["place 1", "place 1"] * 5, "gust 1 1")
    assert any(line.startswith("The supply is short of ") for line in story(match))


@pytest.mark.parametrize(
    ("third", "second"),
    [
        (" is out.", " are out."),
        ("passes", "pass"),
        (" rolls a 1, and loses 5.", " roll a 1, and lose 5."),
        (" tries, and points are lost", " try, and points are lost"),
        (" has 2 aces and kings", " have 2 aces and kings"),
    ],
)
def test_verbs_follow_you(third, second):
    assert plural_verbs(ink(third)).text == second


def test_labels_and_names_from_a_stranger_stay_text(rules):
    game = rules(BARE + '    display:\n        stock: label "[bold]x[/]"\n')
    save = evolve(match_of(game).save, names=("\x1b[2J[red]", "\x9b\u202e"))
    painted = Painter().painted(composed(scene(Match(game, save, save.states(game))), [], 80, 40))
    assert not any(code in painted for code in ("\x1b[2J", "\x9b", "\u202e"))
    text = re.sub("\x1b\\[[0-9;]*m", "", painted)
    assert "[bold]x[/]" in text and "[red]" in text


def test_a_value_that_cannot_be_worked_out_leaves_its_phrase_out(rules):
    notes = '    display:\n        note n: text "a[ {1 / count(york.stall)}][ {count(leeds.stall)} b][{yes} c] [d]"\n'
    assert "n a c [d]" in "\n".join(screen(match_of(rules(BARE + notes))))
    assert "n a 1 1 b c [d]" in "\n".join(screen(match_of(rules(BARE + notes), "sell york", "sell leeds")))


@given(st.text("ab 한é\u0301", max_size=60), st.integers(4, 30))
def test_wrapping_keeps_every_letter_within_the_width(text, width):
    lines = ink(text).wrapped(width, 1)
    assert all(line.width <= width for line in lines)
    assert "".join(line.text for line in lines).replace(" ", "") == text.replace(" ", "")
