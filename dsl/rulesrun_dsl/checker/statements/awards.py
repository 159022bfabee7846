"""`award`."""

from __future__ import annotations

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.scoring import awards_of, line_called
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.checker.statements.turn_order import for_each_player
from rulesrun_dsl.diagnostics import Label, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import stored
from rulesrun_dsl.model.builders.locals import shared
from rulesrun_dsl.model.builders.numbers import arithmetic
from rulesrun_dsl.model.builders.stores import read_variable
from rulesrun_dsl.model.expressions import Expr
from rulesrun_dsl.model.statements import Assign, Award, Let, Statement


def check_award(scope: Scope, node: s.Award) -> list[Statement]:
    line, span = line_called(scope.context, node.line), node.span
    if line.value is not None:
        hint = "declare a line with `awarded NAME`"
        raise mistake(
            f"`{line.name.text}` is worked out, not awarded", node.line.span, hint, [Label(line.span, "here")]
        )
    lets: list[Let] = []
    amount = shared(scope.typed(node.amount, t.NUMBER), "points", lets, span)

    def award(player: Expr) -> list[Statement]:
        points = read_variable(awards_of(scope.context, line), span, player)
        told = Award(line.name.text, player, amount, span=span)
        return [Assign(points, stored(arithmetic("+", points, amount, span), t.NUMBER), span=span), told]

    return [*lets, *for_each_player(scope, node.players, award)]
