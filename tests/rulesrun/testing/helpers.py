"""A small game with secrets, and a quick way to run a command in this process."""

import io
import json
import textwrap
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import pytest

import rulesrun
from rulesrun.cli import main

PASSING = """\
game "Passing"
players 2 to 3
components:
    piece Card(points: 1..6): 2 of each
    deck: pile of Card, hidden
    each Player:
        hand: bag of Card, seen by owner
        kept: bag of Card, seen by owner
setup:
    deal all from box to deck
    deal 2 from deck to each hand
flow:
    take turns until count(deck) == 0:
        choose keep
actions:
    keep(secret held in me.hand because "you have no {held}"):
        move held from me.hand to me.kept
        deal 1 from deck to me.hand
scoring:
    cards = sum(held.points for held in me.kept)
    highest wins
"""


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run(*words):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err, pytest.raises(SystemExit) as end:
        main([str(word) for word in words])
    assert "rulesrun itself went wrong" not in err.getvalue(), err.getvalue()
    return Done(end.value.code, out.getvalue(), err.getvalue())


def written(folder, text, name="game.rules"):
    (folder / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return folder / name


def edited(text, old, new):
    assert text.count(old) == 1, f"`{old}` is there {text.count(old)} times"
    return text.replace(old, new)


def shipped_text(name):
    return rulesrun.shipped_games()[name].read_text(encoding="utf-8")


def rules_alone(name):
    """A shipped game without its examples, which take most of the time of testing it."""
    return shipped_text(name).split('\nexample "')[0]
