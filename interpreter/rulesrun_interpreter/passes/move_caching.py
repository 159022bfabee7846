"""Remember an action's whole list of moves, when it depends on nothing but a few numbers and names."""

from __future__ import annotations

from rulesrun_dsl import limits
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.queries import yielding
from rulesrun_dsl.model.expressions import Collect, Collector, Expr, Loop, Var, local
from rulesrun_interpreter.ir.unit import Unit
from rulesrun_interpreter.passes.inputs import as_function
from rulesrun_interpreter.passes.metering import most_yields

_FEW_MOVES, _MOST_INPUTS = 4, 3


def cache_moves(unit: Unit) -> None:
    for listing in unit.listings.values():
        listing.moves = _as_one_list(listing.moves, unit.machine.move)


def _as_one_list(moves: Expr, type: t.Type) -> Expr:
    """As a query, which `memoisation` then remembers."""
    function, most = as_function(moves), most_yields(moves)
    if function is None or not _FEW_MOVES < most <= limits.LIST_LENGTH or len(function[0]) > _MOST_INPUTS:
        return moves
    if any(isinstance(t.definite(var.type), t.Bag | t.List) for var in function[0]):
        return moves
    move = Var("move", type)
    return Loop(move, Collect(Collector.LIST, moves, t.List(type, most), moves.span), yielding(local(move)))
