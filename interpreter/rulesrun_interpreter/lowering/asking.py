"""`ask`: a decision whose moves are listed from the locals around it, and are carried out where it stands."""

from __future__ import annotations

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.locals import replaced
from rulesrun_dsl.model.builders.records import fields_of_case, is_case
from rulesrun_dsl.model.builders.stores import read_variable
from rulesrun_dsl.model.expressions import Expr, Local, Var, local
from rulesrun_dsl.model.program import Action
from rulesrun_dsl.model.statements import Answer, Ask, Assign, Block, Choose, If, Let, Parameter, walk
from rulesrun_interpreter.ir.statements import Note, Wait
from rulesrun_interpreter.ir.topics import MoveMade
from rulesrun_interpreter.lowering.after_triggers import with_after_triggers
from rulesrun_interpreter.lowering.heads import payment
from rulesrun_interpreter.lowering.segmenter import Segmenter
from rulesrun_interpreter.lowering.triggers import TriggerAttacher


def lower_ask(segmenter: Segmenter, ask: Ask, after: Block) -> Block:
    unit, span, after = segmenter.unit, ask.span, segmenter.jump(after)
    move, mover = Var("move", unit.machine.move), local(ask.mover)
    decision = segmenter.decision(Choose(tuple(each.name for each in ask.answers), mover, span=span), move)
    unit.grow(sum(expr.size for expr in ask.expressions()), span)

    slots = {var: read_variable(segmenter.frame(var.name, var.type, t.any_value(var.type))) for var in _captured(ask)}

    def closed(expr: Expr) -> Expr:
        return replaced(expr, lambda part: slots.get(part.var) if isinstance(part, Local) else None)

    decision.question = ask.question.map(closed)
    decision.picking = ask.picking and ask.picking.with_expressions(closed)
    # The mover is read from a slot like any other local, so nothing uses the `me` of these.
    nobody = Var("asked", ask.mover.type)
    decision.answers = {each.name: _as_action(each.with_head(closed), nobody) for each in ask.answers}

    cases = {name: case for case, name in enumerate(unit.program.actions)}
    ways = [
        (cases[each.name], segmenter.cut(_taken(segmenter, ask, each, local(move), cases[each.name]), after))
        for each in ask.answers
    ]
    *others, (_, last) = ways
    played = Note(MoveMade("played"), (mover, local(move)), span=span)
    decision.resume.body = (played, *(If(is_case(local(move), case), block) for case, block in others), *last)
    return (*(Assign(slot, local(var)) for var, slot in slots.items()), Wait(decision.number, mover, span=span))


def _captured(ask: Ask) -> list[Var]:
    """The locals from around it that its question and its heads use."""
    own = {
        each.var
        for answer in ask.answers
        for each in (*answer.parameters, *walk(answer.head))
        if isinstance(each, Parameter | Let)
    }
    used = ask.question.free.union(*(expr.free for answer in ask.answers for expr in answer.head_expressions()))
    used = used.union(*(expr.free for expr in (ask.picking.expressions() if ask.picking else ())))
    return sorted(used - own, key=lambda var: var.serial)


def _as_action(answer: Answer, me: Var) -> Action:
    return Action(answer.name, me, answer.parameters, answer.head, answer.body, None, answer.span, "")


def _taken(segmenter: Segmenter, ask: Ask, answer: Answer, move: Expr, case: int) -> Block:
    attacher, action = TriggerAttacher(segmenter.unit, segmenter.trace, ask.cause), _as_action(answer, ask.mover)
    lets, spends = payment(action)
    arguments = map(Let, (each.var for each in answer.parameters), fields_of_case(move, case))
    return (*arguments, *attacher.block((*lets, *spends, *with_after_triggers(attacher, action))))
