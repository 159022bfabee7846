"""Chromium, and a player who only clicks what is lit."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

DESKTOP = {"viewport": {"width": 1366, "height": 850}}
PHONE = {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True}
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
_AT_REST = "#view:not([aria-busy])"
_CHOICES = ".confirm, main .lit, .options .lit, .actions .lit"


@contextmanager
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert path, "these tests need chromium on the PATH"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET)
        try:
            yield browser
        finally:
            browser.close()


def window(browser, **device):
    """With storage of its own. `page.faults` gathers errors, breaches of the policy and requests to other sites."""
    page = browser.new_context(**device).new_page()
    page.set_default_timeout(60_000)
    page.faults = []
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    page.on("console", lambda line: "Content Security" in line.text and page.faults.append(line.text))
    page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or page.faults.append(sent.url))
    return page


def settled(page):
    page.wait_for_selector(_AT_REST, state="attached")


def is_asked(page):
    return bool(page.get_attribute("#view", "data-turn"))


def point_at_something(page, random):
    """With the mouse, at a point where it is uppermost. True if that was a move to confirm."""
    target = page.evaluate(
        """([choices, luck]) => {
            const all = [...document.querySelectorAll(choices)];
            const ready = all.filter((each) => each.matches(".confirm"));
            const onward = all.filter((each) => !each.matches(".actions *"));
            const isBegun = document.getElementById("view").dataset.steps;
            const pool = ready.length ? ready : isBegun && onward.length ? onward : all;
            const chosen = pool[Math.floor(luck * pool.length)];
            for (const block of ["nearest", "center", "start"]) {
                chosen.scrollIntoView({ block });
                const box = (chosen.querySelector(".ground") ?? chosen).getBoundingClientRect();
                for (const share of [0.5, 0.35, 0.65, 0.2, 0.8]) {
                    const [x, y] = [box.x + box.width * share, box.y + box.height * share];
                    if (chosen.contains(document.elementFromPoint(x, y))) return [x, y, ready.length > 0];
                }
            }
            throw new Error(`covered: ${chosen.outerHTML}`);
        }""",
        [_CHOICES, random.random()],
    )
    page.mouse.click(*target[:2])
    settled(page)
    return target[2]


def make_a_move(page, random):
    for _ in range(30):
        if point_at_something(page, random):
            assert page.inner_text("#alert") == ""
            return
    raise AssertionError("clicking what is lit led to no move")
