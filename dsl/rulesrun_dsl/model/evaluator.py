"""What each operation of a checked expression means, and the folding of those whose arguments are known."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import islice
from typing import Any

from attrs import define, frozen

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import RulesError, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import CHANCE, Expr, Var, const
from rulesrun_dsl.source import NOWHERE, Span

Meaning = Callable[..., Any]


@frozen
class Operation:
    """`meaning` is given the expression and then its arguments' values. It raises RulesError if it `may_fail`."""

    meaning: Meaning
    may_fail: bool


OPERATIONS: dict[str, Operation] = {}


def operation(name: str, may_fail: bool = False) -> Callable[[Meaning], Meaning]:
    def register(meaning: Meaning) -> Meaning:
        OPERATIONS[name] = Operation(meaning, may_fail)
        return meaning

    return register


def may_fail(expr: Expr, present: frozenset[object] = frozenset()) -> bool:
    """`present` has the keys of the values that the expressions around this one have tested for none."""
    op, args = expr.op, expr.args
    if op == "some" and present and args[0].key() in present:
        return False
    if op == "can" or (op in OPERATIONS and OPERATIONS[op].may_fail):
        return True
    if op not in ("if", "and", "or", "where"):
        return any(may_fail(arg, present) for arg in args if arg.args)
    outcomes = [op != "or", False]
    return may_fail(args[0], present) or any(
        may_fail(arg, present | _present_if(args[0], holds)) for arg, holds in zip(args[1:], outcomes, strict=False)
    )


def compared_with_zero(condition: Expr) -> Expr | None:
    """The `x` of `0 < x`, `x == 0` or `x != 0`."""
    if condition.op not in ("lt", "eq", "ne"):
        return None
    zero, other = condition.args if condition.op == "lt" or condition.args[0].is_const else condition.args[::-1]
    return other if zero.is_const and zero.data == 0 else None


def _present_if(condition: Expr, holds: bool) -> frozenset[object]:
    if condition.op == "not":
        return _present_if(condition.args[0], not holds)
    if condition.op == ("and" if holds else "or"):
        return _present_if(condition.args[0], holds) | _present_if(condition.args[1], holds)
    if CHANCE in condition.reads:
        return frozenset()
    if condition.op == "is_none" and not holds:
        return frozenset([condition.args[0].key()])
    # A list that is not empty has a first and a last.
    counted = compared_with_zero(condition)
    if counted and counted.op == "length" and holds == (condition.op != "eq"):
        items = counted.args[0].type
        if isinstance(items, t.List) and isinstance(items.item, t.Named | t.Piece):
            return frozenset(Expr(end, counted.args, t.INTERNAL).key() for end in ("first", "last"))
    return frozenset()


def make(op: str, args: Iterable[Expr], type: t.Type, span: Span = NOWHERE, data: Any = None) -> Expr:
    return folded(Expr(op, tuple(args), type, span, data))


def folded(expr: Expr) -> Expr:
    """The expression, worked out as far as its own arguments are known."""
    op, args = expr.op, expr.args
    if not args:
        return expr
    if op in OPERATIONS:
        if all(arg.op == "const" for arg in args):
            try:
                return const(expr.type, OPERATIONS[op].meaning(expr, *(arg.data for arg in args)), expr.span)
            except RulesError:
                # It may stand in a branch that is never taken.
                return expr
        if op in ("add", "sub") and args[1].is_const and args[1].data == 0:
            return args[0].retyped(expr.type, expr.span)
    elif op == "if" and args[0].is_const:
        chosen = args[1] if args[0].data else args[2]
        return chosen if isinstance(expr.type, t.Number) else chosen.retyped(expr.type)
    elif op in ("and", "or"):
        if args[0].is_const:
            return args[1] if args[0].data == (op == "and") else args[0]
        if args[1].is_const and args[1].data == (op == "and"):
            return args[0]
    return expr


class OutOfSteps(RulesError):
    pass


@define
class Evaluator:
    """Works out, at load time, an expression that reads no state."""

    steps: int = limits.STEPS

    def value(self, expr: Expr, values: dict[Var, Any]) -> Any:
        op, args = expr.op, expr.args
        match op:
            case "const":
                return expr.data
            case "local":
                return values[expr.data]
            case "if":
                return self.value(args[1] if self.value(args[0], values) else args[2], values)
            case "and":
                return self.value(args[0], values) and self.value(args[1], values)
            case "or":
                return self.value(args[0], values) or self.value(args[1], values)
            case "let":
                values[expr.data] = self.value(args[0], values)
                return self.value(args[1], values)
            case "collect":
                return _COLLECTORS[expr.data](self._yielded(args[0], values))
            case "bounded" if args[0].op == "collect":
                items = tuple(islice(self._yielded(args[0].args[0], values), limits.LIST_LENGTH + 1))
                return OPERATIONS[op].meaning(expr, items)
            case "reach":
                return self._reached(expr, values)
        result = OPERATIONS[op].meaning(expr, *[self.value(arg, values) for arg in args])
        if isinstance(result, tuple) and op not in ("lookup", "item"):
            self._count(expr, len(result) // (2 if op == "range" else 8))
        return result

    def _yielded(self, clause: Expr, values: dict[Var, Any]) -> Generator[Any, None, bool]:
        """Yields the clause's values, and returns whether a `while` has ended the loop around it."""
        if clause.op == "each":
            for each in clause.args:
                yield from self._yielded(each, values)
            return False
        head, rest = clause.args[0], clause.args[-1]
        if clause.op == "yield":
            yield self.value(head, values)
        elif clause.op == "for":
            for item in self._items(head, values):
                values[clause.data] = item
                self._count(clause, 1 + rest.size // 32)
                if (yield from self._yielded(rest, values)):
                    break
        elif clause.op == "let":
            values[clause.data] = self.value(head, values)
            return (yield from self._yielded(rest, values))
        elif self.value(head, values):
            return (yield from self._yielded(rest, values))
        else:
            return clause.op == "while"
        return False

    def _items(self, source: Expr, values: dict[Var, Any]) -> Any:
        if source.op == "range":
            return range(self.value(source.args[0], values), self.value(source.args[1], values) + 1)
        return self.value(source, values)

    def _reached(self, expr: Expr, values: dict[Var, Any]) -> tuple[Any, ...]:
        order = list(dict.fromkeys(self.value(expr.args[0], values)))
        seen = set(order)
        for values[expr.data] in order:
            self._count(expr, 1)
            for onward in self.value(expr.args[1], values):
                if onward not in seen:
                    seen.add(onward)
                    order.append(onward)
        return tuple(order)

    def _count(self, expr: Expr, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            title = f"working this out takes more than {limits.STEPS:,} steps, the limit"
            raise OutOfSteps(mistake(title, expr.span).diagnostics)


_COLLECTORS: dict[str, Callable[[Iterator[Any]], Any]] = {
    "list": tuple,
    "count": lambda values: sum(1 for _ in values),
    "sum": sum,
    "min": lambda values: min(values, default=None),
    "max": lambda values: max(values, default=None),
    "first": lambda values: next(values, None),
    "any": lambda values: any(True for _ in values),
}
