"""Conditions, in words. Each can be said to hold or not to hold."""

from __future__ import annotations

from attrs import evolve

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.document import unstyled
from rulesrun.rulebook.facts import item_of, noun_of
from rulesrun.rulebook.groups import Group, going_through, group, opened, parts_of, such_that
from rulesrun.rulebook.names import is_whole_place, label, store_in, term_clause, where
from rulesrun.rulebook.values import counted_in
from rulesrun.rulebook.voice import CLAUSES, Voice, words_for
from rulesrun_dsl import syntax as s
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.stores import Zone

_OPPOSITES = {"==": "!=", "<": ">=", ">": "<=", "in": "not in", "and": "or"}
_OPPOSITES |= {opposite: sign for sign, opposite in _OPPOSITES.items()}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_COMPARED = {"==": "", "!=": "not ", "<": "less than ", "<=": "at most ", ">": "more than ", ">=": "at least "}
_ORDERED = _COMPARED | {"<": "before ", "<=": "no later than ", ">": "after ", ">=": "no earlier than "}
_COUNTED = _COMPARED | {"==": "exactly ", "!=": "not exactly ", "<": "fewer than "}
_NONE_AT_ALL = (("==", 0), ("<=", 0), ("<", 1))
_SOME = (("!=", 0), (">", 0), (">=", 1))


@words_for(CLAUSES, s.Not)
def _not(voice: Voice, node: s.Not, holds: bool) -> str:
    return voice.clause(node.operand, not holds)


@words_for(CLAUSES, s.Can)
def _can(voice: Voice, node: s.Can, holds: bool) -> str:
    actions = e.series(map(voice.facts.action, voice.facts.actions_called(node.name.text)), "or")
    player = voice.operand(node.player) if node.player else voice.me
    return f"{player} {'can' if holds else 'cannot'} take the {actions} action"


@words_for(CLAUSES, s.Conditional)
def _conditional(voice: Voice, node: s.Conditional, holds: bool) -> str:
    then, otherwise = (voice.clause(branch, holds) for branch in (node.then, node.otherwise))
    return f"(if {voice.clause(node.condition)}, {then}; otherwise {otherwise})"


@words_for(CLAUSES, s.Binary)
def _binary(voice: Voice, node: s.Binary, holds: bool) -> str:
    if node.operator == "within":
        return voice.subject(node.left, f"is {'' if holds else 'not '}wholly within {where(voice, node.right)}")
    sign = node.operator if holds else _OPPOSITES[node.operator]
    if sign in ("and", "or"):
        return _joined(voice, parts_of(voice, node, node.operator), sign, holds)
    if sign in ("in", "not in"):
        return _membership(voice, node.left, node.right, sign == "in")
    return _comparison(voice, node.left, sign, node.right)


def _joined(voice: Voice, parts: list[s.Node], word: str, holds: bool) -> str:
    clauses = []
    for part in parts:
        clause = voice.clause(part, holds)
        is_compound = isinstance(part, s.Binary) and part.operator in ("and", "or")
        clauses.append(
            f"({clause})"
            if is_compound or (part is not parts[-1] and (" where " in clause or " for whom " in clause))
            else clause
        )
    joined = (f", {word} " if any(len(unstyled(clause)) > 50 for clause in clauses) else f" {word} ").join(clauses)
    return f"either {joined}" if word == "or" else joined


def _membership(voice: Voice, item: s.Node, items: s.Node, holds: bool) -> str:
    be = "is" if holds else "is not"
    if isinstance(items, s.ListOf) and items.items:
        return voice.subject(item, f"{be} {e.series(map(voice.operand, items.items), 'or')}")
    found, words = group(voice, items), voice.operand(item)
    if words.startswith(("a ", "an ")) and found.tail:
        if found.holder:
            return e.verb(found.holder, f"{'has' if holds else 'does not have'} {words}{found.kept}")
        return there_is(Group(words.partition(" ")[2]).narrowed(found.tail), holds)
    if found.tail.startswith((" in ", " on ", " among ", " at ", " from ", " next ")):
        return voice.subject(item, be + found.tail)
    return voice.subject(item, f"{be} {e.a(found.one)}")


def there_is(found: Group, holds: bool) -> str:
    if found.holder:
        return e.verb(found.holder, f"has {e.a(found.noun) if holds else f'no {e.plural(found.noun)}'}{found.kept}")
    return f"there is {e.a(found.one) if holds else f'no {found.one}'}"


def _comparison(voice: Voice, left: s.Node, sign: str, right: s.Node) -> str:
    known = voice.known(right)
    if sign in _MIRRORED and known is None and isinstance(voice.known(left), int):
        return _comparison(voice, right, _MIRRORED[sign], left)
    if (found := counted_in(voice, left)) and isinstance(known, int) and voice.known(left) is None:
        if (sign, known) in _NONE_AT_ALL + _SOME and not voice.changed_options(right):
            return there_is(found, (sign, known) in _SOME)
        amount = _COUNTED[sign] + e.counted(known, found.noun, voice.value(right))
        if found.holder:
            return e.verb(found.holder, f"has {amount}{found.kept}")
        return f"there is {amount}{found.tail}" if known == 1 else f"there are {amount}{found.plural_tail}"
    if sign in ("==", "!="):
        if left == s.Literal("none") and right != left:
            return _absence(voice, right, sign == "==")
        if right == s.Literal("none"):
            return _absence(voice, left, sign == "==")
        if right == s.ListOf(()):
            return voice.subject(left, "is empty" if sign == "==" else "is not empty")
        if isinstance(known, bool):
            return voice.clause(left, known == (sign == "=="))
        if isinstance(left, s.Field) and is_whole_place(voice.facts, store_in(voice, left)):
            return voice.subject(left.owner, f"{'holds' if sign == '==' else 'does not hold'} {voice.operand(right)}")
    is_ordered = voice.is_named(left) and not isinstance(known, int)
    words = voice.value(right) if isinstance(right, s.Binary) else voice.operand(right)
    if words == e.YOU and sign in ("==", "!="):
        return f"you are {_COMPARED[sign]}{voice.operand(left)}"
    return voice.subject(left, f"is {(_ORDERED if is_ordered else _COMPARED)[sign]}{words}")


def _absence(voice: Voice, node: s.Node, absent: bool) -> str:
    store, words = store_in(voice, node), voice.operand(node)
    if isinstance(node, s.Field):
        if is_whole_place(voice.facts, store):
            return voice.subject(node.owner, "is empty" if absent else "is not empty")
        thing = label(store) if store else e.spoken(node.name.text)
        if not isinstance(store, Zone) or thing.endswith(noun_of(store.type)):
            return voice.subject(node.owner, f"has no {thing}" if absent else f"has {e.a(thing)}")
    if voice.facts.is_zone(node):
        return f"{words} is {'empty' if absent else 'not empty'}"
    if isinstance(node, s.Name) and words.startswith("the "):
        return there_is(Group(words.removeprefix("the ")), not absent)
    return f"{words} {'does not exist' if absent else 'exists'}"


@words_for(CLAUSES, s.Call)
def _call(voice: Voice, node: s.Call, holds: bool) -> str:
    name = node.name.text
    if name in voice.facts.rules.terms:
        return term_clause(voice, name, node.arguments, holds)
    items = node.arguments[0]
    of_truths = item_of(voice.facts.type_of(items)) is t.TRUTH
    if name not in ("any", "all"):
        return f"the {name} of the answers in {voice.operand(items)} is {'yes' if holds else 'no'}"
    if not of_truths:
        return there_is(group(voice, items), holds)
    if not isinstance(items, s.Query):
        word = {"any": ("none", "at least one"), "all": ("not every one", "every one")}[name][holds]
        return f"{word} of these is yes: {voice.operand(items)}"
    element, clauses = opened(items)
    inner, groups = going_through(voice, clauses)
    item = inner.locals[[each for each in clauses if isinstance(each, s.ForClause)][-1].name.text].phrase
    if name == "all" and holds:
        return _every(inner, groups, item, element)
    groups[-1] = such_that(inner, groups[-1], item, element, name == "any")
    together = groups[0].narrowed("".join(f" with {e.a(each.one)}" for each in groups[1:]))
    return there_is(together, holds or name == "all")


def _every(voice: Voice, groups: list[Group], item: str, condition: s.Node) -> str:
    clause = voice.clause(condition)
    if len(groups) == 1 and clause.count(item) == 1 and clause.startswith(f"{item} ") and " and " not in clause:
        return f"every {evolve(groups[0], name='').one}{clause.removeprefix(item)}"
    return f"for {e.series(f'every {found.one}' for found in groups)}, {clause}"


def holding(voice: Voice, pieces: s.Node, zone: s.Node) -> str:
    """What `spend` needs."""
    words, found = voice.operand(pieces), group(voice, zone)
    if found.holder:
        return e.verb(found.holder, f"has {words}{found.kept}")
    return e.verb(voice.me, f"can take {words} from {where(voice, zone)}")
