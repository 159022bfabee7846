"""An event as a line of the log."""

from __future__ import annotations

from typing import assert_never

from rulesrun_dsl.wording import listed, tr, trn
from rulesrun_interpreter.knowledge.events import Event
from rulesrun_interpreter.text.spelling import short_spelling
from rulesrun_interpreter.text.words import PLAIN, Words


def sentence(event: Event, words: Words = PLAIN) -> str | None:
    """The event as a line of the log; None for those that only tools need."""
    who = "" if event.seat is None else words.player(event.seat)
    where = words.zone(event.source) if event.source else ""
    count = tr("some pieces") if event.count is None else trn("{count} piece", "{count} pieces", event.count)
    what = count if event.pieces is None else words.pieces(event.pieces, event.kind != "moved")
    match event.kind:
        case "played" | "revealed" | "chose":
            if not event.name:
                return tr("{who} has chosen.", who=who)
            spelt = event.move.spelt(words) if event.move else _told_move(event, words)
            return tr("{who} chooses: {move}", who=who, move=spelt) if event.kind == "chose" else f"{who}: {spelt}"
        case "moved":
            assert event.target
            return tr("{what} from {source} to {target}", what=what, source=where, target=words.zone(event.target))
        case "shuffled":
            return tr("{zone} is shuffled", zone=where)
        case "rolled":
            return tr("rolled in {zone}: {what}", zone=where, what=what)
        case "turned":
            return tr("turned in {zone}: {what}", zone=where, what=what)
        case "shown":
            unnamed = tr("somebody") if event.secret_viewers else tr("nobody")
            audience = tr("everyone") if event.viewers is None else listed(map(words.player, event.viewers)) or unnamed
            if event.positions:
                where = tr("{zone}, position {number}", zone=where, number=event.positions[0])
            return tr("shown to {audience} from {zone}: {what}", audience=audience, zone=where, what=what)
        case "pointed" if event.positions:
            return tr(
                "pointed out in {zone}: position {numbers}", zone=where, numbers=listed(event.positions, most=100)
            )
        case "pointed":
            return tr("pointed out in {zone}: nothing", zone=where)
        case "lacks":
            names = [words.name("thing", each) for each in ([event.name] if event.name else event.pieces or ())]
            return tr("{zone} has no {what}", zone=where, what=listed(names, "or", 100)) if names else None
        case "award":
            line = words.name("line", event.name or "")
            return (
                tr("{who} scores {points} for {line}", who=who, points=event.count, line=line) if event.count else None
            )
        case "phase":
            return tr("Phase: {phase}", phase=words.name("phase", event.name or ""))
        case "say" | "order" | "value" | "random":
            return words.message(event.message)
        case "set" | "turn" | "trigger" | "line" | "branch":
            return None
        case _:
            assert_never(event.kind)


def _told_move(event: Event, words: Words) -> str:
    spelt = short_spelling((event.arguments or {}).values(), words)
    return " ".join([words.name("action", event.name or ""), *spelt, tr("(in secret)")])
