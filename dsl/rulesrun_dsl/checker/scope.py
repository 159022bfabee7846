"""What the checker knows at one point of a rules file."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import Factory, evolve, frozen

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.diagnostics import Label, RulesError, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import convert, in_64_bits
from rulesrun_dsl.model.evaluator import OutOfSteps
from rulesrun_dsl.model.expressions import CHANCE, NONE, Expr, Var, const, local
from rulesrun_dsl.model.statements import Block, For, Let, Move, Statement, Whole
from rulesrun_dsl.source import Span

if TYPE_CHECKING:
    from rulesrun_dsl.checker.context import World

_Check = TypeVar("_Check", bound=Callable[..., Any])
_EXPRESSIONS: dict[type, Callable[[Scope, Any, t.Type | None], Expr]] = {}
_STATEMENTS: dict[type, Callable[[Scope, Any], Iterable[Statement]]] = {}


def checks_value(kind: type[s.Node]) -> Callable[[_Check], _Check]:
    """Register how a kind of expression is checked. The type that is wanted only helps to choose among names."""

    def register(check: _Check) -> _Check:
        _EXPRESSIONS[kind] = check
        return check

    return register


def checks_statement(kind: type[s.Node]) -> Callable[[_Check], _Check]:
    def register(check: _Check) -> _Check:
        _STATEMENTS[kind] = check
        return check

    return register


def already_reported() -> RulesError:
    """Gives up on something whose cause has its own message."""
    return RulesError([])


@frozen
class Scope:
    """`part` names where this stands, for messages and for what may be done there: `the setup`, `an action`.

    A local whose `let` was a mistake is None. `calls` are the uses of terms and steps that led here.
    """

    world: World
    part: str
    me: Expr | None = None
    locals: dict[str, Expr | None] = Factory(dict)
    calls: tuple[s.Name, ...] = ()
    in_turn: bool = False
    cancels: object = None

    def value(self, node: s.Node, want: t.Type | None = None) -> Expr:
        if type(node) not in _EXPRESSIONS:
            raise already_reported() if isinstance(node, s.Broken) else mistake("this is not a value", node.span)
        with self.world.deeper(node.span):
            expr = _EXPRESSIONS[type(node)](self, node, want)
        if expr.size > limits.CODE_SIZE:
            raise self.world.too_large(node.span)
        is_elsewhere = expr.is_atom or expr.op == "let" or not expr.span.source.name
        if t.list_depth(expr.type) > limits.LIST_NESTING:
            raise mistake(f"lists nest here more than {limits.LIST_NESTING} deep, the limit", node.span)
        if isinstance(node, s.ListOf | s.Query | s.Binary) and t.most_items(expr.type) > limits.LIST_ITEMS:
            expr = Expr("bounded throughout", (expr,), expr.type, node.span) if t.list_depth(expr.type) > 1 else expr
        return self.settled(expr.retyped(expr.type, node.span) if is_elsewhere else expr)

    def typed(self, node: s.Node, type: t.Type) -> Expr:
        return self.settled(convert(self.value(node, type), type, node.span))

    def settled(self, expr: Expr) -> Expr:
        """Work out at once what depends on nothing that changes."""
        if expr.op in ("const", "message") or expr.free or expr.reads:
            return expr
        try:
            return const(expr.type, self.world.evaluator.value(expr, {}), expr.span)
        except OutOfSteps:
            raise
        except RulesError:
            return expr

    def constant(self, node: s.Node, type: t.Type | None = None) -> Expr:
        return self.known(self.typed(node, type) if type else self.value(node), node.span)

    def known(self, expr: Expr, span: Span) -> Expr:
        if expr.free or expr.reads:
            raise mistake("this must be known before the game starts", span, "it may use numbers, names and options")
        return const(expr.type, self.world.evaluator.value(expr, {}), span)

    def certain(self, expr: Expr, what: str) -> Expr:
        if CHANCE in expr.reads:
            span = next(each.span for each in expr.walk() if each.op == "random")
            raise mistake(f"{what} cannot depend on chance", span, "draw it earlier, and keep it in a variable")
        return expr

    def player(self, span: Span) -> Expr:
        if self.me is None:
            hint = "put this under `take turns` or `as PLAYER`"
            raise mistake(f"no player is acting here, in {self.part}", span, hint if self.part == "the flow" else "")
        return self.me.retyped(self.me.type, span)

    @property
    def actor(self) -> Expr:
        """Who is acting, or none: pieces can move with nobody to move them."""
        return NONE if self.me is None else self.me.args[0] if self.me.op == "some" else self.me

    def binding(self, name: s.Name, value: Expr | None) -> Scope:
        if name.text == "me":
            raise mistake("`me` is the player who is acting, and cannot name anything else", name.span)
        if value is not None:
            self.world.refer(name, "local", name.span, value.type)
            value = value.retyped(value.type, name.span)
        return evolve(self, locals={**self.locals, name.text: value})

    def with_var(self, name: s.Name, type: t.Type) -> tuple[Scope, Var]:
        var = Var(name.text, type, name.span)
        return self.binding(name, local(var)), var

    def acting(self, player: Expr) -> Scope:
        return evolve(self, me=player)

    def entering(self, call: s.Name) -> Scope:
        """The scope inside a term or step: the same player, and none of the caller's locals."""
        if any(outer.text == call.text for outer in self.calls):
            raise mistake(f"`{call.text}` uses itself", call.span, "terms and steps cannot repeat in this way")
        if len(self.calls) == limits.NESTING:
            raise mistake(f"terms and steps use each other more than {limits.NESTING} deep, the limit", call.span)
        return evolve(self, locals={}, calls=(*self.calls, call))

    def block(self, body: s.Body) -> Block:
        scope = self
        checked: list[Statement] = []
        for node in body:
            try:
                self.world.count_statements(1, node.span)
                with self.world.deeper(node.span):
                    if isinstance(node, s.Let):
                        scope, made = scope._let(node)
                        checked += made
                    elif type(node) in _STATEMENTS:
                        made = list(_STATEMENTS[type(node)](scope, node))
                        if not hasattr(node, "body") and not isinstance(node, s.RunStep):
                            self.world.count_statements(len(made) - 1, node.span)
                        checked += _as_one(node, made)
                    elif not isinstance(node, s.Broken):
                        raise mistake("a phase is replaced or removed only at the top of `flow:`", node.span)
            except RulesError as error:
                scope.report(error)
                if isinstance(node, s.Let) and node.name.text != "me":
                    scope = scope.binding(node.name, None)
        return tuple(checked)

    def _let(self, node: s.Let) -> tuple[Scope, list[Statement]]:
        value = in_64_bits(self.value(node.value))
        if value.is_const:
            return self.binding(node.name, value), []
        scope, var = self.with_var(node.name, value.type)
        return scope, [Let(var, value, span=node.span)]

    def report(self, error: RulesError) -> None:
        self.world.report(self.located(error))

    def located(self, error: RulesError) -> RulesError:
        """A mistake inside a term or step also shows where that was used."""
        if not self.calls or any(each.others for each in error.diagnostics):
            return error
        used = (Label(self.calls[-1].span, f"`{self.calls[-1].text}` is used here"),)
        return type(error)([evolve(diagnostic, others=used) for diagnostic in error.diagnostics])


def _as_one(node: s.Node, made: list[Statement]) -> list[Statement]:
    is_several = sum(isinstance(each, Move) for each in made) > 1 or any(isinstance(each, For) for each in made)
    moves_pieces = isinstance(node, s.MovePieces | s.MoveMatching | s.MoveZones | s.Deal | s.DealAll)
    return [Whole(tuple(made), span=node.span)] if moves_pieces and is_several else made


def shared(value: Expr, name: str, lets: list[Let], span: Span) -> Expr:
    """The value in a form that can be used many times: itself, or a local whose `let` is added to `lets`."""
    if value.is_atom:
        return value
    value = in_64_bits(value)
    lets.append(Let(Var(name, value.type, span), value, span=span))
    return local(lets[-1].var, value.span)


def under(lets: list[Let], body: Expr) -> Expr:
    for let in reversed(lets):
        body = Expr("let", (let.value, body), body.type, body.span, let.var)
    return body
