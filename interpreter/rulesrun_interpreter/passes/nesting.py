"""Refuse loops that nest too deep for a back end to write."""

from __future__ import annotations

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model.expressions import Expr, Invoke, Loop, Reach, Recursion
from rulesrun_dsl.model.statements import Block, For, While
from rulesrun_dsl.source import Span
from rulesrun_interpreter.ir.unit import Unit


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
        for expr in statement.expressions():
            refuse_deep_value(expr, inside if isinstance(statement, While) else depth)
        for inner in statement.blocks():
            _refuse_deep_block(inner, inside)


def refuse_deep_value(expr: Expr, depth: int = 0, inside: tuple[Recursion, ...] = ()) -> None:
    if isinstance(expr, Invoke) and expr.function not in inside:
        refuse_deep_value(expr.function.original, 0, (*inside, expr.function))
    for position, arg in enumerate(expr.args):
        if arg.args:
            is_looped = position and isinstance(expr, Loop | Reach)
            refuse_deep_value(arg, _deeper(depth, expr.span) if is_looped else depth, inside)
