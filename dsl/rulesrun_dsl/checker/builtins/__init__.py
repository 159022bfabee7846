"""The built-in functions. Each keeps its name, types and documentation together."""

from __future__ import annotations

from collections.abc import Mapping

from rulesrun_dsl.checker.builtins import bags, boards, directions, joins, lists, numbers, shapes
from rulesrun_dsl.checker.builtins.definition import Builtin

BUILTINS: Mapping[str, Builtin] = {
    each.name: each
    for module in (numbers, bags, boards, directions, joins, lists, shapes)
    for each in vars(module).values()
    if isinstance(each, Builtin)
}
