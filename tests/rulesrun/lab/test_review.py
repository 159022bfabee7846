import re
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest

from rulesrun.lab.run.playing import Player
from rulesrun.lab.verdict.findings import FLAWS
from scripts.planted_flaws import GAME, PLANTED
from tests.rulesrun.lab.games import RACE, RAFT

QUICKLY = "--players 2 --games 300 --seats mcts:16 --max-moves 50"


def flaws(data):
    return [(each["kind"], each["subject"]) for each in data["findings"] if each["kind"] in FLAWS]


@pytest.mark.parametrize("variant", PLANTED)
def test_a_planted_flaw_is_found_and_leads(lab, variant):
    data = lab("review", GAME, *QUICKLY.split(), "--variant", variant, "--json", status=int(variant == "shares")).data
    assert PLANTED[variant] in flaws(data) and flaws(data)[0][1] == PLANTED[variant][1]
    if variant == "truffle":
        restricted = [each for each in data["things"] if each["without"]]
        assert len(restricted) <= 7 < 17 <= len(data["things"])


def test_a_fair_game_is_not_accused_and_its_page_holds_all_that_it_shows(lab):
    name = "<i>$x^{$ & 시장"
    Path("odd.rules").write_text(GAME.read_text(encoding="utf-8").replace("Market stalls", name), encoding="utf-8")
    done = lab("review odd.rules --games 100 --seats mcts:16 --html page.html")
    assert "No flaw was found" in done.out and "with 2 or 3 players" in done.prose and "Skill counts" in done.prose
    assert max(map(len, done.out.splitlines())) <= 80
    page, tags, words = Path("page.html").read_text(encoding="utf-8"), [], []
    reader = HTMLParser()
    reader.handle_starttag, reader.handle_data = lambda tag, _: tags.append(tag), words.append
    reader.feed(page)
    assert tags.count("svg") == tags.count("table") == 4 and not {"i", "script", "img", "link"} & set(tags)
    assert f"{name} · review" in words and not re.search(r'https?:|href="[^#]', page)


SLOW_START = """
game "Slow start"
players 2
components:
    played = 0
flow:
    take turns until played == 20: choose roll
actions:
    roll:
        played += 1
        if played > 8 or random(1..200) == 1: award random(1..6) to me for pips
scoring:
    awarded pips
    highest wins
"""


def test_the_lead_is_shown_from_when_games_have_a_leader(lab):
    Path("slow.rules").write_text(SLOW_START, encoding="utf-8")
    table = lab("review slow.rules --games 300 --seats mcts:4").out.partition("game gone")[2].partition("\n\n")[0]
    assert re.findall(r"(?m)^ +(\d+)%", table) == ["50", "70", "90"]


def test_a_team_is_measured_against_other_teams(lab):
    Path("raft.rules").write_text(RAFT, encoding="utf-8")
    data = lab("review raft.rules --games 200 --seats mcts:16 --json --html page.html").data
    skill = data["ladder"][0]
    # Alone, random play gets there in 3 of 10 games, and paddling in 6.
    assert skill["even"] == pytest.approx(0.3, abs=0.1) and skill["win_rate"] == pytest.approx(0.6, abs=0.1)
    assert [each["cooperative"] for each in data["surveys"]] == [True] * 3 and "seat_edge" not in dict(flaws(data))


def test_a_review_is_the_same_for_any_jobs(lab, cli):
    line = "review race.rules --players 2 --games 60 --seats mcts:4 --json"
    assert cli(*line.split(), "--jobs", 2).stdout == lab(line).out


def test_ctrl_c_reports_the_questions_that_were_answered(lab, monkeypatch):
    batch = Player.batch

    def interrupted(self, numbers):
        if self._game.players == 3:
            raise KeyboardInterrupt
        return batch(self, numbers)

    monkeypatch.setattr(Player, "batch", interrupted)
    done = lab("review race.rules --games 60 --seats mcts:4 --html page.html", status=130)
    for text in (done.prose, Path("page.html").read_text(encoding="utf-8")):
        assert "luck or skill" in text and "stopped early" in text and "No flaw" not in text


def test_a_game_that_never_ends_or_does_not_load_for_some_players_is_still_reviewed(lab):
    Path("stuck.rules").write_text(RACE.replace("trap = 0", "trap = 3 - count(Player) (0 to 1)"), encoding="utf-8")
    data = lab("review stuck.rules --set rounds=99 --set trap=0 --max-moves 3 --games 5 --json --html page.html").data
    assert flaws(data) == [("crashes", None), ("never_ends", None), ("never_ends", None)]
    assert "do not load for 4 players" in data["findings"][0]["text"]


@pytest.mark.parametrize(
    ("more", "told"),
    [("--seats greedy", "`--seats mcts:100`"), ("--html race.rules", "not written to"), ("--html a.html", "[plot]")],
)
def test_wrong_usage_is_told_before_any_game_is_played(lab, monkeypatch, more, told):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    done = lab(f"review race.rules {more}", status=2)
    assert told in done.err and not done.out
