"""Remember costly values by their inputs, so that a term such as "the sets that beat this one" is a look-up."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import (
    CHANCE,
    Collect,
    Collector,
    Expr,
    Local,
    Lookup,
    Loop,
    Memo,
    Memoised,
    Reach,
    Read,
    Var,
    ZoneRead,
    family_of,
    is_clause,
    local,
)
from rulesrun_dsl.model.failure import may_fail
from rulesrun_dsl.model.operations import Cost, Op
from rulesrun_interpreter.passes.inputs import are_few, as_function

_MOST_INPUTS = 3
# The bags of a family with no more pieces than this come round again often enough to remember.
_SMALL_FAMILY = 8


def is_costly(expr: Expr) -> bool:
    """Whether it takes longer than a look-up by its inputs would."""
    lookups, slow = 0, Cost.SLOW
    for each in expr.walk():
        lookups += isinstance(each, Lookup)
        if lookups > 1 or each.op.traits.cost >= slow:
            return True
    return False


def memoised(expr: Expr, finish: Callable[[Expr], Expr]) -> Expr:
    def inside(outer: Expr) -> Expr:
        return outer.map(lambda arg: memoised(arg, finish))

    if not is_costly(expr):
        return expr
    function = None if isinstance(expr, Read) or is_clause(expr) else as_function(expr)
    if function is None or not _pays(expr, function[0]):
        return _by_its_arguments(inside(expr))
    inputs, body = function
    memo = Memo(tuple(inputs), body, body)
    memo.body = finish(_with_inner_memos(body, finish))
    return _looked_up(memo, inputs.values(), expr)


def _by_its_arguments(expr: Expr) -> Expr:
    """A slow operation on a few values is looked up, however those are worked out."""
    inputs = tuple(Var("input", arg.type) for arg in expr.args)
    if expr.op.traits.cost is not Cost.SLOW or CHANCE in expr.reads or not are_few(inputs):
        return expr
    body = expr.with_args(*map(local, inputs))
    return _looked_up(Memo(inputs, body, body), expr.args, expr)


def _looked_up(memo: Memo, values: Iterable[Expr], expr: Expr) -> Expr:
    op = Op.MEMOISED_OR_FAILED if may_fail(memo.original) else Op.MEMOISED
    return Memoised(op, memo, tuple(values), expr.type, expr.span)


def _with_inner_memos(expr: Expr, finish: Callable[[Expr], Expr]) -> Expr:
    """Inside a memo, only what is worked out within a loop is worth a memo of its own."""
    if isinstance(expr, Loop | Reach):
        return expr.with_args(_with_inner_memos(expr.args[0], finish), memoised(expr.args[1], finish))
    if expr.op is Op.MASK:
        return expr.map(lambda arg: memoised(arg, finish))
    return expr.map(lambda arg: _with_inner_memos(arg, finish))


def _pays(expr: Expr, inputs: dict[Var, Expr]) -> bool:
    if not inputs or len(inputs) > _MOST_INPUTS + 1:
        return False
    if are_few(inputs):
        return True
    # A list that was just made, or a pile or row, is seldom the same twice; and `any` is soon done anyway.
    is_fresh = [
        isinstance(value, Local | ZoneRead) for value in inputs.values() if isinstance(t.definite(value.type), t.List)
    ]
    if any(is_fresh) or (isinstance(expr, Collect) and expr.collector is Collector.ANY):
        return False
    if expr.op in (Op.UNPACK, Op.FACES):
        return expr.args[0].op in (Op.READ, Op.LOCAL) and len(family_of(expr).names) <= _SMALL_FAMILY
    # With many possible inputs, take the loop alone: anything round it would only add inputs that make it miss.
    builds_list = expr.op.traits.cost is Cost.LOOP and not isinstance(t.definite(expr.type), t.Bag)
    return len(inputs) <= _MOST_INPUTS and (isinstance(expr, Collect) or builds_list)
