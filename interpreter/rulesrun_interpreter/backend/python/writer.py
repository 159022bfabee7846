"""The function being written, and the module that it belongs to."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from threading import RLock
from typing import Any

from rulesrun_dsl import limits
from rulesrun_dsl.model.expressions import Var
from rulesrun_interpreter.backend.python import nodes
from rulesrun_interpreter.backend.python.nodes import Part
from rulesrun_interpreter.ir.statements import Unit
from rulesrun_interpreter.runtime.layout import Layout

SLOTS, EMIT = nodes.name("s"), nodes.name("e")
_SMALL_FAMILY = 512
_COMPILING = RLock()


class Module:
    """Generated code sees nothing but the constants put here under generated names: not even Python's built-ins."""

    def __init__(self, unit: Unit, layout: Layout, narrates: bool) -> None:
        self.unit, self.layout, self.narrates = unit, layout, narrates
        self.namespace: dict[str, Any] = {"__builtins__": {}}
        self.serial = count()
        self._shared: dict[object, ast.expr] = {}
        self._unwritten: list[tuple[str, list[str], Callable[[Writer], None], bool]] = []

    def constant(self, value: Any) -> ast.expr:
        if value is None or isinstance(value, int):
            return nodes.literal(value)
        return self.shared(id(value), lambda: value)

    def shared(self, key: object, make: Callable[[], Any]) -> ast.expr:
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

    def finished(self, function: ast.expr) -> Any:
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
        return self.namespace[function.id]


class Writer:
    def __init__(self, module: Module, narrates: bool) -> None:
        self.module, self.layout, self.narrates = module, module.layout, narrates
        self.body: list[ast.stmt] = []
        self.constant = module.constant
        self.in_playout = False

    def write(self, template: str, *parts: Part) -> None:
        self.body += nodes.statements(template, *parts)

    def go_on(self, onward: Part) -> None:
        """Leave a segment for the function of the next, or for a decision (None)."""
        if not self.in_playout:
            self.write("return _0", onward)
        elif onward is None:
            self.write("continue")
        else:
            self.write("onward = _0\nwhile onward: onward = onward(s)\ncontinue", onward)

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
    def emit(self) -> Part:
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
