"""The card games' pairings override much of the harness, so see that they too can fail."""

import pytest

import rulesrun
from tests.games.differential.harness import Disagreement, pairings


@pytest.mark.parametrize(
    ("name", "rule", "mistake", "noticed"),
    [
        ("hearts", "p + passing.number", "p - passing.number", "the legal moves|the player to move"),
        ("hearts", "13 if card == queen_spades", "12 if card == queen_spades", "the scores"),
        ("crazy_eights", "skip next_player", "skip me", "the player to move"),
        ("crazy_eights", "owed += 2", "owed += 3", "whether a card is drawn"),
        ("hanabi", "hand where card.value == value", "hand where card.value >= value", "what each card may be"),
        ("hanabi", "turns_left = count(Player)", "turns_left = count(Player) - 1", "whether the game is over"),
    ],
)
def test_a_mistake_in_the_rules_is_noticed(name, rule, mistake, noticed, tmp_path):
    wrong = tmp_path / "wrong.rules"
    wrong.write_text(rulesrun.shipped_games()[name].read_text("utf-8").replace(rule, mistake), "utf-8")
    right = pairings()[name][0]
    pairing = type(right)(wrong, right.counterpart, **right.settings)
    with pytest.raises(Disagreement, match=noticed):
        for seed in range(pairing.sample):
            pairing.play(seed)
