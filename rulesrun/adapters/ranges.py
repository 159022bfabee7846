"""The least and the most that each number variable can hold, from its type and from all that is assigned to it."""

from __future__ import annotations

from math import inf

from rulesrun_dsl import limits
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Const, Expr, VariableRead
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.program import Program
from rulesrun_dsl.model.statements import Assign
from rulesrun_dsl.model.stores import Variable

# An end that the rules leave open is infinite.
Range = tuple[float, float]
# An end that has moved so many times is being counted up or down, and goes to its type's.
_PATIENCE = 4


def range_of(type: t.Type) -> Range:
    if not isinstance(number := t.definite(type), t.Number):
        return 0, 1
    low = -inf if number.low <= limits.SMALLEST_NUMBER else number.low
    return low, inf if number.high >= limits.LARGEST_NUMBER else number.high


def variable_ranges(program: Program) -> dict[Variable, Range]:
    """Each includes 0, which stands for none."""
    ranges: dict[Variable, Range] = {}
    for store in (*program.stores.values(), *program.awards.values()):
        if isinstance(store, Variable) and isinstance(t.definite(store.type), t.Number):
            first = store.initial if isinstance(store.initial, int) else 0
            ranges[store] = min(first, 0), max(first, 0)
    assignments = [each for each in program.statements() if isinstance(each, Assign) and each.target.variable in ranges]
    rounds, before = 0, None
    while ranges != before:
        rounds, before = rounds + 1, dict(ranges)
        for assignment in assignments:
            variable = assignment.target.variable
            (low, high), (least, most) = ranges[variable], range_of(variable.type)
            new_low, new_high = _range(assignment.value, ranges)
            if new_low < low:
                low = min(low, least if rounds > _PATIENCE else max(new_low, least))
            if new_high > high:
                high = max(high, most if rounds > _PATIENCE else min(new_high, most))
            ranges[variable] = low, high
    return ranges


def _range(expr: Expr, ranges: dict[Variable, Range]) -> Range:
    if isinstance(expr, VariableRead) and expr.variable in ranges:
        return ranges[expr.variable]
    if isinstance(expr, Const) and expr.value is None:
        return 0, 0
    if expr.op in (Op.FIT, Op.SOME):
        return _range(expr.args[0], ranges)
    if expr.op not in (Op.ADD, Op.SUBTRACT, Op.SMALLER, Op.LARGER, Op.IF):
        return range_of(expr.type)
    (low, high), (other_low, other_high) = (_range(each, ranges) for each in expr.args[-2:])
    match expr.op:
        case Op.ADD:
            return low + other_low, high + other_high
        case Op.SUBTRACT:
            return low - other_high, high - other_low
        case Op.SMALLER:
            return min(low, other_low), min(high, other_high)
        case Op.LARGER:
            return max(low, other_low), max(high, other_high)
    return min(low, other_low), max(high, other_high)
