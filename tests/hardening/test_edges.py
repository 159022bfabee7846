"""Rules at the edges of the language, each with its right outcome."""

import pytest

from rulesrun import RulesError
from tests.hardening.large_rules import game
from tests.hardening.outcomes import game_from


@pytest.mark.parametrize("value", ["min(who.score)", "count(parts(who.score))"])
def test_a_score_with_no_lines_is_pointed_at(value):
    with pytest.raises(RulesError, match="this is a number") as raised:
        game_from(game(f"n = {value}", components="who: Player or none"))
    assert raised.value.diagnostics[0].span.text == "who.score"


@pytest.mark.parametrize(
    ("flow", "action"),
    [
        ('say "{most + 1}"', "pick"),
        ('say "{abs(-most - 1)}"', "pick"),
        ('let over = most + most\nsay "{over}"', "pick"),
        ("as p1: choose pick", "pick(a in [most + 1])"),
    ],
)
def test_a_number_past_64_bits_never_reaches_a_player(flow, action):
    with pytest.raises(RulesError, match="past the limit of 9,223,372,036,854,775,807"):
        game_from(game(flow, components=f"most = {2**63 - 1}", actions=action)).start(0)


def test_a_state_that_is_a_piece_with_a_state_is_refused_at_its_line():
    components = ["piece Die(changing pips: 1..3): 1 of die", "piece Case(changing held: Die): 1 of case"]
    rules = game("move case from box to bin\nset held of bin to die(2)", components=[*components, "bin: bag of Case"])
    with pytest.raises(RulesError, match="cannot be a piece that has a state itself") as raised:
        game_from(rules)
    assert raised.value.diagnostics[0].span.text == "changing held: Die"


def test_a_number_outside_a_long_range_is_refused_with_a_reason():
    state = game_from(game("as p1: choose bid", actions="bid(amount in 1..20000)")).start(0)
    assert len(state.moves()) == 20_000 and "1 to 20000" in state.why_not("bid 0")


def test_none_among_the_choices_of_an_argument_is_refused():
    with pytest.raises(RulesError, match="none cannot be one of the choices") as raised:
        game_from(game("as p1: choose pick", actions="pick(a in [none, 1], b in [none, 1])"))
    assert [each.span.text for each in raised.value.diagnostics] == ["[none, 1]"] * 2


@pytest.mark.parametrize(
    ("move", "known"), [("move up to die(3)", []), ("if count(box, die) > 0: move die(3)", ["die(3)"])]
)
def test_the_last_piece_of_the_box_is_not_remembered_in_the_state_that_it_had_there(move, known):
    components = ["piece Die(changing pips: 1..3): 1 of die", "cup: bag of Die, hidden"]
    state = game_from(game(f"{move} from box to cup", components=components)).start(0)
    assert state.snapshot()["cup"] == ["die(3)"] and state.memory(0)["cup"]["known"] == known
