"""Whether an expression can raise an error in play."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import CHANCE, Apply, Bind, Collect, Const, Expr, Loop, Some, known_int, local
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.source import NOWHERE

_LAZY = frozenset({Op.IF, Op.AND, Op.OR, Op.WHERE})
_COMPARISONS = frozenset({Op.LESS, Op.EQUAL, Op.UNEQUAL})


def may_fail(expr: Expr, present: frozenset[Hashable] = frozenset()) -> bool:
    """`present` has the keys of the values that the expressions around this one have tested for none."""
    op, args = expr.op, expr.args
    if op.traits.fails:
        return not (isinstance(expr, Some) and present and args[0].key() in present)
    if op not in _LAZY:
        return any(may_fail(arg, present) for arg in args if arg.args)
    outcomes = [op is not Op.OR, False]
    return may_fail(args[0], present) or any(
        may_fail(arg, present | _present_if(args[0], holds)) for arg, holds in zip(args[1:], outcomes, strict=False)
    )


def is_harmless(expr: Expr) -> bool:
    """Whether it makes no difference if, or when, the expression is worked out."""
    return CHANCE not in expr.reads and not may_fail(expr)


def compared_with_zero(condition: Expr) -> Expr | None:
    """The `x` of `0 < x`, `x == 0` or `x != 0`."""
    if condition.op not in _COMPARISONS:
        return None
    zero, other = condition.args if condition.op is Op.LESS or condition.args[0].is_const else condition.args[::-1]
    return other if known_int(zero) == 0 else None


def _present_if(condition: Expr, holds: bool) -> frozenset[Hashable]:
    if condition.op is Op.NOT:
        return _present_if(condition.args[0], not holds)
    if condition.op is (Op.AND if holds else Op.OR):
        return _present_if(condition.args[0], holds) | _present_if(condition.args[1], holds)
    if CHANCE in condition.reads:
        return frozenset()
    if condition.op is Op.IS_NONE and not holds:
        return frozenset([condition.args[0].key()])
    # A list that is not empty has a first and a last.
    counted = compared_with_zero(condition)
    if counted and counted.op is Op.LENGTH and holds == (condition.op is not Op.EQUAL):
        items = counted.args[0].type
        if isinstance(items, t.List) and isinstance(items.item, t.Named | t.Piece):
            return frozenset(
                Apply(end, counted.args, t.Maybe(items.item), NOWHERE).key() for end in (Op.FIRST, Op.LAST)
            )
    return frozenset()


def never_none(items: Expr) -> bool:
    """Whether a list is sure to hold no none, whatever its type says."""
    match items:
        case Const(value=tuple(values)):
            return None not in values
        case Collect():
            return _yields_no_none(items.clause, frozenset(), lambda value: value)
        case Apply(op=Op.RANKED | Op.BEST, args=(Collect() as rows,)):
            return _yields_no_none(rows.clause, frozenset(), lambda row: row.args[-1])
        case Bind():
            return never_none(items.body)
        case Apply(op=Op.BOUNDED | Op.DISTINCT | Op.REVERSED | Op.WITHOUT):
            return never_none(items.args[0])
        case Apply(op=Op.CONCAT | Op.IF):
            return all(map(never_none, items.args[-2:]))
    return isinstance(items.type, t.List) and not isinstance(items.type.item, t.Maybe)


def rules_out_none(condition: Expr, value: Expr) -> bool:
    return value.key() in _present_if(condition, True)


def _yields_no_none(clause: Expr, present: frozenset[Hashable], item_of: Callable[[Expr], Expr]) -> bool:
    if clause.op is Op.YIELD:
        item = item_of(clause.args[0])
        return not isinstance(item.type, t.Maybe) or item.key() in present
    if isinstance(clause, Loop) and never_none(clause.source):
        present |= {local(clause.var).key()}
    elif clause.op in (Op.WHERE, Op.WHILE):
        present |= _present_if(clause.args[0], True)
    return clause.op is not Op.EACH and _yields_no_none(clause.args[1], present, item_of)
