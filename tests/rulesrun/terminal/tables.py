"""Games at the table without a process of their own."""

import io
import random
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from unittest import mock

from attrs import evolve, frozen

import rulesrun
from rulesrun.cli import main
from rulesrun.saves import Save
from rulesrun.terminal.match import Match
from rulesrun.terminal.scenes import composed, scene_of
from rulesrun_dsl.wording import speaking


@cache
def shipped(name, players=None, *variants):
    return rulesrun.load(name, players, variants=variants)


def match_of(game, *moves, seed=1):
    """One human in the first seat."""
    save = evolve(Save.of(game, seed, moves), seats=("human", *["random"] * (game.players - 1)))
    return Match(game, save, save.states(game))


def at_each_prompt(match, seed=1):
    """Plays at random, whatever the bots would do, and stops wherever the human would be asked."""
    chance = random.Random(seed)
    while not match.state.over:
        if match.state.to_move == 0 and len(match.state.moves()) > 1:
            yield match
        match.play(chance.choice(match.state.moves()))


def scene(match):
    return scene_of(match, match.state, 0, match.last_decision([0], forced_too=False))


def screen(match, width=80, height=24):
    with speaking(match.language):
        return [line.text for line in composed(scene(match), [], width, height - 1)]


@frozen
class Run:
    status: int
    out: str
    err: str


def run(*arguments, typed=()):
    """The command with lines piped in."""
    out, err, status = io.StringIO(), io.StringIO(), 0
    lines = io.StringIO("".join(f"{line}\n" for line in typed))
    with mock.patch.object(sys, "stdin", lines), redirect_stdout(out), redirect_stderr(err):
        try:
            main([str(each) for each in arguments])
        except SystemExit as exit:
            status = exit.code or 0
    assert "rulesrun itself went wrong" not in err.getvalue(), err.getvalue()
    return Run(status, out.getvalue(), err.getvalue())
