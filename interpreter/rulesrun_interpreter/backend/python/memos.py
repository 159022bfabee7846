"""A remembered value: a dictionary that fills itself, and empties itself before it grows large."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from rulesrun_dsl.model.expressions import Expr
from rulesrun_interpreter.backend.python import nodes
from rulesrun_interpreter.backend.python.values import value, writes
from rulesrun_interpreter.backend.python.writer import Writer
from rulesrun_interpreter.passes.inputs import are_few

_MOST_ITEMS = 100_000


class Memo:
    """`known` has the inputs that are constants, by position. They are left out of the key."""

    def __init__(self, work_out: Callable[[], Callable[..., Any]], several: bool, known: dict[int, Any]) -> None:
        self.answers: dict[Any, Any] = {}
        self._work_out, self._several, self._known, self._items = work_out, several, known, 0
        self._function: Callable[..., Any] | None = None

    def __call__(self, slots: list[Any], key: Any) -> Any:
        """Work out an answer that is not there. The slots are needed only to count steps."""
        function = self._function = self._function or self._work_out()
        inputs = key if self._several else (key,)
        for position, value_there in self._known.items():
            inputs = (*inputs[:position], value_there, *inputs[position:])
        result = function(slots, *inputs)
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
    # Only a table with few inputs is split up, so that its parts together stay small.
    is_split = are_few(table.inputs) and not all(arg.is_const for arg in expr.args)
    known = {at: arg.data for at, arg in enumerate(expr.args) if arg.is_const and is_split}
    inputs = [value(out, arg) for at, arg in enumerate(expr.args) if at not in known]
    memo = module.shared(
        (table, *known.items()), lambda: Memo(lambda: module.finished(function), len(inputs) > 1, known)
    )
    assert isinstance(memo, ast.Name)
    answers = out.constant(module.namespace[memo.id].answers)
    key = inputs[0] if len(inputs) == 1 else nodes.tuple_of(inputs)
    out.write("try: _0 = _1[_2]\nexcept _3: _0 = _4(s, _2)", result, answers, key, out.constant(KeyError), memo)
    return result
