"""Names, zones, attributes and terms, in words."""

from __future__ import annotations

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.document import code, defined, link, mark, text, unstyled
from rulesrun.rulebook.facts import Facts, item_of, noun_of, said
from rulesrun.rulebook.voice import CLAUSES, VALUES, Voice, words_for
from rulesrun_dsl import syntax as s
from rulesrun_dsl.english import is_adjective
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.stores import Store, Zone

_SPECIAL = {
    "others": "the other players",
    "next_player": "the next player",
    "next_to_play": "the next player who does not miss a turn",
    "box": "the box",
}


def _is_amount(words: str) -> bool:
    """Whether the name of a number reads as what is counted: `hints`, `cards played`, `at risk`."""
    return any(map(e.looks_plural, words.split())) or words.split()[0] in e.PREPOSITIONS


def label(store: Store) -> str:
    """A zone or variable without its owner: `hand`, `delivered orders`, `built count`."""
    words, type = e.spoken(store.name), t.definite(store.type)
    if isinstance(type, t.Number):
        return f"{words} count" if is_adjective(words) or _is_amount(words) else words
    if type is t.TRUTH or not is_adjective(words):
        return words
    return f"{words} {e.plural(noun_of(type.item)) if isinstance(type, t.Bag | t.List) else noun_of(type)}"


def _shown(store: Store) -> str:
    return label(store) if isinstance(store, Zone) else link("tracked", defined(label(store)))


def store_in(voice: Voice, node: s.Node) -> Store | None:
    reference = voice.facts.reference(node)
    return (
        voice.facts.program.stores[reference.name] if reference and reference.category in ("zone", "variable") else None
    )


def is_whole_place(facts: Facts, store: Store | None) -> bool:
    """A place with one slot and nothing else is spoken of as if it were the slot."""
    if not isinstance(store, Zone) or not store.is_slot or len(store.owners) != 1 or store.owners[0].is_player:
        return False
    sharing = [zone for zone in facts.program.zones if zone.owners and zone.owners[0].type == store.owners[0].type]
    return isinstance(store.owners[0].type, t.Named) and len(sharing) == 1


def where(voice: Voice, node: s.Node) -> str:
    """A zone, as somewhere that pieces lie."""
    if isinstance(node, s.Field) and is_whole_place(voice.facts, store_in(voice, node)):
        return voice.operand(node.owner)
    return voice.operand(node)


def face_noun(voice: Voice, node: s.Node) -> str | None:
    """`gust tile`, for the name of a face. One that was named by a pattern is given as it is typed."""
    if not isinstance(node, s.Name) or voice.facts.category(node) != "face":
        return None
    words, noun = e.spoken(node.text), noun_of(voice.facts.type_of(node))
    if not any(node.text in rows for rows in voice.facts.rules.rows.values()):
        return f"{code(text(node.text))} {noun}"
    return words if noun in words.split() else f"{words} {noun}"


@words_for(VALUES, s.Name)
def _name(voice: Voice, node: s.Name) -> str:
    facts, name = voice.facts, node.text
    type = facts.type_of(node)
    if name in voice.locals:
        return voice.locals[name].phrase
    if option := facts.program.options.get(name):
        return link("options", said(option.type, option.value)) + facts.option_mark(name)
    if name in facts.rules.terms:
        return term_value(voice, name, ())
    if declared := facts.declared_type(name):
        noun = e.spoken(declared.name)
        return f"the kinds of {noun}" if isinstance(declared, PieceType) else f"the {e.plural(noun)}"
    if store := store_in(voice, node):
        return _shown(store) if store.type is t.TRUTH else f"the {_shown(store)}"
    if (piece := face_noun(voice, node)) and isinstance(type, t.Piece):
        is_unique = any(face.name == name and face.copies == 1 for face in type.types[0].faces)
        return f"the {piece}" if is_unique else e.a(piece)
    if name in facts.program.players.names and type == facts.index.player:
        return f"player {name[1:]}"
    return voice.me if name == "me" else _SPECIAL.get(name, e.spoken(name))


@words_for(VALUES, s.Field)
def _field(voice: Voice, node: s.Field) -> str:
    category, words, store = voice.facts.category(node), e.spoken(node.name.text), store_in(voice, node)
    if category == "scoring line" and isinstance(node.owner, s.Field):
        return e.owned(voice.operand(node.owner.owner), f"score for {defined(words)}")
    if category in ("face", "place", "value", "player", "direction"):
        return voice.value(node.name)
    owner, type = piece_in(voice, node.owner), voice.facts.type_of(node.owner)
    if t.parts_of(type):
        return e.owned(owner, f"{words} part" if words in ("first", "second") else words)
    if store is None and words == "number" and isinstance(type, t.Named) and not type.domain.is_numbered:
        if _is_player(voice, node.owner):
            return e.owned(owner, "seat number")
        return f"the position of {owner} among the {e.plural(noun_of(type))}"
    if store is None:
        return e.owned(owner, f"number of {words}" if _is_amount(words) and _is_number(voice, node) else words)
    if is_whole_place(voice.facts, store):
        return f"the {noun_of(store.type)} on {owner}"
    return e.owned(owner, _shown(store))


def piece_in(voice: Voice, node: s.Node) -> str:
    """A value; or for a slot that is not named for its piece, `the die on the table`."""
    words, type = voice.operand(node), voice.facts.type_of(node)
    is_slot = voice.facts.is_zone(node) and isinstance(type, t.Piece)
    return f"the {noun_of(type)} {e.inside(words)}" if is_slot and noun_of(type) not in unstyled(words) else words


def _is_number(voice: Voice, node: s.Node) -> bool:
    return isinstance(voice.facts.type_of(node), t.Number)


def _is_player(voice: Voice, node: s.Node) -> bool:
    return voice.facts.type_of(node) == voice.facts.index.player


@words_for(VALUES, s.Each)
def each(voice: Voice, node: s.Each, word: str = "each") -> str:
    store = voice.facts.program.stores[node.name.text]
    first, *others = (f"{word} {noun_of(owner.type)}" for owner in store.owners)
    if is_whole_place(voice.facts, store):
        return first
    return " at ".join([e.owned(first, _shown(store)), *others])


@words_for(VALUES, s.Index)
def _index(voice: Voice, node: s.Index) -> str:
    first, *others = map(voice.operand, node.indexes)
    noun, is_known = noun_of(voice.facts.type_of(node)), voice.known(node.indexes[0]) is not None
    if isinstance(node.owner, s.Field) and voice.facts.is_personal(node):
        place = noun_of(voice.facts.program.stores[node.owner.name.text].owners[1].type)
        if _is_number(voice, node.indexes[0]):
            first = f"{place} {first}" if is_known else f"the {place} whose number is {first}"
        return f"{voice.value(node.owner)} at {first}"
    if others:
        column, row = (_labelled(voice, word, at) for word, at in zip(("column", "row"), node.indexes, strict=True))
        return f"the {noun} in {column} and {row}"
    if isinstance(node.owner, s.Name) and voice.facts.declared_type(node.owner.text):
        return f"{noun} {first}" if is_known else f"the {noun} whose number is {voice.value(node.indexes[0])}"
    items = "the list " * isinstance(node.owner, s.ListOf) + voice.operand(node.owner)
    return f"the {noun} at {_labelled(voice, 'position', node.indexes[0])} in {items}"


def _labelled(voice: Voice, word: str, node: s.Node) -> str:
    """`row 6`, `the chosen row`, or `the row numbered by ...`."""
    words = voice.operand(node)
    if voice.known(node) is not None or not words.startswith(("the ", "that ", "your ", "(")):
        return f"{word} {words}"
    return words if words.endswith(f" {word}") else f"the {word} numbered by {words}"


def whose_piece(voice: Voice, node: s.Node) -> tuple[str, str] | None:
    """For `mark(me)`, the noun and what follows it: `mark`, ` of yours`."""
    match node:
        case s.Call(name, (player,)) if voice.facts.category(node) in ("type", "face") and _is_player(voice, player):
            owner = voice.operand(player)
            return e.spoken(name.text), f" of {'yours' if owner == e.YOU else owner}"
    return None


def made_piece(voice: Voice, node: s.Call) -> str:
    """`mark(me)`, `card(5)` or `die(3)`."""
    type = voice.facts.type_of(node)
    declared = voice.facts.rules.components[type.types[0].name] if isinstance(type, t.Piece) else None
    attributes = declared.attributes or () if isinstance(declared, s.Piece) else ()
    listed = [each for each in attributes if not each.changing and not each.default]
    parts = [*(listed if voice.facts.category(node) == "type" else ()), *(each for each in attributes if each.changing)]
    noun = e.spoken(node.name.text)
    if whose := whose_piece(voice, node):
        return e.a("".join(whose))
    values = []
    for part, argument in zip(parts, node.arguments, strict=False):
        name, value = e.spoken(part.name.text), voice.operand(argument)
        is_count = _is_amount(name) and _is_number(voice, argument)
        values.append(value if name in value else f"{value} {name}" if is_count else f"{name} {value}")
    return f"{e.a(noun)} with {e.series(values)}"


def _term_name(voice: Voice, name: str, words: str) -> str:
    voice.facts.terms[name] = None
    changed = voice.facts.origin(voice.facts.rules.terms[name]) not in (None, voice.layer)
    return link(f"term-{name}", defined(words)) + (mark("changed") if changed else "")


def term_value(voice: Voice, name: str, arguments: tuple[s.Node, ...]) -> str:
    words, node = e.spoken(name).split(), voice.facts.rules.terms[name]
    given = [piece_in(voice, argument) for argument in arguments]
    if isinstance(node, s.Step):
        inputs = f" for {e.series(given)}" if given else ""
        return f"the result of carrying out {_term_name(voice, name, ' '.join(words))}{inputs}"
    is_mine = words[0] == "my" and len(words) > 1 and not given
    term = _term_name(voice, name, " ".join(words[is_mine:]))
    if isinstance(node, s.Term) and _is_number(voice, node.value) and words[0] not in e.PREPOSITIONS:
        term = f"number of {term}" if _is_amount(" ".join(words)) else term
        term = f"{term} count" if is_adjective(" ".join(words)) else term
    if not given:
        return e.owned(voice.me, term) if is_mine else f"the {term}"
    rest = e.series(given[1:]) if given[1:] else ""
    if words[0] in e.PREPOSITIONS:
        return f"{given[0]} {term} {rest}".rstrip()
    if words[-1] == "of" and given[0] == e.YOU:
        phrase = e.owned(e.YOU, _term_name(voice, name, " ".join(words[:-1])))
    elif words[-1] in e.PREPOSITIONS:
        phrase = f"the {term} {given[0]}"
    elif _is_player(voice, arguments[0]):
        phrase = e.owned(given[0], term)
    elif "to" in words or is_adjective(words[-1]) or e.looks_plural(words[-1]):
        return f"the {term} for {e.series(given)}"
    else:
        phrase = f"the {term} of {given[0]}"
    return f"{phrase} for {rest}" if rest else phrase


def term_clause(voice: Voice, name: str, arguments: tuple[s.Node, ...], holds: bool) -> str:
    words = e.spoken(name)
    if isinstance(voice.facts.rules.terms[name], s.Step):
        return f"{term_value(voice, name, arguments)} is {'yes' if holds else 'no'}"
    if not arguments:
        return f"the {_term_name(voice, name, words)} condition {'holds' if holds else 'does not hold'}"
    subject, *others = (piece_in(voice, argument) for argument in arguments)
    many = item_of(voice.facts.type_of(arguments[0])) is not None and e.looks_plural(subject)
    first, _, rest = words.partition(" ")
    if first in ("is", "can") and rest:
        helper, words = first if holds else {"is": "is not", "can": "cannot"}[first], rest
    elif first == "has" or e.looks_plural(first):
        helper = "" if holds else "does not"
        words = e.bare_verb(words) if many or subject == e.YOU or not holds else words
    else:
        helper = "counts as" if holds else "does not count as"
    if len(others) == 1 and rest and others[0].endswith(f" {words.split()[-1]}"):
        words, takes_object = words.rpartition(" ")[0] or words, True
    else:
        takes_object = len(others) == 1 and (
            words.split()[-1] in e.PREPOSITIONS or (not rest and e.looks_plural(first))
        )
    clause = f"{e.verb(subject, helper, many) if helper else subject} {_term_name(voice, name, words)}"
    return f"{clause} {'' if takes_object else 'with '}{e.series(others)}" if others else clause


@words_for(CLAUSES, s.Name)
def _named_condition(voice: Voice, node: s.Name, holds: bool) -> str:
    if node.text in voice.facts.rules.terms and node.text not in voice.locals:
        return term_clause(voice, node.text, (), holds)
    return f"{voice.value(node)} is {'yes' if holds else 'no'}"


@words_for(CLAUSES, s.Field)
def _field_condition(voice: Voice, node: s.Field, holds: bool) -> str:
    words, store = e.spoken(node.name.text).removeprefix("is "), store_in(voice, node)
    state = "out of the game" if words == "eliminated" else f"marked {_shown(store)}" if store else defined(words)
    return voice.subject(node.owner, f"is {'' if holds else 'not '}{state}")
