"""What the checker knows at one point of a rules file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Protocol

from attrs import Factory, evolve, frozen

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.chosen_zones import keep_choice
from rulesrun_dsl.checker.lazy import Lazy
from rulesrun_dsl.checker.quota import Quota
from rulesrun_dsl.checker.regions import Region
from rulesrun_dsl.checker.reporter import Reporter
from rulesrun_dsl.checker.signatures import UnderWay
from rulesrun_dsl.checker.symbols import Symbols
from rulesrun_dsl.diagnostics import Label, RulesError, mistake
from rulesrun_dsl.merging.variants import Rules
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_number, convert, in_64_bits, present
from rulesrun_dsl.model.builders.numbers import arithmetic, position_of
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.evaluator import OutOfSteps
from rulesrun_dsl.model.expressions import (
    CHANCE,
    NONE,
    Apply,
    Bind,
    Const,
    Expr,
    Message,
    Random,
    Some,
    Var,
    ZoneRead,
    const,
    local,
    number,
)
from rulesrun_dsl.model.index import Calls, Occurrence
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.statements import Block, For, If, Let, MovePieces, Statement, Statements, Whole
from rulesrun_dsl.model.stores import Store
from rulesrun_dsl.model.values import as_int
from rulesrun_dsl.source import Span


class Checks(Protocol):
    """Every kind of node may hold every other. They reach each other through this, and so import nothing in a ring."""

    def value(self, scope: Scope, node: s.Node, want: t.Type | None) -> Expr:
        """The type that is wanted only helps to choose among names."""

    def statement(self, scope: Scope, node: s.Node) -> Iterable[Statement]: ...

    def with_steps_run(self, scope: Scope, node: s.Node) -> tuple[Statements, Scope, s.Node]:
        """The steps whose results a statement uses; and that statement, with names that the scope has for them."""

    def own_variable(self, scope: Scope, node: s.OwnVariable) -> tuple[Scope, Statements]: ...

    def ask_for_pieces(self, scope: Scope, node: s.AskForPieces) -> tuple[Scope, Statements]: ...

    def named_type(self, context: Context, node: s.Piece | s.Board) -> Domain | PieceType: ...

    def store(self, context: Context, node: s.Zone | s.Variable) -> Store: ...


@frozen(eq=False, repr=False)
class Context:
    """What is shared by the whole of one check. `settings` are those that no option or attribute has taken yet."""

    rules: Rules
    settings: dict[str, s.Node | str]
    symbols: Symbols
    reporter: Reporter
    quota: Quota
    lazy: Lazy
    checks: Checks
    edition: int

    @property
    def player(self) -> t.Named:
        return self.symbols.player


@frozen
class Scope:
    """A local whose `let` was a mistake is None. `calls` are the uses of terms and steps that led here."""

    context: Context
    region: Region
    me: Expr | None = None
    locals: dict[str, Expr | None] = Factory(dict)
    calls: tuple[s.Name, ...] = ()
    in_turn: bool = False
    cancels: object = None
    # The label of the step that `return` leaves.
    returns: object = None
    # Which way this statement is being checked for, at each zone that a condition chooses.
    zones: dict[Span, ZoneRead] = Factory(dict)
    # The terms and steps under way that use themselves, by name; and how many `calls` led to the last of them.
    recursions: Mapping[str, UnderWay] = Factory(dict)
    calls_outside: int = 0
    # Whether this is in a trigger that is written in, before or after an action or step.
    is_reacting: bool = False
    # In `display`, the property that this is the value of.
    property_name: str = ""

    @property
    def whereabouts(self) -> str:
        return f"a `{self.property_name}` in {self.region.value}" if self.property_name else self.region.value

    def value(self, node: s.Node, want: t.Type | None = None) -> Expr:
        with self.context.quota.deeper(node.span):
            expr = self.context.checks.value(self, node, want)
        if expr.size > limits.CODE_SIZE:
            raise self.context.quota.too_large(node.span)
        is_elsewhere = expr.is_atom or isinstance(expr, Bind) or not expr.span.source.name
        if t.list_depth(expr.type) > limits.LIST_NESTING:
            raise mistake(f"lists nest here more than {limits.LIST_NESTING} deep, the limit", node.span)
        if isinstance(node, s.ListOf | s.Query | s.Binary) and t.most_items(expr.type) > limits.LIST_ITEMS:
            expr = Apply(Op.BOUNDED_THROUGHOUT, (expr,), expr.type, node.span) if t.list_depth(expr.type) > 1 else expr
        expr = self.settled(expr.at(node.span) if is_elsewhere else expr)
        self.note(node, expr)
        return expr

    def note(self, node: s.Node, expr: Expr) -> None:
        """Enter a checked expression in the index."""
        occurrence = Occurrence(node, self._call_spans, expr.type, expr if isinstance(expr, Const) else None)
        self.context.symbols.occurrences.append(occurrence)

    @cached_property
    def _call_spans(self) -> Calls:
        return tuple(call.span for call in self.calls)

    def typed(self, node: s.Node, type: t.Type) -> Expr:
        return self.settled(convert(self.value(node, type), type, node.span))

    def settled(self, expr: Expr) -> Expr:
        """Work out at once what depends on nothing that changes."""
        if expr.is_const or expr.free or expr.reads or isinstance(expr, Message):
            return expr
        try:
            return const(expr.type, self.context.quota.evaluator.value(expr, {}), expr.span)
        except OutOfSteps:
            raise
        except RulesError:
            return expr

    def constant(self, node: s.Node, type: t.Type | None = None) -> Const:
        return self.known(self.typed(node, type) if type else self.value(node), node.span)

    def whole_number(self, node: s.Node) -> int:
        return as_int(self.constant(node, t.NUMBER).value)

    def known(self, expr: Expr, span: Span) -> Const:
        if expr.free or expr.reads:
            raise mistake("this must be known before the game starts", span, "it may use numbers, names and options")
        return const(expr.type, self.context.quota.evaluator.value(expr, {}), span)

    def certain(self, expr: Expr, what: str) -> Expr:
        if CHANCE in expr.reads:
            span = next(each.span for each in expr.walk() if isinstance(each, Random))
            raise mistake(f"{what} cannot depend on chance", span, "draw it earlier, and keep it in a variable")
        return expr

    def player(self, span: Span) -> Expr:
        if self.me is None:
            hint = "put this under `take turns` or `as PLAYER`"
            raise mistake(
                f"no player is acting here, in {self.whereabouts}", span, hint if self.region is Region.FLOW else ""
            )
        return self.me.at(span)

    @property
    def actor(self) -> Expr:
        """Who is acting, or none: pieces can move with nobody to move them."""
        return NONE if self.me is None else self.me.args[0] if isinstance(self.me, Some) else self.me

    def binding(self, name: s.Name, value: Expr | None) -> Scope:
        if name.text == "me":
            raise mistake("`me` is the player who is acting, and cannot name anything else", name.span)
        if value is not None:
            self.context.symbols.refer(name, "local", name.span, value.type)
            value = value.at(name.span)
        return evolve(self, locals={**self.locals, name.text: value})

    def with_var(self, name: s.Name, type: t.Type) -> tuple[Scope, Var]:
        var = Var(name.text, type, name.span)
        return self.binding(name, local(var)), var

    def acting(self, player: Expr) -> Scope:
        return evolve(self, me=player)

    def entering(self, call: s.Name) -> Scope:
        """The scope inside a term or step: the same player, and none of the caller's locals."""
        if any(outer.text == call.text for outer in self.calls[self.calls_outside :]):
            hint = f"if that is meant, say how far where it is declared: `{call.text}(...), up to 10 deep`"
            raise mistake(f"`{call.text}` uses itself", call.span, hint)
        if len(self.calls) == limits.NESTING:
            raise mistake(f"terms and steps use each other more than {limits.NESTING} deep, the limit", call.span)
        return evolve(self, locals={}, calls=(*self.calls, call), returns=None)

    def block(self, body: s.Body) -> Block:
        scope = self
        checked: list[Statement] = []
        for node in map(self.context.rules.meant, body):
            try:
                self.context.quota.count_statements(1, node.span)
                with self.context.quota.deeper(node.span):
                    first, inner, node = self.context.checks.with_steps_run(scope, node)
                    checked += first
                    if isinstance(node, s.Let):
                        scope, made = inner._let(node)
                        checked += made
                    elif isinstance(node, s.OwnVariable):
                        scope, made = self.context.checks.own_variable(inner, node)
                        checked += made
                    elif isinstance(node, s.AskForPieces):
                        scope, made = self.context.checks.ask_for_pieces(inner, node)
                        checked += made
                    elif not isinstance(node, s.Broken):
                        made = list(self.context.checks.statement(inner, node))
                        if not hasattr(node, "body") and not isinstance(node, s.RunStep):
                            self.context.quota.count_statements(len(made) - 1, node.span)
                        checked += _as_one(node, made)
            except RulesError as error:
                scope.report(error)
                if isinstance(node, s.Let | s.OwnVariable | s.AskForPieces) and node.name.text != "me":
                    scope = scope.binding(node.name, None)
        return tuple(checked)

    def _let(self, node: s.Let) -> tuple[Scope, list[Statement]]:
        value = in_64_bits(self.value(node.value))
        if value.is_const:
            return self.binding(node.name, value), []
        scope, var = self.with_var(node.name, value.type)
        # A plain zone can go by its own name. Another for it would only confuse it with what it held.
        is_plain = isinstance(value, ZoneRead) and isinstance(node.value, s.Name | s.Field | s.Index)
        choice = [] if is_plain else keep_choice(var, value, self.context.symbols.chosen_zones)
        return scope, [Let(var, value, span=node.span), *choice]

    def report(self, error: RulesError) -> None:
        self.context.reporter.report(self.located(error))

    def located(self, error: RulesError) -> RulesError:
        """A mistake inside a term or step also shows where that was used."""
        if not self.calls or any(each.others for each in error.diagnostics):
            return error
        used = (Label(self.calls[-1].span, f"`{self.calls[-1].text}` is used here"),)
        return type(error)([evolve(diagnostic, others=used) for diagnostic in error.diagnostics])

    def sort_key(self, key: s.Key) -> Expr:
        """A number that is less for what comes first. Yes is more than no, and a later place more than an earlier."""
        value = present(self.value(key.value))
        value = position_of(value) if isinstance(value.type, t.Named) or value.type is t.TRUTH else as_number(value)[0]
        return arithmetic("-", number(0), value, key.span) if key.direction == "most" else value.at(key.span)


def _as_one(node: s.Node, made: list[Statement]) -> list[Statement]:
    is_several = sum(isinstance(each, MovePieces) for each in made) > 1 or any(
        isinstance(each, For | If) for each in made
    )
    moves_pieces = isinstance(node, s.MovePieces | s.MoveMatching | s.MoveZones | s.Deal | s.DealAll)
    return [Whole(tuple(made), span=node.span)] if moves_pieces and is_several else made
