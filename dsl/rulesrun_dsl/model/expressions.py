"""Checked expressions: one uniform, typed node, shared by the checker, the passes and the back end.

Most operations are functions of their arguments, defined in `operations`. These are the others:

    const       `data` is the value
    local       `data` is a Var
    read        `data` is a Store; the argument is its owner's index
    if, and, or     evaluated lazily
    let         (value, body), with `data` the Var
    collect     (clause); `data` is what to make of the values yielded: list, count, sum, min, max, first or any
      for         (list, clause), with `data` the Var
      where       (condition, clause)
      while       (condition, clause): ends the nearest `for` when the condition fails
      let         (value, clause)
      each        (clause, ...), one after another
      yield       (value)
    reach       (starts, onward), with `data` the Var that `onward` starts from
    can         (player); `data` is an action's name
    random      (list); `data` is the type of its items
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from attrs import define, field

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.source import NOWHERE, Span

BINDERS = frozenset({"let", "for", "reach"})
# In an expression's `reads`, these stand for the draw of chance and for whatever an action's head reads.
CHANCE, HEADS = "chance", "heads"
_EMPTY: frozenset[Any] = frozenset()


@define(eq=False)
class Var:
    """A local value. Each is bound in one place, and never changes."""

    name: str
    type: t.Type = field(repr=False)
    span: Span = field(default=NOWHERE, repr=False)
    serial: int = field(factory=count().__next__, init=False)


class Expr:
    __slots__ = ("args", "data", "depth", "free", "op", "reads", "size", "span", "type")

    def __init__(self, op: str, args: tuple[Expr, ...], type: t.Type, span: Span = NOWHERE, data: Any = None) -> None:
        self.op, self.args, self.type, self.span, self.data = op, args, type, span, data
        free, reads, size, depth = _EMPTY, _EMPTY, 1, 0
        for arg in args:
            size += arg.size
            if arg.depth > depth:
                depth = arg.depth
            if arg.free:
                free = free | arg.free
            if arg.reads:
                reads = reads | arg.reads
        if op == "local":
            free = frozenset([data])
        elif op in BINDERS:
            free = args[0].free | (args[1].free - {data})
        elif op in ("read", "can", "random"):
            reads = reads | {data if op == "read" else HEADS if op == "can" else CHANCE}
        self.free: frozenset[Var] = free
        self.reads: frozenset[Any] = reads
        self.size: int = size
        self.depth: int = depth + 1
        if depth >= limits.CHAIN:
            place = next((each.span for each in self.walk() if each.span.source.name), span)
            hint = "each guard of an action, scoring line, clause or value in a row is one link"
            raise mistake(f"this is part of a chain longer than the limit of {limits.CHAIN:,}", place, hint)

    @property
    def is_const(self) -> bool:
        return self.op == "const"

    @property
    def is_atom(self) -> bool:
        """Whether it costs nothing to use twice, and never changes."""
        return self.op in ("const", "local")

    def with_args(self, *args: Expr) -> Expr:
        if all(new is old for new, old in zip(args, self.args, strict=True)):
            return self
        return Expr(self.op, args, self.type, self.span, self.data)

    def map(self, change: Callable[[Expr], Expr]) -> Expr:
        return self.with_args(*[change(arg) for arg in self.args]) if self.args else self

    def retyped(self, type: t.Type, span: Span | None = None) -> Expr:
        return Expr(self.op, self.args, type, span or self.span, self.data)

    def walk(self) -> Iterator[Expr]:
        waiting = [self]
        while waiting:
            expr = waiting.pop()
            yield expr
            waiting += reversed(expr.args)

    def key(self) -> tuple[Any, ...]:
        """Equal for two expressions that are written alike."""
        data = id(self.data) if isinstance(self.data, dict | tuple) else self.data
        return (self.op, data, self.op == "const" and type(data), *[arg.key() for arg in self.args])

    def __repr__(self) -> str:
        data = "" if self.data is None else f"[{getattr(self.data, 'name', self.data)!s:.40}]"
        return f"{self.op}{data}({', '.join(map(repr, self.args))})" if self.args else f"{self.op}{data}"


def const(type: t.Type, value: Any, span: Span = NOWHERE) -> Expr:
    return Expr("const", (), t.of_constant(type, value), span, value)


def number(value: int, span: Span = NOWHERE) -> Expr:
    return const(t.NUMBER, value, span)


def local(var: Var, span: Span = NOWHERE) -> Expr:
    return Expr("local", (), var.type, span, var)


YES, NO, NONE = const(t.TRUTH, True), const(t.TRUTH, False), const(t.NONE, None)
