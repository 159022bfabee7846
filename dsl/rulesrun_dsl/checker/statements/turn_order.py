"""Whose turn comes next, and the statements that change it."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.merging.variants import Rules
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_players, stored
from rulesrun_dsl.model.builders.locals import shared
from rulesrun_dsl.model.builders.numbers import arithmetic
from rulesrun_dsl.model.builders.records import stock_message
from rulesrun_dsl.model.builders.stores import read_variable
from rulesrun_dsl.model.expressions import NO, YES, Expr, Var, local, number
from rulesrun_dsl.model.folding import make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.statements import Assign, For, If, Let, News, Statement, Tell
from rulesrun_dsl.model.stores import Variable
from rulesrun_dsl.source import Span
from rulesrun_dsl.syntax.statements import EXTRA_TURN
from rulesrun_dsl.wording import marked


def for_each_player(scope: Scope, node: s.Node, body: Callable[[Expr], list[Statement]]) -> list[Statement]:
    """Do something for one player, for each of a list, or for none."""
    players, lets = scope.value(node, scope.context.player), list[Let]()
    if players.type == scope.context.player:
        player = shared(players, "player", lets, node.span)
        return [*lets, *body(player)]
    var = Var("player", scope.context.player)
    return [For(var, as_players(players, var.type), tuple(body(local(var))), span=node.span)]


def check_turn_order(scope: Scope, node: s.TurnOrder) -> list[Statement]:
    variables, span = scope.context.symbols.own, node.span

    def change(player: Expr) -> list[Statement]:
        if node.verb == "skip":
            news = tell_order(span, marked("{who} will miss a turn."), who=player)
            return [_one_more(variables.skips, player, span), news]
        if node.verb == EXTRA_TURN:
            assert variables.extra_turns
            news = tell_order(span, marked("{who} gets an extra turn."), who=player)
            return [_one_more(variables.extra_turns, player, span), news]
        out = node.verb == "eliminate"
        eliminated, wanted = read_variable(variables.eliminated, span, player), YES if out else NO
        changing = (
            Assign(eliminated, wanted, span=span),
            tell_order(span, marked("{who} is out.") if out else marked("{who} is back in."), who=player),
        )
        return [If(make(Op.UNEQUAL, [eliminated, wanted], t.TRUTH), changing)]

    return for_each_player(scope, node.players, change)


def _one_more(variable: Variable, player: Expr, span: Span) -> Assign:
    tally = read_variable(variable, span, player)
    return Assign(tally, stored(arithmetic("+", tally, number(1), span), variable.type), span=span)


def gives_extra_turns(rules: Rules) -> bool:
    lines = [*rules.lines(), *(row for rows in rules.rows.values() for row in rows.values())]
    return any(
        isinstance(each, s.TurnOrder) and each.verb == EXTRA_TURN for line in lines for each in s.descendants(line)
    )


def check_give_turn(scope: Scope, node: s.GiveTurn) -> Iterator[Statement]:
    given = read_variable(scope.context.symbols.own.given_turn, node.span)
    yield Assign(given, scope.typed(node.player, scope.context.player), span=node.span)
    yield tell_order(node.span, marked("{who} takes the next turn."), who=given)


def check_reverse_turns(scope: Scope, node: s.ReverseTurns) -> Iterator[Statement]:
    direction = read_variable(scope.context.symbols.own.direction, node.span)
    yield Assign(direction, arithmetic("-", number(0), direction), span=node.span)
    yield tell_order(node.span, marked("The order of turns is reversed."))


def tell_order(span: Span, text: str, **values: Expr) -> Tell:
    return Tell(News.ORDER, stock_message(text, span, **values), span=span)
