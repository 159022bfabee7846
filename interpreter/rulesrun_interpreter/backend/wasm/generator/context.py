"""The game that is being compiled, and the function of it that is being written."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from attrs import define

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Expr, Var
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.values import Value
from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.assembly import SCRATCH, Module, Writer
from rulesrun_interpreter.backend.wasm.faults import Fault
from rulesrun_interpreter.backend.wasm.forms import Forms, Packing
from rulesrun_interpreter.backend.wasm.library import arena
from rulesrun_interpreter.backend.wasm.library.bags import fields_of
from rulesrun_interpreter.backend.wasm.library.primitives import Row
from rulesrun_interpreter.backend.wasm.library.shapes import shape_of
from rulesrun_interpreter.backend.wasm.subset import call, field_of, table_of
from rulesrun_interpreter.backend.wasm.subset.names import Routine
from rulesrun_interpreter.backend.wasm.words import Function, Load, Local, Word
from rulesrun_interpreter.ir.unit import Unit
from rulesrun_interpreter.runtime.layout import Layout
from rulesrun_interpreter.runtime.raw_events import Site, Subject

Prepare = Callable[[Expr], Expr]


class Listener(NamedTuple):
    """What the narrating build calls just after each event: a library function for each class of `raw_events`.

    Its first argument is the address of the row that `described` gives for the event's site.
    """

    hooks: Mapping[type, Routine]
    described: Callable[[Site[Subject]], Row]


@define(eq=False)
class Bag:
    """A bag, as a way to work out each of its words. So several operations in a row make no bag in between.

    One that `is_live` reads a zone, and is good only until the state changes. With `only`, every other word is 0.
    """

    packing: Packing
    word: Callable[[Word], Word]
    address: Word | None = None
    is_kept: bool = False
    is_live: bool = False
    only: Word | None = None


# A bag of several words need not lie anywhere.
Held = Word | Bag
# Writes one operation, and takes the class of expression that has it.
Write = Callable[["Code", Any], Held]


class Target:
    """The library's `Facts`. `prepare` takes a value that is no part of the unit through the passes."""

    def __init__(
        self,
        unit: Unit,
        layout: Layout,
        prepare: Prepare,
        writers: Mapping[Op, Write],
        generators: Mapping[Routine, Callable[..., Word | None]],
        extra: Any,
        listener: Listener | None,
    ) -> None:
        self.unit, self.layout, self.program, self.prepare = unit, layout, unit.program, prepare
        self.writers, self._generators, self.extra, self.listener = writers, generators, extra, listener
        self.module = Module(self)
        self.forms = Forms(unit, layout, self.module.reserve)
        self.memo_words = 0
        self._made: dict[Hashable, Any] = {}

    def generate(self, out: Writer, routine: Routine, *args: Word) -> Word | None:
        return self._generators[routine](Code(self, out), *map(out.kept, args))

    def once(self, key: Hashable, make: Callable[[], Any]) -> Any:
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]

    def table(self, key: Hashable, make: Callable[[], Row]) -> int:
        return self.module.shared(key, lambda: table_of(self.module, make()))

    def encoded(self, type: t.Type, value: Value) -> int:
        """Raises Fault for a number that a word cannot stand for."""
        if not isinstance(value, tuple) or len(value) < 8:
            return self.forms.encode(type, value, self.module.table)
        return int(self.once(id(value), lambda: (value, self.forms.encode(type, value, self.module.table)))[1])

    def shape(self, type: t.Type) -> int:
        return self.table(("shape", type), lambda: shape_of(self.forms, type))

    def shape_if_any(self, type: t.Type) -> int:
        return 0 if self.forms.is_plain(type) else self.shape(type)

    def fields(self, packing: Packing) -> int:
        return self.table(packing, lambda: fields_of(packing))


class Code:
    def __init__(self, game: Target, out: Writer, narrates: bool = False) -> None:
        self.game, self.out, self.narrates = game, out, narrates
        self.forms, self.layout = game.forms, game.layout
        self.locals: dict[Var, Held] = {}
        # Where the innermost list that is being gathered ends, and how many calls were made during such lists.
        self.gathering: Local | None = None
        self.calls = 0
        # How often something was written that may take room in the arena.
        self.allocations = self.keepings = 0
        self._marks: list[Local] = []
        # Inside a value that is known not to fail, whose parts may be worked out though they are not needed.
        self.is_sure = False
        # For each action that the listing under way has been through: its player, and whether it has a move.
        self.listed: dict[str, tuple[Var, Word]] = {}

    def held(self, expr: Expr) -> Held:
        """The value, after any statements that it needs have been written."""
        return self.game.writers[expr.op](self, expr)

    def constant(self, type: t.Type, value: Value) -> int:
        try:
            return self.game.encoded(type, value)
        except Fault:
            self.out.fail()
            return 0

    def library(self, routine: Routine, *args: Word) -> Word:
        self.allocations += 1
        return call(self.out, routine, *args)

    def function(self, key: Hashable, name: str, parameters: int, write: Callable[..., Word | None]) -> Function:
        """`write` is given the function's own `Code`, and its parameters."""
        game, narrates = self.game, self.narrates
        return game.module.function(key, name, parameters, lambda out, *args: write(Code(game, out, narrates), *args))

    def call(self, function: Function, *args: Word) -> Local:
        self.allocations += 1
        if self.gathering:
            self.calls += 1
            self.out.set(SCRATCH, self.gathering)
        return self.out.call(function, *args)

    def slot(self, number: int) -> Load:
        return w.item(self.forms.state, number)

    @property
    def arena_top(self) -> Load:
        return field_of(self.game.module, arena.ARENA, "top")

    def reserve(self, count: Word) -> Word:
        """The address of so many words in the arena."""
        return self.library(arena.reserve, count)

    def record(self, fields: Sequence[Word]) -> Word:
        if all(isinstance(each, int) for each in fields):
            return self.game.module.table([each for each in fields if isinstance(each, int)]) & w.LOW_HALF
        address = self.reserve(len(fields))
        for at, each in enumerate(fields):
            self.out.set(w.item(address, at), each)
        return address

    @contextmanager
    def releasing(self, is_safe: bool) -> Iterator[None]:
        """What is taken from the arena inside is given back, if nothing that is still needed can lie there."""
        before = self.allocations
        if not is_safe:
            yield
            return
        marked, kept = self.out.local(), self.keepings
        self._marks.append(marked)
        with self.out.apart() as body:
            yield
        self._marks.pop()
        if self.allocations > before:
            body = [w.Set(marked, self.arena_top), *body, w.Set(self.arena_top, marked)]
        self.out.body += body
        self.allocations = before + self.keepings - kept

    def keep_arena(self, since: Local) -> None:
        """What is in the arena now is not given back by any `releasing` that began after this local was made."""
        self.keepings += 1
        self.allocations += 1
        for marked in self._marks:
            if marked.number > since.number:
                self.out.set(marked, self.arena_top)

    def tell(self, kind: type, site: Site[Subject], *values: Word) -> None:
        listener = self.game.listener
        assert listener is not None
        self.library(listener.hooks[kind], table_of(self.game.module, listener.described(site)) & w.LOW_HALF, *values)
