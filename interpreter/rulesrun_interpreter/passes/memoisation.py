"""Remember costly values by their inputs, so that a term such as "the sets that beat this one" is a look-up."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from attrs import define

from rulesrun_dsl.checker.builtins.bags import family_of
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import is_zone
from rulesrun_dsl.model.evaluator import Evaluator, may_fail, operation
from rulesrun_dsl.model.expressions import CHANCE, Expr, Var, local
from rulesrun_interpreter.passes.inputs import are_few, as_function

_LOOPS = {"for", "reach", "parts", "ranked", "best", "bag_sum", "pack", "distinct", "shelved"}
_SLOW = {"ray", "toward", "cell_at", "along", "make_piece", "mask", "position", "narrow", "unpack", "faces", "blanked"}
_COSTLY = _LOOPS | _SLOW
_CLAUSES = {"for", "where", "while", "yield", "each"}
_MOST_INPUTS = 3
# The bags of a family with no more pieces than this come round again often enough to remember.
_SMALL_FAMILY = 8


@define(eq=False)
class Table:
    """`body` is `original` made ready for the back end; both are in terms of `inputs`."""

    inputs: tuple[Var, ...]
    original: Expr
    body: Expr
    evaluator: Evaluator
    is_metered: bool = False


def _worked_out(expr: Expr, *values: Any) -> Any:
    table: Table = expr.data
    return table.evaluator.value(table.original, dict(zip(table.inputs, values, strict=True)))


# The two differ only in whether they can raise an error.
operation("remembered")(_worked_out)
operation("remembered or failed", may_fail=True)(_worked_out)


def is_costly(expr: Expr) -> bool:
    """Whether it takes longer than a look-up by its inputs would."""
    ops = [each.op for each in expr.walk()]
    return not _COSTLY.isdisjoint(ops) or ops.count("lookup") > 1


def remembering(expr: Expr, evaluator: Evaluator, finish: Callable[[Expr], Expr]) -> Expr:
    def inside(outer: Expr) -> Expr:
        return outer.map(lambda arg: remembering(arg, evaluator, finish))

    if not is_costly(expr):
        return expr
    function = None if expr.op == "read" or is_clause(expr) else as_function(expr)
    if function is None or not _pays(expr, function[0]):
        return _by_its_arguments(inside(expr), evaluator)
    inputs, body = function
    table = Table(tuple(inputs), body, body, evaluator)
    table.body = finish(_with_inner_tables(body, evaluator, finish))
    return _looked_up(table, inputs.values(), expr)


def _by_its_arguments(expr: Expr, evaluator: Evaluator) -> Expr:
    """A slow operation on a few values is looked up, however those are worked out."""
    inputs = tuple(Var("input", arg.type) for arg in expr.args)
    if expr.op not in _SLOW or CHANCE in expr.reads or not are_few(inputs):
        return expr
    body = expr.with_args(*map(local, inputs))
    return _looked_up(Table(inputs, body, body, evaluator), expr.args, expr)


def _looked_up(table: Table, values: Iterable[Expr], expr: Expr) -> Expr:
    op = "remembered or failed" if may_fail(table.original) else "remembered"
    return Expr(op, tuple(values), expr.type, expr.span, table)


def _with_inner_tables(expr: Expr, evaluator: Evaluator, finish: Callable[[Expr], Expr]) -> Expr:
    """Inside a table, only what is worked out within a loop is worth a table of its own."""
    if expr.op in ("for", "reach"):
        return expr.with_args(
            _with_inner_tables(expr.args[0], evaluator, finish), remembering(expr.args[1], evaluator, finish)
        )
    if expr.op == "mask":
        return expr.map(lambda arg: remembering(arg, evaluator, finish))
    return expr.map(lambda arg: _with_inner_tables(arg, evaluator, finish))


def is_clause(expr: Expr) -> bool:
    return expr.op in _CLAUSES or (expr.op == "let" and is_clause(expr.args[1]))


def _pays(expr: Expr, inputs: dict[Var, Expr]) -> bool:
    if not inputs or len(inputs) > _MOST_INPUTS + 1:
        return False
    if are_few(inputs):
        return True
    # A list that was just made, or a pile or row, is seldom the same twice; and `any` is soon done anyway.
    is_fresh = [
        value.op == "local" or is_zone(value) for value in inputs.values() if isinstance(t.definite(value.type), t.List)
    ]
    if any(is_fresh) or (expr.op, expr.data) == ("collect", "any"):
        return False
    if expr.op in ("unpack", "faces"):
        return expr.args[0].op in ("read", "local") and len(family_of(expr).names) <= _SMALL_FAMILY
    # With many possible inputs, take the loop alone: anything round it would only add inputs that make it miss.
    return len(inputs) <= _MOST_INPUTS and expr.op in (
        "collect",
        "reach",
        "parts",
        "ranked",
        "best",
        "distinct",
        "shelved",
    )
