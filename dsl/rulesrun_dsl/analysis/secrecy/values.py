"""Whether a value is made from a secret, and who can see it if so."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import reduce
from typing import assert_never

from attrs import Factory, define, evolve, frozen

from rulesrun_dsl.diagnostics import Diagnostic, Label
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import (
    Address,
    Apply,
    Around,
    Bind,
    Binder,
    Can,
    Collect,
    Collector,
    Const,
    Expr,
    Invoke,
    Local,
    Lookup,
    Loop,
    MakePiece,
    Memoised,
    Message,
    Metered,
    OnBoard,
    Part,
    Pool,
    Random,
    Reach,
    Recursion,
    Some,
    Var,
    VariableRead,
    ZoneRead,
    exact,
    is_local,
    known_int,
)
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.program import Program
from rulesrun_dsl.model.stores import Store, Variable, Zone
from rulesrun_dsl.model.values import as_int, as_items
from rulesrun_dsl.source import Span

EVERY_INDEX = "every"
_KEPT = "cannot be kept while a player decides"
_SIZE_FROM_SIZES = frozenset(
    {Op.UNPACK, Op.PACK, Op.NARROW, Op.PRESENT_ONES, Op.REVERSED, Op.RANKED, Op.BOUNDED, Op.CONCAT, Op.BAG_ADD}
)


@frozen
class Secret:
    """`seers` are the players, as locals or as seats, who are sure to see it. `outlived` is a decision made since.

    `is_argument` says that a `secret` argument goes into it, of which the others are to learn nothing at all.
    """

    span: Span
    what: str
    seers: frozenset[Hashable] = frozenset()
    outlived: Span | None = None
    is_argument: bool = False

    @property
    def label(self) -> Label:
        return Label(self.span, self.what)


@frozen
class Who:
    """A player who sits one of `offsets` seats after `root`, a local or a seat.

    `alias` is an earlier local that is the very same player.
    """

    root: Hashable
    offsets: frozenset[int]
    alias: Var | None = None


@frozen
class Shown:
    """A zone that was shown since it last changed: to everyone, or to one player."""

    zone: Zone
    index: Hashable
    to: Hashable | None
    reads_state: bool


def both(first: Secret | None, second: Secret | None) -> Secret | None:
    if first is None or second is None:
        return first or second
    deeper = second if second.seers < first.seers else first
    return evolve(deeper, seers=first.seers & second.seers, is_argument=first.is_argument or second.is_argument)


@define
class Taint:
    """What is known of the locals, and of what has been shown, at one point of a block."""

    program: Program
    problems: list[Diagnostic]
    reads_secrets: Callable[[str], bool]
    secrets: dict[Var | Variable, Secret] = Factory(dict)
    players: dict[Var, Who] = Factory(dict)
    shown: frozenset[Shown] = frozenset()
    # The bags and lists whose size is no secret, whatever is in them.
    sized: frozenset[Var] = frozenset()
    # The terms that use themselves, inside which this is.
    invoked: frozenset[Recursion] = frozenset()

    def copy(self) -> Taint:
        return evolve(self, secrets=dict(self.secrets), players=dict(self.players))

    def report(self, problem: Diagnostic) -> None:
        if not any(known.span == problem.span for known in self.problems):
            self.problems.append(problem)

    def bind(self, var: Var, value: Expr, each: bool = False) -> None:
        """Note what is known of a local that is the value, or `each` of its items in turn."""
        self.secrets.pop(var, None)
        self.players.pop(var, None)
        if secret := self.secret(value):
            self.secrets[var] = secret
            self.sized = self.sized - {var} if each or self.size_secret(value) else self.sized | {var}
        if who := self._among(value) if each else self.who(value):
            alias = (who.alias or value.var) if isinstance(value, Local) and not each else None
            self.players[var] = evolve(who, alias=alias)

    def who(self, player: Expr) -> Who | None:
        if isinstance(player, Local):
            return self.players.get(player.var, Who(player.var, frozenset([0])))
        if (seat := known_int(player)) is not None:
            return Who(seat, frozenset([0]))
        if isinstance(player, Some):
            return self.who(player.args[0])
        if (
            isinstance(player, Around)
            and (steps := known_int(player.steps)) is not None
            and (start := self.who(player.start))
        ):
            return Who(start.root, frozenset((offset + steps) % player.length for offset in start.offsets))
        return None

    def identity(self, player: Expr) -> Hashable | None:
        who = self.who(player)
        if who is None or len(who.offsets) > 1:
            return ((who and who.alias) or player.var) if isinstance(player, Local) else None
        return who.root if who.offsets == {0} else (who.root, *who.offsets)

    def _among(self, players: Expr) -> Who | None:
        """Who the items of a list can be."""
        seats = len(self.program.players.names)
        if players.type == t.List(t.Named(self.program.players), seats - 1, True) and isinstance(players, Lookup):
            start = self.who(players.args[0])
            if (
                start
                and start.offsets == {0}
                and all(seat not in as_items(row) for seat, row in enumerate(players.table))
            ):
                return Who(start.root, frozenset(range(1, seats)))
        if isinstance(players, Collect) and players.collector is Collector.LIST:
            inner, clause = self.copy(), players.args[0]
            while clause.op is not Op.YIELD:
                inner.enter(clause)
                clause = clause.args[1]
            who = inner.who(clause.args[0])
            return who if who and who.root in players.free else None
        return None

    def enter(self, clause: Expr) -> None:
        if isinstance(clause, Binder):
            self.bind(clause.var, clause.source, each=not isinstance(clause, Bind))
        else:
            self.assume(clause.args[0])

    def assume(self, condition: Expr) -> None:
        """Learn from a condition that holds: after `rival != me`, the rival is one of the others."""
        match condition:
            case Apply(op=Op.AND, args=(first, second)):
                self.assume(first)
                self.assume(second)
            case Apply(op=Op.EQUAL, args=(Apply(op=Op.SIZE, args=(Local(var=var),)), size)) if not self.secret(size):
                self.sized |= {var}
            case Apply(op=Op.UNEQUAL, args=(Local() as first, Local() as second)):
                one, other = sorted((first, second), key=lambda arg: arg.var.name == "me")
                who = self.who(other)
                if one.type == t.Named(self.program.players) and who and who.offsets == {0}:
                    self.players[one.var] = Who(who.root, frozenset(range(1, len(self.program.players.names))))

    def secret(self, expr: Expr) -> Secret | None:
        if not expr.reads and not expr.free:
            return None
        match node := exact(expr):
            case Local():
                return self._local(node.var, node.span)
            case Apply():
                return self._applied(node)
            case VariableRead():
                return self._local(node.variable, node.span) if node.variable.is_scratch else self.secret(node.index)
            case ZoneRead():
                return both(self.secret(node.index), self._contents(node))
            case Bind():
                self.secret(node.source)
                self.enter(node)
                return self.secret(node.body)
            case Loop() | Reach():
                return self._under(node)
            case Random():
                # What is drawn is told to everyone.
                self.secret(node.items)
                return None
            case Invoke():
                return both(self._of_arguments(node), self._inside(node))
            case Can():
                return both(self.secret(node.player), self._asking(node))
            case (
                Const() | Collect() | Some() | Lookup() | Around() | OnBoard() | MakePiece() | Pool() | Part()
                | Message() | Address() | Metered() | Memoised()
            ):  # fmt: skip
                return self._of_arguments(node)
            case _:
                assert_never(node)

    def _applied(self, expr: Apply) -> Secret | None:
        if counted := _counted(expr):
            return self.secret(counted.index)
        return self._under(expr) if expr.op in (Op.WHERE, Op.WHILE, Op.AND) else self._of_arguments(expr)

    def _under(self, expr: Expr) -> Secret | None:
        """Of a loop or a condition, and of what stands under it."""
        first = self.secret(expr.args[0])
        inner = self.copy() if isinstance(expr, Apply) and expr.args[0].op in (Op.UNEQUAL, Op.AND) else self
        inner.enter(expr)
        return both(first, inner.secret(expr.args[1]))

    def _of_arguments(self, expr: Expr) -> Secret | None:
        return reduce(both, map(self.secret, expr.args), None)

    def size_secret(self, items: Expr) -> Secret | None:
        """The secret, if any, in how many items a list or bag has."""
        match items:
            case _ if isinstance(items.type, t.Piece) or (isinstance(items.type, t.List) and items.type.exact):
                return None
            case VariableRead() if items.variable.is_picked:
                return None
            case Local():
                return None if items.var in self.sized else self.secret(items)
            case ZoneRead():
                return self.secret(items if items.zone.count_hidden else items.index)
            case Pool():
                return self.secret(items) if items.zone.count_hidden else None
            case Lookup() if (
                isinstance(items.type, t.List) and len({len(as_items(row or ())) for row in items.table}) == 1
            ):
                return None
            case Apply(op=Op.LIST | Op.SINGLE | Op.YIELD):
                return None
            case Apply(op=Op.TIMES_SINGLE):
                return self.secret(items.args[0])
            case Apply(op=Op.BAG_SUM, args=(Apply(op=Op.LIST) as bags,)):
                return reduce(both, map(self.size_secret, bags.args), None)
            case Some() | Collect(collector=Collector.LIST):
                return self.size_secret(items.args[0])
            case Apply() if items.op in _SIZE_FROM_SIZES:
                return reduce(both, map(self.size_secret, items.args), None)
            case Bind() | Loop():
                self.enter(items)
                passes = self.size_secret(items.source) if isinstance(items, Loop) else None
                return both(passes, self.size_secret(items.body))
            case Apply(op=Op.WHERE | Op.WHILE):
                return both(self.secret(items.args[0]), self.size_secret(items.args[1]))
        return self.secret(items)

    def _local(self, var: Var | Variable, span: Span) -> Secret | None:
        secret = self.secrets.get(var)
        if secret and isinstance(var, Variable) and var.is_picked:
            # A sample picks these again.
            return evolve(secret, outlived=None)
        if secret and secret.outlived:
            labels = (secret.label, Label(secret.outlived, "a player may decide here"))
            # All that is worked out from one secret has one cure, and so one error.
            if not any(known.others[:1] == labels[:1] and _KEPT in known.title for known in self.problems):
                hint = "put the pieces in a zone that only the right players see, and read them from there"
                place = span if span.source.name else secret.outlived
                self.report(Diagnostic(f"`{var.name}` is a secret, and {_KEPT}", place, hint, labels))
        return secret

    def _contents(self, read: ZoneRead) -> Secret | None:
        zone, index = read.zone, read.index
        if zone.viewers is None:
            return None
        shown = [each.to for each in self.shown if each.zone is zone and each.index in (EVERY_INDEX, index.key())]
        seats = range(len(self.program.players.names))
        possible = [zone.viewers[as_int(index.value)]] if isinstance(index, Const) else zone.viewers
        seers: set[Hashable] = {seat for seat in seats if all(seat in viewers for viewers in possible)}
        if None in shown or len(seers) == len(seats):
            return None
        seers.update(shown)
        owner = owning_player(zone, index)
        if owner and (who := self.who(owner)):
            each = zone.count // len(seats)
            if all(
                seat in zone.viewers[(seat + offset) % len(seats) * each] for seat in seats for offset in who.offsets
            ):
                seers.add(who.root)
            if all(seat in zone.viewers[seat * each] for seat in seats):
                seers.add(self.identity(owner))
        seers.discard(None)
        return Secret(read.span, f"not everyone sees `{zone.name}`", frozenset(seers))

    def _inside(self, call: Invoke) -> Secret | None:
        """What a term that uses itself reads. A player sees it if they see it as a value that each call passes on."""
        function = call.function
        if function in self.invoked:
            return None
        inner = Taint(self.program, self.problems, self.reads_secrets, invoked=self.invoked | {function})
        inner.shown = frozenset(each for each in self.shown if each.index == EVERY_INDEX and each.to is None)
        if (secret := inner.secret(function.original)) is None:
            return None
        calls = [each for each in function.original.walk() if isinstance(each, Invoke)]
        seers: set[Hashable] = {each for each in secret.seers if isinstance(each, int)}
        for position, var in enumerate(function.parameters):
            is_passed_on = all(each.function is function and is_local(each.args[position], var) for each in calls)
            if var in secret.seers and is_passed_on:
                seers.add(self.identity(call.args[position]))
        return evolve(secret, seers=frozenset(seers - {None}))

    def _asking(self, can: Can) -> Secret | None:
        """An action's head reads only what its mover sees, so the answer is theirs alone if it reads any secret."""
        if not self.reads_secrets(can.action):
            return None
        seers = frozenset([self.identity(can.args[0])]) - {None}
        return Secret(can.span, f"whether `{can.action}` is legal depends on a secret", seers)


def owning_player(store: Store, index: Expr) -> Expr | None:
    if not store.owners or not store.owners[0].is_player or index.is_const:
        return None
    if len(store.owners) == 1:
        return index
    start = index.args[0] if index.op is Op.ADD else index
    return start.args[0] if start.op is Op.MULTIPLY else None


def _counted(expr: Apply) -> ZoneRead | None:
    """The zone, if the expression asks only what everyone can see of it: its count, or the top that it shows."""
    inner = expr.args[0] if expr.args else expr
    match expr.op, inner:
        case Op.SIZE, Apply(op=Op.ONLY, args=(ZoneRead(zone=zone) as read, Const(value=int(mask)))):
            by_type = [{zone.family.has(mask, piece) for piece in type.pieces} for type in zone.holds.types]
            return read if zone.is_box and all(len(each) == 1 for each in by_type) else None
        case Op.LENGTH, Apply(op=Op.PRESENT_ONES):
            inner = inner.args[0]
    if not isinstance(inner, ZoneRead):
        return None
    if expr.op is Op.FIRST and inner.zone.top_shown:
        return inner
    return inner if expr.op in (Op.SIZE, Op.LENGTH, Op.IS_NONE) and not inner.zone.count_hidden else None
