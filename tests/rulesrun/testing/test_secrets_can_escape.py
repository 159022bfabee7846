"""The checks of secret arguments, orders and samples: what passes, what fails, and the line that is named."""

import pytest

from rulesrun import State
from rulesrun.testing import suite
from rulesrun.testing.origins import Origins
from rulesrun.testing.secret_arguments import check_secret_arguments
from rulesrun.testing.secrets import check_origins
from rulesrun.testing.setups import Setup
from rulesrun_interpreter.runtime.raw_events import Moved, decode
from tests.rulesrun.testing.helpers import edited, written

EVENTS, VIEW = State.events, State.view

STASH = """\
game "Stash"
players 3
components:
    piece Card(points: 1..9): 1 of each
    table: bag of Card
    each Player:
        hand: bag of Card, seen by owner
        kept: bag of Card, seen by owner
setup:
    deal 3 from box to each hand
flow:
    take turns once: choose keep
actions:
    keep(secret card in me.hand):
        say "A card is put by."
        move card from me.hand to me.kept
        say "That is all."
"""
KEEPING = "move card from me.hand to me.kept"

RESTACK = """\
game "Restack"
players 2
components:
    piece Card(points: 1..5): 1 of each
    open: pile of Card
    deck: pile of Card, hidden
setup:
    move all Card to open
flow:
    as p1: choose wait
    shuffle open
    move open to deck
    say "Stacked."
    as p2: choose wait
actions:
    wait
"""

DECKS = """\
game "Decks"
players 3
components:
    piece Card(level: 1..2, n: 1..3): 1 of each
    lows: bag of Card, hidden
    highs: bag of Card, hidden
    each Player: hand: bag of Card, seen by owner
setup:
    move [c in Card where c.level == 1] from box to lows
    move [c in Card where c.level == 2] from box to highs
    for rival in [p2, p3]:
        deal 1 from lows to rival.hand
        deal 1 from highs to rival.hand
flow:
    take turns once: choose wait
actions:
    wait
"""


@pytest.fixture
def found(tmp_path, monkeypatch):
    """What one check of `test` reports, if anything, when it has the probes to itself."""

    def find(text, name, check=None):
        monkeypatch.setattr(suite, "check_seeds", lambda *_: None)
        monkeypatch.setattr(suite, "_AT_A_DECISION", {name: check} if check else {})
        results = suite.run_suite(Setup(str(written(tmp_path, text))), 1)
        assert not results.errors and name in results.ran
        return results.findings[name].diagnostics[0] if name in results.findings else None

    return find


def line_of(fault):
    return fault.span.source.line_text(fault.span.line).strip()


def latest_moves(state):
    return [event for event in map(decode, state.history[1]) if isinstance(event, Moved)]


@pytest.mark.parametrize(
    "use",
    [
        KEEPING,
        "move card from me.hand to (me + 1).hand",
        "move card from me.hand to table",
        "show card",
        f"{KEEPING}\n        move up to card(1) from me.kept to table",
        "show card in me.hand to me + 1",
        'if card.points > 4: say "High."',
    ],
)
def test_a_secret_argument_that_is_kept_or_shown_by_the_rules_passes(found, use):
    assert found(edited(STASH, KEEPING, use), "secrets", check_secret_arguments) is None


def test_a_log_that_tells_of_a_secret_argument_is_traced_to_its_line(found, monkeypatch):
    def with_every_piece_named(state, seat=None, last=None):
        pairs = zip(EVENTS(state, seat, last), EVENTS(state, None, last), strict=True)
        return [whole if whole.kind == "moved" else told for told, whole in pairs]

    monkeypatch.setattr(State, "events", with_every_piece_named)
    fault = found(STASH, "secrets", check_secret_arguments)
    assert "which differ only in a secret argument" in fault.title and line_of(fault) == KEEPING
    assert fault.notes[0].startswith("after `keep card(") and "kept" in fault.notes[0]


@pytest.mark.parametrize(
    ("method", "leak", "where"),
    [
        ("view", lambda state, seat: VIEW(state, seat) | {"kept": state.snapshot()["kept"]}, "in: view, kept"),
        ("memory", lambda state, seat: {"kept": [each.pieces() for each in latest_moves(state)]}, "in: memory, kept"),
        ("sample", lambda state, seat, seed: state, "in: samples"),
    ],
)
def test_a_secret_argument_that_escapes_in_another_way(found, monkeypatch, method, leak, where):
    monkeypatch.setattr(State, method, leak)
    fault = found(STASH, "secrets", check_secret_arguments)
    assert fault.notes[0].startswith(where) and line_of(fault) == KEEPING


def test_a_secret_argument_that_is_chosen_together_is_followed_until_it_has_its_effects(found, monkeypatch):
    sealed = edited(STASH, "take turns once: choose keep", "together: choose keep\n    together: choose keep")
    assert found(sealed, "secrets", check_secret_arguments) is None
    monkeypatch.setattr(State, "view", lambda state, seat: {"kept": state.snapshot()["kept"]})
    assert line_of(found(sealed, "secrets", check_secret_arguments)) == KEEPING


@pytest.mark.parametrize("text", [RESTACK, edited(RESTACK, "    as p1: choose wait\n", "")], ids=["play", "setup"])
def test_an_order_that_is_remembered_and_was_never_shown_is_traced_to_its_line(found, monkeypatch, text):
    monkeypatch.setattr(State, "memory", lambda state, seat: {"deck": [each.pieces() for each in latest_moves(state)]})
    fault = found(text, "secrets")
    assert "remembers an order that they were never shown" in fault.title and line_of(fault) == "move open to deck"


def test_an_order_that_a_decision_showed_may_be_remembered(found):
    assert found(edited(RESTACK, "    move open", "    as p1: choose wait\n    move open"), "secrets") is None


def with_contents(state, **contents):
    """Each named zone, by its name and its owner's number, holds the cards of these levels and numbers."""
    state, layout = state.copy(), state.game.layout
    state.slots = state.slots[:]
    for name, cards in contents.items():
        zone = state.game.program.stores[name.rstrip("123")]
        pieces = [zone.family.names.index(f"card({card // 10},{card % 10})") for card in cards]
        state.slots[layout.start[zone] + int(name[len(zone.name) :] or 1) - 1] = zone.content(pieces)
    return state


@pytest.mark.parametrize(
    ("lows", "highs", "second", "third", "wrong"),
    [
        ([11], [21], [12, 22], [13, 23], []),
        ([13], [22], [11, 23], [12, 21], []),
        ([21], [11], [12, 22], [13, 23], ["the lows", "the highs"]),
        ([11], [21], [12, 13], [22, 23], ["p2's hand", "p3's hand"]),
    ],
)
def test_the_zones_that_hold_what_cannot_have_got_there(rules, lows, highs, second, third, wrong):
    state = rules(DECKS).start(0)
    origins = Origins(state, 0)
    origins.read_up_to(state)
    dealt = with_contents(state, lows=lows, highs=highs, hand2=second, hand3=third)
    assert [zone for zone, _ in origins.impossible(dealt)] == wrong


def test_a_sample_that_mixes_two_decks(found, monkeypatch):
    def mixed(state, seat, seed):
        return with_contents(state, lows=[21], highs=[11], hand2=[12, 22], hand3=[13, 23])

    monkeypatch.setattr(State, "sample", mixed)
    fault = found(DECKS, "samples", lambda probe: check_origins(probe, 0))
    assert fault.title == "a sample for p1 has a piece in `the lows` that cannot have got there"
    assert "one `card(2,1)` too many" in fault.notes[0]
