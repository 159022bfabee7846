"""Whether a value is made from a secret, and who can see it if so."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from attrs import Factory, define, evolve, frozen

from rulesrun_dsl.diagnostics import Diagnostic, Label
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Expr, Var
from rulesrun_dsl.model.program import Program
from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.source import Span

EVERY_INDEX = "every"


@frozen
class Secret:
    """`seers` are the players, as locals or as seats, who are sure to see it. `outlived` is a decision made since."""

    span: Span
    what: str
    seers: frozenset[Hashable] = frozenset()
    outlived: Span | None = None

    @property
    def label(self) -> Label:
        return Label(self.span, self.what)


@frozen
class Who:
    """A player who sits one of `offsets` seats after `root`, a local or a seat."""

    root: Hashable
    offsets: frozenset[int]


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
    return evolve(second if second.seers < first.seers else first, seers=first.seers & second.seers)


@define
class Knowledge:
    """What is known of the locals, and of what has been shown, at one point of a block."""

    program: Program
    problems: list[Diagnostic]
    reads_secrets: Callable[[str], bool]
    secrets: dict[Var, Secret] = Factory(dict)
    players: dict[Var, Who] = Factory(dict)
    shown: frozenset[Shown] = frozenset()

    def copy(self) -> Knowledge:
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
        if who := self._among(value) if each else self.who(value):
            self.players[var] = who

    def who(self, player: Expr) -> Who | None:
        if player.op == "local":
            return self.players.get(player.data, Who(player.data, frozenset([0])))
        if player.is_const and isinstance(player.data, int):
            return Who(player.data, frozenset([0]))
        if player.op == "some":
            return self.who(player.args[0])
        if player.op == "around" and player.args[1].is_const and (start := self.who(player.args[0])):
            return Who(start.root, frozenset((offset + player.args[1].data) % player.data for offset in start.offsets))
        return None

    def identity(self, player: Expr) -> Hashable | None:
        who = self.who(player)
        if who is None or len(who.offsets) > 1:
            return player.data if player.op == "local" else None
        return who.root if who.offsets == {0} else (who.root, *who.offsets)

    def _among(self, players: Expr) -> Who | None:
        """Who the items of a list can be."""
        seats = len(self.program.players.names)
        if players.type == t.List(t.Named(self.program.players), seats - 1, True) and players.op == "lookup":
            start = self.who(players.args[0])
            if start and start.offsets == {0} and all(seat not in row for seat, row in enumerate(players.data)):
                return Who(start.root, frozenset(range(1, seats)))
        if players.op == "collect" and players.data == "list":
            inner, clause = self.copy(), players.args[0]
            while clause.op != "yield":
                inner.enter(clause)
                clause = clause.args[1]
            who = inner.who(clause.args[0])
            return who if who and who.root in players.free else None
        return None

    def enter(self, clause: Expr) -> None:
        if clause.op in ("for", "let", "reach"):
            self.bind(clause.data, clause.args[0], each=clause.op != "let")
        else:
            self.assume(clause.args[0])

    def assume(self, condition: Expr) -> None:
        """Learn from a condition that holds: after `rival != me`, the rival is one of the others."""
        if condition.op == "and":
            self.assume(condition.args[0])
            self.assume(condition.args[1])
        elif condition.op == "ne" and all(arg.op == "local" for arg in condition.args):
            one, other = sorted(condition.args, key=lambda arg: arg.data.name == "me")
            who = self.who(other)
            if one.type == t.Named(self.program.players) and who and who.offsets == {0}:
                self.players[one.data] = Who(who.root, frozenset(range(1, len(self.program.players.names))))

    def secret(self, expr: Expr) -> Secret | None:
        op, args = expr.op, expr.args
        if not expr.reads and not expr.free:
            return None
        if op == "local":
            return self._local(expr)
        if op == "read":
            return both(self.secret(args[0]), self._contents(expr))
        if op == "random":
            # What is drawn is told to everyone.
            self.secret(args[0])
            return None
        if op == "can":
            return both(self.secret(args[0]), self._asking(expr))
        if (counted := _counted(expr)) is not None:
            return self.secret(counted.args[0])
        if op in ("let", "for", "reach", "where", "while", "and"):
            first = self.secret(args[0])
            inner = self.copy() if op in ("where", "while", "and") and args[0].op in ("ne", "and") else self
            inner.enter(expr)
            return inner.secret(args[1]) if op == "let" else both(first, inner.secret(args[1]))
        result = None
        for arg in args:
            result = both(result, self.secret(arg))
        return result

    def _local(self, expr: Expr) -> Secret | None:
        secret = self.secrets.get(expr.data)
        if secret and secret.outlived:
            self.report(
                Diagnostic(
                    f"`{expr.data.name}` is a secret, and cannot be kept while a player decides",
                    expr.span if expr.span.source.name else secret.outlived,
                    "put the pieces in a zone that only the right players see, and read them from there",
                    (secret.label, Label(secret.outlived, "a player may decide here")),
                )
            )
        return secret

    def _contents(self, read: Expr) -> Secret | None:
        zone, index = read.data, read.args[0]
        if not isinstance(zone, Zone) or zone.viewers is None:
            return None
        shown = [each.to for each in self.shown if each.zone is zone and each.index in (EVERY_INDEX, index.key())]
        seats = range(len(self.program.players.names))
        possible = [zone.viewers[index.data]] if index.is_const else zone.viewers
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

    def _asking(self, can: Expr) -> Secret | None:
        """An action's head reads only what its mover sees, so the answer is theirs alone if it reads any secret."""
        if not self.reads_secrets(can.data):
            return None
        seers = frozenset([self.identity(can.args[0])]) - {None}
        return Secret(can.span, f"whether `{can.data}` is legal depends on a secret", seers)


def owning_player(zone: Zone, index: Expr) -> Expr | None:
    if not zone.owners or not zone.owners[0].is_player or index.is_const:
        return None
    if len(zone.owners) == 1:
        return index
    start = index.args[0] if index.op == "add" else index
    return start.args[0] if start.op == "mul" else None


def _counted(expr: Expr) -> Expr | None:
    """The zone, if the expression asks only what everyone can see of it: its count, or the top that it shows."""
    inner = expr.args[0] if expr.args else expr
    if expr.op == "size" and inner.op == "only" and inner.args[0].op == "read" and inner.args[1].is_const:
        zone, mask = inner.args[0].data, inner.args[1].data
        by_type = [{bool(mask >> zone.family.width * piece & 1) for piece in type.pieces} for type in zone.holds.types]
        return inner.args[0] if zone.is_box and all(len(each) == 1 for each in by_type) else None
    if expr.op == "length" and inner.op == "present_ones":
        inner = inner.args[0]
    if inner.op != "read" or not isinstance(inner.data, Zone):
        return None
    if expr.op == "first" and inner.data.top_shown:
        return inner
    return inner if expr.op in ("size", "length", "is_none") and not inner.data.count_hidden else None
