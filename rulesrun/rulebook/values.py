"""Numbers, quantities, sums and built-ins, in words."""

from __future__ import annotations

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.facts import item_of, pictured
from rulesrun.rulebook.groups import Group, counted_in, group, is_some_piece, matching
from rulesrun.rulebook.names import belonging, term_value, where, whose_pieces
from rulesrun.rulebook.phrasing import tr, trc
from rulesrun.rulebook.voice import VALUES, NotPlain, Voice, words_for
from rulesrun_dsl import syntax as s
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.values import as_int, as_items
from rulesrun_dsl.source import printable
from rulesrun_dsl.wording import marked

_OF_NUMBERS = {
    "+": marked("{left} plus {right}"),
    "-": marked("{left} minus {right}"),
    "*": marked("{left} times {right}"),
    "/": marked("{left} divided by {right}, rounded down"),
    "reduced by": marked("{left} minus {right}, but at least 0"),
}
_OF_GROUPS = {
    "+": marked("{left} together with {right}"),
    "-": marked("{left} without {right}"),
    "reduced by": marked("{left} without {right}"),
}
_OF_ONE_GROUP = {
    "first": marked("the first {item}"),
    "last": marked("the last {item}"),
    "sole": marked("the {item} (if there is just one)"),
    "random": marked("a random {item}"),
}
_OF_VALUES = {
    "sum": marked("the total of {values}"),
    "min": marked("the least of {values}"),
    "max": marked("the greatest of {values}"),
    "opposite": marked("the opposite of {values}"),
}


@words_for(VALUES, s.Literal)
def _literal(voice: Voice, node: s.Literal) -> str:
    return voice.facts.said(t.TRUTH, None if node.word == "none" else node.word == "yes")


@words_for(VALUES, s.Number)
def _number(voice: Voice, node: s.Number) -> str:
    return str(node.value)


@words_for(VALUES, s.Message)
def _message(voice: Voice, node: s.Message) -> str:
    def blank(part: s.Node) -> str:
        if voice.known(part) is not None:
            return voice.value(part)
        names = [each.text for each in s.descendants(part) if isinstance(each, s.Name)]
        return f"[{trc('rulebook', 'player') if names in ([], ['me']) else voice.facts.word('', names[-1])}]"

    return f"“{''.join(printable(part) if isinstance(part, str) else blank(part) for part in node.parts)}”"


@words_for(VALUES, s.Picture)
def _picture(voice: Voice, node: s.Picture) -> str:
    shape = voice.facts.index.constant_of(node)
    if not shape or not (board := t.grid_of(shape.type)):
        raise NotPlain
    return tr("the shape {picture}", picture=pictured(map(as_int, as_items(shape.value)), board))


@words_for(VALUES, s.Minus)
def _minus(voice: Voice, node: s.Minus) -> str:
    return tr("minus {number}", number=voice.operand(node.operand))


@words_for(VALUES, s.Conditional)
def _conditional(voice: Voice, node: s.Conditional) -> str:
    then, otherwise, clause = voice.operand(node.then), voice.operand(node.otherwise), voice.clause(node.condition)
    return tr("{then} if {clause}, and otherwise {otherwise}", then=then, clause=clause, otherwise=otherwise)


@words_for(VALUES, s.ListOf)
def _list(voice: Voice, node: s.ListOf) -> str:
    return e.series(map(voice.operand, node.items))


def quantity(voice: Voice, amount: s.Node, things: Group) -> str:
    if isinstance(known := voice.known(amount), int):
        number = voice.value(amount)
        phrase = tr("{number} {things}", number=number, things=things.one if known == 1 else things.many)
        return phrase if known == 1 else e.Many(phrase)
    if found := counted_in(voice, voice.decided(amount)):
        return tr("one {thing} for each {item}", thing=things.one, item=found.one)
    return e.Many(tr("as many {things} as {number}", things=things.many, number=voice.operand(amount)))


@words_for(VALUES, s.Binary)
def _binary(voice: Voice, node: s.Binary) -> str:
    sign, type = node.operator, voice.facts.type_of(node.left)
    if sign == "or":
        return tr("{value}, or failing that {other}", value=voice.operand(node.left), other=voice.operand(node.right))
    if sign == "..":
        return e.the(group(voice, node).many)
    if sign == "of" and is_some_piece(voice, node.right):
        return _so_many_of(voice, node.left, voice.operand(node.right))
    if sign == "of":
        return quantity(voice, node.left, matching(voice, node.right))
    if isinstance(type, t.Named):
        return _stepped(voice, node, type)
    for amount, items in ((node.left, node.right), (node.right, node.left)) if sign == "*" else ():
        if voice.known(amount) is not None and (found := counted_in(voice, items)):
            return tr("{number} for each {item}", number=voice.value(amount), item=found.one)
    message = (_OF_NUMBERS if isinstance(type, t.Number) else _OF_GROUPS).get(sign)
    # What follows a query would seem to belong to the end of it.
    if message is None or any(isinstance(each, s.Query) for each in s.descendants(node.left)):
        raise NotPlain
    return tr(message, left=voice.operand(node.left), right=voice.operand(node.right))


def _so_many_of(voice: Voice, amount: s.Node, piece: str) -> str:
    if voice.known(amount) is not None:
        return tr("{number} of {piece}", number=voice.value(amount), piece=piece)
    if found := counted_in(voice, amount):
        return tr("{piece} (one for each {item})", piece=piece, item=found.one)
    return tr("{piece} (as many as {number})", piece=piece, number=voice.value(amount))


def _stepped(voice: Voice, node: s.Binary, type: t.Named) -> str:
    start, noun, steps = voice.operand(node.left), voice.facts.noun(type), voice.operand(node.right)
    if type.domain.has_directions and node.operator == "+":
        return tr("the next {noun} from {start} going {direction}", noun=noun, start=start, direction=steps)
    if type.domain.has_directions:
        raise NotPlain
    if voice.known(node.right) == 1:
        message = marked("the {noun} after {start}") if node.operator == "+" else marked("the {noun} before {start}")
        return tr(message, noun=noun, start=start)
    if node.operator == "+":
        return tr("the {noun} reached by counting {steps} onward from {start}", noun=noun, steps=steps, start=start)
    return tr("the {noun} reached by counting {steps} back from {start}", noun=noun, steps=steps, start=start)


@words_for(VALUES, s.Call)
def _call(voice: Voice, node: s.Call) -> str:
    name, facts = node.name.text, voice.facts
    if name in facts.rules.terms:
        return term_value(voice, name, node.arguments)
    if whose := whose_pieces(voice, node):
        return belonging(e.a(whose[0]), whose[1])
    if facts.category(node) in ("type", "face"):
        raise NotPlain
    if found := counted_in(voice, node):
        return tr("the number of {things}", things=found.many)
    match name, node.arguments:
        case _, (items,) if name in _OF_ONE_GROUP:
            return tr(_OF_ONE_GROUP[name], item=group(voice, items).one)
        case _, values if name in _OF_VALUES:
            return tr(_OF_VALUES[name], values=e.series(map(voice.operand, values)))
        case "top", (pile,):
            noun = facts.noun(item_of(facts.type_of(pile)))
            return tr("the top {piece} of {pile}", piece=noun, pile=where(voice, pile))
        case "position", (item, items):
            return tr("the position of {item} in {items}", item=voice.operand(item), items=voice.operand(items))
        case "copies", (piece,):
            return tr("the number of {things} in the game", things=matching(voice, piece).many)
    return e.the(group(voice, node).many)


def points(voice: Voice, amount: s.Node) -> str:
    if isinstance(known := voice.known(amount), int):
        return e.counted(known, trc("rulebook", "point"), voice.value(amount))
    if found := counted_in(voice, amount):
        return tr("{number} for each {item}", number=1, item=found.one)
    return voice.value(amount)
