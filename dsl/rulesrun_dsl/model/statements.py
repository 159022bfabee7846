"""Checked statements. Terms and steps are already written out where they are used."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from attrs import evolve, field, fields, frozen

from rulesrun_dsl.model.expressions import Expr, Var
from rulesrun_dsl.source import NOWHERE, Span


@frozen(eq=False)
class Statement:
    span: Span = field(default=NOWHERE, kw_only=True, repr=False)


Block = tuple[Statement, ...]


@frozen(eq=False)
class Let(Statement):
    var: Var
    value: Expr


@frozen(eq=False)
class Assign(Statement):
    """`target` is a `read` of a variable."""

    target: Expr
    value: Expr


@frozen(eq=False)
class If(Statement):
    condition: Expr
    body: Block
    otherwise: Block = ()


@frozen(eq=False)
class While(Statement):
    condition: Expr
    body: Block


@frozen(eq=False)
class For(Statement):
    var: Var
    source: Expr
    body: Block


@frozen(eq=False)
class Require(Statement):
    condition: Expr
    reason: Expr | None


@frozen(eq=False)
class Move(Statement):
    """Pieces go from one zone to another; both are `read`s. `how` says what `amount` is:

    piece, bag, list: those pieces.  all: unused.  matching: a bag's mask.  position: a number, from 1.
    deal: how many to draw at random, or from the top; `among` is then the mask of those that may be drawn.

    `told` is who knows the pieces without seeing either zone: everyone, the actor or nobody.
    `shared` marks one share of a deal to several zones. A `spend` is also a guard.
    """

    how: str
    amount: Expr
    source: Expr
    target: Expr
    actor: Expr
    bottom: bool = False
    up_to: bool = False
    among: Expr | None = None
    shared: bool = False
    spend: bool = False
    reason: Expr | None = None
    told: str = "nobody"


@frozen(eq=False)
class Effect(Statement):
    """Any other change to zones, or only something that is told. By `op`:

    shuffle   zones: the one shuffled
    restate   zones: one; values: which pieces, and the new value; data: (how they are picked, part or None to roll)
    swap      zones: two; values: the actor
    rotate    values: how far, and the actor; data: the Zone
    show      zones: one; values: which pieces, and the list of viewers or none; data: how they are picked
    point     zones: one; values: the list of pieces that match
    tell      values: a message; data: the kind of event
    """

    op: str
    zones: tuple[Expr, ...]
    values: tuple[Expr, ...] = ()
    data: Any = None


@frozen(eq=False)
class Choose(Statement):
    """`player` is one player, or with `together` a list of them."""

    actions: tuple[str, ...]
    player: Expr
    together: bool = False


@frozen(eq=False)
class Phase(Statement):
    name: str
    body: Block


@frozen(eq=False)
class Turns(Statement):
    me: Var
    first: Expr
    until: Expr
    body: Block
    once: bool = False


@frozen(eq=False)
class End(Statement):
    """`scope` is turn, game or a phase's name."""

    scope: str


@frozen(eq=False)
class Cancellable(Statement):
    """An action's or a step's `before` triggers, and then its body."""

    name: str
    label: object
    body: Block


@frozen(eq=False)
class Cancel(Statement):
    label: object


@frozen(eq=False)
class Caused(Statement):
    """The body of a trigger, where it runs."""

    trigger: str
    body: Block


@frozen(eq=False)
class Whole(Statement):
    """The moves of one statement with several zones: no queued trigger runs between them."""

    body: Block


@frozen(eq=False)
class DoEffect(Statement):
    piece: Expr
    me: Expr


@cache
def _fields(kind: Any, *annotations: str) -> tuple[str, ...]:
    return tuple(attribute.name for attribute in fields(kind) if attribute.type in annotations)


def _block_fields(statement: Statement) -> tuple[str, ...]:
    kind: Any = type(statement)
    return _fields(kind, "Block")


def blocks_in(statement: Statement) -> list[Block]:
    return [getattr(statement, name) for name in _block_fields(statement)]


def expressions_in(statement: Statement) -> list[Expr]:
    """The statement's own expressions, without those of its blocks."""
    kind: Any = type(statement)
    found = [getattr(statement, name) for name in _fields(kind, "Expr", "Expr | None")]
    found += [expr for name in _fields(kind, "tuple[Expr, ...]") for expr in getattr(statement, name)]
    return [expr for expr in found if expr is not None]


def walk(block: Block) -> Iterator[Statement]:
    waiting = list(reversed(block))
    while waiting:
        statement = waiting.pop()
        yield statement
        for inner in reversed(blocks_in(statement)):
            waiting += reversed(inner)


def with_blocks(statement: Statement, change: Callable[[Block], Block]) -> Statement:
    changed: dict[str, Any] = {name: change(getattr(statement, name)) for name in _block_fields(statement)}
    return evolve(statement, **changed) if changed else statement


def with_expressions(statement: Statement, change: Callable[[Expr], Expr]) -> Statement:
    kind: Any = type(statement)
    changed: dict[str, Any] = {
        name: change(expr) for name in _fields(kind, "Expr", "Expr | None") if (expr := getattr(statement, name))
    }
    changed |= {name: tuple(map(change, getattr(statement, name))) for name in _fields(kind, "tuple[Expr, ...]")}
    return evolve(statement, **changed) if changed else statement


def last_steps(block: Block) -> Iterator[Statement]:
    """The statements after which nothing more of the block runs."""
    if block:
        yield block[-1]
        if isinstance(block[-1], If | Cancellable | Caused):
            for inner in blocks_in(block[-1]):
                yield from last_steps(inner)
