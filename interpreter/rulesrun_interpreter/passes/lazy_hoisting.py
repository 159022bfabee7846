"""What is costly and the same on every pass of a query's loop is worked out on the first pass that needs it.

Unlike hoisting, this costs nothing if no pass does, and raises no error that the loop would not have.
"""

from __future__ import annotations

from collections.abc import Hashable

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import CHANCE, Apply, Bind, Expr, Loop, Memoised, Read, Var, is_clause, local
from rulesrun_dsl.model.operations import Cost, Op
from rulesrun_interpreter.passes.inputs import are_few

_SMALLEST = 12


def _is_worth_it(part: Expr) -> bool:
    if part.op is Op.RANGE:
        # A loop goes through one without building it, so it may be longer than a list.
        return False
    if part.size >= _SMALLEST and part.reads and not isinstance(part.type, t.List):
        return True
    return any(_is_slow(each) for each in part.walk())


def _is_slow(expr: Expr) -> bool:
    """A memo with many inputs has to hash them."""
    return not are_few(expr.memo.inputs) if isinstance(expr, Memoised) else expr.op.traits.cost >= Cost.SLOW


def lazily_hoisted(expr: Expr) -> Expr:
    if not isinstance(expr, Loop):
        return expr.map(lazily_hoisted)
    outside = expr.free - {expr.var}
    cells: dict[Hashable, Var] = {}

    def once(part: Expr) -> Expr:
        if part.op is Op.ONCE or not part.args:
            return part
        # None stands for "not yet", and a `read` may name a zone, not only its contents.
        is_value = isinstance(part.type, t.Number | t.Bag | t.List) or part.type == t.TRUTH
        if (
            not is_value
            or isinstance(part, Read)
            or is_clause(part)
            or not part.free <= outside
            or CHANCE in part.reads
            or not _is_worth_it(part)
        ):
            return part.map(once)
        cell = cells.setdefault(part.key(), Var("cell", t.Maybe(part.type)))
        return Apply(Op.ONCE, (local(cell), part), part.type, part.span)

    result: Expr = expr.with_args(lazily_hoisted(expr.args[0]), lazily_hoisted(once(expr.args[1])))
    for cell in cells.values():
        result = Bind(cell, Apply(Op.NOT_YET, (), cell.type), result, t.CLAUSE, expr.span)
    return result
