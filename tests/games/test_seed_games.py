"""What the examples in the two files cannot say: totals, names that programs rely on, figures of random play."""

import re
from collections import Counter
from functools import cache

import pytest

import rulesrun
from rulesrun_dsl import syntax as s
from rulesrun_dsl.model import types as t
from rulesrun_dsl.parsing import parse_expression
from rulesrun_dsl.source import Source, Span
from rulesrun_interpreter.examples.runner import evaluate
from scripts import random_play_figures as figures
from tests.rulesrun.terminal.tables import match_of, screen
from tests.rulesrun.testing.helpers import edited, rules_alone, written

loaded = cache(rulesrun.load)
FRUITS = ["fig", "almond", "olive", "orange", "grape", "lemon"]
VILLAGES = [
    "alcudia",
    "andratx",
    "arta",
    "campos",
    "inca",
    "llucmajor",
    "palma",
    "santanyi",
    "son_severa",
    "villafranca",
]
FEARS = {
    "whale": "",
    "elephant": "mouse",
    "crocodile": "elephant",
    "polar_bear": "whale elephant",
    "lion": "elephant",
    "seal": "whale polar_bear",
    "fox": "elephant crocodile polar_bear lion",
    "perch": "whale crocodile polar_bear seal",
    "hedgehog": "fox",
    "fish": "whale crocodile seal perch",
    "mouse": "crocodile polar_bear lion seal fox hedgehog",
    "mosquito": "hedgehog fish mouse",
}


def value(game, text):
    return t.plain(*evaluate(game.start(0), parse_expression(Span(Source("", text), 0, len(text)))))


def copies(game, type):
    return {face.name: face.copies for face in game.program.piece_types[type].faces}


def test_the_42_orders_total_153_and_each_wants_what_its_name_says():
    game = loaded("finca", 2)
    held = copies(game, "Order")
    values = dict(zip(held, value(game, "[value(order) for order in Order]"), strict=True))
    assert (len(held), sum(held.values()), sum(values[name] * held[name] for name in held)) == (34, 42, 153)
    assert Counter(values[name] for name in Counter(held).elements()) == {1: 6, 2: 6, 3: 6, 4: 9, 5: 9, 6: 6}
    assert {name for name in held if held[name] == 3} == {"one_of_each", "any4", "any5", "any6"}
    pairs = "almond2_fig2 almond2_orange2 fig2_lemon2 grape2_olive2 grape2_orange2 lemon2_olive2"
    pairs += " almond3_grape2 fig3_olive2 grape3_lemon2 lemon3_orange2 olive3_almond2 orange3_fig2"
    wants = dict(zip(held, value(game, "[order.wants for order in Order]"), strict=True))
    for name in [*pairs.split(), *(f"{fruit}{count}" for fruit in FRUITS for count in (1, 2, 3))]:
        assert Counter(wants[name]) == {part[:-1]: int(part[-1]) for part in name.split("_")}
    assert wants["one_of_each"] == FRUITS and [values[f"any{count}"] for count in (4, 5, 6)] == [4, 5, 6]


def test_each_finca_tile_counts_what_its_name_says():
    game = loaded("finca", 2)
    counts = dict(zip(copies(game, "Finca"), value(game, "[tile.counts for tile in Finca]"), strict=True))
    names = [*FRUITS, "almond_fig", "grape_orange", "lemon_olive"]
    assert {name: set(each) for name, each in counts.items()} == {
        **{f"most_{name}": set(name.split("_")) for name in names},
        "most_any": set(),
    }


@pytest.mark.parametrize(("players", "carts", "farmers", "fincas"), [(2, 4, 5, 4), (3, 6, 4, 5), (4, 8, 3, 6)])
def test_finca_is_set_up_under_the_names_that_programs_rely_on(players, carts, farmers, fincas):
    game = loaded("finca", players)
    state, seats = game.start(1), [f"p{seat + 1}" for seat in range(players)]
    table = state.snapshot()
    assert Counter(table["supply"]) == dict.fromkeys(FRUITS, 18) and table["mill"] == ["cart"] * carts
    assert table["bonuses"] == ["bonus(7)", "bonus(6)", "bonus(5)", "bonus(4)"]
    assert list(table["blade"]) == list(table["farmers"]) == [str(sail) for sail in range(1, 13)]
    assert Counter(blade for (blade,) in table["blade"].values()) == {f"blade({fruit})": 2 for fruit in FRUITS}
    for zone, size in (("stack", 3), ("wanted", 1), ("finca", 1)):
        assert {village: len(held) for village, held in table[zone].items()} == dict.fromkeys(VILLAGES, size)
    for zone in ("fruit", "carts", "delivered", "fincas", "bonus"):
        assert table[zone] == {seat: [] for seat in seats}
    assert table["tiles"] == {seat: ["double_move", "gust", "large_cart", "one_less"] for seat in seats}
    assert state.view(0)["stack"]["arta"] == [None] * 3 and game.options["villages_to_finish"] == fincas
    for number in range(players * farmers):
        assert state.to_move == number % players
        state.apply("place 3")
    assert Counter(state.snapshot()["farmers"]["3"]) == {f"farmer({seat})": farmers for seat in seats}
    assert state.to_move == 0 and "walk 3" in map(str, state.moves())


def test_the_deck_allows_128_sets_and_827_pairs_beat():
    game = loaded("frankszoo", 4)
    assert copies(game, "Card") == dict.fromkeys(FEARS, 5) | {"mosquito": 4, "joker": 1}
    sets = [tuple(each) for each in value(game, "sets")]
    answers = value(game, "[answers(cards) for cards in sets]")
    found = {(tuple(higher), lower) for lower, each in zip(sets, answers, strict=True) for higher in each}
    assert (len(sets), len(set(sets)), len(found)) == (128, 128, 827)

    def beats(higher, lower):
        one, other = ("elephant" if "elephant" in cards else cards[0] for cards in (higher, lower))
        return (
            len(higher) == len(lower) + 1 if one == other else len(higher) == len(lower) and one in FEARS[other].split()
        )

    assert found == {(higher, lower) for higher in sets for lower in sets if beats(higher, lower)}


def test_franks_zoo_is_dealt_under_the_names_that_programs_rely_on():
    state = loaded("frankszoo", 4).start(1)
    table, view = state.snapshot(), state.view(1)
    assert table["table"] == [] and table["won"] == table["aside"] == {"p1": [], "p2": [], "p3": [], "p4": []}
    assert view["hand"] == {"p1": [None] * 15, "p2": table["hand"]["p2"], "p3": [None] * 15, "p4": [None] * 15}


@pytest.mark.parametrize(
    ("players", "pairs"), [(4, "13 24"), (5, "14 25"), (6, "14 25 36"), (7, "15 26 37")], ids=lambda each: str(each)
)
def test_seniors_and_juniors_are_paired_by_standing(players, pairs):
    state = loaded("frankszoo", players).start(1)
    while "keep" not in state.offered:
        state.apply(state.moves()[0])
    table = state.snapshot()
    rank = {seat: str(at + 1) for at, seat in enumerate(table["standing"])}
    found = [rank[table["partner"][seat]] + rank[seat] for seat in table["standing"] if table["junior"][seat]]
    assert found == pairs.split() and list(table["partner"].values()).count(None) == players % 2


@pytest.mark.parametrize(
    ("name", "options", "moves"),
    [
        (
            "finca",
            {"cart_load": 6, "large_cart_load": 10, "finca_points": 5, "unused_tile_points": 2}
            | {"fruit_per_kind": 18, "villages_to_finish": 6}
            | {"player_who_starts": "p1", "bonus_pile_from_top": [7, 6, 5, 4]},
            "place walk deliver double_move gust large_cart one_less also done",
        ),
        (
            "frankszoo",
            {"target": 19, "lone_bonus": 4, "cards_exchanged": 2, "mosquitoes_as_elephants": 1, "teams": True}
            | {"players_needed_at_target": 2, "points_per_won_lion": 1, "fewest_lions_that_score": 2}
            | {"cost_per_lion_in_hand": 1, "cost_of_no_hedgehog": 1},
            "play pass ask help refuse give keep set_aside",
        ),
    ],
)
def test_options_and_moves_have_their_names_and_each_option_and_variant_an_example(name, options, moves):
    game = loaded(name, 4)
    assert game.options == options and set(game.program.actions) == set(moves.split())
    file = next(iter(game.checked.stack.files.values()))
    lines = [line for node in file.body if isinstance(node, s.Example) for line in node.body]
    assert {line.target.span.text for line in lines if isinstance(line, s.WithOption)} == set(options)
    variants = game.checked.stack.variants.items()
    of_rules = {name for name, each in variants if {part.kind for part in each.body} - {"display", "translations"}}
    assert {line.name.text for line in lines if isinstance(line, s.WithVariant)} >= of_rules and len(of_rules) >= 3


@pytest.mark.parametrize(
    ("name", "players"), [(name, players) for name, rows in figures.REFERENCES.items() for players in rows]
)
def test_random_games_end_keep_their_pieces_and_agree_with_a_separate_implementation(name, players):
    found = list(figures.compared(name, loaded(name, players), 30 if name == "finca" else 6))
    assert len(found) >= 2 and all(figure.agrees for figure in found), found


def copy_with(tmp_path, name, old, new):
    return rulesrun.load(written(tmp_path, edited(rules_alone(name), old, new)), optimise=False)


def test_editing_a_number_changes_the_game_and_the_figures_show_it(tmp_path):
    changed = copy_with(tmp_path, "finca", "finca_points = 5", "finca_points = 15")
    assert {each.name: each.agrees for each in figures.compared("finca", changed, 20)} == {
        "decisions": True,
        "score": False,
    }


def test_editing_an_action_changes_the_game(tmp_path):
    line = "move sail.blade.fruit from supply to me.fruit"
    changed = copy_with(tmp_path, "finca", line, line.replace("move", "move 3 of"))
    for game, taken in ((loaded("finca", 2), 1), (changed, 3)):
        state = game.start(1)
        state.apply("place 1")
        assert len(state.snapshot()["fruit"]["p1"]) == taken


def test_editing_a_row_of_the_food_chain_changes_the_game(tmp_path):
    changed = copy_with(tmp_path, "frankszoo", "5 of lion([elephant])", "5 of lion([elephant, mouse])")
    for game, legal in ((loaded("frankszoo", 4), False), (changed, True)):
        state = next(each for each in map(game.start, range(50)) if holds(each, 0, "lion") and holds(each, 1, "mouse"))
        state.apply("play lion")
        assert (state.why_not("play mouse") is None) == legal


def holds(state, after_mover, card):
    return card in state.snapshot()["hand"][f"p{(state.to_move + after_mover) % 4 + 1}"]


@pytest.mark.parametrize("name", ["finca", "frankszoo"])
def test_a_game_s_own_variants_can_all_be_used_together(name):
    variants = list(loaded(name, 4).checked.stack.variants)
    assert len(variants) >= 4 and rulesrun.load(name, variants=variants).playout(1).over


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variants", "labels"),
    [
        ("mixed_wilds", {"any": "{} any fruit"}),
        ("both_wilds", {"any": "{} any fruit", "same": "{} alike"}),
        ("korean mixed_wilds", {"any": "아무 과일 {}개"}),
        ("both_wilds korean", {"any": "아무 과일 {}개", "same": "같은 종류 과일 {}개"}),
    ],
)
def test_a_wild_order_is_labelled_as_it_is_paid(variants, labels):
    game, found = rulesrun.load("finca", 2, variants=variants.split()), set()
    for seed in range(12):
        match = match_of(game, seed=seed)
        wanted = [order for (order,) in match.state.snapshot()["wanted"].values()]
        wilds = [(order[:-1], order[-1]) for order in wanted if re.fullmatch(r"(any|same)\d", order)]
        shown = re.findall(r"\d alike|\d any fruit|(?:아무|같은 종류) 과일 \d개", "\n".join(screen(match, 160, 50)))
        assert sorted(shown) == sorted(labels[sort].format(number) for sort, number in wilds)
        found |= {sort for sort, _ in wilds}
    assert found == set(labels) and not game.warnings


@pytest.mark.slow
@pytest.mark.parametrize(
    ("needed", "variants", "goal"),
    [(1, [], "ends when 1 reaches 19"), (3, [], "ends when 3 reach 19"), (3, ["korean"], "3명이 19점이 되면 끝")],
)
def test_the_table_says_how_many_must_reach_the_target(needed, variants, goal):
    game = rulesrun.load("frankszoo", 4, {"players_needed_at_target": needed}, variants=variants)
    assert screen(match_of(game))[0].endswith(goal)


@pytest.mark.slow
def test_with_a_mosquito_for_each_elephant_the_deck_allows_146_sets():
    sets = value(rulesrun.load("frankszoo", 4, variants=["mosquito_per_elephant"]), "sets")
    mixes = {(each.count("elephant"), each.count("mosquito")) for each in sets if "elephant" in each}
    assert mixes == {(real, brought) for real in range(1, 6) for brought in range(min(real, 4) + 1)}
    assert len(sets) == 146
