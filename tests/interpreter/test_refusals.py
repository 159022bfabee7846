"""A refusal offers only choices that are legal."""

import pytest

RULES = """
game "Ferry"
players 2
components:
    kind Cargo: hay, wool, salt
    cargo: Cargo = wool
    room = 3
flow:
    take turns once: choose load, wait
actions:
    wait
    load{}
"""


@pytest.mark.parametrize(
    ("head", "move", "reason"),
    [
        ("(n in 1..6 where n % 3 == 0)", "load 7", "7 cannot be the n; the choices are 3 and 6"),
        ("(n in 1..6): require n <= room", "load 7", "7 cannot be the n; the choices are 1, 2 and 3"),
        ("(n in 1..6, m in 1..n where m > 3)", "load 7 4", "7 cannot be the n; the choices are 4, 5 and 6"),
        ("(n in 1..6, m in 1..n where m > 3)", "load 5 6", "6 cannot be the m; the choices are 4 to 5"),
        ("(n in 1..6, m in 1..n where m > 3)", "load 2 6", "6 cannot be the m; no m is legal here"),
        ("(c in [hay, wool] where c != cargo)", "load salt", "salt cannot be the c; the choices are hay"),
        ("(n in 1..6 where n > 4 when room > 0)", "load 0", "0 cannot be the n; the choices are 5 and 6"),
        ('(n in 1..6 because "one to six")', "load 7", "one to six"),
        ("(n in 1..room * 10000 where n > room)", "load 0", "0 cannot be the n; the choices are 4 to 30000"),
    ],
)
def test_the_choices_are_those_of_the_legal_moves(rules, head, move, reason):
    assert rules(RULES.format(head)).start(1).why_not(move) == reason


def test_very_many_choices_are_cut_short(rules):
    reason = rules(RULES.format("(n in 1..30000 where n % 2 == 0)")).start(1).why_not("load 0")
    assert reason.startswith("0 cannot be the n; the choices are 2, 4, 6, ") and len(reason) < 200
