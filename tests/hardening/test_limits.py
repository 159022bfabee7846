"""Just under each limit the game works, and just past it the refusal names it. scripts/measure_limits.py times them."""

import re
from pathlib import Path

import pytest

from rulesrun import RulesError
from rulesrun_dsl import limits
from tests.hardening.awkward_rules import AWKWARD
from tests.hardening.large_rules import LIMITS, game, play, write


@pytest.mark.parametrize("name", LIMITS)
def test_just_under_a_limit_the_game_works(tmp_path, name):
    assert play(write(LIMITS[name].rules(LIMITS[name].most), tmp_path), decisions=1).decisions == 1


@pytest.mark.parametrize("name", LIMITS)
def test_just_past_a_limit_the_refusal_names_it(tmp_path, name):
    limit = LIMITS[name]
    with pytest.raises(RulesError) as raised:
        play(write(limit.rules(limit.past), tmp_path))
    title = raised.value.diagnostics[0].title
    assert "limit" in title and limit.named in title


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_rules_are_played(tmp_path, name):
    assert play(write(AWKWARD[name].rules(AWKWARD[name].small), tmp_path), decisions=1).decisions == 1


def test_states_too_many_to_write_as_a_number_are_refused(tmp_path):
    parts = ", ".join(f"changing s{at}: 1..9999" for at in range(1100))
    with pytest.raises(RulesError, match="too many faces and states"):
        play(write(game(components=f"piece Die({parts}): 1 of die"), tmp_path))


def test_the_page_states_every_limit():
    page = (Path(__file__).parents[2] / "docs/writing/limits.md").read_text(encoding="utf-8")
    stated = set(re.findall(r"-?[0-9](?:[0-9,]*[0-9])?", page))
    assert [name for name, value in vars(limits).items() if name.isupper() and f"{value:,}" not in stated] == []
