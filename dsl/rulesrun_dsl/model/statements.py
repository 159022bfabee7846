"""Checked statements. Terms and steps are already written out where they are used."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator
from enum import IntEnum, StrEnum, auto
from functools import partial
from typing import NamedTuple, Self, TypeVar, assert_never

from attrs import evolve, field, frozen

from rulesrun_dsl.model.expressions import Args, Const, Expr, Message, Read, Var, VariableRead, ZoneRead, local
from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.source import NOWHERE, Span

Change = Callable[[Expr], Expr]
_Read = TypeVar("_Read", bound=Read)


@frozen(eq=False)
class Statement:
    span: Span = field(default=NOWHERE, kw_only=True, repr=False)

    @abstractmethod
    def expressions(self) -> Args:
        """Its own, without those of its blocks."""

    @abstractmethod
    def with_expressions(self, change: Change) -> Self: ...

    def blocks(self) -> tuple[Block, ...]:
        return ()

    def with_blocks(self, change: Callable[[Block], Block]) -> Self:
        return self


Block = tuple[Statement, ...]
Statements = list[Statement]


class Bare(Statement):
    """A statement with no expression of its own."""

    __slots__ = ()

    def expressions(self) -> Args:
        return ()

    def with_expressions(self, change: Change) -> Self:
        return self


class Compound(Statement):
    """A statement with one block."""

    __slots__ = ()
    body: Block

    def blocks(self) -> tuple[Block, ...]:
        return (self.body,)

    def with_blocks(self, change: Callable[[Block], Block]) -> Self:
        return evolve(self, body=change(self.body))  # type: ignore[call-arg]


def same_store(read: _Read, change: Change) -> _Read:
    """Where a statement names a zone or variable, a change may only work out its owner in another way."""
    changed = change(read)
    assert isinstance(changed, type(read)) and changed.store is read.store
    return changed


# Values and control


@frozen(eq=False)
class Let(Statement):
    var: Var
    value: Expr

    def expressions(self) -> Args:
        return (self.value,)

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, value=change(self.value))


@frozen(eq=False)
class Assign(Statement):
    target: VariableRead
    value: Expr

    def expressions(self) -> Args:
        return (self.target, self.value)

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, target=same_store(self.target, change), value=change(self.value))


@frozen(eq=False)
class Pay(Assign):
    """A `spend` of a variable. The one that takes the `cost` is a guard; one with no cost hands that on."""

    cost: Expr | None = None
    reason: Expr | None = None

    def expressions(self) -> Args:
        return tuple(filter(None, (self.target, self.value, self.cost, self.reason)))

    def with_expressions(self, change: Change) -> Self:
        cost, reason = (each and change(each) for each in (self.cost, self.reason))
        return evolve(self, target=same_store(self.target, change), value=change(self.value), cost=cost, reason=reason)


@frozen(eq=False)
class If(Statement):
    condition: Expr
    body: Block
    otherwise: Block = ()

    def expressions(self) -> Args:
        return (self.condition,)

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, condition=change(self.condition))

    def blocks(self) -> tuple[Block, ...]:
        return (self.body, self.otherwise)

    def with_blocks(self, change: Callable[[Block], Block]) -> Self:
        return evolve(self, body=change(self.body), otherwise=change(self.otherwise))


@frozen(eq=False)
class While(Compound):
    condition: Expr
    body: Block

    def expressions(self) -> Args:
        return (self.condition,)

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, condition=change(self.condition))


@frozen(eq=False)
class For(Compound):
    var: Var
    source: Expr
    body: Block

    def expressions(self) -> Args:
        return (self.source,)

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, source=change(self.source))


@frozen(eq=False)
class Require(Statement):
    condition: Expr
    reason: Expr | None

    def expressions(self) -> Args:
        return tuple(filter(None, (self.condition, self.reason)))

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, condition=change(self.condition), reason=self.reason and change(self.reason))


@frozen(eq=False)
class Choose(Statement):
    """`player` is one player, or with `together` a list of them."""

    actions: tuple[str, ...]
    player: Expr
    together: bool = False
    # Whether it offers what may be done at any time.
    is_window: bool = False

    def expressions(self) -> Args:
        return (self.player,)

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, player=change(self.player))


@frozen(eq=False)
class Parameter:
    """An argument is one of `domain` that passes `where`. While `when` fails, it is none and is left out.

    If it has a default, the head starts with a `let` of `defaulted`, which is the argument or else that default.
    """

    var: Var
    domain: Expr
    where: Expr | None
    when: Expr | None
    reason: Expr | None
    secret: bool
    defaulted: Var | None = None

    @property
    def named(self) -> Var:
        """What the rules mean by its name."""
        return self.defaulted or self.var

    def expressions(self) -> Args:
        return tuple(filter(None, (self.domain, self.where, self.when, self.reason)))

    def with_expressions(self, change: Change) -> Parameter:
        where, when, reason = (each and change(each) for each in (self.where, self.when, self.reason))
        return evolve(self, domain=change(self.domain), where=where, when=when, reason=reason)


@frozen(eq=False)
class Answer:
    """One option of an `ask`. It is as an action is, but may use the locals around it."""

    name: str
    parameters: tuple[Parameter, ...]
    head: Block
    body: Block
    span: Span

    def head_expressions(self) -> Args:
        return expressions_of_head(self.parameters, self.head)

    def with_head(self, change: Change) -> Answer:
        parameters = tuple(each.with_expressions(change) for each in self.parameters)
        return evolve(self, parameters=parameters, head=with_all_expressions(self.head, change))


@frozen(eq=False)
class Picking:
    """An `ask` whose first answer adds a piece of `pool` to `picked`. Its second, if it has one, stops early."""

    picked: VariableRead
    pool: Expr
    least: Expr
    most: Expr
    is_secret: bool

    def expressions(self) -> Args:
        return (self.pool, self.least, self.most)

    def with_expressions(self, change: Change) -> Picking:
        return evolve(self, pool=change(self.pool), least=change(self.least), most=change(self.most))


@frozen(eq=False)
class Ask(Statement):
    """The player in `mover` picks an answer. Its blocks are their bodies. `cause` is set when it is lowered."""

    mover: Var
    question: Message
    answers: tuple[Answer, ...]
    cause: str | None = None
    picking: Picking | None = None

    def expressions(self) -> Args:
        heads = (expr for each in self.answers for expr in each.head_expressions())
        return (local(self.mover), self.question, *heads, *(self.picking.expressions() if self.picking else ()))

    def with_expressions(self, change: Change) -> Self:
        answers = tuple(each.with_head(change) for each in self.answers)
        picking = self.picking and self.picking.with_expressions(change)
        return evolve(self, question=self.question.map(change), answers=answers, picking=picking)

    def blocks(self) -> tuple[Block, ...]:
        return tuple(each.body for each in self.answers)

    def with_blocks(self, change: Callable[[Block], Block]) -> Self:
        return evolve(self, answers=tuple(evolve(each, body=change(each.body)) for each in self.answers))


@frozen(eq=False)
class Phase(Compound, Bare):
    name: str
    body: Block


@frozen(eq=False)
class Turns(Compound):
    me: Var
    first: Expr
    until: Expr
    body: Block
    once: bool = False

    def expressions(self) -> Args:
        return (self.first, self.until)

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, first=change(self.first), until=change(self.until))


@frozen(eq=False)
class End(Bare):
    """`scope` is turn, game or a phase's name."""

    scope: str


@frozen(eq=False)
class Cancellable(Compound, Bare):
    """An action's or a step's `before` triggers, and then its body; or the body of a step that `returns`."""

    name: str
    label: object
    body: Block
    returns: bool = False


@frozen(eq=False)
class Cancel(Bare):
    label: object


@frozen(eq=False)
class Caused(Compound, Bare):
    """The body of a trigger, where it runs."""

    trigger: str
    body: Block


@frozen(eq=False)
class Recursive(Compound, Bare):
    """A step that uses itself, up to `depth` deep. Its values come and go in scratch variables."""

    name: str
    label: object
    depth: int
    body: Block


@frozen(eq=False)
class Recur(Bare):
    """Run the `Recursive` round it again, with locals of its own. Only its `result` comes back, `into` a variable."""

    label: object
    result: VariableRead | None = None
    into: VariableRead | None = None


@frozen(eq=False)
class IfAble(Compound, Bare):
    """Runs if, by public facts alone, the player may have a move of these actions. Analysis makes it an `If`."""

    actions: tuple[str, ...]
    player: Var
    body: Block


@frozen(eq=False)
class Whole(Compound, Bare):
    """The moves of one statement with several zones: no queued trigger runs between them."""

    body: Block


@frozen(eq=False)
class DoEffect(Statement):
    piece: Expr
    me: Expr

    def expressions(self) -> Args:
        return (self.piece, self.me)

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, piece=change(self.piece), me=change(self.me))


# Moving pieces


class Take(StrEnum):
    """Which pieces a move takes, and so what its `amount` is."""

    PIECE = auto()
    BAG = auto()
    LIST = auto()
    # There is no amount.
    ALL = auto()
    # Those that a mask keeps.
    MATCHING = auto()
    # The one at a position, from 1.
    POSITION = auto()
    # So many, at random or from the top.
    DEAL = auto()


NAMING = frozenset({Take.PIECE, Take.BAG, Take.LIST})


class Audience(IntEnum):
    """Who may know something. `OWNER` is the player who moves the pieces, or whose score it is."""

    NOBODY = auto()
    OWNER = auto()
    EVERYONE = auto()


class Veils(NamedTuple):
    """Who knows which zones a statement means, where a secret picks them, beside those who see the zone itself.

    `second` is of a move's target, a swap's other zone, or the list of those who are shown.
    """

    first: Audience = Audience.EVERYONE
    second: Audience = Audience.EVERYONE


NO_VEILS = Veils()


@frozen(eq=False)
class MovePieces(Statement):
    """Pieces go from one zone to another.

    `among` is the mask of those that a deal may draw. `told` is who knows the pieces without seeing either zone.
    `shared` marks one share of a deal to several zones. A `spend` is also a guard.
    """

    how: Take
    amount: Expr
    source: ZoneRead
    target: ZoneRead
    actor: Expr
    bottom: bool = False
    up_to: bool = False
    among: Expr | None = None
    shared: bool = False
    spend: bool = False
    reason: Expr | None = None
    told: Audience = Audience.NOBODY
    veils: Veils = NO_VEILS

    @property
    def fixed_mask(self) -> Const | None:
        """The faces that it may take, if the rules alone say."""
        mask = self.amount if self.how is Take.MATCHING else self.among
        return mask if isinstance(mask, Const) else None

    def expressions(self) -> Args:
        return tuple(filter(None, (self.amount, self.source, self.target, self.actor, self.among, self.reason)))

    def with_expressions(self, change: Change) -> Self:
        return evolve(
            self,
            amount=change(self.amount),
            source=same_store(self.source, change),
            target=same_store(self.target, change),
            actor=change(self.actor),
            among=self.among and change(self.among),
            reason=self.reason and change(self.reason),
        )


# All else that is done to zones


class Pick(StrEnum):
    """Which of a zone's pieces are handled, and so what `which` is: none, a bag, or a position from 1."""

    ALL = auto()
    BAG = auto()
    POSITION = auto()


@frozen(eq=False)
class Shuffle(Statement):
    zone: ZoneRead
    actor: Expr
    veils: Veils = NO_VEILS

    def expressions(self) -> Args:
        return (self.zone, self.actor)

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, zone=same_store(self.zone, change), actor=change(self.actor))


@frozen(eq=False)
class Restate(Statement):
    """The `part` of their state becomes `value`. With no part, the pieces are rolled."""

    zone: ZoneRead
    pick: Pick
    which: Expr
    part: str | None
    value: Expr
    actor: Expr
    veils: Veils = NO_VEILS

    def expressions(self) -> Args:
        return (self.zone, self.which, self.value, self.actor)

    def with_expressions(self, change: Change) -> Self:
        return evolve(
            self,
            zone=same_store(self.zone, change),
            which=change(self.which),
            value=change(self.value),
            actor=change(self.actor),
        )


@frozen(eq=False)
class Swap(Statement):
    first: ZoneRead
    second: ZoneRead
    actor: Expr
    veils: Veils = NO_VEILS

    def expressions(self) -> Args:
        return (self.first, self.second, self.actor)

    def with_expressions(self, change: Change) -> Self:
        return evolve(
            self, first=same_store(self.first, change), second=same_store(self.second, change), actor=change(self.actor)
        )


@frozen(eq=False)
class Rotate(Statement):
    """Each owner's zone is passed on, so many owners along."""

    zone: Zone
    distance: Expr
    actor: Expr
    veils: Veils = NO_VEILS

    def expressions(self) -> Args:
        return (self.distance, self.actor)

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, distance=change(self.distance), actor=change(self.actor))


@frozen(eq=False)
class Show(Statement):
    """`viewers` is a list of players, or none for everyone. One that `is_implied` by a move is not told again."""

    zone: ZoneRead
    pick: Pick
    which: Expr
    viewers: Expr
    actor: Expr
    veils: Veils = NO_VEILS
    is_implied: bool = False

    def expressions(self) -> Args:
        return (self.zone, self.which, self.viewers, self.actor)

    def with_expressions(self, change: Change) -> Self:
        return evolve(
            self,
            zone=same_store(self.zone, change),
            which=change(self.which),
            viewers=change(self.viewers),
            actor=change(self.actor),
        )


@frozen(eq=False)
class Point(Statement):
    """Everyone learns which positions hold one of the list `matching`."""

    zone: ZoneRead
    matching: Expr

    def expressions(self) -> Args:
        return (self.zone, self.matching)

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, zone=same_store(self.zone, change), matching=change(self.matching))


@frozen(eq=False)
class ShowNone(Statement):
    """Everyone learns that the zone holds none of the list `matching`. It is a mistake if it holds any."""

    zone: ZoneRead
    matching: Expr

    def expressions(self) -> Args:
        return (self.zone, self.matching)

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, zone=same_store(self.zone, change), matching=change(self.matching))


ZoneEffect = Shuffle | Restate | Swap | Rotate | Show | Point | ShowNone
Veiled = MovePieces | Shuffle | Restate | Swap | Rotate | Show

# What is only told


class News(StrEnum):
    SAY = "say"
    # Of the order of turns, or a cancelled action.
    ORDER = "order"
    # A local that is shown to everyone.
    VALUE = "value"


@frozen(eq=False)
class Tell(Statement):
    news: News
    message: Message

    def expressions(self) -> Args:
        return (self.message,)

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, message=self.message.map(change))


@frozen(eq=False)
class Award(Statement):
    """Tells of points. The line itself is changed by an `Assign`."""

    line: str
    player: Expr
    points: Expr

    def expressions(self) -> Args:
        return (self.player, self.points)

    def with_expressions(self, change: Change) -> Self:
        return evolve(self, player=change(self.player), points=change(self.points))


AnyStatement = (
    Let | Assign | Pay | If | While | For | Require | Choose | Ask
    | Phase | Turns | End | Cancellable | Cancel | Caused | Whole | Recursive | Recur
    | DoEffect | MovePieces | ZoneEffect | Tell | Award
)  # fmt: skip


def checked_statement(statement: Statement) -> AnyStatement:
    """The same statement, typed so that a `match` must handle every kind."""
    assert isinstance(statement, AnyStatement)
    return statement


def walk(block: Block) -> Iterator[Statement]:
    waiting = list(reversed(block))
    while waiting:
        statement = waiting.pop()
        yield statement
        for inner in reversed(statement.blocks()):
            waiting += reversed(inner)


def with_all_expressions(block: Block, change: Change) -> Block:
    inner = partial(with_all_expressions, change=change)
    return tuple(each.with_expressions(change).with_blocks(inner) for each in block)


def is_spend(statement: Statement) -> bool:
    return isinstance(statement, Pay) or (isinstance(statement, MovePieces) and statement.spend)


def last_steps(block: Block) -> Iterator[Statement]:
    """The statements after which nothing more of the block runs."""
    if block:
        yield block[-1]
        if isinstance(block[-1], If | Cancellable | Caused):
            for inner in block[-1].blocks():
                yield from last_steps(inner)


def changed_zones(effect: ZoneEffect) -> list[Zone]:
    match effect:
        case Shuffle() | Restate():
            return [effect.zone.zone]
        case Swap():
            return [effect.first.zone, effect.second.zone]
        case Rotate():
            return [effect.zone]
        case Show() | Point() | ShowNone():
            return []
        case _:
            assert_never(effect)


def zones_changed_by(statement: Statement) -> list[Zone]:
    if isinstance(statement, MovePieces):
        return [statement.source.zone, statement.target.zone]
    return changed_zones(statement) if isinstance(statement, ZoneEffect) else []


def named_zones(effect: ZoneEffect) -> tuple[ZoneRead, ...]:
    """The first of its expressions: the zones that it works on, as against any whose contents it uses."""
    if isinstance(effect, Rotate):
        return ()
    return (effect.first, effect.second) if isinstance(effect, Swap) else (effect.zone,)


def expressions_of_head(parameters: tuple[Parameter, ...], head: Block) -> Args:
    parts: list[Parameter | Statement] = [*parameters, *walk(head)]
    return tuple(expr for each in parts for expr in each.expressions())
