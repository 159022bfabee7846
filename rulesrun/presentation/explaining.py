"""Answers to "what is this?", in sentences, for any name that a scene can show."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.presentation.contents import PLAYER, Source
from rulesrun.presentation.ink import BOLD, DIM, Ink, ink, joined
from rulesrun.presentation.look import DRAWN, SPOKEN, Look
from rulesrun.presentation.naming import Name, names_for
from rulesrun.presentation.second_person import capitalised
from rulesrun.presentation.sentences import in_a_list, prose, tr_ink, trn_ink
from rulesrun.presentation.sight import Sight
from rulesrun.presentation.things import described, fact_of, heading_of
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.display import SCORE, types_in
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.program import Order
from rulesrun_dsl.model.stores import Store, Zone, ZoneKind

_MOST_LISTED, _MOST_ANSWERS = 16, 8


def about(sight: Sight, word: str) -> list[Ink]:
    """A paragraph for each thing of that name, actions apart. Empty if there is none."""
    paragraphs = (joined(map(capitalised, _about(sight, name))) for name in names_for(sight.look, word)[:_MOST_ANSWERS])
    return list(dict.fromkeys(filter(None, paragraphs)))


def _about(sight: Sight, name: Name) -> Iterator[Ink]:
    look, program = sight.look, sight.game.program
    heading = look.heading(name.category, name.name).styled(BOLD)
    match name.category:
        case "thing":
            yield from _thing(sight, name.name, name.board)
        case "zone":
            yield from _store(sight, program.stores[name.name])
        case "board":
            yield from _type(look, types_in(program)[name.name])
        case "attribute":
            owners = [each for each in types_in(program).values() if name.name in each.attributes]
            for each in owners:
                attribute, type = heading_of(look, name.name).styled(BOLD), look.heading("board", each.name)
                yield tr_ink("{attribute} is fixed for each {type}.", attribute=attribute, type=type)
                yield ink(prose(each.doc))
        case "note" if name.name == SCORE:
            yield from _score(look, heading)
        case "note":
            yield tr_ink("{note} is worked out from what is on the table.", note=heading or name.name)
        case "phase":
            yield tr_ink("{phase} is a phase of the game.", phase=heading)
            yield ink(prose(program.phase_docs[name.name]))
        case "line":
            yield tr_ink("{line} is a part of the score.", line=heading)
            yield from (ink(prose(line.doc)) for line in program.scoring.lines if line.name == name.name)


def _score(look: Look, heading: Ink) -> Iterator[Ink]:
    scoring = look.game.program.scoring
    lines = in_a_list(look.heading("line", line.name) for line in scoring.lines)
    yield tr_ink("The {score} is a player's points for {lines}.", score=heading, lines=lines)
    if scoring.order:
        yield tr_ink("The highest score wins.") if scoring.order is Order.HIGHEST else tr_ink("The lowest score wins.")


def _type(look: Look, declared: Domain | PieceType) -> Iterator[Ink]:
    if isinstance(declared, PieceType):
        names = [declared.family.names[declared.piece(at)] for at in range(len(declared.faces))]
    else:
        names = list(declared.names)
    type, members = look.heading("board", declared.name).styled(BOLD), map(look.thing, dict.fromkeys(names))
    yield tr_ink("{type:A} is one of {members}.", type=type, members=in_a_list(members, "or", _MOST_LISTED))
    yield ink(prose(declared.doc))


def _thing(sight: Sight, name: str, board: Domain | None) -> Iterator[Ink]:
    look = sight.look
    declared, value = (board, look.position_on(board, name)) if board else look.members[name]
    thing, type = described(look, name, DRAWN, board), look.heading("board", declared.name)
    label = thing.label.styled(BOLD)
    if declared is sight.game.program.players:
        yield tr_ink("{player:+sits} in seat {number}.", player=label, number=value + 1)
    elif isinstance(declared, PieceType):
        copies = declared.faces[declared.face_of(value)].copies
        yield trn_ink(
            "{thing} is {type:a}; there is only one.",
            "{thing} is {type:a}; there are {count}.",
            copies,
            thing=label,
            type=type,
        )
    else:
        yield tr_ink("{thing} is {type:a}.", thing=label, type=type)
    yield ink(thing.doc or prose(declared.doc))
    yield from _facts(look, declared, declared.face_of(value) if isinstance(declared, PieceType) else value)
    if isinstance(declared, PieceType) and (explanation := sight.explanation(name)):
        yield "(" + explanation + ")"
    if isinstance(declared, Domain):
        if any(declared.links):
            places = in_a_list(look.thing(declared.names[each]) for each in declared.links[value])
            yield tr_ink("It is joined to {places}.", places=places or tr_ink("nothing"))
        yield from _at(sight, declared, name)


def _facts(look: Look, declared: Domain | PieceType, index: int) -> Iterator[Ink]:
    for attribute in declared.attributes.values():
        name, value = heading_of(look, attribute.name), fact_of(look, attribute, index, SPOKEN, "and")
        if not value:
            continue
        if name.text.endswith("s") or attribute.type is t.TRUTH:
            # Such a name is as often a verb as a plural: `fears`, `points`.
            yield tr_ink("{attribute:capital}: {value}.", attribute=name, value=value)
        else:
            yield tr_ink("Its {attribute} is {value}.", attribute=name, value=value)


def _at(sight: Sight, board: Domain, place: str) -> Iterator[Ink]:
    stores = [each for each in sight.game.program.stores.values() if not getattr(each, "own", False)]
    held = [
        joined([source.item.heading, text], " ")
        for store in stores
        if [t.bare_name(each.type) for each in store.owners] == [board.name]
        and (text := (source := Source(sight, store.name, store, (board.name,), DRAWN, True)).text([place], " "))
    ]
    if held:
        yield tr_ink("Now: {contents}.", contents=joined(held, "; ")).styled(DIM)


def _store(sight: Sight, store: Store) -> Iterator[Ink]:
    look = sight.look
    name = (look.heading("zone", store.name) or ink(store.name)).styled(BOLD)
    owners = tuple(t.bare_name(each.type) for each in store.owners)
    if isinstance(store, Zone):
        yield _holds(look, store, name)
    else:
        yield tr_ink("{variable} is {sort}.", variable=name, sort=_sort(look, store.type))
    if owners:
        nouns = [look.heading("board", each) for each in owners]
        if len(nouns) == 1:
            yield tr_ink("Each {owner} has one.", owner=nouns[0])
        else:
            yield tr_ink("Each player has one for each {place}.", place=nouns[1])
    yield ink(prose(store.doc))
    if isinstance(store, Zone):
        yield _who_sees(store)
    own = (f"p{sight.seat + 1}",) if owners == (PLAYER,) and sight.seat is not None and sight.seat >= 0 else ()
    if len(own) == len(owners):
        now = Source(sight, store.name, store, owners, DRAWN, True).text(own, ", ") or tr_ink("nothing")
        yield (
            tr_ink("Yours now: {contents}.", contents=now) if own else tr_ink("Now: {contents}.", contents=now)
        ).styled(DIM)


def _holds(look: Look, zone: Zone, name: Ink) -> Ink:
    types = [look.heading("board", each.name) for each in zone.holds.types]
    if zone.kind is ZoneKind.SLOT:
        return tr_ink("{zone} has room for one {piece}.", zone=name, piece=in_a_list(types, "or"))
    pieces = in_a_list(tr_ink("{type:plural}", type=each) for each in types)
    if zone.kind is ZoneKind.PILE:
        return tr_ink("{zone} is a pile of {pieces}.", zone=name, pieces=pieces)
    if zone.kind is ZoneKind.ROW:
        return tr_ink("{zone} is a row of {pieces}.", zone=name, pieces=pieces)
    return tr_ink("{zone} holds {pieces}.", zone=name, pieces=pieces)


def _who_sees(zone: Zone) -> Ink:
    if zone.viewers is None:
        return Ink()
    if not any(zone.viewers):
        return tr_ink("Only its top is seen.") if zone.top_shown else tr_ink("Nobody sees what is in it.")
    if all(viewers == {seat} for seat, viewers in enumerate(zone.viewers)):
        return tr_ink("Only its owner sees what is in it.")
    if all(seat not in viewers for seat, viewers in enumerate(zone.viewers)):
        return tr_ink("Its owner does not see what is in it.")
    return tr_ink("Only some players see what is in it.")


def _sort(look: Look, type: t.Type) -> Ink:
    """What a variable can be."""
    match type:
        case t.Maybe(inner):
            return tr_ink("{sort}, or none", sort=_sort(look, inner))
        case t.Number():
            return tr_ink("a number")
        case t.List() | t.Bag():
            return tr_ink("a list")
        case t.Named(domain) if domain is look.game.program.players:
            return tr_ink("a player")
        case t.Named(domain) if domain.parts:
            return tr_ink("a pair")
        case t.Named(domain):
            return tr_ink("{type:a}", type=look.heading("board", domain.name))
        case t.Piece(types):
            return in_a_list((tr_ink("{type:a}", type=look.heading("board", each.name)) for each in types), "or")
        case _:
            return tr_ink("yes or no")
