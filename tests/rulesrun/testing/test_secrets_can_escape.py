"""The checks of secret arguments and orders: what passes, what fails, and the line that is named."""

import pytest

from rulesrun import State
from rulesrun.testing import suite
from rulesrun.testing.secret_arguments import check_secret_arguments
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
