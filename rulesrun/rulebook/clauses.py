"""Conditions, in words. Each can be said to hold or not to hold."""

from __future__ import annotations

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.facts import item_of
from rulesrun.rulebook.groups import Group, counted_in, going_through, group, matching, opened, such_that
from rulesrun.rulebook.names import holder, is_so, is_whole_place, label, piece_in, store_in, term_clause, where
from rulesrun.rulebook.phrasing import tr, trn
from rulesrun.rulebook.voice import CLAUSES, NotPlain, Voice, words_for
from rulesrun_dsl import syntax as s
from rulesrun_dsl.model import types as t
from rulesrun_dsl.wording import marked

_OPPOSITES = {"==": "!=", "<": ">=", ">": "<=", "in": "not in", "and": "or"}
_OPPOSITES |= {opposite: sign for sign, opposite in _OPPOSITES.items()}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_COMPARED = {
    "==": marked("{left:+is} {right}"),
    "!=": marked("{left:+is} not {right}"),
    "<": marked("{left:+is} less than {right}"),
    "<=": marked("{left:+is} at most {right}"),
    ">": marked("{left:+is} more than {right}"),
    ">=": marked("{left:+is} at least {right}"),
}
_ORDERED = _COMPARED | {
    "<": marked("{left:+comes} before {right}"),
    "<=": marked("{left:+comes} no later than {right}"),
    ">": marked("{left:+comes} after {right}"),
    ">=": marked("{left:+comes} no earlier than {right}"),
}
_AMOUNTS = {
    "==": marked("exactly {number} {things}"),
    "<": marked("fewer than {number} {things}"),
    "<=": marked("at most {number} {things}"),
    ">": marked("more than {number} {things}"),
    ">=": marked("at least {number} {things}"),
}
_NONE_AT_ALL = (("==", 0), ("<=", 0), ("<", 1))
_SOME = (("!=", 0), (">", 0), (">=", 1))


@words_for(CLAUSES, s.Not)
def _not(voice: Voice, node: s.Not, holds: bool) -> str:
    return voice.clause(node.operand, not holds)


@words_for(CLAUSES, s.Can)
def _can(voice: Voice, node: s.Can, holds: bool) -> str:
    actions = e.series(map(voice.facts.action, voice.facts.actions_called([node.name])), "or")
    message = marked("{player} can choose {actions}") if holds else marked("{player} cannot choose {actions}")
    return tr(message, player=voice.operand(node.player) if node.player else voice.me, actions=actions)


@words_for(CLAUSES, s.Binary)
def _binary(voice: Voice, node: s.Binary, holds: bool) -> str:
    if node.operator == "within":
        message = marked("all of {pieces} can be found in {zone}")
        message = message if holds else marked("not all of {pieces} can be found in {zone}")
        return tr(message, pieces=voice.operand(node.left), zone=voice.operand(node.right))
    sign = node.operator if holds else _OPPOSITES[node.operator]
    if sign in ("and", "or"):
        return _joined(voice, voice.parts(node, node.operator), sign, holds)
    if sign in ("in", "not in"):
        return _membership(voice, node.left, node.right, sign == "in")
    return _comparison(voice, node.left, sign, node.right)


def _joined(voice: Voice, parts: list[s.Node], word: str, holds: bool) -> str:
    """Only brackets could tell how a mix of `and` and `or` is grouped, or where a query's own condition ends."""
    inside = [each for part in parts for each in s.descendants(part)]
    if any(isinstance(each, s.Binary) and each.operator in ("and", "or") for each in inside):
        raise NotPlain
    if any(isinstance(each, s.Query) for part in parts[:-1] for each in s.descendants(part)):
        raise NotPlain
    joined, *others = (voice.clause(part, holds) for part in parts)
    for clause in others:
        message = marked("{clause}, and {another}") if word == "and" else marked("{clause}, or {another}")
        joined = tr(message, clause=joined, another=clause)
    return joined


def _membership(voice: Voice, item: s.Node, items: s.Node, holds: bool) -> str:
    facts = voice.facts
    if isinstance(items, s.ListOf) and items.items:
        return is_so(voice.operand(item), e.series(map(voice.operand, items.items), "or"), holds)
    if facts.is_zone(items) and facts.category(item) in ("face", "type"):
        return there_is(group(voice, items, matching(voice, item)), holds)
    subject = piece_in(voice, item)
    if not facts.is_zone(items) and not store_in(voice, items) and not (found := group(voice, items)).whole:
        return is_so(subject, e.a(found.one), holds)
    place = where(voice, items)
    if isinstance(place, e.Many):
        message = marked("{item:+is} among {group}") if holds else marked("{item:+is} not among {group}")
        return tr(message, item=subject, group=place)
    return tr(marked("{item:+is} in {zone}") if holds else marked("{item:+is} not in {zone}"), item=subject, zone=place)


def there_is(found: Group, holds: bool) -> str:
    if found.holder:
        message = marked("{player:+has} {thing:a}") if holds else marked("{player:+has} no {thing}")
        return tr(message, player=found.holder[0], thing=found.holder[1].one)
    return tr("there is {thing:a}", thing=found.one) if holds else tr("there is no {thing}", thing=found.one)


def _so_many(voice: Voice, found: Group, sign: str, number: s.Node, known: int) -> str:
    if (sign, known) in _NONE_AT_ALL + _SOME and not voice.option_marks(number):
        return there_is(found, (sign, known) in _SOME)
    things = found.holder[1] if found.holder else found
    amount = tr(_AMOUNTS[sign], number=voice.value(number), things=things.one if known == 1 else things.many)
    if found.holder:
        return tr("{player:+has} {amount}", player=found.holder[0], amount=amount)
    return trn("there is {amount}", "there are {amount}", known, amount=amount)


def _comparison(voice: Voice, left: s.Node, sign: str, right: s.Node) -> str:
    known = voice.known(right)
    if sign in _MIRRORED and known is None and isinstance(voice.known(left), int):
        return _comparison(voice, right, _MIRRORED[sign], left)
    if isinstance(known, int) and (sign in _AMOUNTS or known == 0) and (found := counted_in(voice, left)):
        return _so_many(voice, found, sign, right, known)
    if sign in ("==", "!="):
        if s.Literal("none") in (left, right):
            return _absence(voice, left if right == s.Literal("none") else right, sign == "==")
        if right == s.ListOf(()):
            return _is_empty(voice.operand(left), sign == "==")
        if isinstance(known, bool):
            return voice.clause(left, known == (sign == "=="))
        if isinstance(left, s.Field) and is_whole_place(voice.facts, store_in(voice, left)):
            message = marked("{place} holds {piece}") if sign == "==" else marked("{place} does not hold {piece}")
            return tr(message, place=voice.operand(left.owner), piece=voice.operand(right))
        if right == s.Name("me"):
            left, right = right, left
    if voice.facts.type_of(left) is t.TRUTH or any(
        isinstance(voice.decided(each), s.Conditional) for each in (left, right)
    ):
        raise NotPlain
    messages = _ORDERED if voice.is_named(left) and not isinstance(known, int) else _COMPARED
    return tr(messages[sign], left=voice.value(left), right=voice.value(right))


def _is_empty(place: str, holds: bool) -> str:
    return tr("{place:+is} empty", place=place) if holds else tr("{place:+is} not empty", place=place)


def _absence(voice: Voice, node: s.Node, absent: bool) -> str:
    facts, store = voice.facts, store_in(voice, node)
    if is_whole_place(facts, store):
        return _is_empty(holder(voice, node) or "", absent)
    if isinstance(node, s.Field):
        thing = label(facts, store) if store else facts.word("", node.name.text)
        message = marked("{owner:+has} no {thing}") if absent else marked("{owner:+has} {thing:a}")
        return tr(message, owner=voice.operand(node.owner), thing=thing)
    words = voice.operand(node)
    return tr("{value} is none", value=words) if absent else tr("{value} exists", value=words)


@words_for(CLAUSES, s.Call)
def _call(voice: Voice, node: s.Call, holds: bool) -> str:
    name = node.name.text
    if name in voice.facts.rules.terms:
        return term_clause(voice, name, node.arguments, holds)
    items = node.arguments[0]
    if name == "any" and item_of(voice.facts.type_of(items)) is not t.TRUTH:
        return there_is(group(voice, items), holds)
    if name not in ("any", "all") or not isinstance(items, s.Query):
        raise NotPlain
    element, loop, clauses = opened(items)
    inner, found = going_through(voice, loop, clauses)
    item = inner.locals[loop.name.text]
    if name == "any" or not holds:
        return there_is(such_that(inner, found, item, element, name == "any"), holds or name == "all")
    clause = inner.clause(element)
    if any(isinstance(each, s.Query) for each in s.descendants(element)):
        raise NotPlain
    if clause.startswith(item) and clause.count(item) == 1 and not found.has_condition:
        return inner.binding(loop.name, tr("every {noun}", noun=found.one)).clause(element)
    return tr("for every {item}, {clause}", item=found.one, clause=clause)
