"""Finca and Frank's Zoo, as shipped, play as their released files do: alone, and under variants of those files."""

import random
import re
from pathlib import Path

import pytest

import rulesrun
from tests.docs.test_pages import blocks_of
from tests.rulesrun.terminal.tables import match_of
from tests.rulesrun.testing.helpers import written

ROOT = Path(__file__).parents[2]
RELEASED = Path(__file__).parent / "release_0_1" / "games"
MOST_DECISIONS = 700

# What a designer could have written against the release: the game, the variant's text, and variants to go under it.
HOUSE_RULES = {
    "no finca tiles": (
        "finca",
        """
        terms:
            remove claim
            remove weight
        triggers:
            replace next_order: at end of turn in harvest:
                for village in Village where village.wanted == none and village.finca != none:
                    built += 1
                    move village.finca to box
        """,
        [],
    ),
    "other bonus tiles and another first player": (
        "finca",
        """
        components:
            replace piece Bonus(points: 1..9): 2 of each
        setup:
            move bonus(9) from box to bonuses
        flow:
            replace phase placing:
                take turns from p2 until count(box, Farmer) == 0: choose place
        """,
        [],
    ),
    "one order a load, with mixed wilds": (
        "finca",
        """
        components:
            piece Order:
                replace 5 of any4(alike = 3)
        terms:
            replace step fill(village, cost, load):
                spend cost from me.fruit to supply
                move village.wanted to me.delivered
        actions:
            remove one_less
            replace deliver(village in open_villages, kind in ways_to_pay(village.wanted) when wild(village.wanted)):
                fill(village, price(village.wanted, kind), cart_load)
        """,
        ["mixed_wilds"],
    ),
    "places alone, for three hands": (
        "frankszoo",
        """
        options:
            remove target
            remove lone_bonus
        terms:
            remove place_points
            remove taken
        replace flow:
            repeat 3 times:
                phase round:
                    finished = []
                    move all Card to box
                    deal all from box to each hand
                    phase tricks:
                        take turns until count(finished) > 0:
                            if me == holder: take_trick
                            choose turn
        triggers:
            replace score_hand: at end of round: award 1 to finished for place
        scoring:
            remove partner
            remove lions
            remove hedgehogs
        """,
        [],
    ),
    "another deck, with no lion or hedgehog": (
        "frankszoo",
        """
        components:
            replace piece Card(fears: bag of Card = []):
                8 of elephant([mouse])
                8 of mouse([mosquito])
                4 of mosquito([elephant])
                1 of joker
        triggers:
            replace score_hand: at end of round:
                finished += [p in Player where p not in finished]
                for p in finished: award place_points(p) to p for place
        """,
        [],
    ),
    "the terms and steps that scoring and going out rest on": (
        "frankszoo",
        """
        terms:
            replace place_points(player) = 9 - position(player, finished)
            replace taken(player, kind) = 2 * count(player.won, kind)
            replace partnerships = count(standing) > 0 and first(standing) != p1
            replace step lay(player):
                move table to beaten
                move offer to table
                holder = player
                if count(me.hand) <= 2 and me not in finished: finished += me
        """,
        [],
    ),
}
LIKELY_NAMES = {
    "finca": """first_player start_player starting_player starter first_seat who_starts bonus_points bonus_values
        bonus_tiles top_bonus mixed any_fruit same_kind one_kind mixed4 same4 refill restock award_finca turn_up
        points shown""",
    "frankszoo": """lion_points lion_bonus lion_penalty lion_score points_per_lion lions_needed min_lions
        hedgehog_points hedgehog_penalty hedgehog_score no_hedgehog_penalty partner_points team_points score_lions
        players_at_target players_to_finish game_over game_ends hand_over round_over go_out goes_out is_out lions""",
}


def course(game, seed):
    """Each position with its moves, what each seat is told, the scores, and a playout."""
    state, picker, seen = game.start(seed), random.Random(seed), []
    while not state.over and state.decisions < MOST_DECISIONS:
        moves = state.moves()
        seen.append((state.to_move, list(map(str, moves)), state.snapshot()))
        state.apply(picker.choice(moves))
    logs = [state.log(seat) for seat in range(len(state.scores))]
    outcome = game.playout(seed)
    return [*seen, state.snapshot(), *logs, state.breakdown(), outcome.decisions, outcome.scores, outcome.winners]


def assert_plays_as_released(name, players, variants=(), seeds=(1,)):
    shipped, released = (
        rulesrun.load(file, players, variants=list(map(str, variants))) for file in (name, RELEASED / f"{name}.rules")
    )
    for seed in seeds:
        for now, then in zip(course(shipped, seed), course(released, seed), strict=True):
            assert (but_for_korean(now, then) if "korean" in variants else now) == then


def but_for_korean(now, then):
    """What the rules `say` is now translated too. Each such line of a log must stand where its original did."""
    if not isinstance(now, list):
        return now
    return [old if re.search("[가-힣]", str(new)) else new for new, old in zip(now, then, strict=True)]


def variant_files(texts):
    """Those of the named texts that are variants of a seed game, each with its game."""
    headers = {name: re.search(r'^variant ".*" of (finca|frankszoo)$', text, re.M) for name, text in texts.items()}
    return [pytest.param(name, header[1], id=Path(name).stem) for name, header in headers.items() if header]


EXAMPLES = {path: path.read_text(encoding="utf-8") for path in sorted((ROOT / "examples").rglob("*.rules"))}
PAGE = list(blocks_of(ROOT / "docs/changing/variants.md"))[-1].files

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("name", "players"), [*(("finca", n) for n in (2, 3, 4)), *(("frankszoo", n) for n in (4, 5, 6, 7))]
)
def test_the_defaults(name, players):
    assert_plays_as_released(name, players, seeds=(1, 2, 3))


@pytest.mark.parametrize(
    ("name", "variants"),
    [
        ("finca", "mixed_wilds wild_majority korean"),
        ("finca", "no_action_tiles"),
        ("frankszoo", "whale_fears_mosquito lowest_leads last_trick_void korean"),
    ],
)
def test_the_released_variants(name, variants):
    assert_plays_as_released(name, 4, variants.split())


@pytest.mark.parametrize(("path", "name"), variant_files(EXAMPLES))
def test_the_example_variants(path, name):
    assert_plays_as_released(name, 3 if name == "finca" else 5, [path])


def test_the_variants_of_the_guide(tmp_path):
    files = [written(tmp_path, PAGE[name], name) for name in ("market_day.rules", "calm.rules", "wagons.rules")]
    assert_plays_as_released("finca", 2, files)


@pytest.mark.parametrize(("name", "text", "under"), HOUSE_RULES.values(), ids=HOUSE_RULES)
def test_a_variant_that_replaces_or_removes_released_names_has_its_whole_effect(name, text, under, tmp_path):
    path = written(tmp_path, f'        variant "House" of {name}{text}')
    assert_plays_as_released(name, 3 if name == "finca" else 5, [*under, path])


@pytest.mark.parametrize("name", LIKELY_NAMES)
def test_a_variant_may_add_the_names_that_a_designer_would_pick(name, tmp_path):
    added = dict.fromkeys(LIKELY_NAMES[name].split(), 3)
    text = f'variant "Names" of {name}\noptions:\n' + "".join(f"    {each} = 3\n" for each in added)
    assert rulesrun.load(written(tmp_path, text)).options.items() >= added.items()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "players"), [("finca", 3), ("frankszoo", 5)])
def test_the_released_korean_labels_are_still_typed(name, players):
    old, new = (
        match_of(rulesrun.load(game, players, variants=["korean"])) for game in (RELEASED / f"{name}.rules", name)
    )
    actions = set()
    state, picker = new.state.copy(), random.Random(1)
    while not state.over:
        for move in {move.action: move for move in state.moves()}.values():
            assert state.parse(move.spelt(old.look.words), new.look.words) == move
            actions.add(move.action)
        state.apply(picker.choice(state.moves()))
    assert actions == set(new.game.program.actions)
