"""Going through the items of a list, which need not be built for that; and the clauses of queries."""

from __future__ import annotations

from collections.abc import Callable

from attrs import frozen

from rulesrun_dsl.model.expressions import Bind, Expr, Loop, Metered
from rulesrun_dsl.model.operations import Op
from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.generator.bags import is_within, pieces_of
from rulesrun_interpreter.backend.wasm.generator.conditions import branch, is_flat, is_none
from rulesrun_interpreter.backend.wasm.generator.context import Bag, Code, Held
from rulesrun_interpreter.backend.wasm.generator.holding import (
    FEW_WORDS,
    bag,
    kept,
    kept_bag,
    lying_at,
    value,
)
from rulesrun_interpreter.backend.wasm.generator.lists import range_of
from rulesrun_interpreter.backend.wasm.generator.memos import is_worked_out_in_place, with_inputs
from rulesrun_interpreter.backend.wasm.generator.state import charge
from rulesrun_interpreter.backend.wasm.words import BYTES, Kind, Label, Load, Word

# Writes what is done with an item, if a condition holds. That is 1 unless the loop was told that it may be any.
Body = Callable[[Held, Word], None]
# Its product with a bit at the bottom of each byte has those eight bits in its top byte.
_GATHERING = 0x0102040810204080


def _charge_for(code: Code, metered: Metered | None, count: Word) -> None:
    if metered:
        steps, items, _ = metered.rate
        charge(code, code.out.divided(count * steps, items)[0])


def write_metered(code: Code, expr: Metered) -> Word:
    items = code.out.kept(value(code, expr.items))
    _charge_for(code, expr, w.length_of(items))
    return items


def for_items(code: Code, source: Expr, body: Body, takes_condition: bool = False, lasting: bool = False) -> None:
    """The list is to be `lasting` if the body may change the state."""
    out, metered = code.out, source if isinstance(source, Metered) else None
    listed = metered.items if metered else source
    while is_worked_out_in_place(code, listed):
        listed = with_inputs(code, listed)
    if listed.op is Op.RANGE:
        low, count = range_of(code, listed)
        _charge_for(code, metered, count)
        with out.counting(0, count) as at:
            body(out.local(low + at), 1)
    elif listed.op is Op.FACES:
        _for_faces(code, bag(code, listed.args[0]), metered, body)
    elif listed.op is Op.FITTING and not metered:
        _for_fitting(code, listed, body, takes_condition, lasting)
    elif listed.op is Op.PRESENT_ONES and not metered:
        item = out.kept(value(code, listed.args[0]))
        with out.when(w.negated(is_none(item, listed.args[0].type))):
            body(item, 1)
    else:
        items = out.kept(value(code, listed))
        _charge_for(code, metered, w.length_of(items))
        with out.each(items) as each:
            body(each, 1)


def _for_faces(code: Code, held: Bag, metered: Metered | None, body: Body) -> None:
    out, packing = code.out, held.packing
    if packing.words > 1 and (packing.width != 8 or packing.words > FEW_WORDS):
        pieces = out.kept(pieces_of(code, held, each_once=True))
        _charge_for(code, metered, w.length_of(pieces))
        with out.each(pieces) as piece:
            body(piece, 1)
        return
    guards = [held.word(at) + (packing.guards - packing.ones) & packing.guards for at in range(packing.words)]
    bytes_ = (w.shifted_right(w.shifted_right(each, 7) * _GATHERING, 56) << 8 * at for at, each in enumerate(guards))
    present = out.local(guards[0] if packing.words == 1 else sum(bytes_))
    _charge_for(code, metered, w.apply(Kind.BIT_COUNT, present))
    with out.when(present), out.loop() as again:
        bit = w.apply(Kind.LOWEST_BIT, present)
        # Exact for the guard bit of each field.
        field = w.shifted_right(bit * (4096 // packing.width), 12)
        body(out.local(field if packing.words == 1 else bit), 1)
        out.set(present, present & present - 1)
        out.branch(again, present)


def _for_fitting(code: Code, fitting: Expr, body: Body, takes_condition: bool, lasting: bool) -> None:
    out = code.out
    shelf, held = out.kept(value(code, fitting.args[0])), kept_bag(code, bag(code, fitting.args[1]), lasting)
    packing, start = held.packing, out.kept(shelf & w.LOW_HALF)
    with out.counting(start, start + (w.length_of(shelf) << 3), packing.words * BYTES) as at:
        each = lying_at(packing, at)
        fits = out.kept(is_within(code, each, held))
        with out.when(1 if takes_condition else fits):
            body(each if packing.words > 1 else out.local(Load(at)), fits if takes_condition else 1)


@frozen
class Sink:
    """What is done with the values of a clause.

    `take` is given a condition other than 1 only for a value that `is_cheap` holds for. If nothing that it keeps lies
    in the arena, it `is_plain`.
    """

    take: Callable[[Expr, Word], None]
    is_cheap: Callable[[Expr], bool]
    is_plain: bool


def _needs_no_branch(code: Code, expr: Expr, sink: Sink, budget: int = 2) -> bool:
    while expr.op in (Op.WHERE, Op.BIND) and is_flat(code, expr.args[0]) and budget >= 0:
        budget -= expr.op is Op.WHERE
        expr = expr.args[1]
    return expr.op is Op.YIELD and budget >= 0 and sink.is_cheap(expr.args[0])


def clause(code: Code, expr: Expr, sink: Sink, ending: Label | None = None, condition: Word = 1) -> None:
    """`ending` leaves the nearest loop."""
    out, op, args = code.out, expr.op, expr.args
    if op is Op.YIELD:
        sink.take(args[0], condition)
    elif isinstance(expr, Bind):
        code.locals[expr.var] = kept(code, code.held(expr.source))
        clause(code, expr.body, sink, ending, condition)
    elif op is Op.EACH:
        for each in args:
            with out.scope():
                clause(code, each, sink, ending)
    elif isinstance(expr, Loop):
        _loop(code, expr, sink)
    elif op is Op.WHILE:
        assert ending is not None
        branch(code, ending, args[0], False)
        clause(code, args[1], sink, ending)
    elif condition != 1 or _needs_no_branch(code, args[1], sink):
        holds = value(code, args[0]) & condition
        if holds != 0:
            clause(code, args[1], sink, ending, out.kept(holds))
    else:
        with out.block() as skip:
            branch(code, skip, args[0], False)
            clause(code, args[1], sink, ending)


def _loop(code: Code, loop: Loop, sink: Sink) -> None:
    with code.out.block() as ending:

        def body(item: Held, condition: Word) -> None:
            code.locals[loop.var] = item
            with code.releasing(sink.is_plain):
                clause(code, loop.body, sink, ending, condition)

        for_items(code, loop.source, body, loop.source.op is Op.FITTING and _needs_no_branch(code, loop.body, sink))
