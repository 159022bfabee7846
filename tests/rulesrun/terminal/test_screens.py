"""What each shipped game looks like. After a change that is meant: UPDATE_SNAPSHOTS=1 pytest tests/rulesrun/terminal"""

import os
from itertools import islice
from pathlib import Path

import pytest
from rich.cells import cell_len

import rulesrun
from rulesrun.presentation.sight import Sight
from rulesrun.presentation.staging import scene_of
from rulesrun.presentation.tabling import table_of
from tests.rulesrun.terminal.tables import at_each_prompt, match_of, screen, shipped

SCREENS = Path(__file__).with_name("screens")
CASES = [(name, None) for name in rulesrun.shipped_games()] + [
    ("finca", 4),
    ("finca", 3, "korean"),
    ("frankszoo", 7),
    ("frankszoo", 5, "korean"),
]


def title(case):
    return "-".join(str(each) for each in case if each)


@pytest.mark.parametrize("case", CASES, ids=title)
def test_the_screens_are_as_they_were(case):
    match, shots = match_of(shipped(*case)), []
    for prompt, _ in enumerate(at_each_prompt(match)):
        if prompt in (0, 3, 25):
            shots.append((80, screen(match)))
        if prompt == 3:
            shots.append((120, screen(match, 120, 40)))
    shots.append((80, screen(match)))
    text = "".join("═" * width + "\n" + "".join(line + "\n" for line in lines) for width, lines in shots)
    path = SCREENS / f"{title(case)}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(text, encoding="utf-8")
    assert text == path.read_text(encoding="utf-8")
    assert not match.game.warnings


@pytest.mark.slow
@pytest.mark.parametrize(
    "case",
    [
        *(("finca", players) for players in (2, 3, 4)),
        *(("frankszoo", players) for players in (4, 5, 6, 7)),
        ("finca", 4, "korean"),
        ("frankszoo", 7, "korean"),
    ],
    ids=title,
)
def test_the_seed_games_fit_80_by_24(case):
    for match in islice(at_each_prompt(match_of(shipped(*case), seed=2)), 0, None, 4):
        lines = screen(match)
        assert len(lines) <= 23 and max(map(cell_len, lines)) <= 80, "\n".join(lines)


@pytest.mark.parametrize("name", rulesrun.shipped_games())
def test_a_narrow_window_wraps(name):
    match = match_of(shipped(name))
    list(islice(at_each_prompt(match), 3))
    for width in (10, 33):
        assert max(map(cell_len, screen(match, width))) <= width


def test_wide_letters_align():
    lines = screen(match_of(shipped("finca", 3, "korean")))
    starts = {
        cell_len(line.partition(name)[0]) for line in lines for name in ("유크마요르", "팔마", "산타니") if name in line
    }
    assert len(starts) == 1


@pytest.mark.parametrize(
    "name", ["finca", "frankszoo", "hearts", "hanabi", "liars_dice", "goofspiel", "guilds", "glassworks", "ferries"]
)
def test_the_screen_is_the_same_whatever_the_seat_cannot_see(name):
    match = match_of(shipped(name))
    for _ in islice(at_each_prompt(match), 0, 12, 4):
        sights = [Sight(state, match.look, 0) for state in (match.state, match.state.sample(0, 5))]
        real, imagined = ((scene_of(each, tight=True), table_of(each, in_full=True)) for each in sights)
        assert real == imagined
