"""Work out, at load time, an expression that reads no state."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import islice
from typing import assert_never

from attrs import define

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import RulesError, mistake
from rulesrun_dsl.model.expressions import (
    Apply,
    Bind,
    Collect,
    Collector,
    Const,
    Expr,
    Invoke,
    Local,
    Loop,
    Memo,
    Memoised,
    OnBoard,
    Reach,
    Var,
)
from rulesrun_dsl.model.meanings import MEANINGS
from rulesrun_dsl.model.meanings.paths import longest_path
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.values import Items, Value, as_int, as_items

Locals = dict[Var, Value]
# These give a list that is there already.
_PICKS = frozenset({Op.LOOKUP, Op.ITEM})
# Levels of expression in all the calls that are under way, which Python's stack must hold.
_DEEPEST = 2 * limits.CHAIN


class OutOfSteps(RulesError):
    pass


@define
class Evaluator:
    steps: int = limits.STEPS
    _nesting: int = 0

    def value(self, expr: Expr, values: Locals) -> Value:
        if isinstance(expr, Const):
            return expr.value
        if isinstance(expr, Local):
            return values[expr.var]
        op, args = expr.op, expr.args
        meaning = MEANINGS.get(op)
        if meaning is None:
            return self._special(expr, values)
        if isinstance(query := args[0] if args else None, Collect) and op is Op.BOUNDED:
            return meaning(expr, tuple(islice(self._yielded(query.clause, values), limits.LIST_LENGTH + 1)))
        return self._counted(expr, meaning(expr, *[self.value(arg, values) for arg in args]))

    def _special(self, expr: Expr, values: Locals) -> Value:
        args = expr.args
        match expr:
            case Apply(op=Op.IF):
                return self.value(args[1] if self.value(args[0], values) else args[2], values)
            case Apply(op=Op.AND):
                return self.value(args[0], values) and self.value(args[1], values)
            case Apply(op=Op.OR):
                return self.value(args[0], values) or self.value(args[1], values)
            case Bind():
                values[expr.var] = self.value(expr.source, values)
                return self.value(expr.body, values)
            case Collect():
                return _collected(expr.collector, self._yielded(expr.clause, values))
            case Reach():
                return self._reached(expr, values)
            case OnBoard(op=Op.LONGEST_PATH):
                found = longest_path(expr.board, *(as_items(self.value(arg, values)) for arg in args))
                self._count(expr, found.steps)
                return found.length
            case Memoised():
                return self._counted(expr, self.answer(expr.memo, [self.value(arg, values) for arg in args]))
            case Invoke():
                return self._invoked(expr, [self.value(arg, values) for arg in args])
        raise AssertionError(f"{expr.op.name} has no value before play")

    def _invoked(self, call: Invoke, inputs: list[Value]) -> Value:
        body = call.function.original
        self._count(call, 1 + body.size // 32)
        if self._nesting + body.depth > _DEEPEST:
            raise mistake(f"`{call.function.name}` goes too deep to be worked out before the game starts", call.span)
        self._nesting += body.depth
        try:
            return self.value(body, dict(zip(call.function.parameters, inputs, strict=True)))
        finally:
            self._nesting -= body.depth

    def answer(self, memo: Memo, inputs: Iterable[Value]) -> Value:
        return self.value(memo.original, dict(zip(memo.inputs, inputs, strict=True)))

    def _yielded(self, clause: Expr, values: Locals) -> Generator[Value, None, bool]:
        """Yields the clause's values, and returns whether a `while` has ended the loop around it."""
        if isinstance(clause, Loop):
            for item in self._items(clause.source, values):
                values[clause.var] = item
                self._count(clause, 1 + clause.body.size // 32)
                if (yield from self._yielded(clause.body, values)):
                    break
        elif isinstance(clause, Bind):
            values[clause.var] = self.value(clause.source, values)
            return (yield from self._yielded(clause.body, values))
        elif (op := clause.op) is Op.YIELD:
            yield self.value(clause.args[0], values)
        elif op is Op.EACH:
            for each in clause.args:
                yield from self._yielded(each, values)
        elif self.value(clause.args[0], values):
            return (yield from self._yielded(clause.args[1], values))
        else:
            return op is Op.WHILE
        return False

    def _items(self, source: Expr, values: Locals) -> Sequence[Value]:
        if source.op is Op.RANGE:
            low, high = (as_int(self.value(end, values)) for end in source.args)
            return range(low, high + 1)
        return as_items(self.value(source, values))

    def _reached(self, expr: Reach, values: Locals) -> Items:
        order = list(dict.fromkeys(as_items(self.value(expr.source, values))))
        seen = set(order)
        for values[expr.var] in order:
            self._count(expr, 1)
            for onward in as_items(self.value(expr.body, values)):
                if onward not in seen:
                    seen.add(onward)
                    order.append(onward)
        return tuple(order)

    def _counted(self, expr: Expr, result: Value) -> Value:
        if isinstance(result, tuple) and expr.op not in _PICKS:
            self._count(expr, len(result) // (2 if expr.op is Op.RANGE else 8))
        return result

    def _count(self, expr: Expr, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            title = f"working this out takes more than {limits.STEPS:,} steps, the limit"
            raise OutOfSteps(mistake(title, expr.span).diagnostics)


def _collected(collector: Collector, values: Iterator[Value]) -> Value:
    match collector:
        case Collector.LIST:
            return tuple(values)
        case Collector.COUNT:
            return sum(1 for _ in values)
        case Collector.SUM:
            return sum(map(as_int, values))
        case Collector.MIN:
            return min(map(as_int, values), default=None)
        case Collector.MAX:
            return max(map(as_int, values), default=None)
        case Collector.FIRST:
            return next(values, None)
        case Collector.ANY:
            return any(True for _ in values)
        case _:
            assert_never(collector)
