"""Check that a lowered game is well formed: all that a back end may take for granted.

It is for tests and for whoever writes a pass. No rules file can make it fail, so loading does not run it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import assert_never

from attrs import Factory, define

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import (
    Address,
    Apply,
    Args,
    Binder,
    Collect,
    Collector,
    Expr,
    Invoke,
    Loop,
    Memo,
    Memoised,
    Part,
    Read,
    Recursion,
    Var,
    is_clause,
    known_int,
    list_type,
)
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.statements import Assign, Block, For, If, Let, While, walk
from rulesrun_dsl.model.stores import Store
from rulesrun_dsl.model.values import as_int
from rulesrun_interpreter.ir import statements as ir
from rulesrun_interpreter.ir.printer import expression_text
from rulesrun_interpreter.ir.statements import Ending, Fail, Lowered, Segment, bound_by
from rulesrun_interpreter.ir.unit import Unit

Bound = frozenset[Var]
# The operations that only a class of their own can stand for.
_WITH_FIELDS = {
    Op.INVOKE,
    *(Op.CONST, Op.LOCAL, Op.READ, Op.BIND, Op.LOOP, Op.REACH, Op.COLLECT, Op.CAN, Op.RANDOM, Op.SOME, Op.LOOKUP),
    *(Op.AROUND, Op.MAKE_PIECE, Op.POOL, Op.PART, Op.MESSAGE, Op.ADDRESS, Op.METERED, Op.MEMOISED),
    *(Op.MEMOISED_OR_FAILED, Op.TOWARD, Op.CELL_AT, Op.ALONG, Op.RAY, Op.PLACE_NUMBERED, Op.LONGEST_PATH),
}


class Malformed(Exception):
    """A fault of the compiler, and not of the rules."""


def verify(unit: Unit) -> None:
    verifier = _Verifier(unit, set(unit.stores()))
    for segment in unit.segments:
        verifier.where = f"the segment {segment.name}@{segment.number}"
        verifier.segment(segment)
    for name, listing in unit.listings.items():
        verifier.where = f"the listing of {name}"
        for clause in listing.clauses():
            verifier.clause(clause, frozenset([listing.me]), unit.machine.move)


def _is_kept_as(have: t.Type, want: t.Type) -> bool:
    """Whether the two have one form in play. Numbers, named things and pieces are all whole numbers."""
    if have is t.NONE:
        return want is t.NONE or isinstance(want, t.Maybe | t.Stack)
    match t.definite(have), t.definite(want):
        case (t.NO_ITEM, _) | (_, t.NO_ITEM):
            return True
        case t.Number() | t.Named() | t.Piece(), t.Number() | t.Named() | t.Piece():
            return True
        case t.Bag() as one, t.Bag() as other:
            return one.family is other.family
        case t.List(one), t.List(other):
            return _is_kept_as(one, other)
        case t.Record(ones), t.Record(others):
            return len(ones) == len(others) and all(map(_is_kept_as, ones, others))
    return t.definite(have) == t.definite(want)


def _ends(block: Block) -> bool:
    last = block[-1] if block else None
    return isinstance(last, Ending) or (isinstance(last, If) and _ends(last.body) and _ends(last.otherwise))


@define
class _Verifier:
    unit: Unit
    stores: set[Store]
    where: str = ""
    _memos: set[Memo | Recursion] = Factory(set)

    def _require(self, holds: bool, fault: str, expr: Expr | None = None) -> None:
        if not holds:
            raise Malformed(f"in {self.where}, {fault}" + (f": {expression_text(expr)}" if expr else ""))

    def _has_type(self, expr: Expr, want: t.Type) -> None:
        if not _is_kept_as(expr.type, want):
            self._require(False, f"{t.describe(expr.type)} stands where {t.describe(want)} is needed", expr)

    def _all_have_types(self, exprs: Args, wanted: Sequence[t.Type]) -> None:
        self._require(len(exprs) == len(wanted), f"{len(exprs)} values stand where {len(wanted)} are needed")
        for expr, want in zip(exprs, wanted, strict=True):
            self._has_type(expr, want)

    def segment(self, segment: Segment) -> None:
        self._block(segment.body, frozenset(segment.parameters))
        if segment.is_plain:
            leaves = any(isinstance(each, Ending) and not isinstance(each, Fail) for each in walk(segment.body))
            self._require(not leaves, "a plain segment does not come back")
        else:
            self._require(_ends(segment.body), "a path leads nowhere")

    def _block(self, block: Block, bound: Bound) -> None:
        for statement in block:
            if not isinstance(statement, Lowered):
                raise Malformed(f"in {self.where}, {type(statement).__name__} has not been lowered")
            for expr in statement.expressions():
                self._value(expr, bound)
            self._statement(statement)
            for inner in statement.blocks():
                self._block(inner, bound | {statement.var} if isinstance(statement, For) else bound)
            if var := bound_by(statement):
                bound |= {var}

    def _statement(self, statement: Lowered) -> None:
        match statement:
            case Let(var, value):
                self._has_type(value, var.type)
            case Assign(target, value):
                self._has_type(value, target.variable.type)
            case If(condition) | While(condition):
                self._has_type(condition, t.TRUTH)
            case For(var, source):
                self._has_type(source, t.List(var.type))
            case ir.Call(segment, arguments):
                self._passes(segment, arguments, is_plain=True)
            case ir.Enter(segments, index, arguments):
                self._has_type(index, t.NUMBER)
                for segment in set(segments):
                    self._passes(segment, arguments, is_plain=False)
            case ir.Jump(segment):
                self._passes(segment, (), is_plain=False)
            case ir.Goto(address):
                self._has_type(address, t.ADDRESS)
            case ir.Wait(decision, player):
                self._require(decision < len(self.unit.decisions), f"there is no decision {decision}")
                self._has_type(player, t.Named(self.unit.program.players))
            case ir.Charge(steps):
                self._has_type(steps, t.NUMBER)
            case ir.Transfer(source=source, target=target):
                self._require(source.zone.family is target.zone.family, "pieces leave their family", source)
            case ir.Handling() | ir.Note() | ir.Finish() | ir.Suspend() | ir.Fail() | ir.KeepFrames():
                pass
            case _:
                assert_never(statement)

    def _passes(self, segment: Segment, arguments: Args, is_plain: bool) -> None:
        self._require(segment.is_plain == is_plain, f"{segment.name}@{segment.number} is reached in the wrong way")
        self._all_have_types(arguments, [var.type for var in segment.parameters])

    def clause(self, clause: Expr, bound: Bound, item: t.Type | None) -> None:
        """`item` is the type of what it must yield, if that matters."""
        self._require(is_clause(clause) and clause.type is t.CLAUSE, "a value stands where a clause is needed", clause)
        if isinstance(clause, Binder):
            self._value(clause.source, bound)
            self._has_type(clause.source, t.List(clause.var.type) if isinstance(clause, Loop) else clause.var.type)
            self.clause(clause.body, bound | {clause.var}, item)
        elif clause.op is Op.EACH:
            for each in clause.args:
                self.clause(each, bound, item)
        elif clause.op is Op.YIELD:
            self._value(clause.args[0], bound)
            self._has_type(clause.args[0], item or clause.args[0].type)
        else:
            self._value(clause.args[0], bound)
            self._has_type(clause.args[0], t.TRUTH)
            self.clause(clause.args[1], bound, item)

    def _value(self, expr: Expr, bound: Bound) -> None:
        self._require(not is_clause(expr) and expr.type is not t.CLAUSE, "a clause stands for a value", expr)
        self._require(expr.type is not t.MESSAGE, "a message has not been lowered", expr)
        self._require(expr.op.traits.arity in (None, len(expr.args)), "the number of arguments is wrong", expr)
        self._require(expr.free <= bound, "a local is used where it is not bound", expr)
        if isinstance(expr, Collect):
            is_list = expr.collector is Collector.LIST
            self.clause(expr.clause, bound, list_type(expr.retyped(t.definite(expr.type))).item if is_list else None)
        elif isinstance(expr, Binder):
            self._value(expr.source, bound)
            self._value(expr.body, bound | {expr.var})
        else:
            for arg in expr.args:
                self._value(arg, bound)
            self._operation(expr)

    def _operation(self, expr: Expr) -> None:
        args, type = expr.args, t.definite(expr.type)
        match expr:
            case Read():
                self._require(expr.store in self.stores, "this has no slot", expr)
                self._has_type(expr, expr.store.type)
            case Part():
                self._has_type(expr, self._part_type(expr))
            case Address():
                self._passes(self.unit.segments[expr.segment], (), is_plain=False)
            case Memoised(memo=memo):
                self._all_have_types(args, [var.type for var in memo.inputs])
                if memo not in self._memos:
                    self._memos.add(memo)
                    self._require(not memo.body.reads, "a memo depends on more than its inputs", expr)
                    self._value(memo.body, frozenset(memo.inputs))
            case Invoke(function=function):
                self._all_have_types(args, [var.type for var in function.parameters])
                if function not in self._memos:
                    self._memos.add(function)
                    self._value(function.body, frozenset(function.parameters))
                    self._has_type(function.body, expr.type)
            case Apply(op=Op.RECORD) if isinstance(type, t.OneOf):
                self._all_have_types(args[1:], type.cases[as_int(known_int(args[0]))].fields)
            case Apply(op=Op.RECORD) if isinstance(type, t.Record):
                self._all_have_types(args, type.fields)
            case Apply(op=Op.LIST) if isinstance(type, t.List):
                self._all_have_types(args, [type.item] * len(args))
            case Apply(op=Op.PUSH) if isinstance(type, t.Stack):
                self._all_have_types(args, [type.item, type])
            case Apply(op=Op.IF):
                self._all_have_types(args, [t.TRUTH, expr.type, expr.type])
            case Apply(op=Op.CONCAT | Op.REST | Op.POP):
                self._all_have_types(args, [type] * len(args))
            case Apply(op=Op.AND | Op.OR | Op.NOT):
                self._all_have_types(args, [t.TRUTH] * len(args))
            case Apply():
                self._require(expr.op not in (Op.RECORD, Op.LIST, Op.PUSH), "this has the wrong type", expr)
                self._require(expr.op not in _WITH_FIELDS, "this lacks the fields of its class", expr)

    def _part_type(self, part: Part) -> t.Type:
        fields: Sequence[t.Type] = ()
        match part.whole.type:
            case t.Record(fields):
                pass
            case t.OneOf(cases):
                fields = (t.NUMBER, *(() if part.case is None else cases[part.case].fields))
            case t.List(item, longest, exact=True):
                fields = [item] * longest
        self._require(part.position < len(fields), "there is no such part", part)
        return fields[part.position]
