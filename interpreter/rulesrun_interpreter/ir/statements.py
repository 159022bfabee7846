"""The statements of the intermediate form.

Of the checked program's, Let, Assign, If, While and For remain, and the rest have become the ones here.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Self

from attrs import define, evolve, field, frozen

from rulesrun_dsl.model.expressions import Args, Expr, Var
from rulesrun_dsl.model.statements import (
    Assign,
    Bare,
    Block,
    Change,
    For,
    If,
    Let,
    MovePieces,
    Statement,
    While,
    ZoneEffect,
    walk,
)
from rulesrun_interpreter.ir.topics import AnyTopic


@define(eq=False)
class Segment:
    """A plain segment returns to its caller. Any other ends, on every path, with one of the `Ending` statements."""

    number: int
    name: str
    parameters: tuple[Var, ...] = field(default=(), repr=False)
    body: Block = field(default=(), repr=False)
    is_plain: bool = False


@frozen(eq=False)
class Transfer(MovePieces):
    """`result`, if any, is bound to the list of the pieces that moved. `cause` is the trigger that it is part of."""

    result: Var | None = None
    cause: str | None = None


@frozen(eq=False)
class Handling(Statement):
    effect: ZoneEffect
    cause: str | None

    def expressions(self) -> Args:
        return self.effect.expressions()

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, effect=self.effect.with_expressions(change))


@frozen(eq=False)
class Note(Statement):
    """Something for the log alone. The silent build leaves it out."""

    topic: AnyTopic
    values: Args = ()
    cause: str | None = None

    def expressions(self) -> Args:
        return self.values

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, values=tuple(map(change, self.values)))


@frozen(eq=False)
class Call(Statement):
    segment: Segment
    arguments: Args

    def expressions(self) -> Args:
        return self.arguments

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, arguments=tuple(map(change, self.arguments)))


@frozen(eq=False)
class Enter(Statement):
    """Go on in one of the segments, picked by `index`, with these arguments."""

    segments: tuple[Segment, ...]
    index: Expr
    arguments: Args

    def expressions(self) -> Args:
        return (self.index, *self.arguments)

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, index=change(self.index), arguments=tuple(map(change, self.arguments)))


@frozen(eq=False)
class Jump(Bare):
    segment: Segment


@frozen(eq=False)
class Goto(Statement):
    """Jump to the segment at an address."""

    address: Expr

    def expressions(self) -> Args:
        return (self.address,)

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, address=change(self.address))


@frozen(eq=False)
class Wait(Statement):
    decision: int
    player: Expr

    def expressions(self) -> Args:
        return (self.player,)

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, player=change(self.player))


@frozen(eq=False)
class Finish(Bare):
    """The game is over."""


@frozen(eq=False)
class Suspend(Bare):
    """Stop with no decision, for an example to arrange its position."""


@frozen(eq=False)
class Fail(Bare):
    reason: str


@frozen(eq=False)
class Charge(Statement):
    """Count steps against the budget. `what` names the trigger or action, if it is not a plain loop."""

    steps: Expr
    what: str = ""

    def expressions(self) -> Args:
        return (self.steps,)

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, steps=change(self.steps))


@frozen(eq=False)
class KeepFrames(Bare):
    """Put aside all locals but the flow's, or bring them back: an effect or a step may run inside itself."""

    restore: bool


Ending = Enter | Jump | Goto | Wait | Finish | Suspend | Fail
Lowered = Let | Assign | If | While | For | Transfer | Handling | Note | Call | Charge | KeepFrames | Ending


def lowered(statement: Statement) -> Lowered:
    """The same statement, typed so that a `match` must handle every kind."""
    assert isinstance(statement, Lowered), f"{type(statement).__name__} should have been lowered"
    return statement


def successors(statement: Statement) -> Iterator[Segment]:
    if isinstance(statement, Call | Jump):
        yield statement.segment
    elif isinstance(statement, Enter):
        yield from statement.segments


def parts_in(block: Block) -> int:
    return sum(1 + sum(expr.size for expr in statement.expressions()) for statement in walk(block))


def free_in(block: Block, bound: set[Var]) -> set[Var]:
    free: set[Var] = set()
    bound = set(bound)
    for statement in block:
        for expr in statement.expressions():
            free |= expr.free - bound
        for inner in statement.blocks():
            free |= free_in(inner, bound | {statement.var} if isinstance(statement, For) else bound)
        if var := bound_by(statement):
            bound.add(var)
    return free


def bound_by(statement: Statement) -> Var | None:
    """The local that the statements after this one can use."""
    if isinstance(statement, Let):
        return statement.var
    return statement.result if isinstance(statement, Transfer) else None
