"""Lists, and what can be asked of the items of a list, a bag or a query."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import reduce
from typing import Any

from attrs import evolve

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins.bags import count_among, size_of
from rulesrun_dsl.checker.builtins.numbers import extreme
from rulesrun_dsl.checker.builtins.registry import builtin
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import (
    as_list,
    as_number,
    collect,
    convert,
    in_64_bits,
    is_zone,
    list_type,
    loop,
    mismatch,
    where,
    without_repeats,
    yielding,
)
from rulesrun_dsl.model.evaluator import make, operation
from rulesrun_dsl.model.expressions import YES, Expr, Var, local
from rulesrun_dsl.source import Span

Items = tuple[Any, ...]

operation("list")(lambda _, *items: items)
operation("length")(lambda _, items: len(items))
operation("first")(lambda _, items: items[0] if items else None)
operation("last")(lambda _, items: items[-1] if items else None)
operation("sole")(lambda _, items: items[0] if len(items) == 1 else None)
operation("member")(lambda _, item, items: item in items)
operation("position")(lambda _, item, items: items.index(item) + 1 if item in items else None)
operation("concat")(lambda _, first, second: first + second)
operation("distinct")(lambda _, items: tuple(dict.fromkeys(items)))
operation("reversed")(lambda _, items: items[::-1])
operation("present_ones")(lambda _, value: () if value is None else (value,))
# These two take rows of keys that end with the item; the smaller key is the better.
operation("ranked")(lambda _, rows: tuple(row[-1] for row in sorted(rows, key=lambda row: row[:-1])))


@operation("best")
def _best(_: Expr, rows: Items) -> Items:
    best = min((row[:-1] for row in rows), default=())
    return tuple(row[-1] for row in rows if row[:-1] == best)


@operation("without")
def _without(_: Expr, items: Items, unwanted: Items) -> Items:
    dropping, kept = Counter(unwanted), []
    for item in items:
        if dropping[item]:
            dropping[item] -= 1
        else:
            kept.append(item)
    return tuple(kept)


@operation("item", may_fail=True)
def _item(expr: Expr, items: Items, position: int) -> Any:
    if not 1 <= position <= len(items):
        raise mistake(f"this asks for item {position} of a list of {len(items)}", expr.span, "items count from 1")
    return items[position - 1]


@operation("bounded", may_fail=True)
def _bounded(expr: Expr, items: Any) -> Items:
    if items[limits.LIST_LENGTH :]:
        raise mistake(f"this list is longer than the limit of {limits.LIST_LENGTH:,} items", expr.span)
    return tuple(items)


@operation("bounded throughout", may_fail=True)
def _bounded_throughout(expr: Expr, items: Items | None) -> Items | None:
    level, total = [items] if items else [], 0
    while level:
        if (total := total + sum(map(len, level))) > limits.LIST_ITEMS:
            raise mistake(f"with the lists in it, this list passes the limit of {limits.LIST_ITEMS:,} items", expr.span)
        level = [item for each in level for item in each if type(item) is tuple]
    return items


operation("range", may_fail=True)(lambda expr, low, high: _bounded(expr, range(low, high + 1)))


def clauses_of(items: Expr) -> tuple[Expr, t.List]:
    """The loop that yields the items, so that nothing needs to build the list."""
    items = as_list(items)
    type = list_type(items)
    inner = items.args[0] if items.op == "bounded" else items
    if inner.op == "collect":
        return inner.args[0], list_type(inner)
    var = Var("item", type.item)
    return loop(var, items, yielding(local(var, items.span))), type


def with_yield(clause: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """The loop with its `yield` put through a change: from the value yielded to a new last clause."""
    if clause.op == "yield":
        return change(clause.args[0])
    if clause.op == "each":
        return clause.map(lambda each: with_yield(each, change))
    return clause.with_args(clause.args[0], with_yield(clause.args[1], change))


def _is_query(items: Expr) -> bool:
    return (items.args[0] if items.op == "bounded" else items).op == "collect" and isinstance(items.type, t.List)


def _zone_in(bag: Expr) -> Expr:
    return next(each for each in bag.walk() if is_zone(each))


def _items(scope: Scope, node: s.Node) -> tuple[Expr, t.List]:
    items = as_list(scope.value(node))
    return items, list_type(items)


def _numbers(scope: Scope, node: s.Node) -> tuple[Expr, t.Number, int]:
    clause, type = clauses_of(scope.value(node))
    item = t.definite(type.item)
    if not isinstance(item, t.Number) and item is not t.NO_ITEM:
        raise mistake(f"this gives {t.describe(type)}, where numbers are needed", node.span)
    if item is t.NO_ITEM:
        return clause, t.Number(0, 0), 0
    assert isinstance(item, t.Number)
    return with_yield(clause, lambda value: yielding(as_number(value)[0])), item, type.longest


@builtin("count(items)", "count(pieces, which)")
def _count(scope: Scope, span: Span, node: s.Node, which: s.Node | None = None) -> Expr:
    """How many items a list, bag, zone or query has. With `which`, a piece type, a piece or a bag, only those count."""
    if which is not None:
        return count_among(scope, span, node, which)
    items = scope.value(node)
    if items.op == "bag_sum" and items.data:
        # Several zones are counted one by one, since each count is public where the pieces may not be.
        sizes = with_yield(items.args[0].args[0], lambda bag: yielding(size_of(_zone_in(bag), span)))
        return collect("sum", sizes, t.Number(0, items.data.family.total), span)
    if _is_query(items):
        clause, type = clauses_of(items)
        return collect("count", clause, t.Number(0, type.longest), span)
    return size_of(items, span)


@builtin("sum(numbers)")
def _sum(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The total of a list or query of numbers; 0 if there are none."""
    clause, item, longest = _numbers(scope, node)
    return in_64_bits(collect("sum", clause, t.Number(min(0, item.low * longest), max(0, item.high * longest)), span))


def _extreme(word: str, scope: Scope, span: Span, nodes: tuple[s.Node, ...]) -> Expr:
    if len(nodes) > 1:
        return reduce(lambda left, right: extreme(word, left, right, span), map(scope.value, nodes))
    clause, item, _ = _numbers(scope, nodes[0])
    return collect(word, clause, t.Maybe(item), span)


@builtin("min(numbers)", "min(a, b, ...)")
def _min(scope: Scope, span: Span, *nodes: s.Node) -> Expr:
    """The smallest of the numbers; none if there are none."""
    return _extreme("min", scope, span, nodes)


@builtin("max(numbers)", "max(a, b, ...)")
def _max(scope: Scope, span: Span, *nodes: s.Node) -> Expr:
    """The largest of the numbers; none if there are none."""
    return _extreme("max", scope, span, nodes)


@builtin("any(items)")
def _any(scope: Scope, span: Span, node: s.Node) -> Expr:
    """Whether any of a list of yes/no values is yes; of other items, whether there are any."""
    clause, type = clauses_of(scope.value(node))
    if type.item is t.TRUTH:
        return collect("any", with_yield(clause, lambda value: where(value, yielding(YES))), t.TRUTH, span)
    return collect("any", with_yield(clause, lambda _: yielding(YES)), t.TRUTH, span)


@builtin("all(conditions)")
def _all(scope: Scope, span: Span, node: s.Node) -> Expr:
    """Whether every one of a list of yes/no values is yes, as it is when there are none."""
    clause, type = clauses_of(scope.value(node))
    if type.item not in (t.TRUTH, t.NO_ITEM):
        raise mistake(
            f"this gives {t.describe(type)}, where yes or no is needed for each",
            node.span,
            "write `all(CONDITION for x in LIST)`",
        )
    failing = with_yield(clause, lambda value: where(make("not", [value], t.TRUTH, value.span), yielding(YES)))
    return make("not", [collect("any", failing, t.TRUTH, span)], t.TRUTH, span)


@builtin("first(items)")
def _first(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The first item, or none."""
    items, type = _items(scope, node)
    if _is_query(items):
        return collect("first", clauses_of(items)[0], t.maybe(type.item), span)
    return make("first", [items], t.maybe(type.item), span)


@builtin("last(items)")
def _last(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The last item, or none."""
    items, type = _items(scope, node)
    return make("last", [items], t.maybe(type.item), span)


@builtin("top(pile)")
def _top(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The top piece of a pile, or none."""
    pile = scope.value(node)
    if not is_zone(pile) or pile.data.kind != "pile":
        raise mismatch(pile, "a pile", node.span)
    return make("first", [pile], t.Maybe(pile.data.holds), span)


@builtin("sole(items)")
def _sole(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The item, if there is exactly one; otherwise none."""
    items, type = _items(scope, node)
    return make("sole", [items], t.maybe(type.item), span)


@builtin("distinct(items)")
def _distinct(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The items with each repeat left out."""
    return without_repeats(_items(scope, node)[0])


@builtin("reversed(items)")
def _reversed(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The items from last to first."""
    items, type = _items(scope, node)
    return make("reversed", [items], type, span)


@builtin("position(item, items)")
def _position(scope: Scope, span: Span, item: s.Node, node: s.Node) -> Expr:
    """Where the item first stands in a list, counting from 1; none if it is not there."""
    items, type = _items(scope, node)
    wanted = convert(scope.value(item, type.item), t.maybe(type.item), item.span)
    return make("position", [wanted, items], t.Maybe(t.Number(1, max(1, type.longest))), span)


@builtin("random(items)")
def _random(scope: Scope, span: Span, node: s.Node) -> Expr:
    """One of the items, each as likely as the next. Everybody is told which."""
    items, type = _items(scope, node)
    if type.item is t.NO_ITEM:
        raise mistake("there is nothing here to pick from", node.span)
    return Expr("random", (items,), type.item, span, type.item)


@builtin("clockwise(player)")
def _clockwise(scope: Scope, span: Span, node: s.Node) -> Expr:
    """Every player in seat order, starting with this one."""
    return round_the_table(scope.typed(node, scope.world.player), 0, span)


def round_the_table(player: Expr, skipped: int, span: Span) -> Expr:
    seats = len(t.values_of(player.type) or ())
    table = tuple(tuple((seat + step) % seats for step in range(skipped, seats)) for seat in range(seats))
    return make("lookup", [player], t.List(player.type, seats - skipped, True), span, table)


def joined(first: Expr, second: Expr, span: Span) -> Expr:
    a, b = list_type(first), list_type(second)
    type = t.join(a, b)
    if not isinstance(type, t.List):
        raise mismatch(second, t.describe(a))
    type = evolve(type, longest=a.longest + b.longest, distinct=False, exact=False)
    return make("concat", [convert(first, type), convert(second, type)], type, span)
