"""Checked expressions: typed trees, shared by the checker, the passes and the back ends.

Every node has an `op` and its children in `args`. Most are a plain `Apply`; one with more to it has a class of its own.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping
from enum import StrEnum, auto
from itertools import count
from typing import ClassVar, NamedTuple, Self, cast, final

from attrs import define, field

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.pieces import Family
from rulesrun_dsl.model.stores import Store, Variable, Zone
from rulesrun_dsl.model.values import Items, Value
from rulesrun_dsl.source import NOWHERE, Span


class Outside(StrEnum):
    """What an expression can depend on beside zones and variables."""

    CHANCE = auto()
    # Whatever the heads of actions read.
    HEADS = auto()


CHANCE, HEADS = Outside.CHANCE, Outside.HEADS
_NO_VARS: frozenset[Var] = frozenset()
_NO_READS: frozenset[Store | Outside] = frozenset()


@define(eq=False)
class Var:
    """A local value. Each is bound in one place, and never changes."""

    name: str
    type: t.Type = field(repr=False)
    span: Span = field(default=NOWHERE, repr=False)
    serial: int = field(factory=count().__next__, init=False)


class Expr:
    """`free` are the locals that it uses and does not bind, and `reads` all else that its value depends on."""

    __slots__ = ("args", "depth", "free", "op", "reads", "size", "span", "type")
    is_const: ClassVar[bool] = False
    # Whether it costs nothing to use twice, and never changes.
    is_atom: ClassVar[bool] = False

    def __init__(self, op: Op, args: Args, type: t.Type, span: Span = NOWHERE) -> None:
        self.op, self.args, self.type, self.span = op, args, type, span
        free, reads, size, depth = _NO_VARS, _NO_READS, 1, 0
        for arg in args:
            size += arg.size
            if arg.depth > depth:
                depth = arg.depth
            if arg.free:
                free = free | arg.free
            if arg.reads:
                reads = reads | arg.reads
        self.free: frozenset[Var] = free
        self.reads: frozenset[Store | Outside] = reads
        self.size: int = size
        self.depth: int = depth + 1
        if depth >= limits.CHAIN:
            place = next((each.span for each in self.walk() if each.span.source.name), span)
            hint = "each guard of an action, scoring line, clause or value in a row is one link"
            raise mistake(f"this is part of a chain longer than the limit of {limits.CHAIN:,}", place, hint)

    @abstractmethod
    def rebuilt(self, args: Args, type: t.Type, span: Span) -> Self:
        """The same operation and fields, with these children."""

    @property
    @abstractmethod
    def detail(self) -> Hashable:
        """What tells it from another node with the same operation and children."""

    def with_args(self, *args: Expr) -> Self:
        return self if args == self.args else self.rebuilt(args, self.type, self.span)

    def map(self, change: Callable[[Expr], Expr]) -> Self:
        return self.with_args(*[change(arg) for arg in self.args]) if self.args else self

    def retyped(self, type: t.Type, span: Span | None = None) -> Self:
        return self.rebuilt(self.args, type, span or self.span)

    def at(self, span: Span) -> Self:
        return self.rebuilt(self.args, self.type, span)

    def walk(self) -> Iterator[Expr]:
        waiting: list[Expr] = [self]
        while waiting:
            expr = waiting.pop()
            yield expr
            waiting += reversed(expr.args)

    def key(self) -> Hashable:
        """Equal for two expressions that are written alike."""
        return (self.op, self.detail, *[arg.key() for arg in self.args])

    def __repr__(self) -> str:
        return f"{self.op.name}({', '.join(map(repr, self.args))})"


Args = tuple[Expr, ...]


@final
class Apply(Expr):
    """An operation that is all said by its arguments."""

    __slots__ = ()

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> Apply:
        return Apply(self.op, args, type, span)

    @property
    def detail(self) -> Hashable:
        return None


@final
class Const(Expr):
    __slots__ = ("value",)
    is_const = is_atom = True

    def __init__(self, value: Value, type: t.Type, span: Span = NOWHERE) -> None:
        Expr.__init__(self, Op.CONST, (), type, span)
        self.value = value

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> Const:
        return Const(self.value, type, span)

    @property
    def detail(self) -> Hashable:
        return id(self.value) if isinstance(self.value, tuple) else (isinstance(self.value, bool), self.value)


@final
class Local(Expr):
    __slots__ = ("var",)
    is_atom = True

    def __init__(self, var: Var, type: t.Type, span: Span = NOWHERE) -> None:
        Expr.__init__(self, Op.LOCAL, (), type, span)
        self.var, self.free = var, frozenset([var])

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> Local:
        return Local(self.var, type, span)

    @property
    def detail(self) -> Hashable:
        return self.var


class Read(Expr):
    """A zone or variable. `index` picks its owner's."""

    __slots__ = ("index", "store")

    def __init__(self, store: Store, index: Expr, type: t.Type, span: Span) -> None:
        Expr.__init__(self, Op.READ, (index,), type, span)
        self.store, self.index, self.reads = store, index, self.reads | {store}

    @property
    def detail(self) -> Hashable:
        return self.store


@final
class ZoneRead(Read):
    __slots__ = ("zone",)

    def __init__(self, zone: Zone, index: Expr, type: t.Type, span: Span = NOWHERE) -> None:
        Read.__init__(self, zone, index, type, span)
        self.zone = zone

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> ZoneRead:
        return ZoneRead(self.zone, args[0], type, span)


@final
class VariableRead(Read):
    __slots__ = ("variable",)

    def __init__(self, variable: Variable, index: Expr, type: t.Type, span: Span = NOWHERE) -> None:
        Read.__init__(self, variable, index, type, span)
        self.variable = variable

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> VariableRead:
        return VariableRead(self.variable, args[0], type, span)


class Binder(Expr):
    """`var` comes from `source`, and can be used in `body`."""

    __slots__ = ("body", "source", "var")

    def __init__(self, op: Op, var: Var, source: Expr, body: Expr, type: t.Type, span: Span) -> None:
        Expr.__init__(self, op, (source, body), type, span)
        self.var, self.source, self.body, self.free = var, source, body, source.free | (body.free - {var})

    @property
    def detail(self) -> Hashable:
        return self.var


@final
class Bind(Binder):
    """`let`: a value, or a clause if its body is one."""

    __slots__ = ()

    def __init__(self, var: Var, source: Expr, body: Expr, type: t.Type, span: Span = NOWHERE) -> None:
        Binder.__init__(self, Op.BIND, var, source, body, type, span)

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> Bind:
        return Bind(self.var, args[0], args[1], type, span)


@final
class Loop(Binder):
    """The clause `body`, for each item of a list."""

    __slots__ = ()

    def __init__(self, var: Var, source: Expr, body: Expr, span: Span | None = None) -> None:
        Binder.__init__(self, Op.LOOP, var, source, body, t.CLAUSE, span or source.span)

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> Loop:
        return Loop(self.var, args[0], args[1], span)


@final
class Reach(Binder):
    """The places of `source` and all that can be reached from them. `body` lists those one step from `var`."""

    __slots__ = ()

    def __init__(self, var: Var, source: Expr, body: Expr, type: t.Type, span: Span = NOWHERE) -> None:
        Binder.__init__(self, Op.REACH, var, source, body, type, span)

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> Reach:
        return Reach(self.var, args[0], args[1], type, span)


class Collector(StrEnum):
    LIST = auto()
    COUNT = auto()
    SUM = auto()
    MIN = auto()
    MAX = auto()
    FIRST = auto()
    ANY = auto()


@final
class Collect(Expr):
    """A query: one value, made of those that a clause yields."""

    __slots__ = ("clause", "collector")

    def __init__(self, collector: Collector, clause: Expr, type: t.Type, span: Span = NOWHERE) -> None:
        Expr.__init__(self, Op.COLLECT, (clause,), type, span)
        self.collector, self.clause = collector, clause

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> Collect:
        return Collect(self.collector, args[0], type, span)

    @property
    def detail(self) -> Hashable:
        return self.collector


@final
class Can(Expr):
    """Whether a player has a legal move of an action."""

    __slots__ = ("action", "player")

    def __init__(self, action: str, player: Expr, type: t.Type, span: Span = NOWHERE) -> None:
        Expr.__init__(self, Op.CAN, (player,), type, span)
        self.action, self.player, self.reads = action, player, self.reads | {HEADS}

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> Can:
        return Can(self.action, args[0], type, span)

    @property
    def detail(self) -> Hashable:
        return self.action


@final
class Random(Expr):
    """One item of a list. It is told as an `item`, whatever the expression is used as."""

    __slots__ = ("item", "items")

    def __init__(self, item: t.Type, items: Expr, type: t.Type, span: Span = NOWHERE) -> None:
        Expr.__init__(self, Op.RANDOM, (items,), type, span)
        self.item, self.items, self.reads = item, items, self.reads | {CHANCE}

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> Random:
        return Random(self.item, args[0], type, span)

    @property
    def detail(self) -> Hashable:
        return self.item


@final
class Some(Expr):
    """The value, which must not be none. `needed` describes it, and is None if it is the acting player.

    For a value that no author wrote, `title` is the whole of the message.
    """

    __slots__ = ("needed", "title")

    def __init__(self, value: Expr, needed: str | None, type: t.Type, span: Span = NOWHERE, title: str = "") -> None:
        Expr.__init__(self, Op.SOME, (value,), type, span)
        self.needed, self.title = needed, title

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> Some:
        return Some(args[0], self.needed, type, span, self.title)

    @property
    def detail(self) -> Hashable:
        return self.needed


@final
class Lookup(Expr):
    __slots__ = ("index", "table")

    def __init__(self, table: Items, index: Expr, type: t.Type, span: Span = NOWHERE) -> None:
        Expr.__init__(self, Op.LOOKUP, (index,), type, span)
        self.table, self.index = table, index

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> Lookup:
        return Lookup(self.table, args[0], type, span)

    @property
    def detail(self) -> Hashable:
        return id(self.table)


@final
class Around(Expr):
    """A position on a ring of `length`, so many steps on."""

    __slots__ = ("length", "start", "steps")

    def __init__(self, start: Expr, steps: Expr, length: int, type: t.Type, span: Span = NOWHERE) -> None:
        Expr.__init__(self, Op.AROUND, (start, steps), type, span)
        self.start, self.steps, self.length = start, steps, length

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> Around:
        return Around(args[0], args[1], self.length, type, span)

    @property
    def detail(self) -> Hashable:
        return self.length


@final
class OnBoard(Expr):
    """An operation of a board's geometry."""

    __slots__ = ("board",)

    def __init__(self, op: Op, board: Domain, args: Args, type: t.Type, span: Span = NOWHERE) -> None:
        Expr.__init__(self, op, args, type, span)
        self.board = board

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> OnBoard:
        return OnBoard(self.op, self.board, args, type, span)

    @property
    def detail(self) -> Hashable:
        return self.board


@final
class MakePiece(Expr):
    """`pieces` has the piece for each set of values."""

    __slots__ = ("pieces",)

    def __init__(self, pieces: Mapping[Items, int], args: Args, type: t.Type, span: Span = NOWHERE) -> None:
        Expr.__init__(self, Op.MAKE_PIECE, args, type, span)
        self.pieces = pieces

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> MakePiece:
        return MakePiece(self.pieces, args, type, span)

    @property
    def detail(self) -> Hashable:
        return id(self.pieces)


@final
class Pool(Expr):
    """Several zones of one name as one bag. `bags` lists them."""

    __slots__ = ("bags", "zone")

    def __init__(self, zone: Zone, bags: Expr, type: t.Type, span: Span = NOWHERE) -> None:
        Expr.__init__(self, Op.POOL, (bags,), type, span)
        self.zone, self.bags = zone, bags

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> Pool:
        return Pool(self.zone, args[0], type, span)

    @property
    def detail(self) -> Hashable:
        return self.zone


@final
class Part(Expr):
    """A field of a record, or an item of a list of exact length, counting from 0. Of a `OneOf`, it names its `case`."""

    __slots__ = ("case", "position", "whole")

    def __init__(self, whole: Expr, position: int, type: t.Type, span: Span = NOWHERE, case: int | None = None) -> None:
        Expr.__init__(self, Op.PART, (whole,), type, span)
        self.whole, self.position, self.case = whole, position, case

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> Part:
        return Part(args[0], self.position, type, span, self.case)

    @property
    def detail(self) -> Hashable:
        return self.position


class StockText(NamedTuple):
    """A message of the catalogues. Its placeholders are the `values`, in order, and `names` that the rules gave."""

    message: str
    values: tuple[str, ...]
    names: dict[str, str]


@final
class Message(Expr):
    """`texts` has None where each of the values stands; or it is one of the language's own messages."""

    __slots__ = ("texts",)

    def __init__(self, texts: tuple[str | None, ...] | StockText, values: Args, span: Span = NOWHERE) -> None:
        Expr.__init__(self, Op.MESSAGE, values, t.MESSAGE, span)
        self.texts = texts

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> Message:
        return Message(self.texts, args, span)

    @property
    def detail(self) -> Hashable:
        return id(self.texts)


@final
class Address(Expr):
    """A segment's number, kept for a later jump."""

    __slots__ = ("segment",)

    def __init__(self, segment: int, span: Span = NOWHERE) -> None:
        Expr.__init__(self, Op.ADDRESS, (), t.ADDRESS, span)
        self.segment = segment

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> Address:
        return Address(self.segment, span)

    @property
    def detail(self) -> Hashable:
        return self.segment


class Rate(NamedTuple):
    """So many `steps` for so many `items`. `what` names the loop, if it is not a plain one."""

    steps: int
    items: int
    what: str


@final
class Metered(Expr):
    """A list whose length counts against the budget of steps."""

    __slots__ = ("items", "rate")

    def __init__(self, items: Expr, rate: Rate, type: t.Type, span: Span = NOWHERE) -> None:
        Expr.__init__(self, Op.METERED, (items,), type, span)
        self.items, self.rate = items, rate

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> Metered:
        return Metered(args[0], self.rate, type, span)

    @property
    def detail(self) -> Hashable:
        return id(self.rate)


@define(eq=False)
class Memo:
    """A function whose answers are kept. `body` is `original` after the passes; both are in terms of `inputs`."""

    inputs: tuple[Var, ...]
    original: Expr
    body: Expr
    is_metered: bool = False


@final
class Memoised(Expr):
    """The answer of a memo for these inputs."""

    __slots__ = ("memo",)

    def __init__(self, op: Op, memo: Memo, args: Args, type: t.Type, span: Span = NOWHERE) -> None:
        Expr.__init__(self, op, args, type, span)
        self.memo = memo

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> Memoised:
        return Memoised(self.op, self.memo, args, type, span)

    @property
    def detail(self) -> Hashable:
        return self.memo


@define(eq=False, repr=False)
class Recursion:
    """A term that uses itself, as a function. `original` uses no locals but its `parameters`, and no chance.

    `body` is the same with its steps counted. Both are filled in after the calls inside them have been made.
    """

    name: str
    span: Span
    parameters: tuple[Var, ...]
    original: Expr
    body: Expr
    is_metered: bool = False


@final
class Invoke(Expr):
    """A call of a term that uses itself. One inside that term does not know all that it reads."""

    __slots__ = ("function",)

    def __init__(self, function: Recursion, args: Args, type: t.Type, span: Span = NOWHERE) -> None:
        Expr.__init__(self, Op.INVOKE, args, type, span)
        self.function, self.reads = function, self.reads | function.original.reads

    def rebuilt(self, args: Args, type: t.Type, span: Span) -> Invoke:
        return Invoke(self.function, args, type, span)

    @property
    def detail(self) -> Hashable:
        return self.function


AnyExpr = (
    Apply | Const | Local | ZoneRead | VariableRead | Bind | Loop | Reach | Collect | Can | Random | Some | Lookup
    | Around | OnBoard | MakePiece | Pool | Part | Message | Address | Metered | Memoised | Invoke
)  # fmt: skip


def exact(expr: Expr) -> AnyExpr:
    """The same node, typed so that a `match` must handle every class."""
    return cast(AnyExpr, expr)


def const(type: t.Type, value: Value, span: Span = NOWHERE) -> Const:
    return Const(value, t.of_constant(type, value), span)


def number(value: int, span: Span = NOWHERE) -> Const:
    return Const(value, t.Number(value, value), span)


def local(var: Var, span: Span = NOWHERE) -> Local:
    return Local(var, var.type, span)


def known_int(expr: Expr) -> int | None:
    """The value of a constant that is a number, a named thing or a bag."""
    return expr.value if isinstance(expr, Const) and isinstance(expr.value, int) else None


def is_local(expr: Expr, var: Var) -> bool:
    return isinstance(expr, Local) and expr.var is var


def is_clause(expr: Expr) -> bool:
    while isinstance(expr, Bind):
        expr = expr.body
    return expr.op.traits.is_clause


def list_type(expr: Expr) -> t.List:
    assert isinstance(expr.type, t.List)
    return expr.type


def family_of(expr: Expr) -> Family:
    pieces = expr.type.item if type(expr.type) is t.Bag else t.pieces_in(expr.type)
    assert pieces is not None
    return pieces.types[0].family


YES, NO, NONE = const(t.TRUTH, True), const(t.TRUTH, False), const(t.NONE, None)
