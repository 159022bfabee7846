"""The table passes through windows for a player who has asked not to be stopped."""

import pytest

from rulesrun.saves import read_save
from tests.rulesrun.terminal.tables import run

RULES = """game "Heckling"
players 2
flow:
    take turns once: choose speak, sing
actions:
    speak
    sing
actions heckles at any time:
    heckle: require me == p1
"""


@pytest.mark.parametrize(
    ("typed", "moves"),
    [
        (["carry_on", "speak", "heckle"], "carry_on speak heckle"),
        (["autopass", "carry_on", "speak", "sing"], "carry_on speak carry_on sing"),
        (["autopass", "autopass off", "carry_on", "speak"], "carry_on speak"),
    ],
)
def test_autopass(tmp_path, typed, moves):
    rules, save = tmp_path / "game.rules", tmp_path / "game.yaml"
    rules.write_text(RULES, encoding="utf-8")
    run("play", rules, "--seats", "human,human", "--save", save, typed=typed)
    assert list(read_save(save).moves) == moves.split()
