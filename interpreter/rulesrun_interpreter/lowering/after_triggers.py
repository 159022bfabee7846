"""Queue an action's `after` triggers when it is done, even if an `end` is what finishes it."""

from __future__ import annotations

from attrs import evolve

from rulesrun_dsl.model.builders.stores import read_variable
from rulesrun_dsl.model.expressions import Apply, Expr, const, local
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.program import Action, When
from rulesrun_dsl.model.statements import (
    Ask,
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
    last_steps,
    walk,
)
from rulesrun_interpreter.ir.unit import Unit
from rulesrun_interpreter.lowering.triggers import TriggerAttacher


def with_after_triggers(attacher: TriggerAttacher, action: Action) -> Block:
    triggers = [each for each in attacher.unit.queued if each.event is When.AFTER and each.subject == action.name]
    if not triggers:
        return action.body
    arguments = [local(var) for var in (action.me, *(parameter.named for parameter in action.parameters))]
    opening: Block = ()
    in_order = sorted(triggers, key=attacher.runs_at_once)
    closing = tuple(step for trigger in in_order for step in attacher.fire(trigger, *arguments))
    hurried = [trigger.body for trigger in attacher.unit.queued if trigger.at_once]
    if any(isinstance(each, End | Choose | Ask | DoEffect) for body in (action.body, *hurried) for each in walk(body)):
        unfinished = read_variable(attacher.unit.machine.unfinished)
        rest: Expr = unfinished
        entries = attacher.entries(triggers, *arguments)
        for _ in triggers:
            rest = Apply(Op.REST, (rest,), rest.type)
        opening = (Assign(unfinished, Apply(Op.CONCAT, (entries, unfinished), unfinished.type)),)
        closing = (Assign(unfinished, rest), *closing)
    # An option may leave by a `return` or a `cancel` of what stands round it.
    inside = {each.label for each in walk(action.body) if isinstance(each, Cancellable)}
    body = action.body
    for label in dict.fromkeys(
        each.label for each in walk(body) if isinstance(each, Cancel) and each.label not in inside
    ):
        body = _before_cancel(body, label, closing)
    whole = body[0] if body else None
    if not (isinstance(whole, Cancellable) and whole.name == action.name):
        return (*opening, *_ending_with(body, closing))
    # An action that a reaction cancels has not happened.
    reactions = tuple(statement for statement in whole.body if isinstance(statement, Caused))
    return (evolve(whole, body=(*reactions, *opening, *_ending_with(whole.body[len(reactions) :], closing))),)


def queue_unfinished(unit: Unit) -> Block:
    if not any(trigger.event is When.AFTER for trigger in unit.program.triggers):
        return ()
    queue, unfinished = read_variable(unit.machine.queue), read_variable(unit.machine.unfinished)
    return (
        Assign(queue, Apply(Op.CONCAT, (queue, unfinished), queue.type)),
        Assign(unfinished, const(unfinished.type, ())),
    )


def _ending_with(block: Block, closing: Block) -> Block:
    """The block with statements at its end, but before a last `choose`, which must stay last."""
    last = block[-1] if block else None
    if isinstance(last, Choose):
        return (*block[:-1], *closing, last)
    if not any(isinstance(each, Choose) for each in last_steps(block)):
        return (*block, *closing)
    if isinstance(last, Cancellable):
        last = evolve(last, body=_before_cancel(last.body, last.label, closing))
    if isinstance(last, If | Cancellable):
        return (*block[:-1], last.with_blocks(lambda inner: _ending_with(inner, closing)))
    return (*block, *closing)


def _before_cancel(block: Block, label: object, closing: Block) -> Block:
    made: list[Statement] = []
    for statement in block:
        made += closing if isinstance(statement, Cancel) and statement.label is label else ()
        made.append(statement.with_blocks(lambda inner: _before_cancel(inner, label, closing)))
    return tuple(made)
