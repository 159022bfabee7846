"""Fold what is known, write in locals that are constants or other locals, and drop what is never used.

Every local that is kept is given a new Var, so the result has no two bindings of one, however it was copied.
"""

from __future__ import annotations

from attrs import Factory, define, evolve

from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.evaluator import OPERATIONS, Evaluator, folded, may_fail
from rulesrun_dsl.model.expressions import CHANCE, NO, Expr, Var, const, local, number
from rulesrun_dsl.model.statements import Block, For, If, Let, Statement, with_blocks, with_expressions
from rulesrun_interpreter.ir import statements as ir
from rulesrun_interpreter.lowering.spill import free_in

NOTHING = Expr("each", (), t.INTERNAL)
_LARGEST_COMPOSED = 256
_ENDINGS = (ir.Jump, ir.Goto, ir.Enter, ir.Wait, ir.Finish, ir.Fail)


def is_harmless(expr: Expr) -> bool:
    """Whether it makes no difference if, or when, the expression is worked out."""
    return CHANCE not in expr.reads and not may_fail(expr)


@define
class Simplifier:
    evaluator: Evaluator
    values: dict[Var, Expr] = Factory(dict)

    def _renamed(self, var: Var) -> Var:
        new = Var(var.name, var.type, var.span)
        self.values[var] = local(new)
        return new

    def value(self, expr: Expr) -> Expr:
        op, args = expr.op, expr.args
        if op == "local":
            known = self.values.get(expr.data)
            if known is None:
                return expr
            return const(expr.type, known.data, expr.span) if known.is_const else known.retyped(expr.type, expr.span)
        if not args:
            return expr
        if op == "let":
            return self._let(expr)
        first = self.value(args[0])
        if op in ("for", "reach"):
            if op == "for" and first.is_const and not first.data:
                return NOTHING
            var = self._renamed(expr.data)
            return self._closed(Expr(op, (first, self.value(args[1])), expr.type, expr.span, var))
        if first.is_const:
            if op == "if":
                chosen = self.value(args[1] if first.data else args[2])
                return chosen if isinstance(expr.type, t.Number) else chosen.retyped(expr.type)
            if op in ("and", "or"):
                return self.value(args[1]) if first.data == (op == "and") else first
            if op in ("where", "while") and (first.data or op == "where"):
                return self.value(args[1]) if first.data else NOTHING
        result = _by_identity(folded(expr.with_args(first, *map(self.value, args[1:]))))
        return self._closed(result) if op == "collect" else result

    def _let(self, expr: Expr) -> Expr:
        value = self.value(expr.args[0])
        # Nothing changes within an expression, and a known slot is as quick to read as a local.
        if value.is_atom or (value.op == "read" and value.args[0].is_const):
            self.values[expr.data] = value
            return self.value(expr.args[1])
        var = self._renamed(expr.data)
        body = self.value(expr.args[1])
        if var not in body.free and is_harmless(value):
            return body
        if value.op == "collect" and CHANCE not in value.reads and (user := _sole_first_use(body, var)):
            # Next to its one use, a query can stop early, or be fused with the loop over it.
            return _replaced(body, user, value)
        return Expr("let", (value, body), expr.type, expr.span, var)

    def _closed(self, expr: Expr) -> Expr:
        if expr.op == "for" or expr.free or expr.reads or self.evaluator.steps < 0:
            return expr
        try:
            return const(expr.type, self.evaluator.value(expr, {}), expr.span)
        except RulesError:
            return expr

    def block(self, block: Block) -> Block:
        made: list[Statement] = []
        for statement in block:
            made += self._statement(statement)
            if made and isinstance(made[-1], _ENDINGS):
                break
        kept: list[Statement] = []
        used: set[Var] = set()
        for statement in reversed(made):
            if not isinstance(statement, Let) or statement.var in used or not is_harmless(statement.value):
                kept.append(statement)
                used |= free_in((statement,), set())
        return tuple(reversed(kept))

    def _statement(self, statement: Statement) -> Block:
        statement = with_expressions(statement, self.value)
        if isinstance(statement, Let) and statement.value.is_atom:
            self.values[statement.var] = statement.value
            return ()
        if isinstance(statement, If) and statement.condition.is_const:
            return self.block(statement.body if statement.condition.data else statement.otherwise)
        if isinstance(statement, Let | For):
            statement = evolve(statement, var=self._renamed(statement.var))
        elif isinstance(statement, ir.Transfer) and statement.result:
            statement = evolve(statement, result=self._renamed(statement.result))
        # What a branch binds again, such as the player whose turn it is, holds only inside it.
        return (with_blocks(statement, lambda inner: Simplifier(self.evaluator, dict(self.values)).block(inner)),)


def _sole_first_use(body: Expr, var: Var) -> Expr | None:
    """The local's use, if there is only one and it is the first thing that the body works out."""
    while body.args and not any(var in arg.free for arg in body.args[1:]) and body.op != "each":
        body = body.args[0]
    return body if body.op == "local" and body.data is var else None


def _replaced(body: Expr, old: Expr, new: Expr) -> Expr:
    return new if body is old else body.with_args(_replaced(body.args[0], old, new), *body.args[1:])


def _by_identity(expr: Expr) -> Expr:
    inner = expr.args[0] if expr.args else expr
    if expr.op == "not" and inner.op == "not":
        return inner.args[0]
    if expr.op == "has" and not expr.args[1].is_const:
        # Apart, the piece's mask can be hoisted or looked up in one go.
        mask = _by_identity(Expr("field", expr.args[1:], inner.type, expr.span))
        size = Expr("size", (Expr("only", (inner, mask), inner.type, expr.span),), t.NUMBER, expr.span)
        return Expr("lt", (number(0), size), t.TRUTH, expr.span)
    if (
        expr.op in ("lookup", "single", "field", "size")
        and inner.op == "lookup"
        and len(inner.data) <= _LARGEST_COMPOSED
        and not isinstance(inner.type, t.Maybe)
    ):
        meaning = OPERATIONS[expr.op].meaning
        table = tuple(None if each is None else meaning(expr, each) for each in inner.data)
        return Expr("lookup", inner.args, expr.type, expr.span, table)
    if expr.op == "pack" and inner.op == "unpack":
        return inner.args[0].retyped(expr.type)
    if expr.op == "length" and inner.op == "unpack":
        return Expr("size", inner.args, expr.type, expr.span)
    if expr.op == "within" and inner.op == "single":
        return Expr("has", (expr.args[1], inner.args[0]), t.TRUTH, expr.span)
    if expr.op == "within" and inner.is_const and inner.data == 0 and is_harmless(expr):
        return const(t.TRUTH, True)
    if expr.op == "member" and expr.args[1].is_const and not expr.args[1].data and is_harmless(inner):
        return NO
    return expr
