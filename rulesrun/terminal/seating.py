"""Who sits where, and what they are called."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence

from rulesrun.bots import BEST, HUMAN
from rulesrun_dsl.diagnostics import wrong_setting
from rulesrun_dsl.source import printable
from rulesrun_dsl.wording import tr

LONGEST_NAME = 20


def usual_seats(players: int) -> list[str]:
    return [HUMAN, *[BEST] * (players - 1)]


def given_names(text: str | None, seats: Sequence[str]) -> tuple[str, ...]:
    """`--names`, for the humans or for every seat, as a name for each seat. An empty one is left to `names_at`."""
    if text is None:
        return ()
    names = [" ".join(unicodedata.normalize("NFC", printable(name)).split()) for name in text.split(",")]
    humans = seats.count(HUMAN)
    if len(names) not in (humans, len(seats)):
        title = f"`--names` gives {len(names)}, for {len(seats)} seats with {humans} of them human"
        raise wrong_setting(title, "Name each human, or each seat. `--seats human,human` seats two people.")
    if not all(0 < len(name) <= LONGEST_NAME for name in names):
        raise wrong_setting(f"each of `--names` has 1 to {LONGEST_NAME} letters")
    if len({name.casefold() for name in names}) < len(names):
        raise wrong_setting("two of `--names` are the same")
    return tuple(names if len(names) == len(seats) else (names.pop(0) if seat == HUMAN else "" for seat in seats))


def names_at(players: int, seats: Sequence[str], given: Sequence[str]) -> list[str]:
    if not seats:
        return [f"p{seat + 1}" for seat in range(players)]
    humans = seats.count(HUMAN)

    def usual(at: int) -> str:
        if seats[at] == HUMAN:
            return tr("You") if humans == 1 else tr("Player {number}", number=at + 1)
        return tr("Bot") if players - humans == 1 else tr("Bot {number}", number=at + 1)

    return [(given[at][:LONGEST_NAME].strip() if given else "") or usual(at) for at in range(len(seats))]
