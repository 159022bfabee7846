"""Whose turn comes next, and the statements that change it."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins.numbers import arithmetic, position_of
from rulesrun_dsl.checker.scope import Scope, checks_statement, shared
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_players, collect, loop, present, stored, where, yielding
from rulesrun_dsl.model.evaluator import make
from rulesrun_dsl.model.expressions import NO, YES, Expr, Var, const, local, number
from rulesrun_dsl.model.pieces import Domain
from rulesrun_dsl.model.program import OwnVariables
from rulesrun_dsl.model.statements import Assign, Effect, For, If, Let, Statement
from rulesrun_dsl.model.stores import Variable
from rulesrun_dsl.source import Span


def own(variable: Variable, span: Span, player: Expr | None = None) -> Expr:
    return Expr("read", (position_of(player) if player else number(0),), variable.type, span, variable)


def tell(kind: str, span: Span, *parts: str | Expr) -> Effect:
    text = tuple(part if isinstance(part, str) else None for part in parts)
    message = Expr("message", tuple(part for part in parts if isinstance(part, Expr)), t.INTERNAL, span, text)
    return Effect("tell", (), (message,), kind, span=span)


def next_in_order(variables: OwnVariables, players: Domain, span: Span) -> Expr:
    seats, player = len(players.names), t.Named(players)
    step, seat = Var("step", t.Number(1, seats)), Var("seat", player)
    distance = arithmetic("*", local(step), own(variables.direction, span))
    reached = make("around", [present(own(variables.turn, span)), distance], player, span, seats)
    playing = make("not", [own(variables.eliminated, span, local(seat))], t.TRUTH)
    clause = Expr("let", (reached, where(playing, yielding(local(seat)))), t.INTERNAL, span, seat)
    steps = const(t.List(t.NUMBER), tuple(range(1, seats + 1)))
    in_order = collect("first", loop(step, steps, clause, span), t.Maybe(player), span)
    given = own(variables.given_turn, span)
    return make("if", [make("is_none", [given], t.TRUTH), in_order, given], in_order.type, span)


def for_each_player(scope: Scope, node: s.Node, body: Callable[[Expr], list[Statement]]) -> list[Statement]:
    """Do something for one player, for each of a list, or for none."""
    players, lets = scope.value(node, scope.world.player), list[Let]()
    if players.type == scope.world.player:
        player = shared(players, "player", lets, node.span)
        return [*lets, *body(player)]
    var = Var("player", scope.world.player)
    return [For(var, as_players(players, var.type), tuple(body(local(var))), span=node.span)]


@checks_statement(s.TurnOrder)
def _turn_order(scope: Scope, node: s.TurnOrder) -> list[Statement]:
    variables, span = scope.world.own, node.span

    def change(player: Expr) -> list[Statement]:
        if node.verb == "skip":
            skips = own(variables.skips, span, player)
            more = stored(arithmetic("+", skips, number(1), span), variables.skips.type)
            return [Assign(skips, more, span=span), tell("order", span, player, " will miss a turn.")]
        out = node.verb == "eliminate"
        eliminated, wanted = own(variables.eliminated, span, player), YES if out else NO
        changing = (
            Assign(eliminated, wanted, span=span),
            tell("order", span, player, " is out." if out else " is back in."),
        )
        return [If(make("ne", [eliminated, wanted], t.TRUTH), changing)]

    return for_each_player(scope, node.players, change)


@checks_statement(s.GiveTurn)
def _give_turn(scope: Scope, node: s.GiveTurn) -> Iterator[Statement]:
    given = own(scope.world.own.given_turn, node.span)
    yield Assign(given, scope.typed(node.player, scope.world.player), span=node.span)
    yield tell("order", node.span, given, " takes the next turn.")


@checks_statement(s.ReverseTurns)
def _reverse_turns(scope: Scope, node: s.ReverseTurns) -> Iterator[Statement]:
    direction = own(scope.world.own.direction, node.span)
    yield Assign(direction, arithmetic("-", number(0), direction), span=node.span)
    yield tell("order", node.span, "The order of turns is reversed.")
