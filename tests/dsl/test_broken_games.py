"""A seeded sample of scripts/break_one_token.py."""

import pytest
from attrs import evolve

from rulesrun import shipped_games
from rulesrun_dsl.diagnostics import Diagnostic
from scripts import break_one_token as script


def test_one_broken_token_is_reported_on_its_line_in_the_language_s_words():
    results = [script.judged(broken) for broken in script.breaks(count=200, seed=1)]
    assert [script.described(each) for each in results if each.verdict in ("crash", "internal name")] == []
    missed = "\n\n".join(script.described(each) for each in results if each.verdict == "wrong line")
    assert script.share_on_the_right_line(results) >= script.TARGET, missed


def test_the_measure_tells_the_right_line_from_a_wrong_one():
    path = shipped_games()["tictactoe"]
    broken = script.Break(path, "replace", 'game "G"\nplayers 2\nflow:\n    nonsense\n', range(4, 5), None)
    assert script.judged(broken).verdict == "right line"
    assert script.judged(evolve(broken, lines=range(3, 4))).verdict == "wrong line"
    assert script.judged(evolve(broken, text=path.read_text(encoding="utf-8"))).verdict == "harmless"


@pytest.mark.parametrize(
    "title", ["expected RPAR", "expected $END", "this is None", "Token('NAME', 'x')", "_RANGE_OPEN"]
)
def test_internal_names_are_noticed(title):
    assert script.has_internal_name(Diagnostic(title))
