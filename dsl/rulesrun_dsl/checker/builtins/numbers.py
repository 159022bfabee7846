"""Numbers."""

from __future__ import annotations

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins.definition import builtin
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_number
from rulesrun_dsl.model.expressions import Expr
from rulesrun_dsl.model.folding import make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.source import Span


@builtin("abs(number)")
def _abs(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The number without its sign."""
    value, type = as_number(scope.value(node))
    return make(Op.ABS, [value], t.Number(0, max(abs(type.low), abs(type.high))), span)
