"""Lists, bags and queries, as a noun with what narrows it down: `village` `that shows an order`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import evolve, frozen

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.document import defined, unstyled
from rulesrun.rulebook.facts import item_of, noun_of
from rulesrun.rulebook.names import each, face_noun, label, store_in, where, whose_piece
from rulesrun.rulebook.voice import VALUES, Local, Voice, words_for
from rulesrun_dsl import syntax as s
from rulesrun_dsl.english import is_adjective
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.stores import Zone


@frozen
class Group:
    """`tail` follows the noun, and `plural_tail` its plural. `name` tells its item from another of the same noun.

    Until it is narrowed, `whole` is what it is called, `holder` the player who has it, and `kept` where.
    """

    noun: str
    tail: str = ""
    plural_tail: str = ""
    name: str = ""
    whole: str = ""
    holder: str = ""
    kept: str = ""
    has_condition: bool = False

    @property
    def one(self) -> str:
        return self.noun + self.name + self.tail

    @property
    def many(self) -> str:
        return e.plural(self.noun) + self.name + self.plural_tail

    def narrowed(self, tail: str, plural_tail: str = "") -> Group:
        return evolve(
            self, tail=self.tail + tail, plural_tail=self.plural_tail + (plural_tail or tail), whole="", holder=""
        )


def group(voice: Voice, node: s.Node) -> Group:
    facts, node = voice.facts, voice.decided(node)
    type = facts.type_of(node)
    noun = Group(noun_of(item_of(type) or (type if isinstance(type, t.Piece) else None)))
    match node:
        case s.Name(name) if name not in voice.locals and facts.declared_type(name):
            return noun
        case s.Name("others") if not facts.category(node):
            return Group("other player")
        case s.Binary(low, "..", high):
            return noun.narrowed(f" from {voice.operand(low)} to {voice.operand(high)}")
        case s.Call(s.Name(name), arguments) if name not in facts.rules.terms:
            if built := _built_in(voice, noun, name, arguments):
                return built
        case s.Query():
            element, clauses = opened(node)
            first, *others = clauses
            if isinstance(first, s.ForClause) and element == first.name and not any(map(_is_loop, others)):
                return going_through(voice, clauses)[1][0]
        case s.Each():
            return noun.narrowed(f" in {each(voice, node, 'any')}")
        case s.Field() | s.Index():
            if owned := _owned(voice, noun, node):
                return owned
    words = where(voice, node)
    if isinstance(node, s.Name) and words.startswith("the ") and (one := e.singular(words[4:], noun.noun)):
        return Group(one, whole=words)
    if facts.is_zone(node):
        return noun.narrowed(f" {e.inside(words)}")
    is_many = isinstance(node, s.ListOf | s.Query) or e.looks_plural(re.split(" (?:for|to) ", words)[0])
    return evolve(noun.narrowed(f" {'among' if is_many else 'in'} {words}"), whole=words if is_many else "")


def _built_in(voice: Voice, noun: Group, name: str, arguments: Sequence[s.Node]) -> Group | None:
    match name, arguments:
        case "neighbours", (place,):
            return noun.narrowed(f" next to {voice.operand(place)}")
        case "joins", (place,):
            return noun.narrowed(f" at {voice.operand(place)}")
        case "touching", (place, _):
            return noun.narrowed(f" touching {voice.operand(place)}")
        case "directions", _:
            return Group("direction")
        case "sides", _:
            return Group("side")
        case "ray", (start, direction):
            return noun.narrowed(f" in a straight line from {voice.operand(start)} going {heading(voice, direction)}")
        case "lines", (board, length):
            return Group("straight line").narrowed(f" of {voice.operand(length)} {group(voice, board).many}")
        case "blocks", (board, columns, rows):
            size = f"{voice.operand(columns)} wide and {voice.operand(rows)} high"
            return Group("block").narrowed(f" of {group(voice, board).many} {size}")
        case "placements", (shape, board, *words):
            ways = " and ".join(word.text for word in words if isinstance(word, s.Name))
            how = f"which may be {ways}" if ways else "neither turned nor flipped"
            return Group("placement").narrowed(f" of {voice.operand(shape)} on the {group(voice, board).many} ({how})")
        case "clockwise", (player,):
            return noun.narrowed(f" in seat order from {voice.operand(player)}")
        case "parts", (pieces,):
            return Group("selection").narrowed(f" of any number of the {group(voice, pieces).many}")
        case "parts", (pieces, size):
            return Group("selection").narrowed(f" of {voice.operand(size)} of the {group(voice, pieces).many}")
        case "distinct", (items,):
            inner = group(voice, items)
            return evolve(inner, noun=f"different {inner.noun}", whole="")
        case "reversed", (items,):
            return group(voice, items).narrowed(" (taken from last to first)")
        case "reachable", (s.Walk() as walk,):
            return noun.narrowed(f" {voice.value(walk)}")
    return None


def heading(voice: Voice, direction: s.Node) -> str:
    return voice.operand(direction) if voice.known(direction) else f"in {voice.operand(direction)}"


@words_for(VALUES, s.Walk)
def _walk(voice: Voice, node: s.Walk) -> str:
    noun = noun_of(voice.facts.type_of(node.name))
    onward = group(voice.binding(node.name, Local(f"the last {noun} reached")), node.onward)
    return f"that can be reached from {voice.operand(node.start)}, itself included, by steps to any {onward.one}"


def _owned(voice: Voice, noun: Group, node: s.Field | s.Index) -> Group | None:
    """A zone that is named for what it holds gives `carts that you have`, and not `carts in your carts`."""
    field = node.owner if isinstance(node, s.Index) and voice.facts.is_personal(node) else node
    if not isinstance(field, s.Field) or not isinstance(store := store_in(voice, field), Zone):
        return None
    name, owner = label(store), voice.operand(field.owner)
    one = noun.noun if name in (noun.noun, e.plural(noun.noun)) else e.singular(name, noun.noun)
    if not store.owners[0].is_player:
        return Group(one).narrowed(f" at {owner}") if one else None
    place = voice.value(node).removeprefix(voice.value(field))
    if one:
        return evolve(Group(one).narrowed(f" that {e.verb(owner, 'has')}{place}"), holder=owner, kept=place)
    kept = e.inside(f"{'your' if owner == e.YOU else 'their'} {name}")
    return evolve(noun.narrowed(f" {e.inside(voice.value(field))}{place}"), holder=owner, kept=f" {kept}{place}")


def matching(voice: Voice, pieces: s.Node, which: s.Node) -> Group:
    """Those of some pieces that are of a type, have a face, or are like any of a bag."""
    found, general = group(voice, pieces), group(voice, which).noun
    start = found.noun.removesuffix(noun_of(item_of(voice.facts.type_of(pieces))))
    if start == found.noun:
        start = ""
    if isinstance(which, s.Name) and which.text not in voice.locals and voice.facts.declared_type(which.text):
        return evolve(found, noun=start + general, whole="")
    if noun := face_noun(voice, which):
        return evolve(found, noun=start + noun, whole="")
    if whose := whose_piece(voice, which):
        noun, owner = whose
        return Group(start + noun, owner + found.tail, owner + found.plural_tail)
    like = ("any of " if item_of(voice.facts.type_of(which)) else "") + voice.operand(which)
    return evolve(found, noun=start + general).narrowed(f" that is like {like}", f" that are like {like}")


def _is_loop(clause: s.Node) -> bool:
    return isinstance(clause, s.ForClause)


def opened(query: s.Query) -> tuple[s.Node, tuple[s.Node, ...]]:
    """The element and the clauses, with `x in L where ...` written out as `x for x in L where ...`."""
    match query.element:
        case s.Binary(s.Name() as name, "in", source) if not _is_loop(query.clauses[0]):
            return name, (s.ForClause(name, source), *query.clauses)
    return query.element, query.clauses


def going_through(voice: Voice, clauses: Sequence[s.Node]) -> tuple[Voice, list[Group]]:
    """A group for each `for`, and the voice in which its item is `that card`."""
    groups: list[Group] = []
    item = ""
    for clause in clauses:
        match clause:
            case s.ForClause(name, source):
                voice, found, item = one_of(voice, name, group(voice, source))
                groups.append(found)
            case s.FilterClause("where", condition):
                groups[-1] = such_that(voice, groups[-1], item, condition)
            case s.FilterClause(_, condition):
                groups[-1] = groups[-1].narrowed(f", for as long as {voice.clause(condition)}")
            case s.OrderClause(word, keys):
                best = ", then ".join(key_phrase(voice, key, item) for key in keys)
                among = " and, among those," * groups[-1].has_condition
                groups[-1] = groups[-1].narrowed(f"{among} with {best}" if word == "with" else f", ordered by {best}")
    return voice, groups


def one_of(voice: Voice, name: s.Name, found: Group) -> tuple[Voice, Group, str]:
    """The item is `that card`, unless another is so already, or it is a number."""
    words, noun = e.spoken(name.text), unstyled(found.noun).split()[-1]
    if noun == "number":
        return voice.binding(name, Local(defined(words))), evolve(found, name=f" {defined(words)}"), defined(words)
    if noun in ("item", "list", "group") and len(words) > 2 and not is_adjective(words):
        noun = noun if e.looks_plural(words) else words
        found = evolve(found, noun=noun)
    item = f"that {noun}"
    if any(local.phrase == item for key, local in voice.locals.items() if key != name.text):
        found = evolve(found, name=f" {defined(words.upper() if len(words) < 3 else words)}")
        item = noun + found.name
    return voice.beside_another(noun).binding(name, Local(item, noun)), found, item


def parts_of(voice: Voice, node: s.Node, joiner: str) -> list[s.Node]:
    node = voice.decided(node)
    if isinstance(node, s.Binary) and node.operator == joiner:
        return [*parts_of(voice, node.left, joiner), *parts_of(voice, node.right, joiner)]
    return [node]


def such_that(voice: Voice, found: Group, item: str, condition: s.Node, holds: bool = True) -> Group:
    if voice.known(condition) is holds:
        return found
    for part in parts_of(voice, condition, "and") if holds else [condition]:
        clause, joiner = voice.clause(part, holds), " and" * found.has_condition
        rest = clause.removeprefix(item)
        if rest == clause or item in rest or ", " in rest or " and " in rest:
            where = "for whom" if found.noun.endswith("player") else "where"
            found = found.narrowed(f"{joiner} {where} {clause}")
        elif rest.startswith("’s "):
            found = found.narrowed(f"{joiner} whose {rest[3:]}")
        else:
            who = "who" if unstyled(found.noun).endswith("player") else "that"
            many = e.bare_verb(rest[1:])
            if kind := re.fullmatch(r"(are(?: not)?) an? ((?:\S+ )?\S+)", many):
                many = f"{kind[1]} {e.plural(kind[2])}"
            found = found.narrowed(f"{joiner} {who}{rest}", f"{joiner} {who} {many}")
        found = evolve(found, has_condition=True)
    return found


def key_phrase(voice: Voice, key: s.Key, item: str) -> str:
    """`the highest score`, said of the item."""
    most = key.direction == "most"
    if voice.facts.type_of(key.value) is t.TRUTH:
        return f"the case that {voice.clause(key.value, most)}"
    words = voice.operand(key.value)
    for start in (e.owned(item, ""), "the "):
        if words.startswith(start):
            words = words.removeprefix(start).removesuffix(f" of {item}").replace(e.owned(item, ""), "their ")
            if words.startswith("number of "):
                counted = words.removeprefix("number of ").removesuffix(f" that {e.verb(item, 'has')}")
                return f"the {'most' if most else 'fewest'} {counted}"
            return f"the {'highest' if most else 'lowest'} {words}"
    return f"the {'highest' if most else 'lowest'} value of {words}"


def for_every(voice: Voice, query: s.Query) -> str:
    """The element for each item: `the value of each order in your hand`."""
    element, clauses = opened(query)
    inner, groups = going_through(voice, clauses)
    match element, clauses[0]:
        case (s.Field(subject) | s.Call(_, (subject,)), s.ForClause(name)) if subject == name and len(groups) == 1:
            words, item = inner.operand(element), inner.locals[name.text].phrase
            if words.endswith(f" {item}"):
                return f"{words.removesuffix(item)}each {groups[0].one}"
            if words.startswith(f"{item}’s "):
                return f"the {words.removeprefix(f'{item}’s ')} of each {groups[0].one}"
    return f"{inner.operand(element)}, for {e.series(f'each {found.one}' for found in groups)}"


@words_for(VALUES, s.Query)
def _query(voice: Voice, node: s.Query) -> str:
    element, clauses = opened(node)
    loops = [clause for clause in clauses if isinstance(clause, s.ForClause)]
    if len(loops) == 1 and element == loops[0].name:
        return f"the {group(voice, node).many}"
    return for_every(voice, node)
