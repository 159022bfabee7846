"""`together`: each player's choice is only noted; then all are paid for, and then they take effect in seat order."""

from __future__ import annotations

from collections.abc import Callable

from rulesrun_dsl.checker.builtins.bags import size_of
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.evaluator import make
from rulesrun_dsl.model.expressions import Expr, Var, const, local, number
from rulesrun_dsl.model.program import Action
from rulesrun_dsl.model.statements import Assign, Block, Choose, For, If, Let
from rulesrun_interpreter.ir.statements import Call, Jump, Note, Wait, read
from rulesrun_interpreter.lowering.heads import payment
from rulesrun_interpreter.lowering.segmenter import Cutter, Run
from rulesrun_interpreter.lowering.triggers import Attacher, part


def together(cutter: Cutter, choose: Choose, after: Block) -> Block:
    machine, span, player = cutter.unit.machine, choose.span, t.Named(cutter.unit.program.players)
    move, seat = Var("move", t.INTERNAL), Var("seat", player)
    decision, pending, actor = cutter.decision(choose, move), read(machine.pending), read(machine.actor).retyped(player)

    def recorded(action: Action, arguments: list[Expr]) -> Block:
        """An entry is the seat, the move, and the values that the action's head read before anybody's took effect."""
        lets = payment(action)[0]
        entry = Expr("tuple", (local(seat), local(move), *(local(let.var) for let in lets)), t.INTERNAL)
        more = Expr("concat", (pending, Expr("list", (entry,), pending.type)), pending.type)
        return (*map(Let, _names(action), (local(seat), *arguments)), *lets, Assign(pending, more))

    record = tuple(If(test, block) for test, block in cutter.by_action(choose, local(move), recorded))
    decision.record = cutter.segment("record", record, (seat, move))
    chosen = Var("chosen", pending.type)
    applying = (
        Let(chosen, pending),
        Assign(pending, const(pending.type, ())),
        *_applied(cutter, choose, local(chosen)),
    )
    asking, waiting = cutter.segment("ask"), read(cutter.frame("choosers", choose.player.type, ()))
    done = make("eq", [size_of(waiting, span), number(0)], t.TRUTH)
    asking.body = (
        If(done, cutter.cut(applying, after), (Wait(decision.number, part(waiting, 0, player), span=span),)),
    )
    decision.resume.body = (
        Note("chose", (actor, local(move)), span=span),
        Call(decision.record, (actor, local(move))),
        Assign(waiting, Expr("rest", (waiting,), waiting.type)),
        Jump(asking),
    )
    return (Assign(waiting, choose.player), Jump(asking))


def _names(action: Action) -> tuple[Var, ...]:
    return (action.me, *(parameter.var for parameter in action.parameters))


def _applied(cutter: Cutter, choose: Choose, entries: Expr) -> Block:
    def for_each(block: Callable[[Action, list[Expr], Expr], Block]) -> For:
        entry = Var("entry", t.INTERNAL)

        def given(action: Action, arguments: list[Expr]) -> Block:
            kept = [part(local(entry), at + 2, let.var.type) for at, let in enumerate(payment(action)[0])]
            return block(action, [part(local(entry), 0, action.me.type), *arguments, *kept], local(entry))

        ways = cutter.by_action(choose, part(local(entry), 1), given)
        return For(entry, entries, tuple(If(test, body) for test, body in ways), span=choose.span)

    def paid(action: Action, values: list[Expr], entry: Expr) -> Block:
        lets, spends = payment(action)
        return (
            Note("revealed", (part(entry, 0), part(entry, 1)), span=choose.span),
            *map(Let, (*_names(action), *(let.var for let in lets)), values),
            *Attacher(cutter.unit, cutter.trace).block(tuple(spends)),
        )

    return for_each(paid), for_each(
        lambda action, values, _: (Run(cutter.action(action, together=True), tuple(values)),)
    )
