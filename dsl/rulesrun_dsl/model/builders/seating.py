"""The things of a type in their order, and the players in theirs."""

from __future__ import annotations

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import is_none
from rulesrun_dsl.model.builders.conversions import present
from rulesrun_dsl.model.builders.numbers import arithmetic
from rulesrun_dsl.model.builders.queries import where, yielding
from rulesrun_dsl.model.builders.stores import read_variable
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.expressions import Around, Bind, Collect, Collector, Expr, Lookup, Loop, Var, const, local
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
    return make(Op.IF, [is_none(given), in_order, given], in_order.type, span)
