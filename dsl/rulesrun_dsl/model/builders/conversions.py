"""Where a value of one type may stand for another, and what must be done to it."""

from __future__ import annotations

from attrs import evolve

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import RulesError, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.evaluator import Evaluator, make
from rulesrun_dsl.model.expressions import Expr, Var, const, local
from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.source import Span


def convert(expr: Expr, want: t.Type, span: Span | None = None) -> Expr:
    converted = _converted(expr, want, span or expr.span)
    if converted is None:
        raise mismatch(expr, t.describe(want), span)
    return converted


def mismatch(expr: Expr, wanted: str, span: Span | None = None) -> RulesError:
    hint = ""
    if wanted == t.describe(t.TRUTH) and isinstance(expr.type, t.Maybe | t.Number | t.Bag | t.List):
        hint = "compare it with something: " + {t.Maybe: "`!= none`", t.Number: "`> 0`"}.get(
            type(expr.type), "`count(...) > 0`"
        )
    if wanted == t.describe(t.NUMBER) and isinstance(t.definite(expr.type), t.Named):
        hint = "for its number, write `.number` after its name"
    if wanted == t.describe(t.NUMBER) and isinstance(t.definite(expr.type), t.Bag | t.List):
        hint = "for how many there are, write `count(...)`"
    return mistake(f"this is {t.describe(expr.type)}, where {wanted} is needed", span or expr.span, hint)


def stored(expr: Expr, want: t.Type, span: Span | None = None) -> Expr:
    """Converted for keeping: a number must be inside the range of its place."""
    expr = convert(expr, want, span)
    return expr if _fits(expr.type, want) else make("fit", [expr], want, span or expr.span)


def in_64_bits(expr: Expr) -> Expr:
    type = expr.type
    if not isinstance(type, t.Number) or (type.low >= limits.SMALLEST_NUMBER and type.high <= limits.LARGEST_NUMBER):
        return expr
    allowed = t.Number(max(type.low, limits.SMALLEST_NUMBER), min(type.high, limits.LARGEST_NUMBER))
    return make("fit", [expr], allowed, expr.span)


def _fits(have: t.Type, want: t.Type) -> bool:
    have, want = t.definite(have), t.definite(want)
    if isinstance(have, t.Number) and isinstance(want, t.Number):
        return want.low <= have.low and have.high <= want.high
    return _fits(have.item, want.item) if isinstance(have, t.List) and isinstance(want, t.List) else True


def _converted(expr: Expr, want: t.Type, span: Span) -> Expr | None:
    have = expr.type
    if _same_form(have, want):
        return expr
    if isinstance(want, t.Maybe):
        if not isinstance(have, t.Maybe):
            return _converted(expr, want.inner, span)
        var = Var("value", have)
        inner = _converted(present(local(var, span)), want.inner, span)
        if inner is None:
            return None
        absent = make("is_none", [local(var)], t.TRUTH)
        return Expr("let", (expr, Expr("if", (absent, const(want, None), inner), want, span)), want, span, var)
    if isinstance(have, t.Maybe):
        if isinstance(want, t.Bag | t.List) and is_zone(expr):
            return _converted(as_list(expr), want, span)
        return _converted(present(expr, span), want, span)
    match have, want:
        case t.Number(), t.Named(domain) if domain.is_numbered:
            place = Expr("place_numbered", (expr,), want, span, domain)
            return const(want, Evaluator().value(place, {}), span) if expr.is_const else place
        case t.Piece(), t.Piece() if set(have.types) & set(want.types):
            return make("narrow", [expr], want, span)
        case t.Bag(), t.Bag() if set(have.item.types) & set(want.item.types):
            return make("narrow", [expr], want, span)
        case t.Piece(), t.Bag():
            piece = _converted(expr, want.item, span)
            return piece and make("single", [piece], bag_of(piece.type, span), span)
        case t.List(t.NO_ITEM), t.Bag():
            return const(bag_of(want.item, span), 0, span)
        case t.List(item), t.Bag():
            of_bags = isinstance(item, t.Bag)
            items = _converted(expr, t.List(want if of_bags else want.item), span)
            if items is None or not isinstance(items.type, t.List):
                return None
            result = items.type.item if of_bags else bag_of(items.type.item, span)
            return make("bag_sum" if of_bags else "pack", [items], result, span)
        case t.Bag(), t.List():
            return _converted(as_list(expr), want, span)
        case t.List(item), t.List():
            if expr.op == "list" or expr.is_const:
                originals = [const(item, value) for value in expr.data] if expr.is_const else expr.args
                results = [_converted(each, want.item, span) for each in originals]
                made = [each for each in results if each]
                return make("list", made, evolve(have, item=want.item), span) if len(made) == len(results) else None
            var = Var("item", item)
            inner = _converted(local(var, span), want.item, span)
            return inner and collect("list", loop(var, expr, yielding(inner)), evolve(have, item=inner.type), span)
    return None


def _same_form(have: t.Type, want: t.Type) -> bool:
    """Whether every value of one type is, as it stands, a value of the other."""
    match have, want:
        case _, t.Maybe(inner):
            return have is t.NONE or _same_form(t.definite(have), inner)
        case t.Number(), t.Number():
            return True
        case t.Piece(), t.Piece():
            return set(have.types) <= set(want.types)
        case (t.Bag(), t.Bag()) | (t.List(), t.List()):
            return _same_form(have.item, want.item)  # type: ignore[union-attr]
    return have == want or have is t.NO_ITEM


def bag_of(item: t.Type, span: Span) -> t.Bag:
    assert isinstance(item, t.Piece)
    if not item.family.is_complete:
        raise mistake("a bag cannot be used to say which pieces there are", span)
    return t.Bag(item)


def is_zone(expr: Expr) -> bool:
    return expr.op == "read" and isinstance(expr.data, Zone)


def present(expr: Expr, span: Span | None = None) -> Expr:
    """The value, with an error in play if it turns out to be none."""
    return (
        make("some", [expr], expr.type.inner, span or expr.span, t.describe(expr.type.inner))
        if isinstance(expr.type, t.Maybe)
        else expr
    )


def as_number(expr: Expr) -> tuple[Expr, t.Number]:
    expr = convert(expr, t.NUMBER)
    return expr, expr.type if isinstance(expr.type, t.Number) else t.NUMBER


def as_list(expr: Expr) -> Expr:
    """The items of a list, bag or zone."""
    if isinstance(expr.type, t.Maybe) and is_zone(expr):
        return make("present_ones", [expr], t.List(expr.type.inner, 1, True), expr.span)
    expr = present(expr)
    if isinstance(expr.type, t.Bag):
        family = expr.type.family
        return make(
            "unpack", [expr], t.List(expr.type.item, family.total if is_zone(expr) else family.capacity), expr.span
        )
    if not isinstance(expr.type, t.List):
        raise mismatch(expr, "a list or a bag")
    return expr


def list_type(expr: Expr) -> t.List:
    assert isinstance(expr.type, t.List)
    return expr.type


def piece_type_in(type: t.Type) -> t.Piece | None:
    """The type of the pieces in a piece, or in a bag or list of them."""
    type = t.definite(type)
    return piece_type_in(type.item) if isinstance(type, t.Bag | t.List) else type if isinstance(type, t.Piece) else None


def as_bag(expr: Expr, want: t.Type | None = None) -> Expr:
    item = piece_type_in(expr.type) or (piece_type_in(want) if want else None)
    if item is None:
        raise mismatch(expr, "a bag of pieces")
    return convert(expr, t.Bag(item))


def as_players(expr: Expr, player: t.Type) -> Expr:
    """A list of players, from a list, one player or none."""
    if isinstance(t.definite(expr.type), t.List):
        return convert(expr, t.List(player))
    if isinstance(expr.type, t.Maybe) or expr.type is t.NONE:
        return make("present_ones", [convert(expr, t.Maybe(player))], t.List(player, 1, True), expr.span)
    return make("list", [convert(expr, player)], t.List(player, 1, True), expr.span)


def without_repeats(expr: Expr) -> Expr:
    type = list_type(expr)
    if type.distinct:
        return expr
    values = t.values_of(type.item)
    result = t.List(type.item, type.longest if values is None else min(type.longest, len(values)), True)
    if expr.op == "unpack":
        return make("faces", expr.args, result, expr.span)
    return make("distinct", [expr], result, expr.span)


def bounded(expr: Expr) -> Expr:
    """A list that could pass the limit on length is checked in play."""
    type = list_type(expr)
    if type.longest <= limits.LIST_LENGTH:
        return expr
    return make("bounded", [expr], evolve(type, longest=limits.LIST_LENGTH), expr.span)


def loop(var: Var, source: Expr, body: Expr, span: Span | None = None) -> Expr:
    return Expr("for", (source, body), t.INTERNAL, span or source.span, var)


def where(condition: Expr, body: Expr) -> Expr:
    return Expr("where", (condition, body), t.INTERNAL, condition.span)


def yielding(value: Expr) -> Expr:
    return Expr("yield", (value,), t.INTERNAL, value.span)


def collect(kind: str, clause: Expr, type: t.Type, span: Span) -> Expr:
    return Expr("collect", (clause,), type, span, kind)
