"""A remembered value: a dictionary that fills itself, and empties itself before it grows large."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from rulesrun_dsl.expressions import Expr
from rulesrun_interpreter.backend import nodes
from rulesrun_interpreter.backend.values import value, writes
from rulesrun_interpreter.backend.writer import Writer

_MOST_ITEMS = 100_000


class Memo:
    def __init__(self, work_out: Callable[[], Callable[..., Any]], several: bool) -> None:
        self.answers: dict[Any, Any] = {}
        self._work_out, self._several, self._items = work_out, several, 0
        self._function: Callable[..., Any] | None = None

    def __call__(self, slots: list[Any], key: Any) -> Any:
        """Work out an answer that is not there. The slots are needed only to count steps."""
        function = self._function = self._function or self._work_out()
        result = function(slots, *key) if self._several else function(slots, key)
        self._items += 10 + (len(result) if type(result) is tuple else 0)
        if self._items > _MOST_ITEMS:
            self.answers.clear()
            self._items = 0
        self.answers[key] = result
        return result


@writes("remembered", "remembered or failed")
def _remembered(out: Writer, expr: Expr) -> ast.expr:
    table, module, result = expr.data, out.module, out.temporary()
    function = module.function(
        ("work out", table), ["s", *table.inputs], lambda inner: inner.write("return _0", value(inner, table.body))
    )
    memo = module.shared(table, lambda: Memo(lambda: module.finished(function), len(table.inputs) > 1))
    assert isinstance(memo, ast.Name)
    answers = out.constant(module.namespace[memo.id].answers)
    inputs = [value(out, arg) for arg in expr.args]
    key = inputs[0] if len(inputs) == 1 else nodes.tuple_of(inputs)
    out.write("try: _0 = _1[_2]\nexcept _3: _0 = _4(s, _2)", result, answers, key, out.constant(KeyError), memo)
    return result
