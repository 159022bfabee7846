"""Finca and Frank's Zoo in a window of 80 by 24."""

import random
import re
from itertools import islice

import pytest

from rulesrun.bots import decide, make_bot
from rulesrun.presentation.explaining import about
from rulesrun.presentation.narration import story_of
from rulesrun.presentation.sight import Sight
from rulesrun.terminal.explaining import rules
from tests.rulesrun.terminal.tables import at_each_prompt, match_of, run, screen, shipped

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("players", [2, 4])
def test_finca_shows_the_supply_the_leads_and_what_is_won(players):
    match, fincas = match_of(shipped("finca", players)), 0
    for _ in islice(at_each_prompt(match), 0, None, 6):
        text, view = "\n".join(screen(match)), match.state.view(0)
        assert f"supply {view['supply'].count('fig')} fig" in text and " lead" in text and "more in `look`" not in text
        fincas = sum(map(len, view["fincas"].values()))
        assert bool(re.search("fincas +(bonus +)?score", text)) == bool(fincas)
    assert fincas


def played_until(match, is_wanted):
    chance = random.Random(1)
    while True:
        match.play(move := chance.choice(match.state.moves()))
        if is_wanted(move, match.state):
            return match


def told(match, seat, decisions):
    return story_of(Sight(match.state, match.look, seat, match.state.decisions - decisions))


def test_a_trick_is_one_line():
    match = played_until(match_of(shipped("frankszoo")), lambda _, state: any(state.view(0)["won"].values()))
    [trick] = told(match, 0, match.state.decisions)
    sets = [move for move in match.moves if move != "pass"]
    assert re.fullmatch(r"((You|Bot \d): [^:.]+( → |\. ))+(You take|Bot \d takes) the trick\.", trick.text.text)
    assert trick.text.text.count(":") == len(sets) > 1


def test_a_refused_request_is_taken_back():
    match = played_until(match_of(shipped("frankszoo")), lambda move, _: move.action == "refuse")
    for decisions in (1, 2):
        assert re.search(r"takes? back ", " ".join(each.text.text for each in told(match, 0, decisions)))


def test_the_hand_is_numbered_and_the_food_chain_is_shown():
    match = played_until(match_of(shipped("frankszoo", 7)), lambda _, state: any(state.scores))
    text = "\n".join(screen(next(islice(at_each_prompt(match), 2, None))))
    assert "hand 2" in text and re.search("mosquito:(hedge)?hog fish mouse", text)


def test_in_a_pipe_a_hand_ends_with_its_scores_before_the_next_deal_and_does_not_wait():
    seats, moves = ("--seats", "human,random,random,random", "--seed", 1), []
    state = shipped("frankszoo").start(1)
    while not any(state.scores) or state.to_move != 0:
        move = decide(make_bot("random"), state, 1)
        moves += [str(move)] * (state.to_move == 0)
        state.apply(move)
    out = run("frankszoo", *seats, typed=[*moves, state.moves()[0]]).out
    before, after = out.split("End of hand 1\n")
    table, _, rest = after.partition("\n\n")
    assert table.splitlines()[-1].split() == ["total", *map(str, state.scores)]
    assert "hand 2" not in before and "hand 2" in rest and "No:" not in out and f"> {state.moves()[0]}\n" in rest


def test_help_and_rules_explain_the_joker_and_the_mosquito():
    match = match_of(shipped("frankszoo"))
    sight = Sight(match.state, match.look, 0)
    for name, words in (("joker", "never played alone"), ("mosquito", "another elephant")):
        assert words in about(sight, name)[0].text and any(words in line.text for line in rules(sight))
