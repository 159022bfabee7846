"""Faults that other engines have had, where no test of one area already rules them out."""

import pytest
from attrs import evolve

import rulesrun
from rulesrun import Game, RulesError
from rulesrun_dsl import syntax as s
from rulesrun_dsl.compiler import compile_rules
from rulesrun_dsl.parsing import parse_file
from rulesrun_dsl.source import Source
from rulesrun_interpreter.examples.runner import run_example
from tests.hardening.large_rules import game
from tests.hardening.outcomes import game_from

CARDS = ['piece Card(v: 1..8): 1 of each named "c{v}"', "deck: pile of Card, hidden", "hand: bag of Card"]


def test_a_card_cannot_be_followed_through_a_shuffle():
    """Whatever their order was, one seed shuffles the same cards into the same pile."""
    states = [
        game_from(game(f"move {cards} from box to deck\nshuffle deck", components=CARDS)).start(3)
        for cards in ("Card", "reversed(Card)")
    ]
    assert states[0].snapshot() == states[1].snapshot() and states[0].memory(1) == states[1].memory(1)
    assert states[0].memory(1)["deck"]["positions"] == [None] * 8


def test_pieces_that_are_alike_leave_no_trace_of_which_one_moved():
    rules = game(
        "move 3 of coin from box to line\nas p1: choose take",
        components=["piece Coin: 3 of coin", "line: row of Coin", "purse: bag of Coin"],
        actions=["take(at in 1..3): move line[at] to purse"],
    )
    states = [game_from(rules).start(1) for _ in range(3)]
    for at, state in enumerate(states, 1):
        state.apply(f"take {at}")
    assert states[0].slots == states[1].slots == states[2].slots


def test_a_seed_gives_this_game_in_every_python():
    rules = game(
        "move Card from box to deck\nshuffle deck\ndeal 2 from box to cup\nroll cup\nn = random(1..1000)",
        components=[*CARDS, "piece Die(changing pips: 1..6): 2 of die", "cup: row of Die"],
    )
    state = game_from(rules).start(2024)
    seen = state.snapshot()
    assert (" ".join(seen["deck"]), seen["cup"], seen["n"]) == ("c5 c1 c3 c2 c8 c6 c4 c7", ["die(2)", "die(3)"], 462)
    assert " ".join(state.sample(0, 7).snapshot()["deck"]) == "c6 c7 c5 c4 c8 c2 c3 c1"


@pytest.mark.parametrize(("out", "movers"), [("p2", [0, 2, 0]), ("[p1, p2]", [2, 2, 2]), ("Player", [])])
def test_turns_pass_over_those_who_are_out_and_stop_when_all_are(out, movers):
    flow = f"eliminate {out}\ntake turns until n == 3:\n n += 1\n choose wait\nend game"
    state, moved = game_from(game(flow, players=3)).start(1), []
    while not state.over:
        moved.append(state.to_move)
        state.apply("wait")
    assert moved == movers


def test_pieces_that_are_alike_make_one_move():
    rules = game(
        "move Coin from box to purse\nmove 59 of gold from box to purse\nas p1: choose pay",
        components=["piece Coin: 60 each of gold, tin", "purse: bag of Coin"],
        actions=["pay(coins in parts(purse, 30))"],
    )
    assert [move.arguments["coins"].count("gold") for move in game_from(rules).start(1).moves()] == [30, 29]


@pytest.mark.parametrize("arguments", ["a in 1..400, b in 1..400", "some in parts(hand)"])
def test_too_many_moves_are_reported_at_their_action(arguments):
    rules = game(
        "move Card from box to hand\nas p1: choose wait, offer",
        components=["piece Card(v: 1..20): 1 of each", "hand: bag of Card"],
        actions=[f"offer({arguments})"],
    )
    with pytest.raises(RulesError, match=r"(?s)limit of 100,000.*offer"):
        game_from(rules).start(1)


def settings_of_shipped_games():
    for name, path in rulesrun.shipped_games().items():
        file = parse_file(Source(str(path), path.read_text(encoding="utf-8")))[0]
        examples = [node for node in file.body if isinstance(node, s.Example)]
        for node in file.body:
            if isinstance(node, s.Section) and node.kind == "options":
                settings = [option.name.text for option in node.body]
            else:
                kinds = {getattr(each, "kind", "") for each in node.body} if isinstance(node, s.Variant) else set()
                settings = [node.name.text] if kinds - {"display", "translations"} else []
            yield from (pytest.param(name, each, examples, id=f"{name}-{each}") for each in settings)


def sets(line, setting):
    named = line.name if isinstance(line, s.WithVariant) else line.target if isinstance(line, s.WithOption) else None
    return named is not None and named.span.text == setting


@pytest.mark.parametrize(("name", "setting", "examples"), list(settings_of_shipped_games()))
def test_an_example_shows_that_each_shipped_option_and_variant_changes_the_game(name, setting, examples):
    """The example passes, as another test holds, and must fail without its `with` line."""

    def load(players, options, variants):
        return Game(compile_rules(rulesrun.loading.disk(), name, players, options, variants), optimise=False)

    without = [
        evolve(example, body=tuple(line for line in example.body if not sets(line, setting)))
        for example in examples
        if any(sets(line, setting) for line in example.body)
    ]
    assert without, "no example sets it"
    assert any(run_example(example, load).failures for example in without), "its examples pass without it"
