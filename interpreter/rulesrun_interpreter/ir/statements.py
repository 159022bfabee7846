"""The intermediate form: a game as straight-line segments between decisions, over a flat list of slots.

Expressions are those of the checked program, with a few more operations. Of its statements, Let, Assign, If,
While, For and Effect remain; the rest have become the ones below. A move is a tuple: its action's number,
then its arguments.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from attrs import Factory, define, field, frozen

from rulesrun_dsl import limits
from rulesrun_dsl.checker.builtins.bags import family_of
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.evaluator import operation
from rulesrun_dsl.model.expressions import Expr, Var, number
from rulesrun_dsl.model.program import QUEUED, Program, Trigger
from rulesrun_dsl.model.statements import Block, Move, Statement
from rulesrun_dsl.model.stores import Store, Variable
from rulesrun_dsl.source import NOWHERE, Span

GAME_OVER = -1
# The last steps of the budget are watched, to find out which lines are going round.
WATCHED_STEPS = 2_000
FRESH_STEPS = limits.STEPS - WATCHED_STEPS

operation("part")(lambda expr, values: values[expr.data])
# The mask of one piece.
operation("field")(lambda expr, piece: family_of(expr).full << family_of(expr).width * piece)
operation("rest")(lambda _, items: items[1:])
operation("lacking")(lambda expr, wanted, held: family_of(expr).without(wanted, held))
# The back end also knows `address` (of a segment), `each` (clauses, one after another),
# `metered` (a list that costs steps), `once` (a value kept in a local that starts as `not yet`)
# and `remembered` (a value looked up by its inputs).


@define(eq=False)
class Segment:
    """A plain segment returns to its caller. Any other ends, on every path, with Jump, Goto, Enter, Wait or Finish."""

    number: int
    name: str
    parameters: tuple[Var, ...] = field(default=(), repr=False)
    body: Block = field(default=(), repr=False)


@frozen(eq=False)
class Transfer(Move):
    """`result`, if any, is bound to the list of the pieces that moved."""

    result: Var | None = None
    cause: str | None = None


@frozen(eq=False)
class Call(Statement):
    segment: Segment
    arguments: tuple[Expr, ...]


@frozen(eq=False)
class Enter(Statement):
    """Go on in one of the segments, picked by `index`, with these arguments."""

    segments: tuple[Segment, ...]
    index: Expr
    arguments: tuple[Expr, ...]


@frozen(eq=False)
class Jump(Statement):
    segment: Segment


@frozen(eq=False)
class Goto(Statement):
    """Jump to the segment with this number."""

    segment: Expr


@frozen(eq=False)
class Wait(Statement):
    decision: int
    player: Expr


@frozen(eq=False)
class Finish(Statement):
    pass


@frozen(eq=False)
class Charge(Statement):
    """Count steps against the budget. `what` names the trigger or action, if it is not a plain loop."""

    steps: Expr
    what: str = ""


@frozen(eq=False)
class Fail(Statement):
    reason: str


@frozen(eq=False)
class KeepFrames(Statement):
    """Put aside the locals of actions and effects, or bring them back: an effect may run inside itself."""

    restore: bool


@frozen(eq=False)
class Note(Statement):
    """Something for the log alone. The silent build leaves it out. For a message, `data` is it as written."""

    kind: str
    values: tuple[Expr, ...] = ()
    data: Any = None
    cause: str | None = None


@frozen(eq=False)
class Handling(Statement):
    """A checked program's Effect on zones, with the trigger that it is part of."""

    op: str
    zones: tuple[Expr, ...]
    values: tuple[Expr, ...]
    data: Any
    cause: str | None


@define(eq=False)
class Decision:
    """`resume` is given the move. For `together`, `record` is given the player and the move, and only notes it."""

    number: int
    actions: tuple[str, ...]
    span: Span
    resume: Segment
    record: Segment | None = None


@define(eq=False)
class Listing:
    """`moves` is a clause that yields an action's legal moves for the player `me`."""

    me: Var
    moves: Expr
    span: Span


def system(name: str, initial: Any = None, type: t.Type = t.INTERNAL) -> Variable:
    return Variable(name, type, initial, True)


def read(variable: Store, span: Span = NOWHERE) -> Expr:
    return Expr("read", (number(0),), variable.type, span, variable)


@frozen(eq=False)
class Machine:
    """The slots that every game has. `returns` and `kept_frames` are stacks, as nested pairs."""

    decision: Variable = Factory(lambda: system("decision", GAME_OVER))
    actor: Variable = Factory(lambda: system("actor"))
    chance: Variable = Factory(lambda: system("chance", 0))
    steps: Variable = Factory(lambda: system("steps", FRESH_STEPS))
    trail: Variable = Factory(lambda: system("trail", ()))
    phase: Variable = Factory(lambda: system("phase"))
    returns: Variable = Factory(lambda: system("returns"))
    queue: Variable = Factory(lambda: system("queue", (), t.List(t.INTERNAL)))
    pending: Variable = Factory(lambda: system("pending", (), t.List(t.INTERNAL, 32)))
    # The `after` triggers of actions that are under way, in case an `end` cuts them short.
    unfinished: Variable = Factory(lambda: system("unfinished", (), t.List(t.INTERNAL)))
    # Set by an example, which arranges a position between the setup and the flow.
    arranging: Variable = Factory(lambda: system("arranging", False, t.TRUTH))
    refilled: Variable = Factory(lambda: system("refilled", False, t.TRUTH))
    on_end: Variable = Factory(lambda: system("on end"))
    ending: Variable = Factory(lambda: system("ending", None, t.Maybe(t.NUMBER)))
    effect_depth: Variable = Factory(lambda: system("effect depth", 0, t.Number(0, 1000)))
    kept_frames: Variable = Factory(lambda: system("kept frames"))


@define(eq=False, repr=False)
class Unit:
    """A lowered game. `entries` are the ways in, by (phase or None, whether at its turns), beside `setup`.

    Frames keep locals from one segment to the next.
    """

    program: Program
    machine: Machine = Factory(Machine)
    segments: list[Segment] = Factory(list)
    decisions: list[Decision] = Factory(list)
    listings: dict[str, Listing] = Factory(dict)
    entries: dict[tuple[str | None, bool], Segment] = Factory(dict)
    flow_frames: list[Variable] = Factory(list)
    inner_frames: list[Variable] = Factory(list)
    setup: Segment = field(init=False)
    counts_steps: bool = True
    size: int = 0

    def segment(self, name: str, body: Block = (), parameters: tuple[Var, ...] = ()) -> Segment:
        self.segments.append(Segment(len(self.segments), name, parameters, body))
        return self.segments[-1]

    def grow(self, parts: int, span: Span) -> None:
        """Choices, triggers and spends multiply as they are lowered, which the checker's count does not see."""
        self.size += parts
        if self.size > limits.CODE_SIZE:
            most = f"{limits.CODE_SIZE:,} parts"
            raise mistake(
                f"with each choice and trigger written out, the rules pass the limit of {most}",
                span if span.source.name else self.program.span,
            )

    @cached_property
    def queued(self) -> dict[Trigger, int]:
        """The triggers that wait in the queue, each with its number."""
        return {each: at for at, each in enumerate(each for each in self.program.triggers if each.event in QUEUED)}

    def rewrite(self, blocks: Callable[[Block], Block], clauses: Callable[[Expr], Expr]) -> None:
        for segment in self.segments:
            segment.body = blocks(segment.body)
        for listing in self.listings.values():
            listing.moves = clauses(listing.moves)


def successors(statement: Statement) -> Iterator[Segment]:
    if isinstance(statement, Call | Jump):
        yield statement.segment
    elif isinstance(statement, Enter):
        yield from statement.segments
