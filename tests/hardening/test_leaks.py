"""Rules written to get a secret past the checker. Each is refused, or tells the onlooker nothing."""

import textwrap

import pytest

from rulesrun import RulesError
from tests.hardening.outcomes import game_from

GAME = """\
game "Leaks"
players 2
components:
    piece Card(value: 1..6): 1 of each named "c{{value}}"
    piece Coin(worth: 1..3): 1 of each named "coin{{worth}}"
    piece Die(changing pips: 1..6): 2 of die
    deck: pile of Card, hidden
    vault: bag of Card, hidden
    coins: row of Coin, hidden
    pouch: bag of Coin, hidden
    tray: bag of Die
    cup: bag of Die, hidden
    each Player:
        hand: bag of Card, seen by owner
    pot = 0
setup:
    move [coin1, coin2, coin3] from box to coins
    move all Card from box to deck
    shuffle deck
flow:
{flow}
    as p1: choose wait
actions:
    wait
{more}
"""


def game_with(flow, more=""):
    return game_from(GAME.format(flow=textwrap.indent(textwrap.dedent(flow), "    "), more=textwrap.dedent(more)))


def actions(text):
    return "actions extra:\n" + textwrap.indent(textwrap.dedent(text), "    ")


REFUSED = {
    "a variable": ("pot = top(deck).value", ""),
    "a message": ('say "{deck}"', ""),
    "a local": ("let card = top(deck)\npot = card.value", ""),
    "a term": ("pot = peek", "terms:\n    peek = top(deck).value"),
    "a step's zone": ("tell(deck)", 'terms:\n    step tell(zone): say "{zone}"'),
    "a score": ("pot = p1.score", "scoring:\n    held = top(deck).value\n    highest wins"),
    "a sorted list": ('say "{[n in 1..6 by most n == top(deck).value]}"', ""),
    "the length of a query": ("pot = count(card in deck while card.value < 3)", ""),
    "the box by face": ("pot = count(box, c1)", ""),
    "a guard": ("as p2: choose guess", actions("guess: require top(deck) == c1")),
    "a reason": ("as p2: choose guess", actions('guess: require pot > 0 because "{top(deck)}"')),
    "a choice of reasons": (
        "as p2: choose guess",
        actions('guess: require pot > 0 because "a" if top(deck) == c1 else "b"'),
    ),
    "a domain": ("as p2: choose guess", actions("guess(card in p1.hand)")),
    "a spend": ("as p2: choose guess", actions("guess: spend c1 from vault to me.hand")),
    "can": ("if yes: pot = 1 if p1 can lay else 0", actions("lay: require c1 in me.hand")),
    "the position that is moved": ("as p1: choose pick", actions("pick(secret n in 1..2): move coins[n] to pouch")),
    "the position that is looked at": ("as p1: choose pick", actions("pick(secret n in 1..2): show coins[n] to me")),
    "a card moved at a secret position": ("move coins[1 + top(deck).value % 3] to pouch", ""),
    "a card looked at, at a secret position": ("show coins[1 + top(deck).value % 3] to p1", ""),
    "a hint": ("point out card in deck where card == top(deck)", ""),
    "a secret argument": ("as p1: choose bid", actions("bid(secret n in 1..3): pot = n")),
    "a secret argument, before": (
        "as p1: choose bid",
        actions("bid(secret n in 1..3)") + "\ntriggers:\n    peek: before bid: pot = n",
    ),
    "a secret argument, after": (
        "as p1: choose bid",
        actions("bid(secret n in 1..3)") + "\ntriggers:\n    peek: after bid: pot = n",
    ),
    "a piece that enters": (
        "deal 1 from deck to vault",
        "triggers:\n    peek: when card enters vault: pot = card.value",
    ),
    "a local kept over a decision": ("let card = top(deck)\nas p1: choose wait\nmove card from deck to vault", ""),
    "shown to one player": ("show deck to p1\npot = top(deck).value", ""),
    "shown, then shuffled": ("show deck\nshuffle deck\npot = top(deck).value", ""),
    "shown in one branch": ("if pot > 0: show deck\npot = top(deck).value", ""),
    "shown in a loop that never runs": ("repeat pot times: show deck\npot = top(deck).value", ""),
    "shown in a phase that ends first": (
        """
        phase look:
            if pot == 0: end look
            show deck
        pot = top(deck).value
        """,
        "",
    ),
    "a local shown in a phase that ends first": (
        """
        let card = top(deck)
        phase look:
            if pot == 0: end look
            show card
        pot = card.value
        """,
        "",
    ),
    "shown in a phase that a trigger ends": (
        "phase look: show deck\npot = top(deck).value",
        "triggers:\n    skipped: at start of look: end look",
    ),
    "shown again in a step that is cancelled": (
        "show deck\nlook\npot = top(deck).value",
        "terms:\n    step look: show deck\ntriggers:\n    stop: before look:\n        shuffle deck\n        cancel",
    ),
    "shown, then dealt to on a later pass": (
        """
        for p in Player:
            deal 1 from deck to (p + 1).hand
            show p.hand
        pot = first(p1.hand).value
        """,
        "",
    ),
    "shown at random, and read at random": (
        "deal 1 from deck to each hand\nshow random(Player).hand\npot = count(random(Player).hand, c1)",
        "",
    ),
    "shown, then changed by a shortage in a trigger": (
        'show vault\nmove die from box to tray\nsay "{vault}"',
        """
        triggers:
            toss: when piece enters tray: deal up to 1 from pouch to box
            refill: when pouch runs short: deal 1 from deck to vault
        """,
    ),
    "can, while that head is still being checked": (
        "deal 3 from deck to p1.hand\nas p2: choose ask",
        actions("""
        lay: require can ask and c1 in me.hand
        ask: pot = 1 if p1 can lay else 0
        """),
    ),
}


@pytest.mark.parametrize("way", REFUSED)
def test_a_secret_is_refused_by_way_of(way):
    with pytest.raises(RulesError, match=r"secret|does not see"):
        game_with(*REFUSED[way])


def all_known(state, seat):
    return [state.view(seat), state.log(seat), state.memory(seat), state.events(seat), state.sample(seat, 1).snapshot()]


SECRET_CHOICES = {
    "a piece that is moved": "move coin(n) from coins to pouch",
    "a piece that is moved by a branch": """
        if n == 1: move coin1 from coins to pouch
        else: move coin2 from coins to pouch
        """,
    "a piece that is moved after an early end": """
        if n == 1:
            move coin1 from coins to pouch
            end turn
        move coin2 from coins to pouch
        """,
    "a piece that is looked at": "show coin(n) in coins to me",
    "the state of a piece from the box": "move die(n) from box to cup",
    "the state that a piece is given": "move die from box to cup\nset pips of cup to n",
    "the state of a piece that goes back to the box": """
        move [die(1), die(2)] from box to cup
        move die(n) from cup to box
        """,
}


@pytest.mark.parametrize("way", SECRET_CHOICES)
def test_a_secret_argument_is_not_given_away_by(way):
    body = textwrap.indent(textwrap.dedent(SECRET_CHOICES[way]).strip(), "    ")
    game = game_with("take turns until me == p2: choose pick", actions(f"pick(secret n in 1..2):\n{body}"))
    first, second = game.start(1), game.start(1)
    first.apply("pick 1")
    second.apply("pick 2")
    assert all_known(first, 1) == all_known(second, 1)


UNSEEN_DEALS = {
    "a die that is dealt back to the box": "move [die(3), die(5)] from box to cup\ndeal 1 from cup to box",
    "a card moved by name": "move top(deck) from deck to vault",
    "the cards that match": "deal 3 from deck to vault\nmove up to [c1, c2, c3, c4, c5, c6] from vault to p1.hand",
    "a secret that the flow has done with": "let card = top(deck)\nmove card from deck to p1.hand",
}


@pytest.mark.parametrize("way", UNSEEN_DEALS)
def test_every_deal_looks_the_same_after(way):
    game = game_with(UNSEEN_DEALS[way])
    first, *others = (all_known(game.start(seed), 1) for seed in range(8))
    assert all(each == first for each in others)
