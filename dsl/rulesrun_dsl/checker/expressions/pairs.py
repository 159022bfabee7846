"""`(a, b)`, and the parts of a pair."""

from __future__ import annotations

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.types import pair_type
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.english import listed
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import present, stored
from rulesrun_dsl.model.builders.pairs import pair, part, part_names
from rulesrun_dsl.model.expressions import Expr


def check_pair(scope: Scope, node: s.Pair, want: t.Type | None) -> Expr:
    want = want and t.definite(want.item if isinstance(want, t.List) else want)
    wanted = dict(enumerate(t.parts_of(want)))
    values = [_part(scope, each, wanted.get(at)) for at, each in enumerate(node.parts)]
    return pair(pair_type(node, [each.type for each in values]), values[0], values[1], node.span)


def _part(scope: Scope, node: s.Node, want: t.Type | None) -> Expr:
    value = present(scope.value(node, want), node.span)
    if isinstance(value.type, t.Number) and want:
        is_place = isinstance(want, t.Named) and want.domain.is_numbered
        has_no_range = isinstance(want, t.Number) and t.values_of(value.type) is None
        if is_place or has_no_range:
            return stored(value, want, node.span)
    return value


def part_called(whole: Expr, node: s.Field) -> Expr:
    names, name = part_names(whole.type), node.name
    if name.text not in names:
        hint = f"it has {listed(names, 'and')}"
        raise mistake(f"{t.describe(whole.type)} has nothing called `{name.text}`", name.span, hint)
    return part(whole, names[name.text], node.span)
