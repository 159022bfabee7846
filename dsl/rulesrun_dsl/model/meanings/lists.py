"""What the operations on lists do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model.expressions import Expr
from rulesrun_dsl.model.values import Items, Value


def ranked(_: Expr, rows: tuple[tuple[int, ...], ...]) -> Items:
    return tuple(row[-1] for row in sorted(rows, key=lambda row: row[:-1]))


def best(_: Expr, rows: tuple[tuple[int, ...], ...]) -> Items:
    least = min((row[:-1] for row in rows), default=())
    return tuple(row[-1] for row in rows if row[:-1] == least)


def without(_: Expr, items: Items, unwanted: Items) -> Items:
    dropping, kept = Counter(unwanted), []
    for item in items:
        if dropping[item]:
            dropping[item] -= 1
        else:
            kept.append(item)
    return tuple(kept)


def item(expr: Expr, items: Items, position: int) -> Value:
    if not 1 <= position <= len(items):
        raise mistake(f"this asks for item {position} of a list of {len(items)}", expr.span, "items count from 1")
    return items[position - 1]


def bounded(expr: Expr, items: Sequence[Value]) -> Items:
    if items[limits.LIST_LENGTH :]:
        raise mistake(f"this list is longer than the limit of {limits.LIST_LENGTH:,} items", expr.span)
    return tuple(items)


def bounded_throughout(expr: Expr, items: Items | None) -> Items | None:
    level, total = [items] if items else [], 0
    while level:
        if (total := total + sum(map(len, level))) > limits.LIST_ITEMS:
            raise mistake(f"with the lists in it, this list passes the limit of {limits.LIST_ITEMS:,} items", expr.span)
        level = [item for each in level for item in each if isinstance(item, tuple)]
    return items
