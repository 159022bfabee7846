"""Which function checks each kind of node."""

from __future__ import annotations

from collections.abc import Iterable
from typing import assert_never

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.boards import declare_board
from rulesrun_dsl.checker.declarations.pieces import declare_piece
from rulesrun_dsl.checker.declarations.shapes import check_picture
from rulesrun_dsl.checker.declarations.stores import declare_store
from rulesrun_dsl.checker.expressions import calls, fields, names, operators, pairs, queries, zones
from rulesrun_dsl.checker.reporter import already_reported
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.checker.statements import (
    asking,
    assignments,
    awards,
    control,
    effects,
    handling,
    moves,
    picking,
    step_bodies,
    steps,
    turn_order,
)
from rulesrun_dsl.checker.statements.windows import window
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.expressions import Expr
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.statements import Statement, Statements
from rulesrun_dsl.model.stores import Store


class Dispatch:
    def value(self, scope: Scope, node: s.Node, want: t.Type | None) -> Expr:
        if not isinstance(node, s.AnyValue):
            raise already_reported() if isinstance(node, s.Broken) else mistake("this is not a value", node.span)
        match node:
            case s.Name():
                return names.name_value(scope, node, want)
            case s.Number():
                return operators.check_number(scope, node, want)
            case s.Literal():
                return operators.check_literal(scope, node, want)
            case s.Picture():
                return check_picture(node, want)
            case s.Message():
                return operators.check_message(scope, node, want)
            case s.Not():
                return operators.check_not(scope, node, want)
            case s.Minus():
                return operators.check_minus(scope, node, want)
            case s.Conditional():
                return operators.check_conditional(scope, node, want)
            case s.Cases():
                return operators.check_cases(scope, node, want)
            case s.ListOf():
                return operators.check_list(scope, node, want)
            case s.Pair():
                return pairs.check_pair(scope, node, want)
            case s.Binary():
                return operators.check_binary(scope, node, want)
            case s.Field():
                return fields.check_field(scope, node, want)
            case s.Index():
                return fields.check_index(scope, node, want)
            case s.Each():
                return fields.check_each(scope, node, want)
            case s.Call():
                return calls.check_call(scope, node, want)
            case s.Can():
                return calls.check_can(scope, node, want)
            case s.Walk():
                return calls.check_walk(scope, node, want)
            case s.Query():
                return operators.marked_as_gathered(queries.query(scope, node, want), node)
            case _:
                assert_never(node)

    def statement(self, scope: Scope, node: s.Node) -> Iterable[Statement]:
        return zones.for_each_choice(scope, lambda inner: self._statement(inner, node))

    def _statement(self, scope: Scope, node: s.Node) -> Iterable[Statement]:
        if isinstance(node, s.Replace | s.Remove):
            raise mistake("a phase is replaced or removed only at the top of `flow:`", node.span)
        if isinstance(node, s.Lasting):
            hint = "for a loop, write `repeat while CONDITION:`"
            raise mistake("a lasting rule stands directly under its face", node.span, hint)
        assert isinstance(node, s.AnyInstruction)
        match node:
            case s.Ask():
                return [*window(scope, node), *asking.check_ask(scope, node)]
            case s.Return():
                return step_bodies.check_return(scope, node)
            case s.Assign():
                return assignments.check_assign(scope, node)
            case s.If():
                return control.check_if(scope, node)
            case s.ForEach():
                return control.check_for_each(scope, node)
            case s.Repeat():
                return control.check_repeat(scope, node)
            case s.RepeatTimes():
                return control.check_repeat_times(scope, node)
            case s.Phase():
                return control.check_phase(scope, node)
            case s.Turns():
                return control.check_turns(scope, node)
            case s.As():
                return control.check_as(scope, node)
            case s.Choose():
                return [*window(scope, node), *control.check_choose(scope, node)]
            case s.Together():
                return [*window(scope, node), *control.check_together(scope, node)]
            case s.Require():
                return control.check_require(scope, node)
            case s.Say():
                return control.check_say(scope, node)
            case s.End():
                return control.check_end(scope, node)
            case s.Cancel():
                return control.check_cancel(scope, node)
            case s.DoEffect():
                return effects.check_do_effect(scope, node)
            case s.RunStep():
                return steps.check_run_step(scope, node)
            case s.MovePieces():
                return moves.check_move_pieces(scope, node)
            case s.Spend():
                return moves.check_spend(scope, node)
            case s.MoveMatching():
                return moves.check_move_matching(scope, node)
            case s.MoveZones():
                return moves.check_move_zones(scope, node)
            case s.Deal():
                return moves.check_deal(scope, node)
            case s.DealAll():
                return moves.check_deal_all(scope, node)
            case s.Shuffle():
                return handling.check_shuffle(scope, node)
            case s.Roll():
                return handling.check_roll(scope, node)
            case s.SetState():
                return handling.check_set_state(scope, node)
            case s.Swap():
                return handling.check_swap(scope, node)
            case s.Rotate():
                return handling.check_rotate(scope, node)
            case s.Show():
                return handling.check_show(scope, node)
            case s.PointOut():
                return handling.check_point_out(scope, node)
            case s.ShowNone():
                return handling.check_show_none(scope, node)
            case s.Award():
                return awards.check_award(scope, node)
            case s.TurnOrder():
                return turn_order.check_turn_order(scope, node)
            case s.GiveTurn():
                return turn_order.check_give_turn(scope, node)
            case s.ReverseTurns():
                return turn_order.check_reverse_turns(scope, node)
            case _:
                assert_never(node)

    def with_steps_run(self, scope: Scope, node: s.Node) -> tuple[Statements, Scope, s.Node]:
        return steps.with_steps_run(scope, node)

    def own_variable(self, scope: Scope, node: s.OwnVariable) -> tuple[Scope, Statements]:
        return steps.check_own_variable(scope, node)

    def ask_for_pieces(self, scope: Scope, node: s.AskForPieces) -> tuple[Scope, Statements]:
        return picking.check_ask_for_pieces(scope, node)

    def named_type(self, context: Context, node: s.Piece | s.Board) -> Domain | PieceType:
        return declare_piece(context, node) if isinstance(node, s.Piece) else declare_board(context, node)

    def store(self, context: Context, node: s.Zone | s.Variable) -> Store:
        return declare_store(context, node)
