"""Games played in Chromium."""

import re
from functools import cache
from random import Random

import pytest

import rulesrun
from rulesrun.saves import read_save
from tests.rulesrun.web.browsing import DESKTOP, PHONE, chromium, is_asked, make_a_move, settled, window
from tests.rulesrun.web.served import data

# Each is played to its end, with an option that brings the end sooner.
SEED_GAMES = {"finca": ["--set", "villages_to_finish=1"], "frankszoo": ["--set", "target=1"]}
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def windows():
    """Opening one costs more than most tests do, so they share these two."""
    with chromium() as browser:
        yield cache(lambda device: window(browser, **{"desktop": DESKTOP, "phone": PHONE}[device]))


@pytest.fixture
def visit(windows):
    pages = []

    def open_page(link, device="desktop", query=""):
        pages.append(windows(device))
        pages[-1].faults.clear()
        pages[-1].goto(link.url + query)
        return pages[-1]

    yield open_page
    for page in pages:
        page.goto("about:blank")
    assert [fault for page in pages for fault in page.faults] == []


def seats(game, humans=99):
    fewest = int(re.search(r"(?m)^players (\d+)", rulesrun.shipped_games()[game].read_text(encoding="utf-8"))[1])
    return ",".join("human" if seat < humans else "random" for seat in range(fewest))


def next_to_move(pages):
    """None once the game is over."""
    for _ in range(3000):
        for page in pages:
            if page.query_selector("h2.ending"):
                return None
            if is_asked(page):
                return page
        pages[0].wait_for_timeout(10)
    raise AssertionError("nobody is asked for a move")


@pytest.mark.parametrize("game", SEED_GAMES)
def test_a_whole_game_by_clicks_on_a_desktop_and_a_phone(serve, visit, tmp_path, game):
    table, random = serve(game, "--seats", seats(game, 2), "--seed", 1, *SEED_GAMES[game]), Random(1)
    pages = [visit(table.seats[0]), visit(table.seats[1], "phone")]
    while page := next_to_move(pages):
        make_a_move(page, random)
    save = read_save(tmp_path / "game.yaml")
    *_, end = save.states(save.game())
    for page in pages:
        page.wait_for_selector("h2.ending")
        assert page.locator("#prompt .scores tfoot tr").last.locator("td").all_inner_texts() == list(
            map(str, end.scores)
        )
    assert end.over
    pages[0].get_by_role("button", name="Play another game").click()
    pages[1].get_by_role("button", name="Agree").click()
    pages[0].wait_for_selector("h2.ending", state="detached")


@pytest.mark.parametrize("game", [name for name in rulesrun.shipped_games() if name not in SEED_GAMES])
def test_some_turns_on_a_phone(serve, visit, tmp_path, game):
    table, random = serve(game, "--seats", seats(game), "--seed", 1), Random(1)
    page, made = visit(table.seats[0], "phone"), 0
    while made < 3 and 'class="ending"' not in table.watch.get():
        if link := next((each for each in table.seats if data(each.get(), "turn")), None):
            if page.url != link.url:
                page.goto(link.url)
            page.wait_for_selector("#prompt.asking")
            assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
            make_a_move(page, random)
            made += 1
    assert len(read_save(tmp_path / "game.yaml").moves) >= made > 0


def test_by_keyboard_with_a_kill_and_a_double_click(serve, visit, tmp_path):
    table = serve("tictactoe", "--seats", "human,human", "--names", "Ann,Bo")
    ann, bo = visit(table.seats[0]), visit(table.seats[1], "phone")

    def press(*keys):
        for key in keys:
            ann.keyboard.press(key)
            settled(ann)

    for _ in range(30):
        if ann.evaluate("document.activeElement.ariaLabel") == "cell a3":
            break
        press("Tab")
    press("ArrowRight", "ArrowDown", "Enter")
    assert ann.get_by_role("button", name="cell b2", pressed=True).count() == 1
    press("Enter")
    bo.wait_for_selector("#prompt.asking")
    assert "b2" in bo.inner_text("#news") and "your move" in bo.inner_text("#news")

    table.kill()
    bo.get_by_role("alert").get_by_text("cannot be reached").wait_for()
    serve("game.yaml")
    bo.wait_for_selector('#view[data-era^="2."]')
    bo.get_by_role("button", name="cell b2").click()
    assert "put: " in bo.inner_text(".reason")
    bo.get_by_role("button", name="cell a1").click()
    bo.get_by_role("button", name="Confirm").dblclick()
    ann.wait_for_selector("#prompt.asking")
    assert read_save(tmp_path / "game.yaml").moves == ("put b2", "put a1")


def test_a_shape_is_turned_and_laid(serve, visit, tmp_path):
    page = visit(serve("stowage", "--seats", "human,human", "--seed", 1).seats[0])
    page.locator("main .card.lit").first.click()
    page.locator("main .cell.lit").nth(12).click()
    first = page.get_attribute(".confirm", "data-value")
    page.locator(".options .instead").first.click()
    settled(page)
    move = page.get_attribute(".confirm", "data-value")
    covered = page.eval_on_selector_all(".covered", "all => all.map((each) => each.dataset.step.split(':')[2])")
    assert move != first and sorted(covered) == sorted(move.split()[2:])
    page.click(".confirm")
    settled(page)
    assert read_save(tmp_path / "game.yaml").moves[0] == move


def test_names_labels_and_notes_stay_text_and_the_page_speaks_korean(serve, visit, tmp_path, sealed_rules):
    rules = tmp_path / sealed_rules
    marked_up = (
        f'display:\n    Card: label "{MARKUP}{{value}}"\n    hand: label "{MARKUP}"\n    bid: label "{MARKUP}"\n'
    )
    rules.write_text(rules.read_text().replace('"Sealed"', f'"</title>{MARKUP}"') + marked_up)
    table = serve(sealed_rules, "--seats", "human,human", "--names", '<img src=x>,"><img>')
    ann, bo = visit(table.seats[0]), visit(table.seats[1], "phone", "?lang=ko")
    ann.get_by_role("button", name="Note").click()
    ann.get_by_role("textbox").fill(MARKUP)
    ann.get_by_role("button", name="Pin it").click()
    assert MARKUP in bo.inner_text(".story .note")
    ann.get_by_role("button", name="Log").click()
    assert MARKUP in ann.inner_text("#log .note")
    assert ann.locator("img").count() == bo.locator("img").count() == 0 and MARKUP in ann.title()
    assert (ann.get_attribute("html", "lang"), bo.get_attribute("html", "lang")) == ("en", "ko")
    assert bo.get_by_role("button", name="메모").count() == 1
    assert not re.search("[a-z]", bo.inner_text("header nav") + bo.inner_text("summary") + bo.inner_text("aside h2"))
    ann.goto(table.watch.url + "?part=rules")
    assert MARKUP in ann.inner_text("h1") and ann.locator("img").count() == 0
