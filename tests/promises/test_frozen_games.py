"""The shipped games as they were released, and how they played.

A release's folder is never edited: if this fails, a change has broken the language. A later release adds its own.
"""

import hashlib
import json
import random
from pathlib import Path

import pytest

import rulesrun

RELEASES = sorted(Path(__file__).parent.glob("release_*/results.json"))
CASES = [
    pytest.param(release, case, id=f"{release.name}-{case['game']}-{case['players']}-{'+'.join(case['variants'])}")
    for release in (results.parent for results in RELEASES)
    for case in json.loads((release / "results.json").read_text(encoding="utf-8"))
]


def played(folder, game, players, variants, seed):
    """Every list of legal moves and the last position, as one digest; the result; and the result of a playout."""
    loaded = rulesrun.load(folder / "games" / f"{game}.rules", players, variants=variants)
    state, picker, digest = loaded.start(seed), random.Random(seed), hashlib.sha256()
    while not state.over:
        moves = state.moves()
        digest.update(f"{state.to_move}: {'; '.join(map(str, moves))}\n".encode())
        state.apply(moves[int(picker.random() * len(moves))])
    digest.update(json.dumps(state.snapshot(), sort_keys=True).encode())
    outcome = loaded.playout(seed)
    return {
        "decisions": state.decisions,
        "scores": state.scores,
        "winners": state.winners,
        "digest": digest.hexdigest()[:16],
        "playout": [outcome.decisions, outcome.scores],
    }


@pytest.mark.parametrize(("release", "case"), CASES)
def test_a_released_game_plays_as_it_did(release, case):
    assert played(release, case["game"], case["players"], case["variants"], case["seed"]) == case["result"]


def test_there_is_a_release():
    assert len(CASES) >= 15
