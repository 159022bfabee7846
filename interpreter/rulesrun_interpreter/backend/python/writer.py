"""The function being written, and the module that it belongs to."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from enum import Enum, auto
from itertools import count
from threading import RLock
from typing import Any

from rulesrun_dsl import limits
from rulesrun_dsl.model.expressions import Var
from rulesrun_dsl.model.operations import Op
from rulesrun_interpreter.backend.python import nodes
from rulesrun_interpreter.backend.python.nodes import Filler
from rulesrun_interpreter.ir.unit import Unit
from rulesrun_interpreter.runtime.backend import Function
from rulesrun_interpreter.runtime.layout import Layout

SLOTS, EMIT = nodes.name("s"), nodes.name("e")
_SMALL_FAMILY = 512
_COMPILING = RLock()


class Exit(Enum):
    """How a function leaves a segment."""

    # It gives the function of the next segment, or None where play stops.
    RETURN_NEXT = auto()
    # It runs the next segments itself, and then returns.
    RUN_ON = auto()
    # The same, but then it picks the next move of a playout.
    PLAY_ON = auto()


class Module:
    """Generated code sees nothing but the constants put here under generated names: not even Python's built-ins."""

    def __init__(self, unit: Unit, layout: Layout, narrates: bool, writers: Mapping[Op, Write]) -> None:
        self.unit, self.layout, self.narrates, self.writers = unit, layout, narrates, writers
        self.namespace: dict[str, Any] = {"__builtins__": {}}
        self.serial = count()
        self._shared: dict[object, ast.expr] = {}
        self._unwritten: list[tuple[str, list[str], Callable[[Writer], None], bool]] = []

    def constant(self, value: object) -> ast.expr:
        if value is None or isinstance(value, int):
            return nodes.literal(value)
        return self.shared(id(value), lambda: value)

    def shared(self, key: object, make: Callable[[], object]) -> ast.expr:
        if key not in self._shared:
            identifier = f"k{next(self.serial)}"
            self.namespace[identifier] = make()
            self._shared[key] = nodes.name(identifier)
        return self._shared[key]

    def function(
        self, key: object, parameters: list[str | Var], write: Callable[[Writer], None], narrates: bool = False
    ) -> ast.expr:
        """The name of a function. It is written, once, when the module is next finished."""
        if key not in self._shared:
            identifier = f"f{next(self.serial)}"
            self._shared[key] = nodes.name(identifier)
            names = [each if isinstance(each, str) else f"v{each.serial}" for each in parameters]
            self._unwritten.append((identifier, names, write, narrates))
        return self._shared[key]

    def finished(self, function: ast.expr) -> Function:
        """Write and compile every function that has been asked for, and give this one."""
        with _COMPILING, limits.room_to_recurse():
            written = []
            while self._unwritten:
                identifier, names, write, narrates = self._unwritten.pop()
                writer = Writer(self, narrates)
                write(writer)
                written.append(nodes.function(identifier, names, writer.body))
            if written:
                exec(compile(ast.Module(written, []), "<rules>", "exec"), self.namespace)
        assert isinstance(function, ast.Name)
        made: Function = self.namespace[function.id]
        return made


class Writer:
    def __init__(self, module: Module, narrates: bool) -> None:
        self.module, self.layout, self.narrates = module, module.layout, narrates
        self.body: list[ast.stmt] = []
        self.constant = module.constant
        self.exit = Exit.RETURN_NEXT

    def write(self, template: str, *parts: Filler) -> None:
        self.body += nodes.statements(template, *parts)

    def go_on(self, onward: Filler) -> None:
        """Leave a segment for the function of the next, or for a decision (None)."""
        if self.exit is Exit.RETURN_NEXT:
            self.write("return _0", onward)
            return
        if onward is not None:
            self.write(f"onward = _0\nwhile onward: onward = onward({'s, e' if self.narrates else 's'})", onward)
        self.write("return" if self.exit is Exit.RUN_ON else "continue")

    def var(self, var: Var) -> ast.expr:
        return nodes.name(f"v{var.serial}")

    def temporary(self) -> ast.expr:
        return nodes.name(f"t{next(self.module.serial)}")

    def kept(self, value: ast.expr) -> ast.expr:
        """The value, worked out now, in a form that can be used again."""
        if isinstance(value, ast.Name | ast.Constant):
            return value
        temporary = self.temporary()
        self.write("_0 = _1", temporary, value)
        return temporary

    def twice(self, value: ast.expr) -> tuple[ast.expr, ast.expr]:
        """The value for its first use within an expression, and for later ones."""
        if isinstance(value, ast.Name | ast.Constant):
            return value, value
        temporary = self.temporary()
        return nodes.expression("(_0 := _1)", temporary, value), temporary

    @property
    def emit(self) -> Filler:
        return EMIT if self.narrates else None

    @contextmanager
    def block(self) -> Iterator[list[ast.stmt]]:
        outer, self.body = self.body, []
        try:
            yield self.body
        finally:
            self.body = outer

    def per_piece(self, width: int, pieces: int, value: int, piece: ast.expr) -> ast.expr:
        """A value shifted into a piece's field of a bag."""
        if isinstance(piece, ast.Constant) and isinstance(piece.value, int):
            return nodes.literal(value << width * piece.value)
        if pieces > _SMALL_FAMILY:
            return nodes.expression("_0 << _1 * _2", value, width, piece)
        table = self.module.shared((width, pieces, value), lambda: tuple(value << width * at for at in range(pieces)))
        return nodes.expression("_0[_1]", table, piece)


# Writes one operation, and takes the class of expression that has it.
Write = Callable[[Writer, Any], ast.expr]
