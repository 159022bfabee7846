"""The checked program: one game, at one number of players, with its options and variants applied."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import StrEnum, auto
from functools import cached_property

from attrs import frozen

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.expressions import Expr, Var
from rulesrun_dsl.model.pieces import Family, PieceType
from rulesrun_dsl.model.statements import Ask, Audience, Block, Choose, Parameter, Show, Statement, walk
from rulesrun_dsl.model.stores import Growth, Store, Variable, Zone, growth_of
from rulesrun_dsl.model.values import Value
from rulesrun_dsl.source import Span


class When(StrEnum):
    """What fires a trigger. A `before` trigger is none of these: it is a part of what it precedes."""

    START = auto()
    END = auto()
    AFTER = auto()
    ENTERS = auto()
    LEAVES = auto()
    EMPTIES = auto()
    SHORT = auto()
    COMES_TRUE = auto()


class Order(StrEnum):
    HIGHEST = auto()
    LOWEST = auto()


# The events whose triggers wait in the queue. So does one that is `at_once`, if another such trigger sets it off.
QUEUED = frozenset({When.AFTER, When.ENTERS, When.LEAVES, When.EMPTIES, When.COMES_TRUE})


@frozen
class Option:
    name: str
    type: t.Type
    value: Value
    default: Value
    span: Span
    doc: str


@frozen(eq=False)
class Action:
    """`head` holds guards, and the Lets and Ifs round them. `body` starts with the action's `before` triggers.

    One that `is_asked` stands for all the options of that name. It has only the types of their arguments.
    """

    name: str
    me: Var
    parameters: tuple[Parameter, ...]
    head: Block
    body: Block
    group: str | None
    span: Span
    doc: str
    is_asked: bool = False


@frozen(eq=False)
class Trigger:
    """`subject` is a scope's name, an action's name or a zone.

    `parameters` take the action's arguments; or the zone's owners and then the piece, where the trigger names them.
    A `condition` is yes or no; or, if there is a parameter, the list of its values for which it holds.
    """

    name: str
    event: When
    subject: str | Zone
    me: Var
    parameters: tuple[Var, ...]
    body: Block
    span: Span
    phase: str | None = None
    names_owners: bool = False
    names_piece: bool = False
    at_once: bool = False
    condition: Expr | None = None


@frozen(eq=False)
class CardEffect:
    piece_type: PieceType
    face: int
    me: Var
    body: Block
    span: Span


@frozen(eq=False)
class ScoreLine:
    """`seen_by` is who may know it before the end."""

    name: str
    value: Expr
    awarded: bool
    span: Span
    doc: str
    seen_by: Audience = Audience.EVERYONE


@frozen(eq=False)
class Scoring:
    """Every expression is of the player `me`. `order` is None if no ranking decides.

    `truths` names the measures that are a yes or no, counted as 1 or 0.
    """

    me: Var
    lines: tuple[ScoreLine, ...]
    order: Order | None
    tie_breaks: tuple[Expr, ...]
    winners: Expr | None
    team: Expr | None
    zero_sum: bool
    measures: dict[str, Expr]
    estimate: Expr | None
    truths: tuple[str, ...]


@frozen(eq=False)
class OwnVariables:
    """What the language keeps for itself."""

    turn: Variable
    direction: Variable
    given_turn: Variable
    skips: Variable
    eliminated: Variable
    winners: Variable
    # A game that gives none has no slots for them.
    extra_turns: Variable | None = None


@frozen
class Secrets:
    """The ways in which a game keeps something unknown. The box alone is none: it holds what is nowhere else."""

    hidden_zones: bool
    # Zones that some players see, and others may not.
    private_zones: bool
    arguments: bool
    sealed_choices: bool
    shows: bool

    @property
    def any(self) -> bool:
        return self.hidden_zones or self.between_players

    @property
    def between_players(self) -> bool:
        """Whether one player may know what another does not."""
        return self.private_zones or self.arguments or self.sealed_choices or self.shows

    @property
    def in_the_position(self) -> bool:
        """Whether a zone, or a local that is kept over a decision, can be unknown."""
        return self.hidden_zones or self.arguments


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
    scratch: tuple[Variable, ...]
    setup: Block
    flow: Block
    phase_docs: dict[str, str]
    actions: dict[str, Action]
    triggers: tuple[Trigger, ...]
    trigger_docs: dict[str, str]
    effects: tuple[CardEffect, ...]
    declared_effect_depth: int | None
    scoring: Scoring

    @property
    def effect_depth(self) -> int:
        return self.declared_effect_depth or 1

    @property
    def zones(self) -> list[Zone]:
        """The declared zones, and then the box, which is one zone for each family of pieces."""
        return [store for store in self.stores.values() if isinstance(store, Zone)] + list(self.boxes.values())

    @property
    def growths(self) -> list[Growth]:
        return [growth for each in self.domains.values() if (growth := growth_of(t.Named(each)))]

    def watching(self, stores: Iterable[Store]) -> list[Trigger]:
        """The triggers whose conditions a change to these may make true."""
        changed = set(stores)
        return [each for each in self.triggers if each.condition and each.condition.reads & changed]

    def blocks(self) -> Iterator[Block]:
        yield from (self.setup, self.flow)
        yield from (action.head + action.body for action in self.actions.values())
        yield from (trigger.body for trigger in self.triggers)
        yield from (effect.body for effect in self.effects)

    def statements(self) -> Iterator[Statement]:
        for statement in (each for block in self.blocks() for each in walk(block)):
            yield statement
            if isinstance(statement, Ask):
                yield from (each for answer in statement.answers for each in walk(answer.head))

    @cached_property
    def secrets(self) -> Secrets:
        statements = list(self.statements())
        return Secrets(
            hidden_zones=any(zone.viewers is not None and not zone.is_box for zone in self.zones),
            private_zones=any(any(zone.viewers or ()) for zone in self.zones),
            arguments=any(each.secret for action in self.actions.values() for each in action.parameters),
            sealed_choices=any(isinstance(each, Choose) and each.together for each in statements),
            shows=any(isinstance(each, Show) for each in statements),
        )
