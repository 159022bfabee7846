"""Constants, locals, and reading the live state."""

from __future__ import annotations

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Bind, Const, Invoke, Lookup, Read, known_int
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.model.values import as_int
from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.generator.context import Bag, Code, Held
from rulesrun_interpreter.backend.wasm.generator.holding import (
    bag_in,
    indexed,
    is_never_negative,
    kept,
    value,
)
from rulesrun_interpreter.backend.wasm.words import BYTES, Load, Word
from rulesrun_interpreter.ir.machine import FRESH_STEPS, WATCHED_STEPS


def write_constant(code: Code, expr: Const) -> Held:
    packing = bag_in(code, t.definite(expr.type))
    if packing is None or expr.value is None:
        return code.constant(expr.type, expr.value)
    words = packing.split(as_int(expr.value))
    address, used = code.game.module.table(words) & w.LOW_HALF, [at for at, word in enumerate(words) if word] or [0]
    only = used[0] if len(used) == 1 else None
    return Bag(packing, lambda at: words[at] if isinstance(at, int) else indexed(address, at), address, True, only=only)


def write_let(code: Code, expr: Bind) -> Held:
    code.locals[expr.var] = kept(code, code.held(expr.source))
    return code.held(expr.body)


def write_invoke(code: Code, expr: Invoke) -> Word:
    called = expr.function

    def write(inner: Code, *arguments: Word) -> Word:
        inner.locals.update(zip(called.parameters, arguments, strict=True))
        return value(inner, called.body)

    function = code.function(called, "term", len(called.parameters), write)
    return code.call(function, *(value(code, each) for each in expr.args))


def write_lookup(code: Code, expr: Lookup) -> Word:
    table = code.constant(t.List(expr.type), expr.table)
    return indexed(table & w.LOW_HALF, value(code, expr.index))


def slot_of(code: Code, read: Read) -> Word:
    return value(code, read.index) + code.layout.start[read.store]


def place_of(code: Code, read: Read) -> Load:
    start, index = code.layout.start[read.store], read.index
    while (
        index.op is Op.ADD
        and (known := known_int(index.args[1]))
        and known > 0
        and is_never_negative(index.args[0].type)
    ):
        start, index = start + known, index.args[0]
    return indexed(code.forms.state + start * BYTES, value(code, index))


def zone_bag(code: Code, zone: Zone, index: Word) -> Bag:
    """The words of a zone that is a bag, as places that can be written to."""
    packing = code.forms.packing(zone.family)
    start = code.forms.bags.get(zone) or code.forms.state + code.layout.start[zone] * BYTES
    offset = code.out.kept(index * (packing.words * BYTES))

    def word(at: Word) -> Word:
        return Load(offset, start + at * BYTES) if isinstance(at, int) else Load(offset + (at << 3), start)

    return Bag(packing, word, offset + start, is_kept=True, is_live=True)


def write_read(code: Code, expr: Read) -> Held:
    if isinstance(expr.store, Zone) and expr.store in code.forms.bags:
        return zone_bag(code, expr.store, value(code, expr.index))
    return place_of(code, expr)


def charge(code: Code, steps: Word) -> None:
    left = code.out.local(code.slot(code.layout.steps) - steps)
    code.out.set(code.slot(code.layout.steps), left)
    code.out.fail(w.less(left, -WATCHED_STEPS))


def refresh_steps(code: Code) -> None:
    code.out.set(code.slot(code.layout.steps), FRESH_STEPS)
