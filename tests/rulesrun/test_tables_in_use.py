"""A game whose cards are in a table, in each tool that reads its files."""

import queue
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from lsprotocol import types as lsp

import rulesrun
from rulesrun.editor.session import Session
from rulesrun_dsl.formatting import formatted
from rulesrun_dsl.source import Source
from tests.rulesrun.terminal.tables import match_of, run, screen

GAME = """\
game "Mills"
players 2

components:
    piece Card(points: number) from "cards.csv":
        old_mill: say "It turns."
    market: bag of Card
    each Player: town: bag of Card

setup:
    move all Card to market

flow:
    take turns once: choose build

actions:
    build(card in market):
        move card from market to me.town
        do effect of card

scoring:
    town = sum(card.points for card in me.town) reduced by 1
    highest wins

variant more:
    components:
        piece Card from "more.csv"
"""
CARDS = "Name,Points,Text\nOld Mill,2,Grinds corn.\nKing's Road,3,\nWell,1,\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"mills.rules": GAME, "cards.csv": CARDS, "more.csv": "name,points\nTower,5"}.items():
        Path(name).write_text(text, encoding="utf-8")


def test_players_see_the_labels_and_may_type_them():
    assert "Old Mill" in "\n".join(screen(match_of(rulesrun.load("mills.rules"))))
    done = run("play", "mills.rules", "--seats", "human,human", typed=["build King's Road", "build old_mill"])
    assert done.status == 0 and "King's Road" in done.out and "It turns." in done.out


def test_the_rulebook_lists_the_rows_and_marks_those_of_a_variant(cli):
    words = " ".join(cli("rulebook", "mills.rules", "--variant", "more").stdout.replace("`", "").split())
    assert "| Old Mill |" in words and "Grinds corn." in words and "It turns." not in words
    assert "reduced by 1" in words.partition("## Appendix")[2]
    assert "added by the variant" in words.partition("| Tower")[2][:40]


def test_the_formatter_tidies_the_line():
    assert formatted(Source("", GAME.replace(') from "cards.csv":', ")from   “cards.csv” :"))) == GAME


def test_a_copy_of_the_game_gets_its_tables_and_overwrites_none():
    Path("mine").mkdir()
    assert run("new", "mine/first", "--from", "mills.rules").status == 0
    assert rulesrun.load("mine/first.rules", variants=["more"]).title == "Mills"
    Path("mine/cards.csv").write_text("edited", encoding="utf-8")
    assert "is already there" in run("new", "mine/second", "--from", "mills.rules").err
    assert Path("mine/cards.csv").read_text(encoding="utf-8") == "edited" and not Path("mine/second.rules").exists()


def test_the_editor_leads_to_a_row_and_shows_a_bad_cell(tmp_path):
    session, uri = Session(), (tmp_path / "mills.rules").as_uri()
    session.edit(uri, GAME)
    assert session.diagnostics(uri) == []
    place = session.definition(uri, lsp.Position(5, 10))
    assert (place.uri, place.range.start.line) == ((tmp_path / "cards.csv").as_uri(), 1)
    Path("cards.csv").write_text(CARDS + "Barn,lots\n", encoding="utf-8")
    session.forget()
    (found,) = session.diagnostics(uri)
    assert found.range.start.line == 4 and found.message.startswith("in cards.csv, line 5: `lots` in the column")


def test_the_lab_keeps_its_games_only_until_the_table_changes(cli):
    Path("study.yaml").write_text("game: mills.rules\ngames: 4\nseats: random", encoding="utf-8")
    runs = [cli("experiment", "study.yaml", "--jobs", 2) for _ in range(2)]
    Path("cards.csv").write_text(CARDS.replace("3", "4"), encoding="utf-8")
    runs.append(cli("experiment", "study.yaml"))
    assert [(done.returncode, "are kept" in done.stderr) for done in runs] == [(0, False), (0, True), (0, False)]


def test_watch_runs_again_when_the_table_is_saved():
    words, lines = [sys.executable, "-m", "rulesrun", "check", "mills.rules", "--watch"], queue.Queue()
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as watch:
        reader = threading.Thread(target=lambda: [lines.put(line) for line in watch.stdout if line.startswith("mills")])
        reader.start()
        try:
            assert "error" not in lines.get(timeout=120)
            Path("cards.csv").write_text(CARDS + "Barn,lots\n", encoding="utf-8")
            assert lines.get(timeout=120) == "mills.rules: 1 error\n"
        finally:
            watch.kill()
            reader.join()
