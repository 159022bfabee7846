"""Count steps, a step being one pass of a loop or a query, wherever their number is not known to be small.

A short loop of known greatest length is not counted as it runs: the loop around it, if any, counts it at that length.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import assert_never

from attrs import define, evolve

from rulesrun_dsl import limits
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import (
    Bind,
    Can,
    Expr,
    Invoke,
    Loop,
    Memo,
    Memoised,
    Metered,
    Rate,
    Reach,
    Recursion,
    Var,
    const,
    known_int,
    number,
)
from rulesrun_dsl.model.operations import Op, Size
from rulesrun_dsl.model.statements import (
    Block,
    For,
    Point,
    Restate,
    Rotate,
    Show,
    ShowNone,
    Shuffle,
    Statement,
    Swap,
    Take,
    While,
    ZoneEffect,
    walk,
)
from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.source import Span
from rulesrun_interpreter.ir.statements import Charge, Handling, Transfer
from rulesrun_interpreter.ir.unit import Unit

# Steps that may go uncounted: in all of one segment, and in one pass of a loop that is counted.
_ALLOWANCE, _ALLOWANCE_IN_A_LOOP = 8192, 32
# Work that grows with a list's length, without being a loop in the rules, is a step for so many items.
_ITEMS_A_STEP = 16
_LONG_LIST = 256
_PARTS_A_STEP = 64
_LOOPS = Loop | Reach
# These build a list that may be far longer than anything that they are given.
_GENERATORS = frozenset({Op.PARTS, Op.RANGE})


def meter(unit: Unit) -> None:
    for segment in unit.segments:
        meter = _Meter(_ALLOWANCE)
        segment.body = meter.block(segment.body)
        # A segment may itself be run again and again.
        if (uncounted := _ALLOWANCE - meter.allowance) > 8 * _ALLOWANCE_IN_A_LOOP:
            segment.body = (Charge(number(uncounted // _PARTS_A_STEP)), *segment.body)
    for listing in unit.listings.values():
        what = f"listing the moves of `{listing.name}`"
        listing.moves = _Meter(_ALLOWANCE, what=what).value(listing.moves)
        listing.fallback = listing.fallback and _Meter(_ALLOWANCE, what=what).value(listing.fallback)
    statements = [statement for segment in unit.segments for statement in walk(segment.body)]
    exprs = [
        *(expr for each in statements for expr in each.expressions()),
        *(each.moves for each in unit.listings.values()),
    ]
    unit.counts_steps = any(isinstance(each, Charge) for each in statements) or any(map(counts_steps, exprs))


def metered(expr: Expr) -> Expr:
    return _Meter(_ALLOWANCE).value(expr)


def _meter_memo(memo: Memo, what: str) -> None:
    if not memo.is_metered:
        memo.is_metered, memo.body = True, _Meter(_ALLOWANCE, what=what).value(memo.body)


def _meter_calls(function: Recursion) -> None:
    """Each call is counted as a loop over one item would be."""
    if not function.is_metered:
        function.is_metered, span = True, function.span
        meter, once = _Meter(_ALLOWANCE_IN_A_LOOP, True), const(t.List(t.NUMBER), (0,))
        body = meter.value(function.original)
        counted = Metered(once, Rate(meter.steps_a_pass, 1, f"the term `{function.name}`"), once.type, span)
        function.body = Bind(Var("call", once.type), counted, body, body.type, span)


def _meter_memos_in(exprs: Iterable[Expr], what: str) -> None:
    for each in (each for expr in exprs for each in expr.walk()):
        if isinstance(each, Memoised):
            _meter_memo(each.memo, what)


def counts_steps(expr: Expr) -> bool:
    return any(
        isinstance(each, Metered)
        or each.op in (Op.LONGEST_PATH, Op.INVOKE)
        or (isinstance(each, Memoised) and counts_steps(each.memo.body))
        for each in expr.walk()
    )


def _longest(items: Expr) -> int:
    return items.type.longest if isinstance(items.type, t.List) else 0


def most_yields(clause: Expr) -> int:
    if clause.op is Op.EACH:
        return sum(map(most_yields, clause.args))
    if clause.op is Op.YIELD:
        return 1
    return most_yields(clause.args[1]) * (_longest(clause.args[0]) if clause.op is Op.LOOP else 1)


def _most_steps(expr: Expr) -> int:
    if isinstance(expr, _LOOPS):
        return _most_steps(expr.args[0]) + _longest(expr.args[0] if expr.op is Op.LOOP else expr) * (
            1 + _most_steps(expr.args[1])
        )
    if isinstance(expr, Can):
        return _ALLOWANCE
    if isinstance(expr, Invoke):
        return limits.STEPS
    own = _longest(expr) // _ITEMS_A_STEP if expr.op in _GENERATORS else 0
    return own + sum(map(_most_steps, expr.args))


def _handling_steps(statement: Statement) -> int:
    """What a statement on zones costs where there are very many pieces; nothing in a game of ordinary size."""
    if isinstance(statement, Transfer):
        zone, steps = statement.source.zone, _transfer_steps(statement)
    elif isinstance(statement, Handling):
        zone, steps = _effect_steps(statement.effect)
    else:
        return 0
    return steps if max(zone.family.total, len(zone.family.names), zone.count) > _LONG_LIST else 0


def _transfer_steps(move: Transfer) -> int:
    family = move.source.zone.family
    if move.how is Take.DEAL and known_int(move.amount) == 1:
        return family.total // 128
    is_long = move.how in (Take.DEAL, Take.LIST) or move.source.zone.is_ordered or move.target.zone.is_ordered
    return family.total // _ITEMS_A_STEP if is_long else len(family.names) // 128


def _effect_steps(effect: ZoneEffect) -> tuple[Zone, int]:
    match effect:
        case Rotate():
            return effect.zone, effect.zone.count
        case Swap():
            return effect.first.zone, 0
        case Shuffle() | Restate() | Show() | Point() | ShowNone():
            return effect.zone.zone, effect.zone.zone.family.total // 2
        case _:
            assert_never(effect)


def _most_in_block(block: Block) -> int:
    steps = 0
    for statement in block:
        inside = sum(map(_most_in_block, statement.blocks())) + (limits.STEPS if _handling_steps(statement) else 0)
        passes = (
            _longest(statement.source)
            if isinstance(statement, For)
            else limits.STEPS
            if isinstance(statement, While)
            else 0
        )
        steps += sum(map(_most_steps, statement.expressions())) + (passes * (1 + inside) if passes else inside)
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
    def steps_a_pass(self) -> int:
        return 1 + _ALLOWANCE_IN_A_LOOP - self.allowance + self.parts // _PARTS_A_STEP

    def _counted(self, items: Expr, steps: int, items_each: int, span: Span) -> Expr:
        return Metered(items, Rate(steps, items_each, self.what), items.type, span)

    def value(self, expr: Expr) -> Expr:
        self.parts += _PARTS_A_STEP * _ALLOWANCE_IN_A_LOOP if isinstance(expr, Can) else 1
        if isinstance(expr, Memoised):
            _meter_memo(expr.memo, self.what)
        if isinstance(expr, Invoke):
            _meter_calls(expr.function)
        if isinstance(expr, _LOOPS):
            if self._affords(_most_steps(expr)):
                self.parts += expr.size
                _meter_memos_in([expr], self.what)
                return expr
            inner, source = self._inner(), expr.args[0]
            source = source.map(self.value) if source.op is Op.RANGE else self.value(source)
            body = inner.value(expr.args[1])
            if expr.op is Op.REACH:
                return self._counted(expr.with_args(source, body), inner.steps_a_pass, 1, expr.span)
            return expr.with_args(self._counted(source, inner.steps_a_pass, 1, expr.span), body)
        expr, traits = expr.map(self.value), expr.op.traits
        if self.in_loop and traits.size is Size.READS_LIST:
            expr = expr.map(
                lambda arg: self._counted(arg, 1, traits.items_a_step, expr.span) if _longest(arg) > _LONG_LIST else arg
            )
        if self.in_loop and traits.size is Size.BUILDS_LIST and _longest(expr) > _LONG_LIST:
            return self._counted(expr, 1, traits.items_a_step, expr.span)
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
                statement, condition=condition, body=(Charge(number(inner.steps_a_pass), span=statement.span), *body)
            )
        if isinstance(statement, For):
            if self._affords(_most_in_block((statement,))):
                _meter_memos_in((expr for each in walk((statement,)) for expr in each.expressions()), self.what)
                return statement
            source, body = statement.source, inner.block(statement.body)
            source = source.map(self.value) if source.op is Op.RANGE else self.value(source)
            return evolve(statement, source=self._counted(source, inner.steps_a_pass, 1, statement.span), body=body)
        return statement.with_expressions(self.value).with_blocks(self.block)
