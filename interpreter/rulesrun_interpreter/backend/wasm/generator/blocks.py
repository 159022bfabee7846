"""Statements. Each segment is a function, which goes on in the next by a tail call."""

from __future__ import annotations

from typing import assert_never

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Address
from rulesrun_dsl.model.failure import may_fail
from rulesrun_dsl.model.statements import Assign, Block, For, If, Let, While, walk
from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.forms import NONE
from rulesrun_interpreter.backend.wasm.generator.conditions import branch
from rulesrun_interpreter.backend.wasm.generator.context import Code, Held
from rulesrun_interpreter.backend.wasm.generator.handling import handle
from rulesrun_interpreter.backend.wasm.generator.holding import kept, value
from rulesrun_interpreter.backend.wasm.generator.loops import for_items
from rulesrun_interpreter.backend.wasm.generator.state import charge, place_of
from rulesrun_interpreter.backend.wasm.generator.transfers import transfer
from rulesrun_interpreter.backend.wasm.library import arena
from rulesrun_interpreter.backend.wasm.words import BYTES, Function, Word
from rulesrun_interpreter.ir import statements as ir
from rulesrun_interpreter.ir.machine import GAME_OVER
from rulesrun_interpreter.runtime import raw_events


def segment_function(code: Code, segment: ir.Segment) -> Function:
    def write(inner: Code, *arguments: Word) -> None:
        inner.locals.update(zip(segment.parameters, arguments, strict=True))
        block(inner, segment.body)

    return code.function((segment, code.narrates), f"segment{segment.number}", len(segment.parameters), write)


def block(code: Code, statements: Block) -> None:
    with code.out.scope():
        for statement in statements:
            if ir.bound_by(statement):
                _statement(code, ir.lowered(statement))
                continue
            with code.out.scope():
                _statement(code, ir.lowered(statement))


def _statement(code: Code, statement: ir.Lowered) -> None:
    out = code.out
    match statement:
        case Let(var, expr):
            code.locals[var] = kept(code, code.held(expr), lasting=True)
        case Assign(target, expr):
            result = value(code, expr)
            out.set(place_of(code, target), result)
        case If(condition, body, otherwise):
            with out.block() as done:
                with out.block() as fails:
                    branch(code, fails, condition, False)
                    _inner_block(code, body)
                    out.branch(done, int(bool(otherwise)))
                _inner_block(code, otherwise)
        case While(condition, body):
            with out.block() as done, out.loop() as again:
                branch(code, done, condition, False)
                _inner_block(code, body)
                out.branch(again)
        case For(var, source, body):

            def one_pass(item: Held, _: Word) -> None:
                code.locals[var] = item
                _inner_block(code, body)

            for_items(code, source, one_pass, lasting=True)
        case ir.Transfer():
            transfer(code, statement)
        case ir.Handling():
            handle(code, statement)
        case ir.Note():
            _note(code, statement)
        case ir.Call(segment, arguments):
            code.call(segment_function(code, segment), *(value(code, each) for each in arguments))
        case ir.Enter(segments, index, arguments):
            position, values = value(code, index), [out.kept(value(code, each)) for each in arguments]
            ways = [segments[position]] if isinstance(position, int) else segments
            out.switch(position, ways, lambda segment: out.go_on(segment_function(code, segment), *values))
        case ir.Jump(segment):
            out.go_on(segment_function(code, segment))
        case ir.Goto(address):
            out.go_on(code.function(("goto", code.narrates), "goto", 1, _goto), value(code, address))
        case ir.Suspend():
            out.leave()
        case ir.Wait(decision, player):
            _stop(code, decision, value(code, player))
        case ir.Finish():
            _stop(code, GAME_OVER, NONE)
        case ir.Charge(steps):
            charge(code, value(code, steps))
        case ir.Fail():
            out.fail()
        case ir.KeepFrames(restore):
            _keep_frames(code, restore)
        case _:
            assert_never(statement)


def _inner_block(code: Code, statements: Block) -> None:
    """What it binds again, such as the player whose turn it is, holds only inside it."""
    before = {var: code.locals[var] for each in statements if (var := ir.bound_by(each)) in code.locals}
    block(code, statements)
    code.locals.update(before)


def _stop(code: Code, decision: int, actor: Word) -> None:
    code.out.set(code.slot(code.layout.actor), actor)
    code.out.set(code.slot(code.layout.decision), decision)
    code.out.leave()


def _note(code: Code, note: ir.Note) -> None:
    if code.narrates:
        site = raw_events.Site(note.topic, code.layout, note.span, note.cause)
        kind = type(raw_events.decode((site, *note.values)))
        code.tell(kind, site, *(value(code, each) for each in note.values))
        return
    # A message that cannot be put together is a mistake whether or not anybody reads it.
    for each in filter(may_fail, note.values):
        with code.releasing(True):
            code.held(each)


def _goto(code: Code, address: Word) -> None:
    segments = code.game.unit.segments
    values = [expr for each in segments for statement in walk(each.body) for expr in statement.expressions()]
    holders = [each for each in values if t.definite(each.type) in (t.ADDRESS, t.Stack(t.ADDRESS))]
    known = {each.segment for expr in holders for each in expr.walk() if isinstance(each, Address)}

    def go(segment: ir.Segment | None) -> None:
        if segment:
            code.out.go_on(segment_function(code, segment))
        else:
            code.out.fail()

    code.out.switch(address, [*(each if each.number in known else None for each in segments), None], go)


def _keep_frames(code: Code, restore: bool) -> None:
    span, stack = code.layout.inner_frames, code.slot(code.layout.start[code.game.unit.machine.kept_frames])
    count = span.stop - span.start
    frames = w.handle(code.forms.state + span.start * BYTES, count)
    if restore:
        code.library(arena.fill, frames, w.handle(w.item(stack, 0), count))
        code.out.set(stack, w.item(stack, 1))
    else:
        code.out.set(stack, code.record([code.library(arena.copied, frames) & w.LOW_HALF, stack]))
