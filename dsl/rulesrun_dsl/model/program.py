"""The checked program: one game, at one number of players, with its options and variants applied."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from attrs import frozen

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Expr, Var
from rulesrun_dsl.model.pieces import Domain, Family, PieceType
from rulesrun_dsl.model.statements import Block
from rulesrun_dsl.model.stores import Store, Variable, Zone
from rulesrun_dsl.source import Span

# The events whose triggers wait in the queue.
QUEUED = ("after", "enters", "leaves", "empties")


@frozen
class Option:
    name: str
    type: t.Type
    value: Any
    default: Any
    span: Span
    doc: str


@frozen(eq=False)
class Parameter:
    """An argument is one of `domain` that passes `where`. While `when` fails, it is none and is left out."""

    var: Var
    domain: Expr
    where: Expr | None
    when: Expr | None
    reason: Expr | None
    secret: bool


@frozen(eq=False)
class Action:
    """`head` holds Let, Require and spending Moves. `body` starts with the action's `before` triggers."""

    name: str
    me: Var
    parameters: tuple[Parameter, ...]
    head: Block
    body: Block
    group: str | None
    span: Span
    doc: str


@frozen(eq=False)
class Trigger:
    """`event` is start, end, after, enters, leaves, empties or short; `before` triggers are part of what they precede.

    `subject` is a scope's name, an action's name or a Zone. `parameters` take the action's arguments; or the zone's
    owners, if the trigger names them, and then the piece, if it names that.
    """

    name: str
    event: str
    subject: Any
    me: Var
    parameters: tuple[Var, ...]
    body: Block
    span: Span
    phase: str | None = None
    names_owners: bool = False
    names_piece: bool = False


@frozen(eq=False)
class CardEffect:
    piece_type: PieceType
    face: int
    me: Var
    body: Block
    span: Span


@frozen(eq=False)
class ScoreLine:
    """`seen_by` is who may know it before the end: everyone, its owner or nobody."""

    name: str
    value: Expr
    awarded: bool
    span: Span
    doc: str
    seen_by: str = "everyone"


@frozen(eq=False)
class Scoring:
    """Every expression is of the player `me`. `order` is highest, lowest, or None if no ranking decides."""

    me: Var
    lines: tuple[ScoreLine, ...]
    order: str | None
    tie_breaks: tuple[Expr, ...]
    winners: Expr | None
    team: Expr | None
    zero_sum: bool
    measures: dict[str, Expr]
    estimate: Expr | None


@frozen(eq=False)
class OwnVariables:
    """What the language keeps for itself."""

    turn: Variable
    direction: Variable
    given_turn: Variable
    skips: Variable
    eliminated: Variable
    winners: Variable


@frozen(eq=False, repr=False)
class Program:
    title: str
    doc: str
    span: Span
    players: Domain
    player_range: range
    options: dict[str, Option]
    domains: dict[str, Domain]
    piece_types: dict[str, PieceType]
    boxes: dict[Family, Zone]
    stores: dict[str, Store]
    own: OwnVariables
    awards: dict[str, Variable]
    setup: Block
    flow: Block
    phase_docs: dict[str, str]
    actions: dict[str, Action]
    triggers: tuple[Trigger, ...]
    trigger_docs: dict[str, str]
    effects: tuple[CardEffect, ...]
    effect_depth: int
    scoring: Scoring

    @property
    def zones(self) -> list[Zone]:
        """The declared zones, and then the box, which is one zone for each family of pieces."""
        return [store for store in self.stores.values() if isinstance(store, Zone)] + list(self.boxes.values())

    def blocks(self) -> Iterator[Block]:
        yield from (self.setup, self.flow)
        yield from (action.head + action.body for action in self.actions.values())
        yield from (trigger.body for trigger in self.triggers)
        yield from (effect.body for effect in self.effects)
