import subprocess
import sys
from pathlib import Path

import pytest

import rulesrun
from tests.games.differential.harness import Disagreement, pairings

PAIRINGS = pairings()
SCRIPT = Path(__file__).parents[3] / "scripts" / "against_openspiel.py"


@pytest.mark.parametrize("pairing", [each for game in PAIRINGS.values() for each in game], ids=str)
def test_agrees_with_openspiel(pairing):
    for seed in range(pairing.sample):
        assert pairing.play(seed) > 0


@pytest.mark.parametrize(
    ("name", "rule", "mistake", "noticed"),
    [
        ("tictactoe", "won by me", "won by me + 1", "the winners"),
        ("tictactoe", "lines(Cell, 3)", "lines(Cell, 2)", "whether the game is over"),
        ("kalah", "give turn to me", 'say "No extra turn."', "the player to move"),
        ("liars_dice", "face > bid_face", "face >= bid_face", "the legal moves"),
        ("liars_dice", "die.pips == 6", "die.pips == 1", "the winners"),
        ("pig", "pips: 1..6", "pips: 1..8", "the odds"),
        ("kuhn_poker", "count(me.chips) - 2", "count(me.chips)", "the winnings"),
        # These pairings override much of the harness, so see that they too can fail.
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
    right = PAIRINGS[name][0]
    pairing = type(right)(wrong, right.counterpart, **right.settings)
    with pytest.raises(Disagreement, match=noticed):
        for seed in range(pairing.sample):
            pairing.play(seed)


def test_the_script_reports_each_pairing(tmp_path):
    command = [sys.executable, SCRIPT, "tictactoe", "--games", "3"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=True)
    decisions = sum(map(PAIRINGS["tictactoe"][0].play, range(3)))
    assert done.stdout == f"tictactoe agrees with tic_tac_toe: 3 games, {decisions} decisions\n"
