"""A game pickled by a release opens in every later one."""

import pickle
from pathlib import Path


def test_a_game_pickled_by_0_1_plays_as_it_did():
    game = pickle.loads((Path(__file__).parent / "release_0_1/pickles/finca.pickle").read_bytes())
    assert (game.players, game.options["cart_load"], game.recipe.variants) == (3, 7, ("wild_majority",))
    outcome = game.playout(5)
    assert (outcome.scores, outcome.winners, outcome.decisions) == ([47, 47, 49], [2], 152)


def test_a_game_pickled_by_0_2_brings_its_card_tables():
    game = pickle.loads((Path(__file__).parent / "release_0_2/pickles/glassworks.pickle").read_bytes())
    outcome = game.playout(5)
    assert (outcome.scores, outcome.winners, outcome.decisions) == ([9, 7, 16], [2], 111)
