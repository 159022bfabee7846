import textwrap

import pytest

from tests.rulesrun.web.served import Served

SEALED = """
    game "Sealed"
    players 2 to 3
    components:
        piece Card(value: 1..9): 1 of each named "card{value}"
        deck: pile of Card, hidden
        played: bag of Card, hidden
        each Player: hand: bag of Card, seen by owner
    setup:
        deal all Card from box to deck
        deal 2 from deck to each hand
    flow:
        together: choose bid
        take turns once: choose rest, draw, stumble
    actions:
        bid(amount in 0..3): award amount to me for bids
        rest
        draw: deal 1 from deck to me.hand
        stumble: move first(me.hand) from played to me.hand
    scoring:
        awarded bids
        highest wins
"""


@pytest.fixture
def serve(tmp_path):
    """Start a table in an empty folder, with its save in game.yaml unless it is given one."""
    tables = []

    def start(game, *arguments):
        is_new = not str(game).endswith(".yaml")
        usual = ["--think", "0.01", *(["--port", "0"] if is_new else [])]
        saving = ["--save", "game.yaml"] if is_new and "--save" not in arguments else []
        tables.append(Served(tmp_path, game, *usual, *saving, *arguments))
        return tables[-1]

    yield start
    for table in tables:
        table.kill()


@pytest.fixture
def sealed_rules(tmp_path):
    (tmp_path / "sealed.rules").write_text(textwrap.dedent(SEALED).lstrip(), encoding="utf-8")
    return "sealed.rules"
