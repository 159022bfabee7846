"""Every byte that a seat is sent, in games that differ only in what it may not know."""

import re

from tests.rulesrun.web.served import data

# The first player's hand is fixed, so another seed changes only the second's hand and the deck.
RULES = """
game "Hidden"
players 2
components:
    piece Card(value: 1..9): 1 of each named "card{value}"
    deck: pile of Card, hidden
    each Player:
        hand: bag of Card, seen by owner
        aside: bag of Card, seen by owner
setup:
    move [card1, card2] from box to p1.hand
    deal all Card from box to deck
    deal 3 from deck to p2.hand
flow:
    take turns once: choose hide, draw
    together: choose bid
actions:
    hide(secret card in me.hand): move card from me.hand to me.aside
    draw: deal 1 from deck to me.hand
    bid(amount in 0..3): award amount to me for bids
scoring:
    awarded bids
    held = sum(card.value for card in me.hand)
    highest wins
"""


def everything_sent(table, bid):
    """To the first seat, to onlookers and to the host; and, apart, to the second seat."""
    ann, bo = table.seats
    links = [ann, table.watch, table.host, bo]
    streams, sent = [link.events() for link in links], [[] for _ in links]

    def gather():
        for link, stream, own in zip(links, streams, sent, strict=True):
            own.append(next(stream))
            responses = [link.request(query={"part": part}) for part in ("page", "view", "log", "colours")]
            responses.append(link.order("move", "hide ace"))
            own += [(each.status, each.getheaders(), each.text) for each in responses]

    def try_things():
        sent[0] += [ann.click(*clicks) for clicks in (["do:draw"], ["piece:card1"], ["piece:card8"], ["do:bid"])]
        sent[0].append(ann.order("hint").text)

    gather()
    try_things()
    sent[0].append(ann.play("hide card1"))
    for link, stream, own in zip(links, streams, sent, strict=True):
        own += [next(stream), link.get("rules")]
    bo.play("hide " + re.search(r'data-step="piece:(card\d)"', bo.get())[1])
    gather()
    bo.play(f"bid {bid}")
    gather()
    try_things()
    assert data(ann.get(), "decisions") == "2"
    return sent[:3], sent[3]


def test_nothing_sent_to_a_seat_depends_on_a_secret(serve, tmp_path):
    (tmp_path / "hidden.rules").write_text(RULES)
    # Hints stop at their number of trials long before this many seconds.
    usual = ("hidden.rules", "--seats", "human,human", "--think", "600")
    (one, own), (other, others_own) = (
        everything_sent(serve(*usual, "--seed", seed, "--save", f"{bid}.yaml"), bid)
        for seed, bid in ((123456789, 1), (987654321, 3))
    )
    assert one == other
    assert own[0] != others_own[0] and "123456789" not in str(own)
