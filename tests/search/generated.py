"""All the checks of the native search, for rules that may be anything."""

from collections import Counter
from random import Random

from rulesrun import Game, RulesError
from rulesrun.testing.random_games import Probe, play_at_random
from rulesrun.testing.secrets import check_secrets
from tests.hardening.invariants import LONGEST, hold_samples, unless_the_rules_fail
from tests.hardening.outcomes import checked_text
from tests.search.checks import hold_batch, hold_memories, native_samples


def hold_search(text):
    try:
        game = Game(checked_text(text))
    except RulesError:
        return Counter(refused=1)
    seen = Counter(loaded=1)
    if game.has_secrets:
        seen["memories"] = hold_memories(game)
        seen["samples"] = hold_native_samples(game)
    leaning = f"-{game.uses.names[-1]}" if game.uses.names else ""
    seats = ["mcts:12", f"random{leaning}", f"mcts:5{leaning}"]
    seen["native games"] = hold_batch(game, [seats[seat % 3] for seat in range(game.players)], 3, LONGEST)
    return seen


def hold_native_samples(game, seed=0, every=4):
    """They are held to all that Python's are, at some decisions of a random game. Gives their number."""
    played, random, followed = play_at_random(game, seed, LONGEST, narrating=True), Random(seed), {}
    with native_samples() as made:
        state = played.last and game.start(seed)
        for number in range(played.last.decisions if state else 0):
            probe = Probe(state.copy(), played.moves[number:], {}, random, 1, followed)
            for seat in range(game.players):
                probe.origins(seat)
            for check in (hold_samples, check_secrets) if number % every == 0 else ():
                unless_the_rules_fail(check, probe)
            state.apply(played.moves[number])
    return made["samples"]
