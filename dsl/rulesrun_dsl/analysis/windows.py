"""Who is asked in a window: each player who, for all that the table can see, may have a move.

So being asked, or not, tells the others nothing.
"""

from __future__ import annotations

from collections.abc import Iterator

from attrs import Factory, define, evolve

from rulesrun_dsl.analysis.secrecy.values import Taint
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import truth_of
from rulesrun_dsl.model.builders.conversions import as_bag
from rulesrun_dsl.model.builders.locals import renamed
from rulesrun_dsl.model.builders.queries import where, yielding
from rulesrun_dsl.model.builders.stores import size_of
from rulesrun_dsl.model.calls import head_expressions
from rulesrun_dsl.model.expressions import (
    NO,
    YES,
    Apply,
    Bind,
    Can,
    Collect,
    Collector,
    Const,
    Expr,
    Loop,
    Var,
    ZoneRead,
    local,
    number,
)
from rulesrun_dsl.model.failure import may_fail
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.program import Action, Program
from rulesrun_dsl.model.statements import Block, If, IfAble, Let, MovePieces, Require, Statement, Take, walk

# Each has no items unless its first argument has some.
_FROM_ITS_ITEMS = frozenset(
    {Op.FACES, Op.UNPACK, Op.PACK, Op.DISTINCT, Op.PRESENT_ONES, Op.ONLY, Op.BOUNDED, Op.REVERSED, Op.COLLECT, Op.LOOP}
)


def with_windows_opened(program: Program) -> Program:
    def opened(block: Block) -> Block:
        return tuple(map(statement_opened, block))

    def statement_opened(statement: Statement) -> Statement:
        if not isinstance(statement, IfAble):
            return statement.with_blocks(opened)
        able: Expr = NO
        for name in statement.actions:
            able = truth_of(Op.OR, able, _may_have_a_move(program, program.actions[name], statement.player))
        return If(able, statement.body)

    has_windows = any(isinstance(each, IfAble) for each in walk(program.flow))
    return evolve(program, flow=opened(program.flow)) if has_windows else program


def _may_have_a_move(program: Program, action: Action, player: Var) -> Expr:
    head = _PublicHead(Taint(program, [], reads_secrets=lambda _: True))
    if all(map(head.is_public, head_expressions(action))):
        return Can(action.name, local(player), t.TRUTH)
    head.follow(action)
    clause = yielding(YES)
    for each in reversed(head.clauses):
        clause = each.with_args(each.args[0], clause)
    return renamed(Collect(Collector.ANY, clause, t.TRUTH), {action.me: player})


@define
class _PublicHead:
    """The parts of a head that all can follow, as clauses whose bodies are yet to be put in."""

    known: Taint
    clauses: list[Expr] = Factory(list)
    unknown: set[Var] = Factory(set)
    # What was left out may have been there to keep a later part from failing.
    is_whole: bool = True

    def is_public(self, expr: Expr) -> bool:
        return not (expr.free & self.unknown or self.known.secret(expr) or (may_fail(expr) and not self.is_whole))

    def follow(self, action: Action) -> None:
        for parameter in action.parameters:
            if parameter.when is None and self.is_public(parameter.domain):
                self.clauses.append(Loop(parameter.var, parameter.domain, YES))
            else:
                self._leave_out(parameter.var, None if parameter.when else parameter.domain)
            if parameter.where and parameter.when is None:
                self._require(parameter.where)
        for statement in action.head:
            match statement:
                case Let(var, value) if self.is_public(value):
                    self.clauses.append(Bind(var, value, YES, t.CLAUSE))
                case Let(var):
                    self._leave_out(var, None)
                case Require(condition):
                    self._require(condition)
                case MovePieces(Take.PIECE, piece, source) if not source.zone.is_box:
                    self._require(truth_of(Op.HAS, as_bag(source), piece))
                case MovePieces(_, amount, source) if not source.zone.is_box:
                    held = as_bag(source)
                    self._require(truth_of(Op.WITHIN, as_bag(amount, held.type), held))
                case _:
                    self._leave_out(None, None)

    def _require(self, condition: Expr) -> None:
        for part in _conjuncts(condition):
            if self.is_public(part):
                self.clauses.append(where(part, YES))
            else:
                self._leave_out(None, _must_have_items(part))

    def _leave_out(self, var: Var | None, items: Expr | None) -> None:
        """If these `items` come from a zone whose count all can see, an empty zone still rules the move out."""
        while items and items.op in _FROM_ITS_ITEMS:
            items = items.args[0]
        if isinstance(items, ZoneRead):
            has_any = truth_of(Op.LESS, number(0), size_of(items, items.span))
            self.clauses += [where(has_any, YES)] if self.is_public(has_any) else []
        self.unknown.update([var] if var else [])
        self.is_whole = False


def _conjuncts(condition: Expr) -> Iterator[Expr]:
    if condition.op is Op.AND:
        yield from (part for arg in condition.args for part in _conjuncts(arg))
    else:
        yield condition


def _must_have_items(condition: Expr) -> Expr | None:
    match condition:
        case Apply(op=Op.HAS, args=(items, _)) | Apply(op=Op.MEMBER, args=(_, items)):
            return items
        case Apply(op=Op.LESS, args=(Const(value=0), Apply(op=Op.TALLY | Op.SIZE | Op.LENGTH) as count)):
            return count.args[0]
    return None
