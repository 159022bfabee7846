"""Where a value of one type may stand for another, and what must be done to it."""

from __future__ import annotations

from attrs import evolve

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import RulesError, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import is_none
from rulesrun_dsl.model.builders.pairs import pair, part
from rulesrun_dsl.model.builders.queries import yielding
from rulesrun_dsl.model.evaluator import Evaluator
from rulesrun_dsl.model.expressions import (
    Apply,
    Bind,
    Collect,
    Collector,
    Const,
    Expr,
    Loop,
    OnBoard,
    Some,
    Var,
    ZoneRead,
    const,
    list_type,
    local,
)
from rulesrun_dsl.model.failure import never_none
from rulesrun_dsl.model.folding import folded, make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.values import as_items
from rulesrun_dsl.source import Span

_BEING_CONVERTED = "converted value"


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
    return expr if _fits(expr.type, want) else make(Op.FIT, [expr], want, span or expr.span)


def in_64_bits(expr: Expr) -> Expr:
    type = expr.type
    if not isinstance(type, t.Number) or (type.low >= limits.SMALLEST_NUMBER and type.high <= limits.LARGEST_NUMBER):
        return expr
    allowed = t.Number(max(type.low, limits.SMALLEST_NUMBER), min(type.high, limits.LARGEST_NUMBER))
    return make(Op.FIT, [expr], allowed, expr.span)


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
        var = Var(_BEING_CONVERTED, have)
        inner = _converted(present(local(var, span)), want.inner, span)
        if inner is None:
            return None
        absent = is_none(local(var))
        return Bind(var, expr, Apply(Op.IF, (absent, const(want, None), inner), want, span), want, span)
    if isinstance(have, t.Maybe):
        if isinstance(want, t.Bag | t.List) and isinstance(expr, ZoneRead):
            return _converted(as_list(expr), want, span)
        return _converted(present(expr, span), want, span)
    match have, want:
        case t.Number(), t.Named(domain) if domain.is_numbered:
            place = OnBoard(Op.PLACE_NUMBERED, domain, (expr,), want, span)
            return const(want, Evaluator().value(place, {}), span) if expr.is_const else place
        case t.Named(), t.Named() if t.parts_of(have) and t.parts_of(want):
            return _converted_pair(expr, want, span)
        case t.Piece(), t.Piece() if set(have.types) & set(want.types):
            return make(Op.NARROW, [expr], want, span)
        case t.Bag(), t.Bag() if set(have.item.types) & set(want.item.types):
            return make(Op.NARROW, [expr], want, span)
        case t.Piece(), t.Bag():
            piece = _converted(expr, want.item, span)
            return piece and make(Op.SINGLE, [piece], bag_of(piece.type, span), span)
        case t.List(t.NO_ITEM), t.Bag():
            return const(bag_of(want.item, span), want.family.pack([]), span)
        case t.List(item), t.Bag():
            of_bags = isinstance(item, t.Bag)
            items = _converted(expr, t.List(want if of_bags else want.item), span)
            if items is None or not isinstance(items.type, t.List):
                return None
            result = items.type.item if of_bags else bag_of(items.type.item, span)
            return make(Op.BAG_SUM if of_bags else Op.PACK, [items], result, span)
        case t.Bag(), t.List():
            return _converted(as_list(expr), want, span)
        case t.List(item), t.List():
            if expr.op is Op.LIST or expr.is_const:
                originals = (
                    [const(item, value) for value in as_items(expr.value)] if isinstance(expr, Const) else expr.args
                )
                results = [_converted(each, want.item, span) for each in originals]
                made = [each for each in results if each]
                return make(Op.LIST, made, evolve(have, item=want.item), span) if len(made) == len(results) else None
            var = Var("item", item)
            inner = _converted(local(var, span), want.item, span)
            return inner and Collect(
                Collector.LIST, Loop(var, expr, yielding(inner)), evolve(have, item=inner.type), span
            )
    return None


def _converted_pair(expr: Expr, want: t.Type, span: Span) -> Expr | None:
    """A pair's number depends on the ranges of its parts, so it is taken apart and made again."""
    var = Var("pair", expr.type)
    whole, parts = expr if expr.is_atom else local(var, span), list[Expr]()
    for which, type in enumerate(t.parts_of(want)):
        if (converted := _converted(part(whole, which, span), type, span)) is None:
            return None
        parts.append(stored(converted, type, span))
    made = pair(want, parts[0], parts[1], span)
    return made if expr.is_atom else Bind(var, expr, made, want, span)


def _same_form(have: t.Type, want: t.Type) -> bool:
    """Whether every value of one type is, as it stands, a value of the other."""
    match have, want:
        case _, t.Maybe(inner):
            return have is t.NONE or _same_form(t.definite(have), inner)
        case t.Number(), t.Number():
            return True
        case t.Piece(), t.Piece():
            return set(have.types) <= set(want.types)
        case t.Bag(), t.Bag():
            return _same_form(have.item, want.item)
        case t.List(), t.List():
            return _same_form(have.item, want.item)
    return have == want or have is t.NO_ITEM


def either(condition: Expr, then: Expr, otherwise: Expr, span: Span) -> Expr:
    families = [each.zone.family for each in (then, otherwise) if isinstance(each, ZoneRead)]
    if len(families) == 2 and families[0] is families[1] and not t.join(then.type, otherwise.type):
        # Beside a pile or a row, a slot is a short list.
        then, otherwise = as_list(then), as_list(otherwise)
    type = t.join(then.type, otherwise.type)
    if type is None:
        raise mismatch(otherwise, f"{t.describe(then.type)}, like `{then.span.text}`,")
    return make(Op.IF, [condition, convert(then, type), convert(otherwise, type)], type, span)


def unconverted(expr: Expr) -> Expr:
    """The value as it was, before `either` gave it the form of the other."""
    is_wrapped = isinstance(expr, Bind) and expr.var.name == _BEING_CONVERTED
    return unconverted(expr.args[0]) if is_wrapped or expr.op in (Op.PACK, Op.PRESENT_ONES) else expr


def bag_of(item: t.Type, span: Span) -> t.Bag:
    assert isinstance(item, t.Piece)
    if not item.family.is_complete:
        raise mistake("a bag cannot be used to say which pieces there are", span)
    return t.Bag(item)


def present(expr: Expr, span: Span | None = None) -> Expr:
    """The value, with an error in play if it turns out to be none."""
    if not isinstance(expr.type, t.Maybe):
        return expr
    return folded(Some(expr, t.describe(expr.type.inner), expr.type.inner, span or expr.span))


def as_number(expr: Expr) -> tuple[Expr, t.Number]:
    expr = convert(expr, t.NUMBER)
    return expr, expr.type if isinstance(expr.type, t.Number) else t.NUMBER


def as_list(expr: Expr) -> Expr:
    """The items of a list, bag or zone."""
    if isinstance(expr.type, t.Maybe) and isinstance(expr, ZoneRead):
        return make(Op.PRESENT_ONES, [expr], t.List(expr.type.inner, 1, True), expr.span)
    expr = present(expr)
    if isinstance(expr.type, t.Bag):
        family = expr.type.family
        return make(
            Op.UNPACK,
            [expr],
            t.List(expr.type.item, family.total if isinstance(expr, ZoneRead) else family.capacity),
            expr.span,
        )
    if not isinstance(expr.type, t.List):
        raise mismatch(expr, "a list or a bag")
    return expr


def as_bag(expr: Expr, want: t.Type | None = None) -> Expr:
    item = t.pieces_in(expr.type) or (t.pieces_in(want) if want else None)
    if item is None:
        raise mismatch(expr, "a bag of pieces")
    return convert(expr, t.Bag(item))


def as_players(expr: Expr, player: t.Type) -> Expr:
    """A list of players, from a list, one player or none."""
    if isinstance(t.definite(expr.type), t.List):
        return convert(expr, t.List(player))
    if isinstance(expr.type, t.Maybe) or expr.type is t.NONE:
        return make(Op.PRESENT_ONES, [convert(expr, t.Maybe(player))], t.List(player, 1, True), expr.span)
    return make(Op.LIST, [convert(expr, player)], t.List(player, 1, True), expr.span)


def without_repeats(expr: Expr) -> Expr:
    type = list_type(expr)
    if type.distinct:
        return expr
    values = t.values_of(type.item)
    result = t.List(type.item, type.longest if values is None else min(type.longest, len(values)), True)
    if expr.op is Op.UNPACK:
        return make(Op.FACES, expr.args, result, expr.span)
    return make(Op.DISTINCT, [expr], result, expr.span)


def bounded(expr: Expr) -> Expr:
    """A list that could pass the limit on length is checked in play."""
    type = list_type(expr)
    if type.longest <= limits.LIST_LENGTH:
        return expr
    return make(Op.BOUNDED, [expr], evolve(type, longest=limits.LIST_LENGTH), expr.span)


def narrowed(items: Expr) -> Expr:
    """A list from which a test has taken every none, typed as one that has none."""
    type = list_type(items)
    return items.retyped(evolve(type, item=t.definite(type.item))) if never_none(items) else items
