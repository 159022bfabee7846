"""A memoised value: a dictionary that fills itself, and empties itself before it grows large."""

from __future__ import annotations

import ast
from collections.abc import Callable

from rulesrun_dsl.model.expressions import Const, Memoised
from rulesrun_dsl.model.values import Value, as_items
from rulesrun_interpreter.backend.python import nodes
from rulesrun_interpreter.backend.python.values import value
from rulesrun_interpreter.backend.python.writer import Writer
from rulesrun_interpreter.passes.inputs import are_few
from rulesrun_interpreter.runtime.backend import Function
from rulesrun_interpreter.runtime.layout import Slots

_MOST_ITEMS = 100_000


class Answers:
    """`known` has the inputs that are constants, by position. They are left out of the key."""

    def __init__(self, work_out: Callable[[], Function], several: bool, known: dict[int, Value]) -> None:
        self.answers: dict[Value, Value] = {}
        self._work_out, self._several, self._known, self._items = work_out, several, known, 0
        self._function: Function | None = None

    def __call__(self, slots: Slots, key: Value) -> Value:
        """Work out an answer that is not there. The slots are needed only to count steps."""
        function = self._function = self._function or self._work_out()
        inputs = as_items(key) if self._several else (key,)
        for position, value_there in self._known.items():
            inputs = (*inputs[:position], value_there, *inputs[position:])
        result: Value = function(slots, *inputs)
        self._items += 10 + (len(result) if isinstance(result, tuple) else 0)
        if self._items > _MOST_ITEMS:
            self.answers.clear()
            self._items = 0
        self.answers[key] = result
        return result


def write_memoised(out: Writer, expr: Memoised) -> ast.expr:
    memo, module, result = expr.memo, out.module, out.temporary()
    function = module.function(
        ("work out", memo), ["s", *memo.inputs], lambda inner: inner.write("return _0", value(inner, memo.body))
    )
    # Only a memo with few inputs is split up, so that its parts together stay small.
    is_split = are_few(memo.inputs) and not all(arg.is_const for arg in expr.args)
    known = {at: arg.value for at, arg in enumerate(expr.args) if isinstance(arg, Const) and is_split}
    inputs = [value(out, arg) for at, arg in enumerate(expr.args) if at not in known]
    filler = module.shared(
        (memo, *known.items()), lambda: Answers(lambda: module.finished(function), len(inputs) > 1, known)
    )
    assert isinstance(filler, ast.Name)
    answers = out.constant(module.namespace[filler.id].answers)
    key = inputs[0] if len(inputs) == 1 else nodes.tuple_of(inputs)
    out.write("try: _0 = _1[_2]\nexcept _3: _0 = _4(s, _2)", result, answers, key, out.constant(KeyError), filler)
    return result
