"""`together`: each player's choice is only noted; then all are paid for, and then they take effect in seat order."""

from __future__ import annotations

from collections.abc import Callable

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import truth_of
from rulesrun_dsl.model.builders.records import fields_of, fields_of_case, one_of, record
from rulesrun_dsl.model.builders.stores import read_variable, size_of
from rulesrun_dsl.model.expressions import Apply, Args, Expr, Var, const, local, number
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.program import Action
from rulesrun_dsl.model.statements import Assign, Block, Choose, For, If, Let
from rulesrun_interpreter.ir.statements import Call, Jump, Note, Wait
from rulesrun_interpreter.ir.topics import MoveMade
from rulesrun_interpreter.lowering.heads import payment
from rulesrun_interpreter.lowering.placeholders import Run
from rulesrun_interpreter.lowering.segmenter import Segmenter
from rulesrun_interpreter.lowering.triggers import TriggerAttacher


def _names(action: Action) -> tuple[Var, ...]:
    return (action.me, *(parameter.var for parameter in action.parameters))


def _applied(segmenter: Segmenter, choose: Choose, choices: Expr) -> Block:
    def for_each(block: Callable[[Action, Args, Expr], Block]) -> For:
        """The block is given the action, the values of its names and of its head, and the move."""
        choice = Var("choice", segmenter.unit.machine.sealed_choice)
        seat, move, head_values = fields_of(local(choice))

        def given(action: Action, case: int) -> Block:
            return block(action, (seat, *fields_of_case(move, case), *fields_of_case(head_values, case)), move)

        ways = segmenter.by_action(choose, move, given)
        return For(choice, choices, tuple(If(test, body) for test, body in ways), span=choose.span)

    def paid(action: Action, values: Args, move: Expr) -> Block:
        lets, spends = payment(action)
        return (
            Note(MoveMade("revealed"), (values[0], move), span=choose.span),
            *map(Let, (*_names(action), *(let.var for let in lets)), values),
            *TriggerAttacher(segmenter.unit, segmenter.trace).block(tuple(spends)),
        )

    return for_each(paid), for_each(lambda action, values, _: (Run(segmenter.action(action, together=True), values),))


def lower_together(segmenter: Segmenter, choose: Choose, after: Block) -> Block:
    machine, span, player = segmenter.unit.machine, choose.span, t.Named(segmenter.unit.program.players)
    move, seat = Var("move", machine.move), Var("seat", player)
    decision, pending = segmenter.decision(choose, move), read_variable(machine.pending)
    actor = read_variable(machine.actor).retyped(player)

    def recorded(action: Action, case: int) -> Block:
        lets = payment(action)[0]
        choice = record((local(seat), local(move), one_of(machine.head_values, case, (local(let.var) for let in lets))))
        more = Apply(Op.CONCAT, (pending, Apply(Op.LIST, (choice,), t.List(choice.type, 1))), pending.type)
        return (
            *map(Let, _names(action), (local(seat), *fields_of_case(local(move), case))),
            *lets,
            Assign(pending, more),
        )

    recording = tuple(If(test, block) for test, block in segmenter.by_action(choose, local(move), recorded))
    decision.record = segmenter.segment("record", recording, (seat, move), is_plain=True)

    chosen = Var("chosen", pending.type)
    applying = (
        Let(chosen, pending),
        Assign(pending, const(pending.type, ())),
        *_applied(segmenter, choose, local(chosen)),
    )
    asking, waiting = segmenter.segment("ask"), read_variable(segmenter.frame("choosers", choose.player.type, ()))
    done = truth_of(Op.EQUAL, size_of(waiting, span), number(0))
    asking.body = (
        If(
            done,
            segmenter.cut(applying, after),
            (Wait(decision.number, Apply(Op.HEAD, (waiting,), player), span=span),),
        ),
    )
    decision.resume.body = (
        Note(MoveMade("chose"), (actor, local(move)), span=span),
        Call(decision.record, (actor, local(move))),
        Assign(waiting, Apply(Op.REST, (waiting,), waiting.type)),
        Jump(asking),
    )
    return (Assign(waiting, choose.player), Jump(asking))
