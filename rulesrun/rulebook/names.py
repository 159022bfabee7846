"""Names, zones, attributes and terms, in words."""

from __future__ import annotations

from collections.abc import Sequence

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.document import defined, link, mark, unstyled
from rulesrun.rulebook.facts import Facts, item_of
from rulesrun.rulebook.phrasing import tr, trc
from rulesrun.rulebook.voice import CLAUSES, VALUES, NotPlain, Voice, is_amount, words_for
from rulesrun_dsl import syntax as s
from rulesrun_dsl.english import is_adjective, plain_verb, plural
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.stores import Store, Zone
from rulesrun_dsl.wording import marked

_SPECIAL = {
    "others": marked("the other players"),
    "next_player": marked("the next player"),
    "next_to_play": marked("the next player who does not miss a turn"),
    "box": marked("the box"),
}
_PREPOSITIONS = ("after", "at", "before", "by", "for", "from", "in", "of", "on", "to", "with")


def label(facts: Facts, store: Store) -> str:
    """A zone or variable without its owner: `hand`, `delivered orders`, `number of coins`."""
    words, type = facts.word("zone", store.name), t.definite(store.type)
    if words in _PREPOSITIONS:
        return facts.noun(type)
    if type is t.TRUTH:
        return words.removeprefix("is ")
    if isinstance(type, t.Number):
        return _of_number(words)
    if (item := item_of(type)) and is_adjective(words):
        return e.Many(f"{words} {e.plural(facts.noun(item))}")
    if is_adjective(words):
        return f"{words} {facts.noun(type)}"
    return e.Many(words) if item and e.looks_plural(words) else words


def _of_number(words: str) -> str:
    if is_amount(unstyled(words)):
        return tr("number of {things}", things=words)
    is_vague = is_adjective(unstyled(words)) or unstyled(words).split()[0] in _PREPOSITIONS
    return tr("{name} count", name=words) if is_vague else words


def shown(facts: Facts, store: Store) -> str:
    words = label(facts, store)
    return words if isinstance(store, Zone) else e.like(words, link(f"tracked-{store.name}", defined(words)))


def marked_as(facts: Facts, store: Store) -> str:
    """What its owner is while a variable is yes."""
    return shown(facts, store) if store.name.startswith("is_") else tr("marked {name}", name=shown(facts, store))


def store_in(voice: Voice, node: s.Node) -> Store | None:
    reference = voice.facts.reference(node)
    is_store = reference and reference.category in ("zone", "variable")
    return voice.facts.program.stores.get(reference.name) if reference and is_store else None


def is_whole_place(facts: Facts, store: Store | None) -> bool:
    """A place with one slot and nothing else is spoken of as if it were the slot."""
    if not isinstance(store, Zone) or not store.is_slot or len(store.owners) != 1 or store.owners[0].is_player:
        return False
    sharing = [zone for zone in facts.program.zones if zone.owners and zone.owners[0].type == store.owners[0].type]
    return isinstance(store.owners[0].type, t.Named) and len(sharing) == 1


def is_named_for_its_pieces(facts: Facts, store: Store | None) -> bool:
    """Such a zone goes by its owner: pawns move to a town, and not to a town's pawns."""
    if not isinstance(store, Zone) or len(store.owners) != 1:
        return False
    name, piece = e.spoken(store.name), e.spoken(store.holds.types[0].name)
    alike = [zone for zone in facts.program.zones if zone.holds == store.holds and zone.owners == store.owners]
    return is_whole_place(facts, store) or (name in (piece, f"{piece}s", f"{piece}es") and len(alike) == 1)


def holder(voice: Voice, node: s.Node) -> str | None:
    """The owner that a zone goes by, if it does."""
    store = store_in(voice, node)
    if not store or not is_named_for_its_pieces(voice.facts, store):
        return None
    if isinstance(node, s.Field):
        return voice.operand(node.owner)
    return tr("each {noun}", noun=voice.facts.noun(store.owners[0].type))


def where(voice: Voice, node: s.Node) -> str:
    """A zone, as somewhere that pieces lie."""
    owner = holder(voice, node)
    return owner if owner and owner != e.you() else voice.operand(node)


def face_noun(voice: Voice, node: s.Node) -> str | None:
    if isinstance(node, s.Name) and voice.facts.category(node) == "face":
        words, noun = voice.facts.word("thing", node.text), voice.facts.noun(voice.facts.type_of(node))
        # A `gust` may be an action as well, and `gust tile` is not.
        return f"{words} {noun}" if node.text in voice.facts.rules.actions and noun not in words else words
    return None


@words_for(VALUES, s.Name)
def _name(voice: Voice, node: s.Name) -> str:
    facts, name = voice.facts, node.text
    type = facts.type_of(node)
    if name in voice.locals:
        return voice.locals[name]
    if name in facts.program.options:
        return facts.option_value(name)
    if name in facts.rules.terms:
        return term_value(voice, name, ())
    if name == facts.index.players.name:
        return e.Many(tr("all the players"))
    if declared := facts.declared_type(name):
        noun = facts.noun(t.of_declared(declared))
        is_piece = isinstance(declared, PieceType)
        return e.Many(tr("the kinds of {noun}", noun=noun)) if is_piece else e.the(e.plural(noun))
    if store := store_in(voice, node):
        return shown(facts, store) if store.type is t.TRUTH else e.the(shown(facts, store))
    if (piece := face_noun(voice, node)) and isinstance(type, t.Piece):
        is_unique = any(face.name == name and face.copies == 1 for face in type.types[0].faces)
        if is_unique:
            return e.the(piece)
        return e.counted(1, piece) if plural(piece) == piece and piece.isascii() else e.a(piece)
    if name in facts.program.players.names and type == facts.index.player:
        return tr("player {number}", number=name[1:])
    if name in _SPECIAL and not facts.category(node):
        return tr(_SPECIAL[name])
    return voice.me if name == "me" else facts.word("thing", name)


@words_for(VALUES, s.Field)
def _field(voice: Voice, node: s.Field) -> str:
    facts, name = voice.facts, node.name.text
    category, store, type = facts.category(node), store_in(voice, node), facts.type_of(node.owner)
    if category == "scoring line" and isinstance(node.owner, s.Field):
        return e.owned(voice.operand(node.owner.owner), tr("score for {line}", line=defined(facts.word("line", name))))
    if category in ("face", "place", "value", "player", "direction"):
        return voice.value(node.name)
    owner = piece_in(voice, node.owner)
    if store and is_whole_place(facts, store):
        return tr("the {piece} on {place}", piece=facts.noun(store.type), place=owner)
    if store:
        return e.owned(owner, shown(facts, store))
    if t.parts_of(type) or (name == "number" and isinstance(type, t.Named) and not type.domain.is_numbered):
        raise NotPlain
    words = tr("score") if name == "score" and type == facts.index.player else facts.word("", name)
    if isinstance(facts.type_of(node), t.Number):
        return e.owned(owner, _of_number(words))
    return e.owned(owner, e.Many(words) if e.looks_plural(words) else words)


def piece_in(voice: Voice, node: s.Node) -> str:
    """A value; or for a slot that is not named for its piece, `the die in the cup`."""
    words, type = voice.operand(node), voice.facts.type_of(node)
    noun = voice.facts.noun(type)
    if voice.facts.is_zone(node) and isinstance(type, t.Piece) and noun not in unstyled(words):
        return tr("the {piece} in {zone}", piece=noun, zone=words)
    return words


@words_for(VALUES, s.Each)
def _each(voice: Voice, node: s.Each) -> str:
    return each_of(voice.facts, voice.facts.program.stores[node.name.text])


def each_of(facts: Facts, store: Store) -> str:
    first, *others = (tr("each {noun}", noun=facts.noun(owner.type)) for owner in store.owners)
    words = first if is_whole_place(facts, store) else e.owned(first, shown(facts, store))
    return tr("{zone} at {place}", zone=words, place=others[0]) if others else words


@words_for(VALUES, s.Index)
def _index(voice: Voice, node: s.Index) -> str:
    facts, at = voice.facts, node.indexes[0]
    if isinstance(node.owner, s.ListOf):
        raise NotPlain
    if len(node.indexes) > 1:
        column, row = (
            _coordinate(voice, trc("rulebook", "column"), at),
            _coordinate(voice, trc("rulebook", "row"), node.indexes[1]),
        )
        return tr("the {noun} in {column} and {row}", noun=facts.noun(facts.type_of(node)), column=column, row=row)
    if isinstance(node.owner, s.Field) and facts.is_personal(node):
        place = _numbered(voice, facts.program.stores[node.owner.name.text].owners[1].type, at)
        return tr("{zone} at {place}", zone=voice.value(node.owner), place=place)
    if isinstance(node.owner, s.Name) and facts.declared_type(node.owner.text):
        return _numbered(voice, facts.type_of(node), at)
    noun, items = facts.noun(facts.type_of(node)), voice.operand(node.owner)
    return tr("the {noun} at position {number} in {items}", noun=noun, number=voice.operand(at), items=items)


def _coordinate(voice: Voice, noun: str, node: s.Node) -> str:
    words = voice.operand(node)
    if voice.known(node) is not None:
        return f"{noun} {words}"
    return words if words == e.the(noun) else tr("the {noun} whose number is {number}", noun=noun, number=words)


def _numbered(voice: Voice, type: t.Type | None, at: s.Node) -> str:
    if not isinstance(voice.facts.type_of(at), t.Number):
        return voice.operand(at)
    if voice.known(at) is None:
        return tr("the {noun} whose number is {number}", noun=voice.facts.noun(type), number=voice.operand(at))
    return f"{voice.facts.noun(type)} {voice.operand(at)}"


def whose_pieces(voice: Voice, node: s.Node) -> tuple[str, str] | None:
    """For `mark(me)` or `plan(town)`, the noun and what it belongs to."""
    match node:
        case s.Call(name, (owner,)) if voice.facts.category(node) in ("type", "face"):
            if voice.is_named(owner):
                return voice.facts.word("piece", name.text), voice.operand(owner)
    return None


def belonging(things: str, owner: str) -> str:
    if owner == e.you():
        return e.like(things, tr("{things} of yours", things=things))
    return e.like(things, tr("{things} of {owner}", things=things, owner=owner))


def _term(voice: Voice, name: str, words: str) -> str:
    changed = voice.facts.origin(voice.facts.rules.terms[name]) not in (None, voice.layer)
    return link(f"term-{name}", defined(words)) + (mark(tr("changed")) if changed else "")


def term_value(voice: Voice, name: str, arguments: Sequence[s.Node]) -> str:
    facts, node = voice.facts, voice.facts.rules.terms[name]
    words, given = facts.word("", name), [piece_in(voice, argument) for argument in arguments]
    if isinstance(node, s.Step):
        if given:
            return tr("the result of {step} for {values}", step=_term(voice, name, words), values=e.series(given))
        return tr("the result of {step}", step=_term(voice, name, words))
    term, type = _term(voice, name, words.removeprefix("my ").removesuffix(" of")), facts.type_of(node.value)
    if isinstance(type, t.Number) and "points" not in words:
        term = _of_number(term)
    elif item_of(type) and any(map(e.looks_plural, words.split())):
        term = e.Many(term)
    if not given:
        return e.owned(voice.me, term) if words.startswith("my ") else e.the(term)
    if facts.type_of(arguments[0]) == facts.index.player:
        phrase = e.owned(given[0], term)
    elif isinstance(term, e.Many) or is_adjective(words) or set(words.removesuffix(" of").split()) & {*_PREPOSITIONS}:
        return e.like(term, tr("the {term} for {values}", term=term, values=e.series(given)))
    else:
        phrase = tr("the {thing} of {owner}", thing=term, owner=given[0])
    return tr("{phrase} for {values}", phrase=phrase, values=e.series(given[1:])) if given[1:] else phrase


def term_clause(voice: Voice, name: str, arguments: Sequence[s.Node], holds: bool) -> str:
    """A name that opens with `is`, `can` or another verb is said of its first argument."""
    words, given = voice.facts.word("", name), [piece_in(voice, argument) for argument in arguments]
    if isinstance(voice.facts.rules.terms[name], s.Step):
        return _is_yes(term_value(voice, name, arguments), holds)
    verb, _, rest = words.partition(" ")
    if len(given) == 1 and verb == "is" and rest:
        return is_so(given[0], _term(voice, name, rest), holds)
    if len(given) == 1 and verb == "can" and rest:
        message = marked("{subject} can {do}") if holds else marked("{subject} cannot {do}")
        return tr(message, subject=given[0], do=_term(voice, name, rest))
    if len(given) in (1, 2) and verb != "is" and (verb == "has" or e.looks_plural(verb)):
        is_bare = not holds or given[0] == e.you() or isinstance(given[0], e.Many)
        does = e.sentences(_term(voice, name, e.sentences(plain_verb(verb), rest) if is_bare else words), *given[1:])
        return f"{given[0]} {does}" if holds else tr("{subject:+does} not {do}", subject=given[0], do=does)
    term = _term(voice, name, words)
    if len(given) == 1:
        message = marked("{subject:+counts} as {term}") if holds else marked("{subject:+does} not count as {term}")
        return tr(message, subject=given[0], term=term)
    if given:
        message = marked("“{term}” holds for {values}") if holds else marked("“{term}” does not hold for {values}")
        return tr(message, term=term, values=e.series(given))
    if holds and " is " in words:
        return e.the(term)
    return tr("“{term}” holds", term=term) if holds else tr("“{term}” does not hold", term=term)


def is_so(subject: str, state: str, holds: bool) -> str:
    message = marked("{subject:+is} {state}") if holds else marked("{subject:+is} not {state}")
    return tr(message, subject=subject, state=state)


def _is_yes(question: str, holds: bool) -> str:
    return tr("{question} is yes", question=question) if holds else tr("{question} is no", question=question)


@words_for(CLAUSES, s.Name)
def _named_condition(voice: Voice, node: s.Name, holds: bool) -> str:
    if node.text in voice.facts.rules.terms and node.text not in voice.locals:
        return term_clause(voice, node.text, (), holds)
    return _is_yes(voice.value(node), holds)


@words_for(CLAUSES, s.Field)
def _field_condition(voice: Voice, node: s.Field, holds: bool) -> str:
    if store := store_in(voice, node):
        state = marked_as(voice.facts, store)
    elif node.name.text == "eliminated":
        state = tr("out of the game")
    else:
        state = defined(voice.facts.word("", node.name.text).removeprefix("is "))
    return is_so(piece_in(voice, node.owner), state, holds)
