"""Warn of what an example gives, and the flow then replaces before anyone has moved."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rulesrun_dsl import syntax as s
from rulesrun_dsl.diagnostics import Diagnostic, Label, warning
from rulesrun_dsl.model.statements import Assign, Block, Phase, Take, walk
from rulesrun_dsl.model.stores import Store, Zone
from rulesrun_dsl.source import Span
from rulesrun_interpreter.ir.topics import PhaseBegins
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.runtime.layout import Slots
from rulesrun_interpreter.runtime.raw_events import Assigned, Happening, Moved, Scored, TurnBegan, decode


class Placed(NamedTuple):
    """A zone or variable that a `given` sets, and the line that does."""

    store: Store
    span: Span


def overwritten(state: State, given: s.Given, as_given: Slots, placed: Mapping[int, Placed]) -> list[Diagnostic]:
    """`state` is at the first decision. The position may be meant to be played out and scored, which is no loss."""
    if state.over or given.player:
        return []
    warnings: dict[Span, Diagnostic] = {}
    for slot, cause in _replacements(state, given):
        if slot in placed and state.slots[slot] != as_given[slot]:
            store, span = placed[slot]
            title = f"the flow replaces this `{store.name}` before the first decision"
            hint = "to set it after the deal, write `given at first decision:`"
            warnings.setdefault(span, warning(title, span, hint, [Label(cause, "by this line")]))
    return list(warnings.values())


def _replacements(state: State, given: s.Given) -> Iterator[tuple[int, Span]]:
    """The slots that are dealt into, cleared into the box, or set to a constant."""
    layout = state.game.layout
    block = state.game.program.flow
    if given.phase:
        block = tuple(each for each in walk(block) if isinstance(each, Phase) and each.name == given.phase.text)
    resets = set(_resets(block))
    for event in _preparations(state, block):
        if isinstance(event, Moved):
            source, target = layout.zone_at(event.source)[0], layout.zone_at(event.target)[0]
            if event.site.subject.how is Take.DEAL or source.is_box:
                yield event.target, event.site.span
            elif event.site.subject.how in (Take.ALL, Take.MATCHING) and _is_stock(target):
                yield event.source, event.site.span
        elif isinstance(event, Assigned) and event.site.span in resets:
            yield layout.start[event.site.subject.variable] + event.owner, event.site.span


def _resets(block: Block) -> Iterator[Span]:
    """Where a variable is set to a constant, with no line above that reads it."""
    read: set[object] = set()
    for statement in walk(block):
        if isinstance(statement, Assign) and statement.value.is_const:
            if statement.target.variable not in read:
                yield statement.span
        else:
            read.update(*(each.reads for each in statement.expressions()))


def _is_stock(zone: Zone) -> bool:
    """The box, or a hidden zone that is nobody's."""
    return zone.is_box or (zone.viewers is not None and not zone.owners)


def _preparations(state: State, block: Block) -> Iterator[Happening]:
    """What happens before any turn or award, and before the flow leaves the block that it was started in."""
    assert state.history is not None and isinstance(state.history[1], list)
    own, begun = {each.span for each in walk(block)}, set()
    for event in map(decode, state.history[1]):
        site = event.site
        if isinstance(event, TurnBegan | Scored):
            return
        if isinstance(site.subject, PhaseBegins):
            if site.span in begun or site.span not in own:
                return
            begun.add(site.span)
        elif site.cause or site.span in own:
            yield event
