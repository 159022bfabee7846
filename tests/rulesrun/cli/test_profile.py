"""`rulesrun profile` finds the line that was made slow, and names its cure."""

import json
import textwrap

import pytest

import rulesrun
from rulesrun_interpreter.profiling import profile

FRAME = """
game "Slow"
players 2
components:
    board Cell: grid of 20 by 20
    each Cell: height = 0
    turns = 0
    found = 0
flow:
    take turns until turns >= 12: choose raise
actions:
    raise({arguments}):
        {guard}
        cell.height += 1
        turns += 1
        {effect}
scoring:
    total = {score}
    highest wins
"""
PLAIN = {"arguments": "cell in Cell where cell.number <= 3", "guard": "", "effect": "", "score": "turns"}
SEARCH = "found = count(reachable(here from cell through [c in neighbours(here) where c.height < 9]))"
PLANTED = {
    "guard": ("require count(c in Cell where c.height > cell.height + c.row) < 400", "listing", "every move"),
    "effect": (SEARCH, "playing", "searches the board"),
    "score": ("sum(a.height * b.height + me.number for a in Cell for b in Cell)", "scoring", "running total"),
    "arguments": ("cell in Cell, other in Cell where other.row == 1 + cell.height", "listing", "`raise` has very many"),
}


def profiled(cli, tmp_path, *flags, **parts):
    (tmp_path / "slow.rules").write_text(textwrap.dedent(FRAME.format(**PLAIN | parts)), encoding="utf-8")
    return cli("profile", "slow.rules", "--games", "1", *flags)


@pytest.mark.parametrize("part", PLANTED)
def test_a_planted_line_comes_first_with_its_cure(cli, tmp_path, part):
    text, task, cure = PLANTED[part]
    worst = json.loads(profiled(cli, tmp_path, "--json", **{part: text}).stdout)["lines"][0]
    assert text in worst["text"] and worst["share"] > 0.8
    assert worst["task"] == task and cure in worst["cure"]


def test_a_quick_game_is_offered_no_cure_and_a_slow_one_is(cli, tmp_path):
    quick, slow = (profiled(cli, tmp_path, **parts).stdout for parts in ({}, {"effect": SEARCH}))
    assert quick.startswith("Slow is quick: ") and "This " not in quick
    assert slow.startswith("Slow is middling: ") and "This searches the board" in slow


def test_a_mistake_in_play_is_told_with_its_seed(cli, tmp_path):
    done = profiled(cli, tmp_path, "--seed", "7", effect="found = 1 / (3 - turns)")
    assert done.returncode == 1 and "seed 7" in done.stderr and "slow.rules:" in done.stderr


def test_the_same_seed_gives_the_same_counts():
    game = rulesrun.load("finca")
    first, again, other = (profile(game, seed, games=2) for seed in (1, 1, 5))
    assert first == again != other


@pytest.mark.parametrize("name", rulesrun.shipped_games())
def test_every_game_can_be_counted(name):
    found = profile(rulesrun.load(name), games=1, max_moves=20)
    assert 0 < sum(line.work for line in found.lines) <= found.work and found.decisions <= 20
