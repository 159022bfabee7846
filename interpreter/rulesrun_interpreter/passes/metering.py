"""Count steps, a step being one pass of a loop or a query, wherever their number is not known to be small.

A short loop of known greatest length is not counted as it runs: the loop around it, if any, counts it at that length.
"""

from __future__ import annotations

from collections.abc import Iterable

from attrs import define, evolve

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Expr, number
from rulesrun_dsl.model.statements import (
    Block,
    For,
    Statement,
    While,
    blocks_in,
    expressions_in,
    walk,
    with_blocks,
    with_expressions,
)
from rulesrun_dsl.source import Span
from rulesrun_interpreter.ir.statements import Charge, Handling, Transfer, Unit
from rulesrun_interpreter.passes.memoisation import Table

# Steps that may go uncounted: in all of one segment, and in one pass of a loop that is counted.
_ALLOWANCE, _ALLOWANCE_IN_A_LOOP = 8192, 32
# Work that grows with a list's length, without being a loop in the rules, is a step for so many items.
_ITEMS_A_STEP = 16
_LONG_LIST = 256
_READ_WHOLE = {
    "member",
    "position",
    "concat",
    "without",
    "distinct",
    "reversed",
    "ranked",
    "best",
    "pack",
    "bag_sum",
    "random",
    "fit",
    "eq",
    "ne",
}
_BUILD_WHOLE = {"parts", "range", "unpack", "faces", "ray", "reach"}
_PARTS_A_STEP = 64


def meter(unit: Unit) -> None:
    for segment in unit.segments:
        meter = _Meter(_ALLOWANCE)
        segment.body = meter.block(segment.body)
        # A segment may itself be run again and again.
        if (uncounted := _ALLOWANCE - meter.allowance) > 8 * _ALLOWANCE_IN_A_LOOP:
            segment.body = (Charge(number(uncounted // _PARTS_A_STEP)), *segment.body)
    for name, listing in unit.listings.items():
        listing.moves = _Meter(_ALLOWANCE, what=f"listing the moves of `{name}`").value(listing.moves)
    statements = [statement for segment in unit.segments for statement in walk(segment.body)]
    exprs = [
        *(expr for each in statements for expr in expressions_in(each)),
        *(each.moves for each in unit.listings.values()),
    ]
    unit.counts_steps = any(isinstance(each, Charge) for each in statements) or any(map(counts_steps, exprs))


def metered(expr: Expr) -> Expr:
    return _Meter(_ALLOWANCE).value(expr)


def _meter_table(table: Table, what: str) -> None:
    if not table.is_metered:
        table.is_metered, table.body = True, _Meter(_ALLOWANCE, what=what).value(table.body)


def _meter_tables_in(exprs: Iterable[Expr], what: str) -> None:
    for each in (each for expr in exprs for each in expr.walk()):
        if isinstance(each.data, Table):
            _meter_table(each.data, what)


def counts_steps(expr: Expr) -> bool:
    return any(
        each.op == "metered" or (isinstance(each.data, Table) and counts_steps(each.data.body)) for each in expr.walk()
    )


def _longest(items: Expr) -> int:
    return items.type.longest if isinstance(items.type, t.List) else 0


def most_yields(clause: Expr) -> int:
    if clause.op == "each":
        return sum(map(most_yields, clause.args))
    if clause.op == "yield":
        return 1
    return most_yields(clause.args[1]) * (_longest(clause.args[0]) if clause.op == "for" else 1)


def _most_steps(expr: Expr) -> int:
    if expr.op in ("for", "reach"):
        return _most_steps(expr.args[0]) + _longest(expr.args[0] if expr.op == "for" else expr) * (
            1 + _most_steps(expr.args[1])
        )
    if expr.op == "can":
        return _ALLOWANCE
    own = _longest(expr) // _ITEMS_A_STEP if expr.op == "parts" or expr.op == "range" else 0
    return own + sum(map(_most_steps, expr.args))


def _handling_steps(statement: Statement) -> int:
    """What a statement on zones costs where there are very many pieces; nothing in a game of ordinary size."""
    if not isinstance(statement, Transfer | Handling):
        return 0
    ends = [statement.source, statement.target] if isinstance(statement, Transfer) else statement.zones
    zones = [end.data for end in ends] or [statement.data]  # type: ignore[union-attr]
    family = zones[0].family
    if isinstance(statement, Handling):
        steps = zones[0].count if statement.op == "rotate" else family.total // 2 if statement.op != "swap" else 0
    elif statement.how == "deal" and statement.amount.is_const and statement.amount.data == 1:
        steps = family.total // 128
    else:
        is_long = statement.how in ("deal", "list") or any(zone.kind in ("pile", "row") for zone in zones)
        steps = family.total // _ITEMS_A_STEP if is_long else len(family.names) // 128
    return steps if max(family.total, len(family.names), zones[0].count) > _LONG_LIST else 0


def _most_in_block(block: Block) -> int:
    steps = 0
    for statement in block:
        inside = sum(map(_most_in_block, blocks_in(statement))) + (limits.STEPS if _handling_steps(statement) else 0)
        passes = (
            _longest(statement.source)
            if isinstance(statement, For)
            else limits.STEPS
            if isinstance(statement, While)
            else 0
        )
        steps += sum(map(_most_steps, expressions_in(statement))) + (passes * (1 + inside) if passes else inside)
    return steps


@define
class _Meter:
    allowance: int
    in_loop: bool = False
    what: str = ""
    parts: int = 0

    def _affords(self, steps: int) -> bool:
        if steps > self.allowance:
            return False
        self.allowance -= steps
        return True

    def _inner(self) -> _Meter:
        return _Meter(_ALLOWANCE_IN_A_LOOP, True, self.what)

    @property
    def _steps_a_pass(self) -> int:
        return 1 + _ALLOWANCE_IN_A_LOOP - self.allowance + self.parts // _PARTS_A_STEP

    def _counted(self, items: Expr, steps: int, items_each: int, span: Span) -> Expr:
        return Expr("metered", (items,), items.type, span, (steps, items_each, self.what))

    def value(self, expr: Expr) -> Expr:
        self.parts += _PARTS_A_STEP * _ALLOWANCE_IN_A_LOOP if expr.op == "can" else 1
        if isinstance(expr.data, Table):
            _meter_table(expr.data, self.what)
        if expr.op in ("for", "reach"):
            if self._affords(_most_steps(expr)):
                self.parts += expr.size
                _meter_tables_in([expr], self.what)
                return expr
            inner, source = self._inner(), expr.args[0]
            source = source.map(self.value) if source.op == "range" else self.value(source)
            body = inner.value(expr.args[1])
            if expr.op == "reach":
                return self._counted(expr.with_args(source, body), inner._steps_a_pass, 1, expr.span)
            return expr.with_args(self._counted(source, inner._steps_a_pass, 1, expr.span), body)
        expr = expr.map(self.value)
        if self.in_loop and expr.op in _READ_WHOLE:
            expr = expr.map(
                lambda arg: self._counted(arg, 1, _ITEMS_A_STEP, expr.span) if _longest(arg) > _LONG_LIST else arg
            )
        if self.in_loop and expr.op in _BUILD_WHOLE and _longest(expr) > _LONG_LIST:
            return self._counted(expr, 1, {"parts": 1, "range": 2}.get(expr.op, _ITEMS_A_STEP), expr.span)
        return expr

    def block(self, block: Block) -> Block:
        made: list[Statement] = []
        for statement in block:
            made += [Charge(number(steps), span=statement.span)] if (steps := _handling_steps(statement)) else []
            made.append(self._statement(statement))
        return tuple(made)

    def _statement(self, statement: Statement) -> Statement:
        self.parts += 8
        inner = self._inner()
        if isinstance(statement, While):
            condition, body = inner.value(statement.condition), inner.block(statement.body)
            return evolve(
                statement, condition=condition, body=(Charge(number(inner._steps_a_pass), span=statement.span), *body)
            )
        if isinstance(statement, For):
            if self._affords(_most_in_block((statement,))):
                _meter_tables_in((expr for each in walk((statement,)) for expr in expressions_in(each)), self.what)
                return statement
            source, body = statement.source, inner.block(statement.body)
            source = source.map(self.value) if source.op == "range" else self.value(source)
            return evolve(statement, source=self._counted(source, inner._steps_a_pass, 1, statement.span), body=body)
        return with_blocks(with_expressions(statement, self.value), self.block)


def refuse_deep_loops(unit: Unit) -> None:
    for segment in unit.segments:
        _refuse_deep_block(segment.body, 0)
    for listing in unit.listings.values():
        refuse_deep_value(listing.moves)


def _deeper(depth: int, span: Span) -> int:
    if depth == limits.LOOP_NESTING:
        raise mistake(
            f"with terms and steps written out, loops nest more than {limits.LOOP_NESTING} deep here, the limit", span
        )
    return depth + 1


def _refuse_deep_block(block: Block, depth: int) -> None:
    for statement in block:
        inside = _deeper(depth, statement.span) if isinstance(statement, For | While) else depth
        for expr in expressions_in(statement):
            refuse_deep_value(expr, inside if isinstance(statement, While) else depth)
        for inner in blocks_in(statement):
            _refuse_deep_block(inner, inside)


def refuse_deep_value(expr: Expr, depth: int = 0) -> None:
    for position, arg in enumerate(expr.args):
        if arg.args:
            refuse_deep_value(arg, _deeper(depth, expr.span) if position and expr.op in ("for", "reach") else depth)
