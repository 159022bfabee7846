"""Messages as a user sees them. Each file in snapshots/ holds some rules, a ruled line, and what they give.

After a deliberate change of wording, run with UPDATE_SNAPSHOTS=1 and read the difference.
"""

import os
from pathlib import Path

import pytest

import rulesrun

SNAPSHOTS = sorted((Path(__file__).parent / "snapshots").glob("*.txt"))
RULE = "-" * 40 + "\n"


def messages(path):
    try:
        game = rulesrun.load(path)
        game = rulesrun.load(path, variants=list(game.checked.stack.variants))
        state = game.start(seed=1)
        while not state.over:
            state.apply(state.moves()[0])
    except rulesrun.RulesError as error:
        return f"{error}\n"
    return f"{rulesrun.RulesError(game.warnings)}\n"


@pytest.mark.parametrize("snapshot", SNAPSHOTS, ids=lambda path: path.stem)
def test_snapshot(snapshot, tmp_path, monkeypatch):
    text, _, expected = snapshot.read_text(encoding="utf-8").partition(RULE)
    monkeypatch.chdir(tmp_path)
    Path("my_game.rules").write_text(text, encoding="utf-8")
    actual = messages("my_game.rules")
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(text + RULE + actual, encoding="utf-8")
    assert actual == expected
