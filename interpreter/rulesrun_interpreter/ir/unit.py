"""A whole lowered game."""

from __future__ import annotations

from functools import cached_property

from attrs import Factory, astuple, define, field

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model.expressions import Expr, Message, Var
from rulesrun_dsl.model.program import Action, Program, Trigger
from rulesrun_dsl.model.statements import Block, Picking
from rulesrun_dsl.model.stores import Growth, Store, Variable
from rulesrun_dsl.source import Span
from rulesrun_interpreter.ir.machine import Machine, queued_triggers
from rulesrun_interpreter.ir.statements import Segment


@define(eq=False)
class Decision:
    """`resume` is given the move. For `together`, `record` is given the player and the move, and only notes it.

    An `ask` has a `question`, and `answers` for its actions. These read the locals around it from slots.
    """

    number: int
    actions: tuple[str, ...]
    span: Span
    resume: Segment
    record: Segment | None = None
    question: Message | None = None
    picking: Picking | None = None
    answers: dict[str, Action] = Factory(dict)
    is_window: bool = False

    @property
    def listings(self) -> tuple[str, ...]:
        """The key of each action's listing. Those of an `ask` are its own."""
        return tuple(f"{name}@{self.number}" if self.answers else name for name in self.actions)


@define(eq=False)
class Listing:
    """`moves` is a clause that yields an action's legal moves for the player `me`.

    It tests guards early, and so may raise an error that no move would meet. If it raises one, `fallback` gives the
    moves in its place, or the true error. There is none where nothing that can fail is tested early.
    """

    name: str
    me: Var
    moves: Expr
    fallback: Expr | None
    span: Span

    def clauses(self) -> list[Expr]:
        return [self.moves, self.fallback] if self.fallback else [self.moves]


@define(eq=False, repr=False)
class Unit:
    """A lowered game. `entries` are the ways in, by (phase or None, whether at its turns), beside `setup`.

    Frames keep locals from one segment to the next.
    """

    program: Program
    machine: Machine
    segments: list[Segment] = Factory(list)
    decisions: list[Decision] = Factory(list)
    listings: dict[str, Listing] = Factory(dict)
    entries: dict[tuple[str | None, bool], Segment] = Factory(dict)
    # The plain segment that makes each growing board fit its pieces.
    growing: dict[Growth, Segment] = Factory(dict)
    flow_frames: list[Variable] = Factory(list)
    inner_frames: list[Variable] = Factory(list)
    setup: Segment = field(init=False)
    counts_steps: bool = True
    size: int = 0

    def segment(self, name: str, body: Block = (), parameters: tuple[Var, ...] = (), is_plain: bool = False) -> Segment:
        self.segments.append(Segment(len(self.segments), name, parameters, body, is_plain))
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
        return {each: at for at, each in enumerate(queued_triggers(self.program))}

    def stores(self) -> list[Store]:
        """In the order of their slots. The largest goes first, where its index needs no offset."""
        program = self.program
        declared = sorted([*program.stores.values(), *program.boxes.values()], key=lambda store: -store.count)
        own = [*program.awards.values(), *filter(None, astuple(program.own, recurse=False)), *self.machine.variables()]
        own += [variable for each in program.growths for variable in (each.links, each.in_play)]
        return [*declared, *own, *self.flow_frames, *self.inner_frames]
