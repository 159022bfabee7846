"""Fold what is known, write in locals that are constants or other locals, and drop what is never used.

Every local that is kept is given a new Var, so the result has no two bindings of one, however it was copied.
"""

from __future__ import annotations

from attrs import Factory, define, evolve

from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.evaluator import Evaluator
from rulesrun_dsl.model.expressions import (
    CHANCE,
    NO,
    Apply,
    Bind,
    Binder,
    Collect,
    Const,
    Expr,
    Local,
    Lookup,
    Loop,
    Memoised,
    Reach,
    Read,
    Var,
    const,
    family_of,
    is_local,
    local,
    number,
)
from rulesrun_dsl.model.failure import is_harmless
from rulesrun_dsl.model.folding import folded
from rulesrun_dsl.model.meanings import MEANINGS
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.statements import Block, For, If, Let, Statement
from rulesrun_dsl.model.values import as_int
from rulesrun_interpreter.ir.statements import Ending, Transfer, free_in

NOTHING = Apply(Op.EACH, (), t.CLAUSE)
_LARGEST_COMPOSED = 256
_COMPOSED = frozenset({Op.LOOKUP, Op.SINGLE, Op.PIECE_MASK, Op.SIZE})
_REWRITTEN = _COMPOSED | {Op.NOT, Op.HAS, Op.PACK, Op.LENGTH, Op.WITHIN, Op.MEMBER}


@define
class Simplifier:
    evaluator: Evaluator
    values: dict[Var, Expr] = Factory(dict)

    def _renamed(self, var: Var) -> Var:
        new = Var(var.name, var.type, var.span)
        self.values[var] = local(new)
        return new

    def value(self, expr: Expr) -> Expr:
        if isinstance(expr, Local):
            known = self.values.get(expr.var)
            if known is None:
                return expr
            return (
                const(expr.type, known.value, expr.span)
                if isinstance(known, Const)
                else known.retyped(expr.type, expr.span)
            )
        args = expr.args
        if not args:
            return expr
        if isinstance(expr, Binder):
            return self._let(expr) if isinstance(expr, Bind) else self._loop(expr)
        first = self.value(args[0])
        if isinstance(first, Const) and (settled := self._settled(expr, first)):
            return settled
        result = _by_identity(folded(expr.with_args(first, *map(self.value, args[1:]))))
        if isinstance(result, Memoised):
            return self._answered(result)
        return self._closed(result) if isinstance(expr, Collect) else result

    def _settled(self, expr: Expr, first: Const) -> Expr | None:
        """What is left of a condition whose first argument is known."""
        op, args = expr.op, expr.args
        if op is Op.IF:
            chosen = self.value(args[1] if first.value else args[2])
            return chosen if isinstance(expr.type, t.Number) else chosen.retyped(expr.type)
        if op is Op.AND or op is Op.OR:
            return self.value(args[1]) if first.value == (op is Op.AND) else first
        if op is Op.WHERE or (op is Op.WHILE and first.value):
            return self.value(args[1]) if first.value else NOTHING
        return None

    def _loop(self, expr: Binder) -> Expr:
        source = self.value(expr.source)
        if isinstance(expr, Reach):
            return self._closed(Reach(self._renamed(expr.var), source, self.value(expr.body), expr.type, expr.span))
        if isinstance(source, Const) and not source.value:
            return NOTHING
        return Loop(self._renamed(expr.var), source, self.value(expr.body), expr.span)

    def _answered(self, expr: Memoised) -> Expr:
        inputs = [arg.value for arg in expr.args if isinstance(arg, Const)]
        if len(inputs) < len(expr.args):
            return expr
        try:
            return const(expr.type, self.evaluator.answer(expr.memo, inputs), expr.span)
        except RulesError:
            return expr

    def _let(self, expr: Bind) -> Expr:
        value = self.value(expr.args[0])
        # Nothing changes within an expression, and a known slot is as quick to read as a local.
        if value.is_atom or (isinstance(value, Read) and value.index.is_const):
            self.values[expr.var] = value
            return self.value(expr.args[1])
        var = self._renamed(expr.var)
        body = self.value(expr.args[1])
        if var not in body.free and is_harmless(value):
            return body
        if isinstance(value, Collect) and CHANCE not in value.reads and (user := _sole_first_use(body, var)):
            # Next to its one use, a query can stop early, or be fused with the loop over it.
            return _replaced(body, user, value)
        return Bind(var, value, body, expr.type, expr.span)

    def _closed(self, expr: Expr) -> Expr:
        if expr.free or expr.reads or self.evaluator.steps < 0:
            return expr
        try:
            return const(expr.type, self.evaluator.value(expr, {}), expr.span)
        except RulesError:
            return expr

    def block(self, block: Block) -> Block:
        made: list[Statement] = []
        for statement in block:
            made += self._statement(statement)
            if made and isinstance(made[-1], Ending):
                break
        kept: list[Statement] = []
        used: set[Var] = set()
        for statement in reversed(made):
            if not isinstance(statement, Let) or statement.var in used or not is_harmless(statement.value):
                kept.append(statement)
                used |= free_in((statement,), set())
        return tuple(reversed(kept))

    def _statement(self, statement: Statement) -> Block:
        statement = statement.with_expressions(self.value)
        if isinstance(statement, Let) and statement.value.is_atom:
            self.values[statement.var] = statement.value
            return ()
        if isinstance(statement, If) and isinstance(statement.condition, Const):
            return self.block(statement.body if statement.condition.value else statement.otherwise)
        if isinstance(statement, Let | For):
            statement = evolve(statement, var=self._renamed(statement.var))
        elif isinstance(statement, Transfer) and statement.result:
            statement = evolve(statement, result=self._renamed(statement.result))
        # What a branch binds again, such as the player whose turn it is, holds only inside it.
        return (statement.with_blocks(lambda inner: Simplifier(self.evaluator, dict(self.values)).block(inner)),)


def _sole_first_use(body: Expr, var: Var) -> Expr | None:
    """The local's use, if there is only one and it is the first thing that the body works out."""
    while body.args and not any(var in arg.free for arg in body.args[1:]) and body.op is not Op.EACH:
        body = body.args[0]
    return body if is_local(body, var) else None


def _replaced(body: Expr, old: Expr, new: Expr) -> Expr:
    return new if body is old else body.with_args(_replaced(body.args[0], old, new), *body.args[1:])


def _by_identity(expr: Expr) -> Expr:
    if expr.op not in _REWRITTEN:
        return expr
    inner = expr.args[0]
    if expr.op is Op.NOT and inner.op is Op.NOT:
        return inner.args[0]
    if expr.op is Op.HAS and not expr.args[1].is_const:
        # Apart, the piece's mask can be hoisted or looked up in one go.
        mask = _by_identity(Apply(Op.PIECE_MASK, expr.args[1:], inner.type, expr.span))
        size = Apply(Op.SIZE, (Apply(Op.ONLY, (inner, mask), inner.type, expr.span),), t.NUMBER, expr.span)
        return Apply(Op.LESS, (number(0), size), t.TRUTH, expr.span)
    if (
        expr.op in _COMPOSED
        and isinstance(inner, Lookup)
        and len(inner.table) <= _LARGEST_COMPOSED
        and not isinstance(inner.type, t.Maybe)
    ):
        meaning = MEANINGS[expr.op]
        table = tuple(None if each is None else meaning(expr, each) for each in inner.table)
        return Lookup(table, inner.index, expr.type, expr.span)
    if expr.op is Op.PACK and inner.op is Op.UNPACK:
        return inner.args[0].retyped(expr.type)
    if expr.op is Op.LENGTH and inner.op is Op.UNPACK:
        return Apply(Op.SIZE, inner.args, expr.type, expr.span)
    if expr.op is Op.WITHIN and inner.op is Op.SINGLE:
        return Apply(Op.HAS, (expr.args[1], inner.args[0]), t.TRUTH, expr.span)
    if (
        expr.op is Op.WITHIN
        and isinstance(inner, Const)
        and not family_of(inner).size(as_int(inner.value))
        and is_harmless(expr)
    ):
        return const(t.TRUTH, True)
    if expr.op is Op.MEMBER and isinstance(expr.args[1], Const) and not expr.args[1].value and is_harmless(inner):
        return NO
    return expr
