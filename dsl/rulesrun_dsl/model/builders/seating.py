"""The things of a type in their order, and the players in theirs."""

from __future__ import annotations

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import is_none, negated, truth_of
from rulesrun_dsl.model.builders.conversions import present
from rulesrun_dsl.model.builders.numbers import arithmetic, extreme, position_of
from rulesrun_dsl.model.builders.queries import where, yielding
from rulesrun_dsl.model.builders.records import record
from rulesrun_dsl.model.builders.stores import read_variable
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.expressions import (
    NO,
    NONE,
    Around,
    Bind,
    Collect,
    Collector,
    Expr,
    Lookup,
    Loop,
    Var,
    const,
    local,
    number,
)
from rulesrun_dsl.model.folding import folded, make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.program import OwnVariables
from rulesrun_dsl.source import Span


def every(type: Domain | PieceType) -> Expr:
    """A type's name, as a value: the list of its places, or of its faces in their starting state."""
    if isinstance(type, Domain):
        return const(t.List(t.Named(type)), tuple(range(len(type.names))))
    return const(t.List(t.Piece((type,))), tuple(type.piece(face) for face in range(len(type.faces))))


def round_the_table(player: Expr, skipped: int, span: Span) -> Expr:
    seats = len(t.values_of(player.type) or ())
    table = tuple(tuple((seat + step) % seats for step in range(skipped, seats)) for seat in range(seats))
    return folded(Lookup(table, player, t.List(player.type, seats - skipped, True), span))


def next_in_order(variables: OwnVariables, players: Domain, span: Span) -> Expr:
    seats, player = len(players.names), t.Named(players)
    step, seat = Var("step", t.Number(1, seats)), Var("seat", player)
    distance = arithmetic("*", local(step), read_variable(variables.direction, span))
    reached = folded(Around(present(read_variable(variables.turn, span)), distance, seats, player, span))
    playing = make(Op.NOT, [read_variable(variables.eliminated, span, local(seat))], t.TRUTH)
    clause = Bind(seat, reached, where(playing, yielding(local(seat))), t.CLAUSE, span)
    steps = const(t.List(t.NUMBER), tuple(range(1, seats + 1)))
    in_order = Collect(Collector.FIRST, Loop(step, steps, clause, span), t.Maybe(player), span)
    given = read_variable(variables.given_turn, span)
    onward = make(Op.IF, [is_none(given), in_order, given], in_order.type, span)
    return make(Op.IF, [goes_again(variables, span), read_variable(variables.turn, span), onward], onward.type, span)


def goes_again(variables: OwnVariables, span: Span) -> Expr:
    """Whether the next turn is an extra one of the player whose turn it is. A given turn comes first."""
    if variables.extra_turns is None:
        return NO
    player = present(read_variable(variables.turn, span))
    is_owed = truth_of(Op.LESS, number(0), read_variable(variables.extra_turns, span, player))
    is_in = negated(read_variable(variables.eliminated, span, player))
    return truth_of(Op.AND, is_none(read_variable(variables.given_turn, span)), truth_of(Op.AND, is_owed, is_in))


def next_to_play(variables: OwnVariables, players: Domain, span: Span) -> Expr:
    """From the next in order onward, the first of those with the fewest turns still to miss."""
    seats, player = len(players.names), t.Named(players)
    first, step, seat = Var("first", t.Maybe(player)), Var("step", t.Number(0, seats - 1)), Var("seat", player)
    to_miss: Expr = read_variable(variables.skips, span, local(seat))
    if variables.extra_turns:
        # Each extra turn makes up for a missed one, but for the one that brings a player round again now.
        is_again = truth_of(Op.AND, goes_again(variables, span), truth_of(Op.EQUAL, local(step), number(0)))
        spare = arithmetic("-", read_variable(variables.extra_turns, span, local(seat)), position_of(is_again))
        to_miss = extreme(Op.LARGER, number(0), arithmetic("-", to_miss, spare))
    distance = arithmetic("*", local(step), read_variable(variables.direction, span))
    reached = folded(Around(present(local(first)), distance, seats, player, span))
    row = record([to_miss, local(seat)], span)
    clause = where(negated(read_variable(variables.eliminated, span, local(seat))), yielding(row))
    loop = Loop(step, const(t.List(t.NUMBER), tuple(range(seats))), Bind(seat, reached, clause, t.CLAUSE, span), span)
    best = make(Op.BEST, [Collect(Collector.LIST, loop, t.List(row.type, seats), span)], t.List(player, seats), span)
    found = make(Op.IF, [is_none(local(first)), NONE, make(Op.FIRST, [best], first.type, span)], first.type, span)
    return Bind(first, next_in_order(variables, players, span), found, first.type, span)
