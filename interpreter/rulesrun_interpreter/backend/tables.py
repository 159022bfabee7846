"""A remembered value: a dictionary that fills itself, and empties itself before it grows large."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from rulesrun_dsl.expressions import Expr
from rulesrun_interpreter.backend import nodes
from rulesrun_interpreter.backend.nodes import expression as py
from rulesrun_interpreter.backend.values import value, writes
from rulesrun_interpreter.backend.writer import SLOTS, Writer
from rulesrun_interpreter.passes.metering import counts_steps

_MOST_ITEMS = 100_000


class Memo(dict[Any, Any]):
    def __init__(self, work_out: Callable[[], Callable[..., Any]], several: bool) -> None:
        self._work_out, self._several, self._items = work_out, several, 0
        self._function: Callable[..., Any] | None = None

    def __missing__(self, key: Any) -> Any:
        return self.fill(None, key)

    def fill(self, slots: list[Any] | None, key: Any) -> Any:
        """The slots are needed only to count steps."""
        function = self._function = self._function or self._work_out()
        result = function(slots, *key) if self._several else function(slots, key)
        self._items += 10 + (len(result) if type(result) is tuple else 0)
        if self._items > _MOST_ITEMS:
            self.clear()
            self._items = 0
        self[key] = result
        return result


@writes("remembered", "remembered or failed")
def _remembered(out: Writer, expr: Expr) -> ast.expr:
    table, module = expr.data, out.module
    function = module.function(
        ("work out", table), ["s", *table.inputs], lambda inner: inner.write("return _0", value(inner, table.body))
    )
    memo = module.shared(table, lambda: Memo(lambda: module.finished(function), len(table.inputs) > 1))
    inputs = [value(out, arg) for arg in expr.args]
    key = inputs[0] if len(inputs) == 1 else nodes.tuple_of(inputs)
    if not counts_steps(table.body):
        return py("_0[_1]", memo, key)
    first, again = out.twice(key)
    return py("_0[_2] if _1 in _0 else _0.fill(_3, _2)", memo, first, again, SLOTS)
