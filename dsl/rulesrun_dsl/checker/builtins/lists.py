"""Lists, and what can be asked of the items of a list, a bag or a query."""

from __future__ import annotations

from functools import reduce
from typing import Literal

from attrs import evolve

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins.bags import count_among
from rulesrun_dsl.checker.builtins.definition import builtin
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_list, as_number, convert, in_64_bits, mismatch, without_repeats
from rulesrun_dsl.model.builders.numbers import extreme
from rulesrun_dsl.model.builders.queries import where, with_yield, yielding
from rulesrun_dsl.model.builders.seating import round_the_table
from rulesrun_dsl.model.builders.stores import size_of
from rulesrun_dsl.model.expressions import (
    YES,
    Collect,
    Collector,
    Expr,
    Loop,
    Pool,
    Random,
    Var,
    ZoneRead,
    list_type,
    local,
)
from rulesrun_dsl.model.folding import make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.source import Span


def clauses_of(items: Expr) -> tuple[Expr, t.List]:
    """The loop that yields the items, so that nothing needs to build the list."""
    items = as_list(items)
    type = list_type(items)
    inner = items.args[0] if items.op is Op.BOUNDED else items
    if isinstance(inner, Collect):
        return inner.clause, list_type(inner)
    var = Var("item", type.item)
    return Loop(var, items, yielding(local(var, items.span))), type


def _is_query(items: Expr) -> bool:
    return (items.args[0] if items.op is Op.BOUNDED else items).op is Op.COLLECT and isinstance(items.type, t.List)


def _zone_in(bag: Expr) -> Expr:
    return next(each for each in bag.walk() if isinstance(each, ZoneRead))


def _items(scope: Scope, node: s.Node) -> tuple[Expr, t.List]:
    items = as_list(scope.value(node))
    return items, list_type(items)


def _numbers(items: Expr, node: s.Node) -> tuple[Expr, t.Number, int]:
    clause, type = clauses_of(items)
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
    if isinstance(items, Pool):
        # Several zones are counted one by one, since each count is public where the pieces may not be.
        sizes = with_yield(items.bags.args[0], lambda bag: yielding(size_of(_zone_in(bag), span)))
        return Collect(Collector.SUM, sizes, t.Number(0, items.zone.family.total), span)
    if _is_query(items):
        clause, type = clauses_of(items)
        return Collect(Collector.COUNT, clause, t.Number(0, type.longest), span)
    return size_of(items, span)


@builtin("sum(numbers)", "sum(bags)")
def _sum(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The total of a list or query of numbers; 0 if there are none. Of bags, one bag with all their pieces."""
    items = scope.value(node)
    if isinstance(items.type, t.List) and isinstance(items.type.item, t.Bag):
        return make(Op.BAG_SUM, [items], items.type.item, span)
    clause, item, longest = _numbers(items, node)
    return in_64_bits(
        Collect(Collector.SUM, clause, t.Number(min(0, item.low * longest), max(0, item.high * longest)), span)
    )


def _extreme(collector: Collector, scope: Scope, span: Span, nodes: tuple[s.Node, ...]) -> Expr:
    if len(nodes) > 1:
        op: Literal[Op.SMALLER, Op.LARGER] = Op.SMALLER if collector is Collector.MIN else Op.LARGER
        return reduce(lambda left, right: extreme(op, left, right, span), map(scope.value, nodes))
    clause, item, _ = _numbers(scope.value(nodes[0]), nodes[0])
    return Collect(collector, clause, t.Maybe(item), span)


@builtin("min(numbers)", "min(a, b, ...)")
def _min(scope: Scope, span: Span, *nodes: s.Node) -> Expr:
    """The smallest of the numbers; none if there are none."""
    return _extreme(Collector.MIN, scope, span, nodes)


@builtin("max(numbers)", "max(a, b, ...)")
def _max(scope: Scope, span: Span, *nodes: s.Node) -> Expr:
    """The largest of the numbers; none if there are none."""
    return _extreme(Collector.MAX, scope, span, nodes)


@builtin("any(items)")
def _any(scope: Scope, span: Span, node: s.Node) -> Expr:
    """Whether any of a list of yes/no values is yes; of other items, whether there are any."""
    clause, type = clauses_of(scope.value(node))
    if type.item is t.TRUTH:
        return Collect(Collector.ANY, with_yield(clause, lambda value: where(value, yielding(YES))), t.TRUTH, span)
    return Collect(Collector.ANY, with_yield(clause, lambda _: yielding(YES)), t.TRUTH, span)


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
    failing = with_yield(clause, lambda value: where(make(Op.NOT, [value], t.TRUTH, value.span), yielding(YES)))
    return make(Op.NOT, [Collect(Collector.ANY, failing, t.TRUTH, span)], t.TRUTH, span)


@builtin("first(items)")
def _first(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The first item, or none."""
    items, type = _items(scope, node)
    if _is_query(items):
        return Collect(Collector.FIRST, clauses_of(items)[0], t.maybe(type.item), span)
    return make(Op.FIRST, [items], t.maybe(type.item), span)


@builtin("last(items)")
def _last(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The last item, or none."""
    items, type = _items(scope, node)
    return make(Op.LAST, [items], t.maybe(type.item), span)


@builtin("top(pile)")
def _top(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The top piece of a pile, or none."""
    pile = scope.value(node)
    if not isinstance(pile, ZoneRead) or not pile.zone.is_pile:
        raise mismatch(pile, "a pile", node.span)
    return make(Op.FIRST, [pile], t.Maybe(pile.zone.holds), span)


@builtin("sole(items)")
def _sole(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The item, if there is exactly one; otherwise none."""
    items, type = _items(scope, node)
    return make(Op.SOLE, [items], t.maybe(type.item), span)


@builtin("distinct(items)")
def _distinct(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The items with each repeat left out."""
    return without_repeats(_items(scope, node)[0])


@builtin("reversed(items)")
def _reversed(scope: Scope, span: Span, node: s.Node) -> Expr:
    """The items from last to first."""
    items, type = _items(scope, node)
    return make(Op.REVERSED, [items], type, span)


@builtin("position(item, items)")
def _position(scope: Scope, span: Span, item: s.Node, node: s.Node) -> Expr:
    """Where the item first stands in a list, counting from 1; none if it is not there."""
    items, type = _items(scope, node)
    wanted = convert(scope.value(item, type.item), t.maybe(type.item), item.span)
    return make(Op.POSITION, [wanted, items], t.Maybe(t.Number(1, max(1, type.longest))), span)


@builtin("random(items)")
def _random(scope: Scope, span: Span, node: s.Node) -> Expr:
    """One of the items, each as likely as the next. Everybody is told which."""
    items, type = _items(scope, node)
    if type.item is t.NO_ITEM:
        raise mistake("there is nothing here to pick from", node.span)
    return Random(type.item, items, type.item, span)


@builtin("clockwise(player)")
def _clockwise(scope: Scope, span: Span, node: s.Node) -> Expr:
    """Every player in seat order, starting with this one."""
    return round_the_table(scope.typed(node, scope.context.player), 0, span)


def joined(first: Expr, second: Expr, span: Span) -> Expr:
    a, b = list_type(first), list_type(second)
    type = t.join(a, b)
    if not isinstance(type, t.List):
        raise mismatch(second, t.describe(a))
    type = evolve(type, longest=a.longest + b.longest, distinct=False, exact=False)
    return make(Op.CONCAT, [convert(first, type), convert(second, type)], type, span)
