"""A game with no `display`: its cards, changes, previews, help and hints."""

import re
from itertools import islice

import pytest

import rulesrun
from rulesrun.presentation.explaining import about
from rulesrun.presentation.hints import hint
from rulesrun.presentation.previews import preview
from rulesrun.presentation.sight import Sight
from rulesrun.presentation.table import Board, Loose
from rulesrun.presentation.tabling import table_of
from tests.rulesrun.terminal.tables import at_each_prompt, match_of, run, scene, screen, shipped

DUEL = """
    game "Duel"
    players 2
    components:
        piece Spell(cost: number):
            ## Your rival loses 3 life.
            2 of fire_ball(2)
            1 of frost(1)
            3 of spark(4)
        deck: pile of Spell, hidden
        ## What may be cast.
        market: row of Spell
        storms = 0
        counter = 0
        each Player:
            life = 10
            hand: bag of Spell, seen by owner
    setup:
        move fire_ball from box to market
        move frost from box to market
        move all Spell from box to deck
        shuffle deck
        deal 1 from deck to each hand
    flow:
        take turns until count(deck) == 0: choose cast, draw, gamble, guess
    actions:
        cast(spell in market):
            move spell from market to box
            counter = 5
            for p in Player where p != me: p.life -= 3
            me.life -= spell.cost
            storms += 1
            counter = 0
        draw:
            me.life += 1
            deal 1 from deck to me.hand
        gamble:
            me.life -= 1
            me.life += random(1..2)
        guess:
            for p in Player where p != me:
                if spark in p.hand: me.life += 5
    scoring:
        health = me.life
        highest wins
"""


def sight(match):
    return Sight(match.state, match.look, 0)


def story(match):
    return [line.text.text for line in scene(match).story]


def test_face_up_cards_show_their_attributes_and_text(rules):
    lines = [line.split() for line in screen(match_of(rules(DUEL)), 100, 40)]
    assert ["spell", "cost"] in lines and ["fire_ball", "2", "Your", "rival", "loses", "3", "life."] in lines


@pytest.mark.parametrize(("height", "mark"), [(15, "(`look` explains 3 more pieces)"), (13, "(more in `look`)")])
def test_a_key_that_is_cut_says_so(rules, height, mark):
    assert mark in "\n".join(screen(match_of(rules(DUEL)), 60, height))


def test_changes_are_told_by_where_they_end(rules):
    match = match_of(rules(DUEL), "cast frost", "cast fire_ball")
    assert [line for line in story(match) if "market" not in line] == [
        "You: cast frost.",
        "Bot loses 3 life.",
        "You lose 1 life.",
        "Bot: cast fire_ball.",
        "You lose 3 life.",
        "Bot loses 2 life.",
        "Changed: storms 0 → 2.",
    ]


def test_a_change_starts_from_before_the_story(rules):
    match = match_of(rules(DUEL), "cast frost", "gamble", "cast fire_ball")
    assert story(match)[-1] == "Changed: storms 1 → 2."


def test_a_preview_goes_as_far_as_the_seat_can_know(rules):
    for seed in range(4):
        seen = sight(match_of(rules(DUEL), seed=seed))
        assert preview(seen, "cast frost").text.endswith("Bot loses 3 life; you lose 1 life; storms 0 → 1; …")
        assert preview(seen, "draw").text == "draw 1 spell, gain 1 life"
        assert preview(seen, "gamble").text == "lose 1 life; …"
        assert preview(seen, "guess").text == ""


def test_previews_stand_beside_the_moves_where_there_is_room():
    match = match_of(shipped("finca"), *["place 6", "place 1"] * 5)
    fruit = match.state.view(0)["blade"]["11"][0][6:-1]
    assert any(re.search(f"walk 6: +to 11, take 1 {fruit} and 1 cart", line) for line in screen(match, 100, 40))


@pytest.mark.parametrize(
    ("word", "answer"),
    [
        ("Fire Ball", "fire_ball is a spell; there are 2. Your rival loses 3 life. Its cost is 2."),
        ("2:frost", "frost is a spell; there is only one. Its cost is 1."),
        ("market", "market is a row of spells. What may be cast. Now: 1:fire_ball 2:frost."),
        ("deck", "deck is a pile of spells. Nobody sees what is in it. Now: 2 (has spark)."),
        ("life", "life is a number. Each player has one. Yours now: 10."),
        ("spells", "A spell is one of fire_ball, frost or spark."),
        ("cost", "cost is fixed for each spell."),
        ("bot", "Bot sits in seat 2. Now: life 10; hand 1."),
        ("score", "The score is a player's points for health. The highest score wins."),
    ],
)
def test_help_answers_in_sentences(rules, word, answer):
    assert [line.text for line in about(sight(match_of(rules(DUEL))), word)] == [answer]


@pytest.mark.parametrize("name", rulesrun.shipped_games())
def test_every_name_on_the_table_can_be_asked_about(name):
    match = match_of(shipped(name))
    list(islice(at_each_prompt(match), 4))
    seen, names = sight(match), set()
    for table in (table_of(seen), table_of(seen, tight=True)):
        boards = [each for part in table.sections if isinstance(part, Board) for each in (part, *part.layers)]
        contents = [*table.header, *(each for player in table.players for each in player.contents)]
        contents += [each for part in table.sections if isinstance(part, Loose) for each in part.contents]
        contents += [each for board in boards for place in board.places[:9] for each in place.contents]
        names |= {each.item.heading.text for each in contents} | {board.heading.text for board in boards}
        names |= {place.thing.symbol.text for board in boards for place in board.places[:9]}
        names |= {piece.thing.symbol.text for each in contents for piece in each.pieces if piece.thing}
    assert [each for each in names if each.strip() and not about(seen, each)] == []


@pytest.mark.slow
@pytest.mark.parametrize("line", ["cast fire ball", "cast 1", "cast 1:fire_ball", "cast FB"])
def test_a_piece_is_typed_as_the_table_shows_it(tmp_path, line):
    path = tmp_path / "duel.rules"
    path.write_text(re.sub("(?m)^    ", "", DUEL) + 'display:\n    fire_ball: symbol "FB"\n', encoding="utf-8")
    assert "You: cast fire_ball." in run("play", path, "--seats", "human,random", "--seed", 1, typed=[line]).out


@pytest.mark.slow
def test_a_hint_has_a_reason_and_a_runner_up():
    match = match_of(shipped("tictactoe"), "put a1", "put b2", "put c3", "put b1")
    advice = hint(sight(match))
    best, second = map(
        int, re.search(r"it did better in trial games, (\d+) against (\d+)", advice.lines[2].text).groups()
    )
    assert advice.move == "put b3" and advice.runner_up in map(str, match.state.moves()) and best > second
    assert advice.runner_up != advice.move and advice.lines[1].text == f"Runner-up: {advice.runner_up}"


@pytest.mark.slow
def test_a_hint_says_that_a_move_wins():
    advice = hint(sight(match_of(shipped("tictactoe"), "put a1", "put b2", "put a2", "put b1")))
    assert advice.lines[0].text == "Hint: put a3  You win"


@pytest.mark.parametrize(("gains", "told"), [(1, "You gain 1 life."), (2, "You gain 1 life and 2 life.")])
def test_what_a_moves_own_words_have_said_is_not_told_again(rules, gains, told):
    text = DUEL.replace("me.life += 1\n            deal 1 from deck to me.hand", f"me.life += {gains}")
    match = match_of(rules(text + '    display:\n        draw: told "gains 1 life"\n'), "draw", "cast frost")
    assert story(match)[0] == told
