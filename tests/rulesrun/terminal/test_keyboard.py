"""The real program, through a pseudo-terminal."""

import re
import signal

import pytest

from rulesrun.bots import decide, make_bot
from rulesrun.saves import read_save
from tests.rulesrun.terminal.keyboard import PROMPT, Terminal
from tests.rulesrun.terminal.tables import run, shipped

FINCA = ("finca", "--seed", 1, "--seats", "human,random", "--save", "game.yaml")
COLOUR = re.compile(r"\x1b\[(?:\d+;)*(?:3[0-8]|9[0-7])[;m]")


@pytest.mark.parametrize(("name", "players"), [("finca", 2), ("frankszoo", 4)])
def test_a_whole_game_from_the_keyboard(name, players):
    state, bot, hand = shipped(name, players).start(3), make_bot("random"), make_bot("greedy")
    seats = ",".join(["human"] + ["random"] * (players - 1))
    hands = 0
    with Terminal(name, "--seed", 3, "--seats", seats, "--save", "game.yaml") as terminal:
        while not state.over:
            move = decide(hand if state.to_move == 0 else bot, state, 3)
            if state.to_move == 0 and len(state.moves()) > 1:
                shown = terminal.until(f"move {state.decisions + 1} ", "Your move:", PROMPT)
                assert shown.startswith(state.game.title)
                terminal.type(f"{move}\r")
            state.apply(move)
            if name == "frankszoo" and any(event.kind == "award" for event in state.events(0, 1)):
                hands += 1
                shown = terminal.until(f"End of hand {hands}", "Press Enter")
                assert re.search(r"total +" + " +".join(map(str, state.scores)), shown) and "Your hand" not in shown
                terminal.type("\r")
        assert terminal.ended() == 0
    assert re.search(r"total +" + " +".join(map(str, state.scores)), terminal.text)
    assert f"(p{state.winners[0] + 1})" in terminal.text and "Seed 3" in terminal.text
    assert "Seed" not in terminal.received.partition("Final scores")[0]
    assert read_save("game.yaml").status == "finished"


def test_a_letter_after_escape_is_still_typed():
    with Terminal("tictactoe", "--seats", "human,human") as terminal:
        terminal.until(PROMPT)
        assert "no move" not in terminal.type("\x1bput \x1bb2\r", "Player 1: put b2.")
        assert "called `dance`" in terminal.type("\x1bdance\r", "No:")


def test_completion_guidance_history_help_and_undo():
    blades = shipped("finca").start(1).view(0)["blade"]
    with Terminal(*FINCA) as terminal:
        terminal.until(PROMPT)
        assert COLOUR.search(terminal.received)
        terminal.type("pl\t", "> place")
        terminal.type("1\t", "> place 1")
        while not re.search(rf"11 +{blades['11'][0][6:-1]}", terminal.text):
            terminal.wait_for_more()
        terminal.type("1\r", "You place a farmer on 11", "move 3", PROMPT)

        terminal.type("place\r", "which sail?", f"12)  {blades['12'][0][6:-1]}")
        terminal.type("13\r", "not on the list")
        terminal.type("12\r", "You place a farmer on 12", "move 5", PROMPT)

        terminal.type("undo\r", "Taken back: 2 moves", "move 3", PROMPT)
        assert len(read_save("game.yaml").moves) == 2
        terminal.type("\x1b[A", "> undo")
        terminal.type("\r", "move 1 ", PROMPT)

        assert "Your move" not in terminal.type("rules\r", "Harvest fruit", "Enter for more")
        terminal.type("place 2\r", "You place a farmer on 2", PROMPT)
        terminal.child.sendintr()
        assert terminal.ended() == 130
    assert "Saved after 2 moves. Go on with: rulesrun resume game.yaml" in terminal.text


def test_a_kill_loses_nothing_and_resume_finds_the_game():
    with Terminal(*FINCA[:-2]) as terminal:
        terminal.until(PROMPT)
        before = terminal.type("place 4\r", "move 3", PROMPT)
        terminal.child.kill(signal.SIGKILL)
        terminal.ended()
    with Terminal("resume", env={"NO_COLOR": "1"}) as terminal:
        assert terminal.until("move 3", PROMPT) == before
        terminal.child.kill(signal.SIGTERM)
        assert terminal.ended() == 130
    assert "Saved after 2 moves" in terminal.text
    assert not COLOUR.search(terminal.received)


def test_two_humans_never_see_each_others_secrets():
    cards = {player: held[0] for player, held in shipped("kuhn_poker").start(2).snapshot()["card"].items()}
    with Terminal("kuhn_poker", "--seed", 2, "--seats", "human,human", "--names", "Ann,민수") as terminal:
        terminal.until("Ann, press Enter")
        assert not any(card in terminal.received for card in cards.values())
        terminal.type("\r", "Ann, your move", cards["p1"], PROMPT)
        terminal.type(f"why {cards['p1']}\r", "No:", PROMPT)
        # The second Enter is a slip of Ann's finger, and must not open the next hand.
        terminal.type("check\r\r", "민수, press Enter")
        shown_to_ann, _, since = terminal.received.rpartition("\x1b[3J")
        assert cards["p2"] not in shown_to_ann + since
        assert cards["p1"] not in since + terminal.text + terminal.scrollback
        terminal.type("\r", "민수, your move", cards["p2"], PROMPT)
        assert cards["p1"] not in terminal.type("\x1b[A!", "> !")
        terminal.type("\x15\x04")
        assert terminal.ended() == 0
    assert not any(card in terminal.text + terminal.scrollback for card in cards.values())


def test_hands_in_franks_zoo_are_shown_only_after_the_hand_over():
    with Terminal("frankszoo", "--seed", 1, "--seats", "human,human,human,human") as terminal:
        state = shipped("frankszoo").start(1)
        for _ in range(3):
            name = f"Player {state.to_move + 1}"
            assert "Your hand" not in terminal.until(f"{name}, press Enter") + terminal.scrollback
            shown = terminal.type("\r", f"{name}, your move", PROMPT).partition("Your hand")[2].partition("to beat")[0]
            assert set(re.findall("[a-z_]+", shown)) == set(state.snapshot()["hand"][f"p{state.to_move + 1}"])
            # A forced pass is asked for too: skipping it would tell the table about the hand.
            terminal.type(f"{state.moves()[-1]}\r")
            state.apply(state.moves()[-1])


def test_korean_in_a_narrow_window_that_is_then_widened():
    with Terminal(*FINCA, "--variant", "korean", size=(44, 20)) as terminal:
        terminal.until("PgUp")
        terminal.type("놓기 3\r", "당신: 3번 날개에")
        terminal.type("\x1b[5~", "핀카 · 도입 단계")
        terminal.screen.resize(40, 120)
        terminal.child.setwinsize(40, 120)
        terminal.until("핀카 · 도입 단계", "공급처", "행동을 입력하세요")
    assert read_save("game.yaml").moves[0] == "place 3"


def test_replay_steps_forwards_and_back():
    run("tictactoe", "--seats", "human,human", "--save", "game.yaml", typed=["put a1", "put b2", "put c3"])
    with Terminal("replay", "game.yaml") as terminal:
        terminal.until("0 of 3 >")
        terminal.type("\r", "1 of 3 >", "put a1")
        terminal.type("3\r", "3 of 3 >", "The game is unfinished")
        assert "c3" not in terminal.type("\x1b[D", "2 of 3 >", "put b2")
        terminal.type("q")
        assert terminal.ended() == 0
