"""Statements. A segment's function returns the function of the next segment, or None at a decision or the end."""

from __future__ import annotations

import ast
from typing import assert_never

from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model.expressions import Var, known_int
from rulesrun_dsl.model.failure import may_fail
from rulesrun_dsl.model.statements import Assign, Block, For, If, Let, While, named_zones
from rulesrun_interpreter.backend.python import nodes
from rulesrun_interpreter.backend.python.loops import charge, items_of
from rulesrun_interpreter.backend.python.nodes import expression as py
from rulesrun_interpreter.backend.python.transfers import deal_round, transfer
from rulesrun_interpreter.backend.python.values import slot, test, value
from rulesrun_interpreter.backend.python.writer import EMIT, SLOTS, Module, Writer
from rulesrun_interpreter.ir import statements as ir
from rulesrun_interpreter.ir.machine import GAME_OVER
from rulesrun_interpreter.runtime.handling import handler_of
from rulesrun_interpreter.runtime.raw_events import Site

SEGMENTS = nodes.name("segments")


def segment_function(module: Module, segment: ir.Segment) -> ast.expr:
    state: list[str | Var] = ["s", "e"] if module.narrates else ["s"]
    return module.function(
        segment, [*state, *segment.parameters], lambda out: block(out, segment.body), module.narrates
    )


def block(out: Writer, statements: Block) -> None:
    for statement in statements:
        _statement(out, ir.lowered(statement))


def _nested(out: Writer, statements: Block) -> list[ast.stmt]:
    with out.block() as body:
        block(out, statements)
    return body


def _statement(out: Writer, statement: ir.Lowered) -> None:
    layout, state = out.layout, (SLOTS, EMIT) if out.narrates else (SLOTS,)
    match statement:
        case Let(var, expr):
            out.write("_0 = _1", out.var(var), value(out, expr))
        case Assign(target, expr):
            result = value(out, expr)
            out.write("s[_0] = _1", slot(out, target), result)
        case If(condition, body, otherwise):
            holds = test(out, condition)
            out.body.append(nodes.branch(holds, _nested(out, body), _nested(out, otherwise)))
        case While(condition, body):
            with out.block() as before:
                holds = test(out, condition)
            if before:
                before, holds = before + nodes.statements("if not _0: break", holds), nodes.literal(True)
            out.body.append(nodes.while_so(holds, before + _nested(out, body)))
        case For() if deal_round(out, statement):
            pass
        case For(var, source, body):
            items = items_of(out, source)
            out.body.append(nodes.for_each(out.var(var), items, _nested(out, body)))
        case ir.Transfer():
            transfer(out, statement)
        case ir.Handling(effect, cause):
            site, reads = out.constant(Site(effect, layout, statement.span, cause)), named_zones(effect)
            values = effect.expressions()[len(reads) :]
            arguments = [*(slot(out, read) for read in reads), *(value(out, each) for each in values)]
            out.write("_0", nodes.call(out.constant(handler_of(effect)), site, SLOTS, out.emit, *arguments))
        case ir.Note(topic, values, cause):
            if out.narrates:
                site = out.constant(Site(topic, layout, statement.span, cause))
                out.write("e(_0)", nodes.tuple_of([site, *(value(out, each) for each in values)]))
            else:
                # A message that cannot be put together is a mistake whether or not anybody reads it.
                for each in filter(may_fail, values):
                    out.write("_0", value(out, each))
        case ir.Call(segment, arguments):
            out.write(
                "_0",
                nodes.call(segment_function(out.module, segment), *state, *(value(out, each) for each in arguments)),
            )
        case ir.Enter(segments, index, arguments):
            if (known := known_int(index)) is not None:
                function = segment_function(out.module, segments[known])
            else:
                numbers = out.constant(tuple(segment.number for segment in segments))
                function = py("_0[_1[_2]]", SEGMENTS, numbers, value(out, index))
            out.go_on(nodes.call(function, *state, *(value(out, each) for each in arguments)))
        case ir.Jump(segment):
            out.go_on(segment_function(out.module, segment))
        case ir.Goto(address):
            out.go_on(py("_0[_1]", SEGMENTS, value(out, address)))
        case ir.Suspend():
            out.go_on(None)
        case ir.Wait(decision, player):
            out.write("s[_0] = _1\ns[_2] = _3", layout.actor, value(out, player), layout.decision, decision)
            out.go_on(None)
        case ir.Finish():
            out.write("s[_0] = None\ns[_1] = _2", layout.actor, layout.decision, GAME_OVER)
            out.go_on(None)
        case ir.Charge(steps, what):
            charge(out, value(out, steps), statement.span, what)
        case ir.Fail(reason):
            out.write("raise _0()", out.constant(lambda: mistake(reason, statement.span)))
        case ir.KeepFrames(restore):
            kept = py("s[_0]", layout.start[out.module.unit.machine.kept_frames])
            frames = py("s[_0:_1]", layout.inner_frames.start, layout.inner_frames.stop)
            out.write("_1, _0 = _0" if restore else "_0 = ((*_1,), _0)", kept, frames)
        case _:
            assert_never(statement)
