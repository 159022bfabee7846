"""What `undo` asks before it takes a move back."""

import pytest

from rulesrun.saves import read_save
from tests.rulesrun.terminal.tables import run

RULES = """game "Shells"
players 2
components:
    piece Shell: 1 each of cowrie, conch, whelk, limpet
    each Player: cup: bag of Shell, seen by owner
    each Player: stash: bag of Shell, hidden
    asked = 0
setup:
    move cowrie from box to p1.cup
    move conch from box to p2.cup
flow:
    take turns until asked > 9: choose ask, wait, auction, hide
actions:
    wait: asked += 1
    ask(shell in Shell):
        {}
    auction:
        together: choose bid
    bid(amount in 1..2)
    hide(secret shell in Shell)
"""
ASKS = "Something hidden has been seen"


def played(tmp_path, typed, effect="asked += 1", seats=None):
    (tmp_path / "shells.rules").write_text(RULES.format(effect))
    if seats is None:
        (tmp_path / "idle.py").write_text("class Idle:\n    def choose(self, decision):\n        return 'wait'\n")
        seats = f"human,{tmp_path / 'idle.py'}:Idle"
    done = run(tmp_path / "shells.rules", "--seats", seats, "--seed", 1, "--save", tmp_path / "g.yaml", typed=typed)
    assert done.status == 0, done.err
    return done.out, read_save(tmp_path / "g.yaml")


@pytest.mark.parametrize(
    "effect",
    [
        'if shell in (me + 1).cup: say "Found."',
        "let theirs = (me + 1).cup\n        if shell in theirs: asked += 1",
        'for found in [one in (me + 1).cup where one == shell]: say "Found."',
        "move up to 1 of shell from (me + 1).cup to me.stash",
    ],
)
def test_a_test_of_a_secret_tells_something_even_when_it_fails(tmp_path, effect):
    out, save = played(tmp_path, ["ask whelk", "undo", "no", "undo", "yes"], effect)
    assert out.count(ASKS) == 2
    assert (save.moves, save.marks) == ((), ("undo past a reveal, after move 2",))


@pytest.mark.parametrize(
    ("effect", "typed"),
    [
        ('if shell in me.cup: say "Mine."', ["ask whelk"]),
        ('if shell in (me + 1).cup: say "Found."', ["ask whelk", "wait"]),
        ('if asked > 5:\n            if shell in (me + 1).cup: say "Found."', ["ask whelk"]),
    ],
)
def test_a_test_of_ones_own_secret_or_one_that_was_not_made_tells_nothing(tmp_path, effect, typed):
    out, save = played(tmp_path, [*typed, "undo"], effect)
    assert ASKS not in out and "Taken back: 2 moves" in out and save.marks == ()


@pytest.mark.parametrize("moves", [("auction", "bid 2"), ("hide conch",)])
@pytest.mark.parametrize("undo", ["undo", "undo yes"])
def test_a_sealed_choice_is_taken_back_only_if_its_player_agrees(tmp_path, moves, undo):
    out, save = played(tmp_path, [*moves, undo, "no"], seats="human,human")
    assert "Player 1, do you agree?" in out and save.moves == moves
    (tmp_path / "g.yaml").unlink()
    assert played(tmp_path, [*moves, undo, "yes"], seats="human,human")[1].moves == moves[:-1]
