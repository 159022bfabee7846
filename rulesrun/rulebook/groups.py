"""Lists, bags and queries, as a noun with what narrows it down: `village that shows an order`."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve, frozen

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.document import defined
from rulesrun.rulebook.facts import item_of
from rulesrun.rulebook.names import belonging, face_noun, holder, whose_pieces
from rulesrun.rulebook.phrasing import tr, trc
from rulesrun.rulebook.voice import VALUES, NotPlain, Voice, words_for
from rulesrun_dsl import syntax as s
from rulesrun_dsl.english import plain_verb
from rulesrun_dsl.model import types as t
from rulesrun_dsl.wording import marked

_NEAR = {
    "neighbours": marked("{things} next to {place}"),
    "joins": marked("{things} at {place}"),
    "touching": marked("{things} touching {place}"),
    "clockwise": marked("{things} in seat order from {place}"),
}
_PLACEMENTS = {
    (): marked("{things} of {shape}, neither turned nor flipped"),
    ("turned",): marked("{things} of {shape}, turned as you like"),
    ("flipped",): marked("{things} of {shape}, flipped if you like"),
    ("flipped", "turned"): marked("{things} of {shape}, turned and flipped as you like"),
}


@frozen
class Group:
    """`one` and `many` have no article. `whole` is the group's own name, if it has one.

    Where a player has just these, `holder` is that player, and the group with no word of them.
    """

    noun: str
    one: str
    many: str
    whole: str = ""
    has_condition: bool = False
    holder: tuple[str, Group] | None = None

    def narrowed(self, message: str, **values: str) -> Group:
        """The message says more of `{things}`."""
        one, many = (tr(message, things=things, **values) for things in (self.one, self.many))
        return evolve(self, one=one, many=e.Many(many), whole="", holder=None)


def of_noun(noun: str) -> Group:
    return Group(noun, noun, e.plural(noun))


def group(voice: Voice, node: s.Node, start: Group | None = None) -> Group:
    """`start` is what its items are called, if not by their type."""
    facts, node = voice.facts, voice.decided(node)
    type = facts.type_of(node)
    items = start or of_noun(facts.noun(item_of(type) or type))
    match node:
        case s.Name(name) if name not in voice.locals and facts.declared_type(name):
            return items
        case s.Name("others") if not facts.category(node):
            return evolve(of_noun(tr("other player")), noun=items.noun)
        case s.Binary(low, "..", high):
            return items.narrowed(
                marked("{things} from {low} to {high}"), low=voice.operand(low), high=voice.value(high)
            )
        case s.Call(s.Name(name), arguments) if name not in facts.rules.terms:
            return _built_in(voice, items, name, arguments)
        case s.Binary(left, "-", right):
            return group(voice, left, start).narrowed(marked("{things}, except {others}"), others=voice.operand(right))
        case s.Binary(left, "+", right) if item_of(facts.type_of(left)) and item_of(facts.type_of(right)):
            zones = e.series([voice.operand(left), voice.operand(right)])
            return items.narrowed(marked("{things} in {zones}, all taken together"), zones=zones)
        case s.Each():
            return items.narrowed(marked("{things} in {zones}, all taken together"), zones=voice.value(node))
        case s.Query():
            element, first, clauses = opened(node)
            if element != first.name:
                raise NotPlain
            return going_through(voice, first, clauses)[1]
    if (owner := holder(voice, node)) and isinstance(node, s.Field):
        if facts.type_of(node.owner) == facts.index.player:
            return evolve(items.narrowed(marked("{things} that {owner:+has}"), owner=owner), holder=(owner, items))
        return items.narrowed(marked("{things} at {place}"), place=owner)
    words = voice.operand(node)
    if isinstance(words, e.Many):
        message = marked("{things} in {zone}") if facts.is_zone(node) else marked("{things} among {zone}")
        return evolve(items.narrowed(message, zone=words), whole="" if start else words)
    return items.narrowed(marked("{things} in {zone}"), zone=words)


def _built_in(voice: Voice, items: Group, name: str, arguments: Sequence[s.Node]) -> Group:
    match name, arguments:
        case _, (place, *_) if name in _NEAR:
            return items.narrowed(_NEAR[name], place=voice.operand(place))
        case "directions", _:
            return of_noun(trc("rulebook", "direction"))
        case "sides", _:
            return of_noun(trc("rulebook", "side"))
        case "lines", (board, length):
            cells = e.counted(2, group(voice, board).noun, voice.operand(length))
            return of_noun(tr("straight line")).narrowed(marked("{things} of {items}"), items=cells)
        case "placements", (shape, _, *words):
            freedoms = tuple(sorted(word.text for word in words if isinstance(word, s.Name)))
            return of_noun(tr("placement")).narrowed(_PLACEMENTS[freedoms], shape=voice.operand(shape))
        case "distinct", (inner,):
            return group(voice, inner).narrowed(marked("{things}, leaving out repeats"))
        case "reversed", (inner,):
            return group(voice, inner).narrowed(marked("{things}, from last to first"))
    raise NotPlain


def matching(voice: Voice, which: s.Node) -> Group:
    """The pieces of a type, of a face, or of a player."""
    if isinstance(which, s.Name) and which.text not in voice.locals and voice.facts.declared_type(which.text):
        return group(voice, which)
    if noun := face_noun(voice, which):
        return of_noun(noun)
    if whose := whose_pieces(voice, which):
        noun, owner = whose
        return Group(noun, belonging(noun, owner), belonging(e.plural(noun), owner))
    if not is_some_piece(voice, which):
        raise NotPlain
    things = of_noun(voice.facts.noun(voice.facts.type_of(which)))
    return things.narrowed(marked("{things} like {piece}"), piece=voice.operand(which))


def is_some_piece(voice: Voice, node: s.Node) -> bool:
    """Whether it is a piece that only play will decide."""
    return isinstance(voice.facts.type_of(node), t.Piece) and voice.facts.category(node) not in ("face", "type")


def opened(query: s.Query) -> tuple[s.Node, s.ForClause, tuple[s.Node, ...]]:
    """The element, the loop and the other clauses. `x in L where ...` is `x for x in L where ...`."""
    match query.element, query.clauses:
        case _, (s.ForClause() as loop, *clauses):
            return query.element, loop, tuple(clauses)
        case s.Binary(s.Name() as name, "in", source), _:
            return name, s.ForClause(name, source), query.clauses
    raise NotPlain


def going_through(voice: Voice, loop: s.ForClause, clauses: Sequence[s.Node]) -> tuple[Voice, Group]:
    """The items of one loop, and the voice in which its item is `that card`."""
    found = group(voice, loop.source)
    if isinstance(item_of(voice.facts.type_of(loop.source)), t.Number):
        item = defined(voice.facts.word("", loop.name.text))
        found = group(voice, loop.source, Group(found.noun, f"{found.noun} {item}", f"{e.plural(found.noun)} {item}"))
    else:
        item = tr("that {noun}", noun=found.noun)
        if voice.unlike_others(loop.name, item, found.noun) != item:
            raise NotPlain
    voice = voice.binding(loop.name, item)
    for clause in clauses:
        match clause:
            case s.FilterClause("where", condition):
                found = such_that(voice, found, item, condition)
            case s.OrderClause("with", keys) if not found.has_condition:
                found = found.narrowed(marked("{things} with {most}"), most=key_phrase(voice, keys, item))
            case s.OrderClause("by", keys):
                found = found.narrowed(marked("{things}, going by {most}"), most=key_phrase(voice, keys, item))
            case _:
                raise NotPlain
    return voice, found


def such_that(voice: Voice, found: Group, item: str, condition: s.Node, holds: bool = True) -> Group:
    if voice.known(condition) is holds:
        return found
    if found.has_condition or any(isinstance(each, s.Query) for each in s.descendants(condition)):
        raise NotPlain
    clause = voice.clause(condition, holds)
    found = evolve(found, has_condition=True, holder=None, whole="")
    parts = [voice.clause(part) for part in voice.parts(condition, "and")] if holds else [clause]
    if not item.startswith("that ") or not all(part.startswith(item) and part.count(item) == 1 for part in parts):
        return found.narrowed(marked("{things} where {clause}"), clause=clause)
    ones, manys = zip(*(_relative(found.noun, part.removeprefix(item)) for part in parts), strict=True)
    return evolve(found, one=f"{found.one} {e.series(ones)}", many=e.Many(f"{found.many} {e.series(manys)}"))


def _relative(noun: str, rest: str) -> tuple[str, str]:
    """English has a shorter way where a clause opens with its item: `that is empty`, and `that are empty`."""
    ending, _, rest = rest.partition(" ")
    if ending:
        return f"whose {rest}", f"whose {rest}"
    who, (verb, _, more) = "who" if noun == "player" else "that", rest.partition(" ")
    return f"{who} {rest}", e.sentences(who, plain_verb(verb), more)


def key_phrase(voice: Voice, keys: Sequence[s.Key], item: str) -> str:
    """`the highest score`, said of the item."""
    phrases = [_key(voice, key, item) for key in keys]
    while len(phrases) > 1:
        phrases[-2:] = [tr("{first}, then {second}", first=phrases[-2], second=phrases[-1])]
    return phrases[0]


def _key(voice: Voice, key: s.Key, item: str) -> str:
    if voice.facts.type_of(key.value) is t.TRUTH:
        raise NotPlain
    words, is_most = voice.operand(key.value), key.direction == "most"
    if (found := counted_in(voice, key.value)) and (things := found.whole or found.many):
        if found.has_condition:
            raise NotPlain
        things = things.removesuffix(f" that {item} has").replace(e.owned(item, ""), "their ")
        return tr("the most {things}", things=things) if is_most else tr("the fewest {things}", things=things)
    value = words.removeprefix(e.owned(item, "")).removeprefix("the ").removesuffix(f" of {item}")
    return tr("the highest {value}", value=value) if is_most else tr("the lowest {value}", value=value)


def counted_in(voice: Voice, node: s.Node) -> Group | None:
    """What a `count` counts."""
    match node:
        case s.Call(s.Name("count"), (items, *which)) if "count" not in voice.facts.rules.terms:
            return evolve(group(voice, items, matching(voice, which[0]) if which else None), whole="")
    return None


@words_for(VALUES, s.Query)
def _query(voice: Voice, node: s.Query) -> str:
    element, loop, clauses = opened(node)
    inner, found = going_through(voice, loop, clauses)
    if element == loop.name:
        return e.the(found.many)
    # The element is then said once, of each item: `the value of each order in your hand`.
    uses = [each for each in s.descendants(element) if each == loop.name]
    if len(uses) != 1 or not isinstance(element, s.Field | s.Call) or voice.facts.category(element) == "type":
        raise NotPlain
    return inner.binding(loop.name, tr("each {noun}", noun=found.one)).operand(element)
