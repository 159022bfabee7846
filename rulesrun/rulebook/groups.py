"""Lists, bags and queries, as a noun with what narrows it down: `village` `that shows an order`."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve, frozen

from rulesrun.rulebook import english as e
from rulesrun.rulebook.document import defined
from rulesrun.rulebook.facts import item_of, noun_of
from rulesrun.rulebook.names import face_noun, label, store_in, where
from rulesrun.rulebook.voice import VALUES, Local, Voice, words_for
from rulesrun_dsl import syntax as s
from rulesrun_dsl import types as t


@frozen
class Group:
    """`tail` follows the noun, and `plural_tail` its plural."""

    noun: str
    tail: str = ""
    plural_tail: str = ""

    @property
    def one(self) -> str:
        return self.noun + self.tail

    @property
    def many(self) -> str:
        return e.plural(self.noun) + self.plural_tail

    def narrowed(self, tail: str, plural_tail: str = "") -> Group:
        return Group(self.noun, self.tail + tail, self.plural_tail + (plural_tail or tail))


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
        case s.Field(owner) if (store := store_in(voice, node)) and label(store) in (noun.noun, e.plural(noun.noun)):
            holder = voice.operand(owner)
            is_player = facts.type_of(owner) == facts.world.player
            return noun.narrowed(f" that {e.verb(holder, 'has')}" if is_player else f" at {holder}")
    words = where(voice, node)
    if isinstance(node, s.Index) and facts.is_personal(node) and words.startswith(f"your {e.plural(noun.noun)} "):
        return noun.narrowed(f" that you have at {voice.operand(node.indexes[0])}")
    is_many = isinstance(node, s.ListOf | s.Query) or e.looks_plural(words.partition(" for ")[0])
    return noun.narrowed(f" {'among' if is_many else 'in'} {words}")


def _built_in(voice: Voice, noun: Group, name: str, arguments: Sequence[s.Node]) -> Group | None:
    match name, arguments:
        case "neighbours", (place,):
            return noun.narrowed(f" next to {voice.operand(place)}")
        case "directions", _:
            return Group("direction")
        case "ray", (start, direction):
            return noun.narrowed(f" in a straight line from {voice.operand(start)} going {heading(voice, direction)}")
        case "lines", (board, length):
            return Group("straight line").narrowed(f" of {voice.operand(length)} {group(voice, board).many}")
        case "clockwise", (player,):
            return noun.narrowed(f" in seat order from {voice.operand(player)}")
        case "parts", (pieces,):
            return Group("selection").narrowed(f" of any number of the {group(voice, pieces).many}")
        case "parts", (pieces, size):
            return Group("selection").narrowed(f" of {voice.operand(size)} of the {group(voice, pieces).many}")
        case "distinct", (items,):
            inner = group(voice, items)
            return evolve(inner, noun=f"different {inner.noun}")
        case "reversed", (items,):
            return group(voice, items).narrowed(", from last to first")
        case "reachable", (s.Walk() as walk,):
            return noun.narrowed(f" {voice.value(walk)}")
    return None


def heading(voice: Voice, direction: s.Node) -> str:
    return voice.operand(direction) if voice.known(direction) else f"in {voice.operand(direction)}"


@words_for(VALUES, s.Walk)
def _walk(voice: Voice, node: s.Walk) -> str:
    noun = noun_of(voice.facts.type_of(node.name))
    onward = group(voice.binding(node.name, Local(f"the current {noun}")), node.onward)
    return f"that can be reached from {voice.operand(node.start)}, itself included, by steps to any {onward.one}"


def matching(voice: Voice, pieces: s.Node, which: s.Node) -> Group:
    """Those of some pieces that are of a type, have a face, or are like any of a bag."""
    all_of_them = group(voice, pieces)
    if isinstance(which, s.Name) and which.text not in voice.locals and voice.facts.declared_type(which.text):
        return evolve(all_of_them, noun=e.spoken(which.text))
    if noun := face_noun(voice, which):
        return evolve(all_of_them, noun=noun)
    like = ("any of " if item_of(voice.facts.type_of(which)) else "") + voice.operand(which)
    return evolve(all_of_them, noun=group(voice, which).noun).narrowed(f" that matches {like}", f" that match {like}")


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
                groups[-1] = groups[-1].narrowed(f" with {best}" if word == "with" else f", ordered by {best}")
    return voice, groups


def one_of(voice: Voice, name: s.Name, found: Group) -> tuple[Voice, Group, str]:
    words = e.spoken(name.text)
    if found.noun == "number":
        noun, item = f"number {defined(words)}", defined(words)
        return voice.binding(name, Local(item)), evolve(found, noun=noun), item
    noun = found.noun
    if noun in ("item", "list", "group") and len(words) > 2 and not e.looks_plural(words):
        noun = words
    elif voice.is_taken(noun, name):
        noun = f"{words} {noun}" if len(words) > 2 and noun not in words else f"{noun} {defined(words.upper())}"
    item = noun if noun.endswith(defined(words.upper())) else f"that {noun.removeprefix('straight ')}"
    return voice.binding(name, Local(item, noun)), evolve(found, noun=noun), item


def parts_of(voice: Voice, node: s.Node, joiner: str) -> list[s.Node]:
    node = voice.decided(node)
    if isinstance(node, s.Binary) and node.operator == joiner:
        return [*parts_of(voice, node.left, joiner), *parts_of(voice, node.right, joiner)]
    return [node]


def such_that(voice: Voice, found: Group, item: str, condition: s.Node, holds: bool = True) -> Group:
    if voice.known(condition) is holds:
        return found
    for part in parts_of(voice, condition, "and") if holds else [condition]:
        clause = voice.clause(part, holds)
        joiner = " and" if any(word in found.tail for word in (" that ", " whose ", " where ")) else ""
        rest = clause.removeprefix(item)
        if rest == clause or item in rest or ", " in rest or " and " in rest:
            found = found.narrowed(f"{joiner} where {clause}")
        elif rest.startswith("’s "):
            found = found.narrowed(f"{joiner} whose {rest[3:]}")
        else:
            found = found.narrowed(f"{joiner} that{rest}", f"{joiner} that {e.bare_verb(rest[1:])}")
    return found


def key_phrase(voice: Voice, key: s.Key, item: str) -> str:
    """`the highest score`, said of the item."""
    most = key.direction == "most"
    if voice.facts.type_of(key.value) is t.TRUTH:
        return f"the case that {voice.clause(key.value, most)}"
    words = voice.operand(key.value)
    for start in (e.owned(item, ""), "the "):
        if words.startswith(start):
            words = words.removeprefix(start).removesuffix(f" of {item}")
            if words.startswith("number of "):
                counted = words.removeprefix("number of ").removesuffix(f" that {e.verb(item, 'has')}")
                return f"the {'most' if most else 'fewest'} {counted}"
            return f"the {'highest' if most else 'lowest'} {words}"
    return f"the {'highest' if most else 'lowest'} value of {words}"


def for_every(voice: Voice, query: s.Query) -> str:
    """The element for each item: `the value of each order in your hand`."""
    element, clauses = opened(query)
    inner, groups = going_through(voice, clauses)
    first = clauses[0]
    if len(groups) == 1 and isinstance(first, s.ForClause) and isinstance(element, s.Call | s.Field | s.Name):
        words, item = inner.operand(element), inner.locals[first.name.text].phrase
        if words.count(item) == 1 and words.endswith(item):
            return f"{words.removesuffix(item)}each {groups[0].one}"
        if words.count(item) == 1 and words.startswith(f"{item}’s "):
            return f"the {words.removeprefix(f'{item}’s ')} of each {groups[0].one}"
    return f"{inner.operand(element)}, for {e.series(f'each {found.one}' for found in groups)}"


@words_for(VALUES, s.Query)
def _query(voice: Voice, node: s.Query) -> str:
    element, clauses = opened(node)
    loops = [clause for clause in clauses if isinstance(clause, s.ForClause)]
    if len(loops) == 1 and element == loops[0].name:
        return f"the {group(voice, node).many}"
    return for_every(voice, node)
