"""Each line of the rules as it ran, and what it did."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from rulesrun.presentation.ink import BOLD, DIM, Ink, ink
from rulesrun_interpreter.knowledge.events import Event
from rulesrun_interpreter.knowledge.log import sentence
from rulesrun_interpreter.text.words import PLAIN


def trace(events: Sequence[Event]) -> Iterator[Ink]:
    """In the rules' own names, since it is read beside them. The events are those of an observer who sees all."""
    last = None
    for event in events:
        if event.kind == "line" and event.span == last:
            continue
        last = event.span if event.kind in ("line", "trigger", "played") else last
        if event.kind in ("line", "trigger") and (span := event.span):
            text = f"trigger {event.name}" if event.kind == "trigger" else span.source.line_text(span.line).strip()
            yield ink(f"  {Path(span.source.name).name}:{span.line}  ", DIM) + text
        elif event.kind in ("played", "chose", "revealed"):
            yield ink(sentence(event), BOLD)
        elif effect := _effect(event):
            yield ink(f"      → {effect}", "cyan")


def _effect(event: Event) -> str | None:
    if event.kind == "set" and event.source:
        return f"{'.'.join([*event.source.owners, event.source.name])} = {PLAIN.message(event.message)}"
    if event.kind == "turn" and event.seat is not None:
        return f"{PLAIN.player(event.seat)}'s turn"
    return event.name if event.kind == "branch" else sentence(event)
