"""Queue an action's `after` triggers when it is done, even if an `end` is what finishes it."""

from __future__ import annotations

from attrs import evolve

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Expr, const, local
from rulesrun_dsl.model.program import Action
from rulesrun_dsl.model.statements import (
    Assign,
    Block,
    Cancel,
    Cancellable,
    Caused,
    Choose,
    DoEffect,
    End,
    If,
    Statement,
    walk,
    with_blocks,
)
from rulesrun_interpreter.ir.statements import Unit, read
from rulesrun_interpreter.lowering.triggers import Attacher


def with_after_triggers(attacher: Attacher, action: Action) -> Block:
    triggers = [each for each in attacher.unit.queued if (each.event, each.subject) == ("after", action.name)]
    if not triggers:
        return action.body
    arguments = [local(var) for var in (action.me, *(parameter.var for parameter in action.parameters))]
    opening: Block = ()
    closing = tuple(step for trigger in triggers for step in attacher.enqueue(trigger, *arguments))
    if any(isinstance(statement, End | Choose | DoEffect) for statement in walk(action.body)):
        unfinished = rest = read(attacher.unit.machine.unfinished)
        entries = Expr("list", tuple(attacher.entry(trigger, *arguments) for trigger in triggers), t.INTERNAL)
        for _ in triggers:
            rest = Expr("rest", (rest,), rest.type)
        opening = (Assign(unfinished, Expr("concat", (entries, unfinished), unfinished.type)),)
        closing = (Assign(unfinished, rest), *closing)
    whole = action.body[0] if action.body else None
    if not (isinstance(whole, Cancellable) and whole.name == action.name):
        return (*opening, *_ending_with(action.body, closing))
    # An action that a reaction cancels has not happened.
    reactions = tuple(statement for statement in whole.body if isinstance(statement, Caused))
    return (evolve(whole, body=(*reactions, *opening, *_ending_with(whole.body[len(reactions) :], closing))),)


def queue_unfinished(unit: Unit) -> Block:
    if not any(trigger.event == "after" for trigger in unit.program.triggers):
        return ()
    queue, unfinished = read(unit.machine.queue), read(unit.machine.unfinished)
    return (Assign(queue, Expr("concat", (queue, unfinished), queue.type)), Assign(unfinished, const(t.INTERNAL, ())))


def _ending_with(block: Block, closing: Block) -> Block:
    """The block with statements at its end, but before a last `choose`, which must stay last."""
    last = block[-1] if block else None
    if isinstance(last, Choose):
        return (*block[:-1], *closing, last)
    if isinstance(last, Cancellable):
        last = evolve(last, body=_before_cancel(last.body, last.label, closing))
    if isinstance(last, If | Cancellable):
        return (*block[:-1], with_blocks(last, lambda inner: _ending_with(inner, closing)))
    return (*block, *closing)


def _before_cancel(block: Block, label: object, closing: Block) -> Block:
    made: list[Statement] = []
    for statement in block:
        made += closing if isinstance(statement, Cancel) and statement.label is label else ()
        made.append(with_blocks(statement, lambda inner: _before_cancel(inner, label, closing)))
    return tuple(made)
