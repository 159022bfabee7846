"""Literals, operators and conditions."""

from __future__ import annotations

from attrs import evolve

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins.bags import as_filter, same_family
from rulesrun_dsl.checker.builtins.directions import opposite
from rulesrun_dsl.checker.builtins.lists import joined
from rulesrun_dsl.checker.expressions.zones import is_box, mentions_box
from rulesrun_dsl.checker.reporter import already_reported
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import is_none, negated
from rulesrun_dsl.model.builders.conversions import (
    as_bag,
    as_list,
    as_number,
    bounded,
    convert,
    either,
    in_64_bits,
    mismatch,
    present,
)
from rulesrun_dsl.model.builders.growing import toward
from rulesrun_dsl.model.builders.locals import shared, under
from rulesrun_dsl.model.builders.numbers import arithmetic, position_of
from rulesrun_dsl.model.builders.records import message
from rulesrun_dsl.model.domains import Shape
from rulesrun_dsl.model.expressions import (
    NO,
    NONE,
    YES,
    Around,
    Expr,
    OnBoard,
    ZoneRead,
    const,
    family_of,
    list_type,
    number,
)
from rulesrun_dsl.model.folding import folded, make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.statements import Let
from rulesrun_dsl.model.stores import growth_of
from rulesrun_dsl.source import Span


def check_number(scope: Scope, node: s.Number, want: t.Type | None) -> Expr:
    return number(node.value)


def check_literal(scope: Scope, node: s.Literal, want: t.Type | None) -> Expr:
    return {"yes": YES, "no": NO, "none": NONE}[node.word]


def check_message(scope: Scope, node: s.Message, want: t.Type | None) -> Expr:
    parts = [part if isinstance(part, str) else in_64_bits(scope.value(part)) for part in node.parts]
    return message(*parts, span=node.span)


def check_not(scope: Scope, node: s.Not, want: t.Type | None) -> Expr:
    return negated(scope.typed(node.operand, t.TRUTH), node.span)


def check_minus(scope: Scope, node: s.Minus, want: t.Type | None) -> Expr:
    return arithmetic("-", number(0), scope.value(node.operand), node.span)


def check_conditional(scope: Scope, node: s.Conditional, want: t.Type | None) -> Expr:
    condition = scope.typed(node.condition, t.TRUTH)
    # The other branch says which part of the box is meant.
    if want is None and is_box(scope, node.then):
        otherwise = scope.value(node.otherwise)
        return either(condition, scope.value(node.then, otherwise.type), otherwise, node.span)
    then = scope.value(node.then, want)
    otherwise = scope.value(node.otherwise, then.type if want is None and mentions_box(scope, node.otherwise) else want)
    return either(condition, then, otherwise, node.span)


def check_cases(scope: Scope, node: s.Cases, want: t.Type | None) -> Expr:
    row, rest = node.rows[0], s.Cases(node.rows[1:], span=node.span)
    if any(isinstance(each, s.Broken) for each in node.rows):
        raise already_reported()
    if isinstance(row, s.Case) and row.condition is None:
        if rest.rows:
            raise mistake("nothing can follow the `otherwise` row", rest.rows[0].span)
        return scope.value(row.value, want)
    if not rest.rows:
        raise mistake("a case table ends with a row for every other case", row.span, "add `VALUE otherwise` below")
    if isinstance(row, s.Let):
        lets: list[Let] = []
        inner = scope.binding(row.name, shared(scope.value(row.value), row.name.text, lets, row.span))
        return under(lets, inner.value(rest, want))
    assert isinstance(row, s.Case) and row.condition
    return either(scope.typed(row.condition, t.TRUTH), scope.value(row.value, want), scope.value(rest, want), row.span)


def check_list(scope: Scope, node: s.ListOf, want: t.Type | None) -> Expr:
    want = t.definite(want) if want else None
    wanted = want.item if isinstance(want, t.List | t.Bag) else None
    items = [scope.value(item, wanted) for item in node.items]
    if len(items) > limits.LIST_LENGTH:
        raise mistake(f"this list is longer than the limit of {limits.LIST_LENGTH:,} items", node.span)
    type: t.Type = t.NO_ITEM
    for item in items:
        wider = t.join(type, item.type)
        if wider is None:
            raise mismatch(item, f"{t.describe(type)}, like the items before it,")
        type = wider
    are_bags = isinstance(want, t.List) and isinstance(t.definite(want.item), t.Bag)
    if not are_bags and any(isinstance(item, s.Binary) and item.operator == "of" for item in node.items):
        bag = t.definite(type)
        return make(Op.BAG_SUM, [make(Op.LIST, [convert(item, bag) for item in items], t.List(bag))], bag, node.span)
    if not items:
        return const(t.List(t.NO_ITEM), ())
    gathered = isinstance(type, t.Bag) and all(isinstance(item, ZoneRead) for item in items)
    result = t.List(type, len(items), len(items) == 1, gathered=gathered)
    return make(Op.LIST, [convert(item, type) for item in items], result, node.span)


def marked_as_gathered(items: Expr, query: s.Query) -> Expr:
    """A query that makes bags, as against one that only picks among those of a list."""
    type, picks = list_type(items), isinstance(query.element, s.Name) or not isinstance(query.clauses[0], s.ForClause)
    return items.retyped(evolve(type, gathered=True)) if isinstance(type.item, t.Bag) and not picks else items


def check_binary(scope: Scope, node: s.Binary, want: t.Type | None) -> Expr:
    operator, span = node.operator, node.span
    if operator == "and":
        return make(Op.AND, [scope.typed(node.left, t.TRUTH), scope.typed(node.right, t.TRUTH)], t.TRUTH, span)
    if operator == "or":
        return _or(scope, node)
    if operator == "of":
        # NO_ITEM fits every thing, so a face is meant here rather than a zone of the same name.
        times, bag = scope.typed(node.left, t.NUMBER), as_bag(scope.value(node.right, want or t.NO_ITEM), want)
        return make(Op.TIMES_SINGLE if bag.op is Op.SINGLE else Op.TIMES, [times, bag], bag.type, span)
    if operator in ("in", "not in"):
        found = _contains(scope, node)
        return found if operator == "in" else negated(found, span)
    left = scope.value(node.left)
    right = scope.value(
        node.right, None if operator in "+-" and isinstance(t.definite(left.type), t.Named) else left.type
    )
    if operator in ("==", "!="):
        return equality(operator, left, right, span)
    if operator in ("<", "<=", ">", ">="):
        left, right = present(left), present(right)
        left, right = _numbered(left, right), _numbered(right, left)
        if t.parts_of(left.type) and (pairs := t.join(left.type, right.type)):
            left, right = convert(left, pairs), convert(right, pairs)
        if not (isinstance(left.type, t.Named) and left.type == right.type):
            left, right = as_number(left)[0], as_number(right)[0]
        return make(
            Op.AT_MOST if "=" in operator else Op.LESS,
            [left, right] if "<" in operator else [right, left],
            t.TRUTH,
            span,
        )
    if operator == "within":
        left, right = as_bag(left, right.type), as_bag(right, left.type)
        same_family(left, right)
        return make(Op.WITHIN, [left, right], t.TRUTH, span)
    if operator == "reduced by":
        return _reduced(left, right, span)
    if operator == "..":
        (low, a), (high, b) = (as_number(in_64_bits(as_number(end)[0])) for end in (left, right))
        return make(
            Op.RANGE, [low, high], t.List(t.Number(a.low, max(a.low, b.high)), max(0, b.high - a.low + 1), True), span
        )
    return combined(operator, left, right, span)


def _or(scope: Scope, node: s.Binary) -> Expr:
    """Of two conditions; or a value that may be none, and its default."""
    left, span = scope.value(node.left, t.TRUTH), node.span
    if t.definite(left.type) is not t.TRUTH and _may_be_none(scope, node.left, left):
        default = scope.value(node.right, None if left.type is t.NONE else t.definite(left.type))
        if t.definite(default.type) is not t.TRUTH:
            if left.type is t.NONE:
                return default
            lets = list[Let]()
            left = shared(left, "value", lets, span)
            return under(lets, either(negated(is_none(left)), present(left), default, span))
    left = scope.settled(convert(left, t.TRUTH, node.left.span))
    return make(Op.OR, [left, scope.typed(node.right, t.TRUTH)], t.TRUTH, span)


def _may_be_none(scope: Scope, node: s.Node, value: Expr) -> bool:
    """What is known already may be none under other options. But `red or blue` is a slip for a list."""
    if isinstance(value.type, t.Maybe) or value.type is t.NONE:
        return True
    if isinstance(node, s.Name):
        rules = scope.context.rules
        return value.is_const and node.text in {*scope.locals, *rules.terms, *rules.options}
    return value.is_const and isinstance(node, s.Call | s.Field | s.Index | s.Conditional | s.Binary)


def _reduced(left: Expr, right: Expr, span: Span) -> Expr:
    """Subtraction that stops at nothing."""
    if isinstance(t.definite(left.type), t.Number):
        lets = list[Let]()
        rest = shared(arithmetic("-", left, right, span), "rest", lets, span)
        return under(lets, either(make(Op.LESS, [rest, number(0)], t.TRUTH, span), number(0), rest, span))
    left, right = as_bag(left, right.type), as_bag(right, left.type)
    same_family(left, right)
    return make(Op.LACKING, [left, right], left.type, span)


def _numbered(value: Expr, other: Expr) -> Expr:
    """Beside a number, a numbered place stands for its number."""
    if isinstance(value.type, t.Named) and value.type.domain.is_numbered and isinstance(other.type, t.Number):
        return arithmetic("+", position_of(value), number(1), value.span)
    return value


def equality(operator: str, left: Expr, right: Expr, span: Span) -> Expr:
    if t.NONE in (left.type, right.type):
        other = right if left.type is t.NONE else left
        absent = is_none(other, span)
        return absent if operator == "==" else negated(absent, span)
    if isinstance(t.definite(left.type), t.Named) and isinstance(right.type, t.Number):
        right = convert(right, left.type)
    type = t.join(left.type, right.type)
    if type is None:
        raise mistake(
            f"this compares {t.describe(left.type)} with {t.describe(right.type)}", span, "they are never equal"
        )
    return make(
        Op.EQUAL if operator == "==" else Op.UNEQUAL, [convert(left, type), convert(right, type)], t.TRUTH, span
    )


def _contains(scope: Scope, node: s.Binary) -> Expr:
    span = node.span
    if isinstance(node.right, s.Name) and isinstance(scope.context.rules.components.get(node.right.text), s.Piece):
        mask = as_filter(scope, node.right)
        piece = convert(scope.value(node.left, mask.type), t.Piece(tuple(family_of(mask).types)))
        return make(Op.HAS, [mask, piece], t.TRUTH, span)
    items = scope.value(node.right)
    held = t.definite(items.type)
    item = scope.value(node.left, held.item if isinstance(held, t.Bag | t.List) else held)
    if isinstance(held, t.Bag):
        if isinstance(t.definite(item.type), t.Bag | t.List):
            raise mistake("`in` looks for one piece", node.left.span, "for several, write `within`")
        if isinstance(item.type, t.Maybe) and t.pieces_in(item.type):
            lets = list[Let]()
            item = shared(item, "piece", lets, span)
            same_family(items, item)
            there = negated(is_none(item), span)
            return under(
                lets, make(Op.AND, [there, make(Op.HAS, [present(items), present(item)], t.TRUTH, span)], t.TRUTH, span)
            )
        piece = convert(item, t.Piece(tuple(held.family.types))) if t.pieces_in(item.type) else convert(item, held.item)
        return make(Op.HAS, [present(items), piece], t.TRUTH, span)
    if items.op is Op.RANGE:
        lets = list[Let]()
        value = shared(as_number(item)[0], "number", lets, span)
        ends = [make(Op.AT_MOST, pair, t.TRUTH, span) for pair in ([items.args[0], value], [value, items.args[1]])]
        return under(lets, make(Op.AND, ends, t.TRUTH, span))
    items = as_list(items)
    type = t.join(list_type(items).item, item.type)
    if type is None:
        raise mismatch(item, t.describe(list_type(items).item))
    return make(Op.MEMBER, [convert(item, type), convert(items, t.List(type))], t.TRUTH, span)


def combined(operator: str, left: Expr, right: Expr, span: Span) -> Expr:
    """`+ - * / %` on whatever they apply to."""
    left = present(left)
    type = left.type
    if operator == "*" and (t.pieces_in(type) or t.pieces_in(right.type)):
        raise mistake("pieces are not multiplied", span, "a quantity is written `3 of coin`")
    if operator not in "+-" or isinstance(type, t.Number):
        return arithmetic(operator, left, right, span)
    if isinstance(type, t.Named):
        return _stepped(operator, left, type, present(right), span)
    if isinstance(type, t.Bag | t.Piece) or (
        isinstance(type, t.List) and isinstance(right.type, t.Bag) and not isinstance(type.item, t.Bag)
    ):
        left, right = as_bag(left, right.type), as_bag(right, type)
        same_family(left, right)
        bag = t.join(left.type, right.type) or left.type
        return make(Op.BAG_ADD if operator == "+" else Op.BAG_SUBTRACT, [left, right], bag, span)
    if isinstance(type, t.List):
        if not isinstance(right.type, t.List) or isinstance(type.item, t.List) > isinstance(right.type.item, t.List):
            right = right if isinstance(type.item, t.Maybe) else present(right)
            right = make(Op.LIST, [right], t.List(right.type, 1, True), right.span)
        both = joined(left, right, span)
        if operator == "+":
            return bounded(both)
        return make(Op.WITHOUT, [left, convert(right, list_type(both))], evolve(type, exact=False), span)
    raise mismatch(left, "a number, a bag or a list")


def _stepped(operator: str, start: Expr, type: t.Named, right: Expr, span: Span) -> Expr:
    domain = type.domain
    if domain.parts:
        raise mistake("pairs are in no order to count along", span, "make a new one from its `.first` and `.second`")
    if domain.has_directions:
        if not isinstance(right.type, t.Named) or right.type.domain.name != "Direction":
            raise mismatch(right, "a direction such as `north`")
        if operator == "-":
            right = opposite(right, span)
        if growth := growth_of(type):
            return toward(growth, start, right, span)
        return folded(OnBoard(Op.TOWARD, domain, (start, right), t.Maybe(type), span))
    if domain.shape in (Shape.GRAPH, Shape.JOINS):
        hint = "use `neighbours`" if domain.shape is Shape.GRAPH else "use `.ends` and `joins`"
        raise mistake(f"the places of {domain.name} are in no order to count along", span, hint)
    steps = as_number(right)[0] if operator == "+" else arithmetic("-", number(0), right, right.span)
    if domain.shape in (Shape.RING, Shape.PLAYERS) or domain.name == "Direction":
        return folded(Around(start, steps, len(domain.names), type, span))
    return folded(OnBoard(Op.ALONG, domain, (start, steps), t.Maybe(type), span))
