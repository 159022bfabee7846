"""Keep the history of a game within its limits, however much the rules do between two decisions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import mistake
from rulesrun_interpreter.ir.topics import BranchTaken, EffectRuns, LineRuns, TriggerRuns, VariableSet
from rulesrun_interpreter.play.compiled import CompiledGame
from rulesrun_interpreter.runtime.raw_events import Assigned, Moved, Passed, RawEvent, decode, site_of


def hold_to_limits(events: list[RawEvent], before: int, game: CompiledGame) -> int:
    """For a decision with many events. It drops those that nobody would miss, if that is needed.

    `before` counts the events of the earlier such decisions, and the result counts these too.
    """
    if len(events) > limits.EVENTS:
        events[:] = _telling(events)
    told = [span for event in events if _is_told(event) and (span := site_of(event).span).source.name]
    if len(told) > limits.EVENTS:
        title = f"more than {limits.EVENTS:,} things happen between two decisions, which is the limit"
    elif (total := before + (len(told) if game.trace else len(events))) > limits.EVENTS_IN_A_GAME:
        title = f"more than {limits.EVENTS_IN_A_GAME:,} things have happened in this game, which is the limit"
    else:
        return total
    span = Counter(told).most_common(1)[0][0] if told else game.program.span
    raise mistake(title, span, "this happens again and again")


def _is_told(event: RawEvent) -> bool:
    return not isinstance(site_of(event).subject, LineRuns | BranchTaken | TriggerRuns | EffectRuns | VariableSet)


def _telling(events: list[RawEvent]) -> list[RawEvent]:
    """Without a variable's values but the last, the same line of a trace again, or a move of nothing."""
    kept: dict[Hashable, RawEvent] = {}
    for position, raw in enumerate(events):
        key: Hashable = position
        match event := decode(raw):
            case Assigned():
                key = (event.site.subject.variable, event.owner)
            case Passed() if isinstance(event.site.subject, LineRuns | BranchTaken):
                key = event.site
            case Moved() if not event.site.subject.source.zone.count_hidden and not event.pieces():
                continue
        kept.pop(key, None)
        kept[key] = raw
    return list(kept.values())
