"""Name a value, so that it is worked out once."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeVar

from rulesrun_dsl.model.builders.conversions import in_64_bits
from rulesrun_dsl.model.expressions import Bind, Expr, Local, Read, Var, local
from rulesrun_dsl.model.statements import Let
from rulesrun_dsl.source import Span

_Read = TypeVar("_Read", bound=Read)


def shared(value: Expr, name: str, lets: list[Let], span: Span) -> Expr:
    """The value in a form that can be used many times: itself, or a local whose `let` is added to `lets`."""
    if value.is_atom:
        return value
    value = in_64_bits(value)
    lets.append(Let(Var(name, value.type, span), value, span=span))
    return local(lets[-1].var, value.span)


def under(lets: list[Let], body: Expr) -> Expr:
    for let in reversed(lets):
        body = Bind(let.var, let.value, body, body.type, body.span)
    return body


def pinned(read: _Read, lets: list[Let], name: str = "owner") -> _Read:
    """The same zone or variable, with its owner worked out once."""
    return read.with_args(shared(read.index, name, lets, read.span))


def replaced(expr: Expr, replacement: Callable[[Expr], Expr | None]) -> Expr:
    """With other values in place of some of its parts. Each keeps the type and span of what it replaces."""
    new = replacement(expr)
    return new.retyped(expr.type, expr.span) if new else expr.map(lambda arg: replaced(arg, replacement))


def renamed(expr: Expr, names: Mapping[Var, Var]) -> Expr:
    return replaced(
        expr, lambda part: local(names[part.var]) if isinstance(part, Local) and part.var in names else None
    )
