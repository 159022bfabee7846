"""What lasting rules do to the value of a term."""

from __future__ import annotations

from attrs import evolve

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.lasting import Holders, holders, is_in_force, zone_and_face
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import truth_of
from rulesrun_dsl.model.builders.conversions import convert, in_64_bits, mismatch
from rulesrun_dsl.model.builders.locals import shared, under
from rulesrun_dsl.model.builders.numbers import arithmetic
from rulesrun_dsl.model.builders.queries import where, yielding
from rulesrun_dsl.model.builders.stores import size_of
from rulesrun_dsl.model.expressions import YES, Collect, Collector, Expr, Loop, Var, local, number
from rulesrun_dsl.model.folding import make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.statements import Let


def check_term_change(context: Context, change: s.TermChange) -> None:
    """What can be told of one without a use of its term."""
    assert change.held
    zone_and_face(context, change.held)
    name, rules = change.term, context.rules
    terms = {key: each for key, each in rules.terms.items() if isinstance(each, s.Term)}
    if name.text in rules.components or name.text in rules.options:
        hint = "name the value under `terms:`, and use that term in the rules; to change it once, write a trigger"
        raise mistake(f"`{name.text}` is no term, and so no lasting rule changes it", name.span, hint)
    if name.text not in terms:
        raise context.reporter.unknown("term", name, terms)
    context.symbols.refer(name, "term", terms[name.text].name.span, doc=terms[name.text].doc)


def with_changes(scope: Scope, term: s.Term, value: Expr) -> Expr:
    """`scope` is that inside the term."""
    lets: list[Let] = []
    for change in scope.context.rules.term_changes:
        if change.term.text == term.name.text and change.held and is_in_force(scope, change.held):
            found = holders(scope, change.held)
            uses_itself = change.term in s.descendants(evolve(change, term=s.Name(""), held=None))
            if isinstance(value.type, t.Number) and change.operator != "=" and not uses_itself:
                value = arithmetic(change.operator[0], value, _total(found, change), change.span)
            else:
                value = _copy_by_copy(found, change, value, lets)
    return under(lets, value)


def _applies(scope: Scope, change: s.TermChange) -> Expr:
    return scope.typed(change.condition, t.TRUTH) if change.condition else YES


def _total(found: Holders, change: s.TermChange) -> Expr:
    amount = in_64_bits(found.scope.typed(change.value, t.NUMBER))
    assert isinstance(amount.type, t.Number)
    type = t.Number(min(0, found.most * amount.type.low), max(0, found.most * amount.type.high))
    applies = truth_of(Op.AND, found.holds, _applies(found.scope, change))
    here = arithmetic("*", found.copies, amount, change.span)
    if found.loops:
        return in_64_bits(Collect(Collector.SUM, found.looping(where(applies, yielding(here))), type, change.span))
    is_plain = amount.is_const and change.condition is None
    return here if is_plain else make(Op.IF, [applies, here, number(0)], type, change.span)


def _copy_by_copy(found: Holders, change: s.TermChange, value: Expr, lets: list[Let]) -> Expr:
    """Each copy changes what the one before it left, so the change is written out for as many as there can be."""
    span = change.span
    owners = [shared(_owner_of_each_copy(found, var), "owners", lets, span) for var, _ in found.loops]
    copies = shared(size_of(owners[0], span) if owners else found.copies, "copies", lets, span)
    so_far = s.Name(change.term.text, span=change.term.span)
    written = change.value if change.operator == "=" else s.Binary(so_far, change.operator[0], change.value, span=span)
    for copy in map(number, range(1, found.most + 1)):
        before = shared(value, so_far.text, lets, span)
        scope = evolve(found.scope, locals={**found.scope.locals, so_far.text: before})
        after = scope.value(written, before.type)
        if (type := t.join(before.type, after.type)) is None:
            raise mismatch(after, f"{t.describe(before.type)}, like `{so_far.text}`,")
        named = [
            Let(var, make(Op.ITEM, [each, copy], var.type, span))
            for (var, _), each in zip(found.loops, owners, strict=True)
        ]
        kept = convert(before, type)
        changed = under(named, make(Op.IF, [_applies(scope, change), convert(after, type), kept], type, span))
        value = make(Op.IF, [truth_of(Op.AT_MOST, copy, copies), changed, kept], type, span)
    return value


def _owner_of_each_copy(found: Holders, owner: Var) -> Expr:
    clause = Loop(Var("copy", t.NUMBER), found.each_copy, yielding(local(owner)))
    return Collect(Collector.LIST, found.looping(clause), t.List(owner.type, found.most))
