"""An event as a line of the log."""

from __future__ import annotations

from typing import assert_never

from rulesrun_dsl.english import listed, noun_for
from rulesrun_interpreter.knowledge.events import Event
from rulesrun_interpreter.text.spelling import short_spelling
from rulesrun_interpreter.text.words import PLAIN, Words


def sentence(event: Event, words: Words = PLAIN) -> str | None:
    """The event as a line of the log; None for those that only tools need."""
    who = "" if event.seat is None else words.player(event.seat)
    where = words.zone(event.source) if event.source else ""
    count = "some pieces" if event.count is None else f"{event.count} {noun_for(event.count, 'piece')}"
    what = count if event.pieces is None else words.pieces(event.pieces, event.kind != "moved")
    match event.kind:
        case "played" | "revealed" | "chose":
            if not event.name:
                return f"{who} has chosen."
            spelt = event.move.spelt(words) if event.move else _told_move(event, words)
            return f"{who} chooses: {spelt}" if event.kind == "chose" else f"{who}: {spelt}"
        case "moved":
            assert event.target
            return f"{what} from {where} to {words.zone(event.target)}"
        case "shuffled":
            return f"{where} is shuffled"
        case "rolled" | "turned":
            return f"{event.kind} in {where}: {what}"
        case "shown":
            unnamed = "somebody" if event.secret_viewers else "nobody"
            audience = (
                "everyone" if event.viewers is None else listed(map(words.player, event.viewers), "and") or unnamed
            )
            at = f", position {event.positions[0]}" if event.positions else ""
            return f"shown to {audience} from {where}{at}: {what}"
        case "pointed":
            return f"pointed out in {where}: " + (
                f"position {listed(map(str, event.positions), 'and', 100)}" if event.positions else "nothing"
            )
        case "lacks":
            names = [words.name("thing", each) for each in ([event.name] if event.name else event.pieces or ())]
            return f"{where} has no {listed(names, most=100)}" if names else None
        case "award":
            return f"{who} scores {event.count} for {words.name('line', event.name or '')}" if event.count else None
        case "phase":
            return f"Phase: {words.name('phase', event.name or '')}"
        case "say" | "order" | "value" | "random":
            return words.message(event.message)
        case "set" | "turn" | "trigger" | "line" | "branch":
            return None
        case _:
            assert_never(event.kind)


def _told_move(event: Event, words: Words) -> str:
    spelt = short_spelling((event.arguments or {}).values(), words)
    return " ".join([words.name("action", event.name or ""), *spelt, "(in secret)"])
