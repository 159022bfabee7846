"""Tell of pieces that move."""

from __future__ import annotations

from rulesrun.presentation.ink import Ink, joined
from rulesrun.presentation.look import DRAWN
from rulesrun.presentation.second_person import as_object
from rulesrun.presentation.sentences import tr_ink, trc_ink
from rulesrun.presentation.teller import Teller
from rulesrun_dsl.model.stores import BOX
from rulesrun_interpreter.knowledge.events import Event

_MANY_ZONES, _MOST_FACES = 3, 6


def tell_movements(teller: Teller, events: list[Event]) -> None:
    run = [event for event in events if not _goes_without_saying(teller, event)]
    sources, targets = {each.source for each in run}, {each.target for each in run}
    is_deal = len(targets) > 1 and len(sources) == 1 and any(each.pieces is None for each in run)
    if any(zone and zone.of_some for zone in (*sources, *targets)):
        for event in run:
            _plainly(teller, event)
    elif is_deal or (len(run) >= _MANY_ZONES and min(len(sources), len(targets)) == 1):
        _together(teller, run)
    else:
        for event in run:
            _one(teller, event)
    teller.arrivals |= {event.target: event for event in events if event.target}


def _goes_without_saying(teller: Teller, event: Event) -> bool:
    assert event.source and event.target
    look, actor = teller.look, teller.actor
    zone = event.source if event.target.name == BOX else event.target
    if event.source.of_some or event.target.of_some:
        return False
    if event.source == event.target or look.display.get("zone", zone.name, "quiet"):
        return True
    if event.cause:
        return event.cause == teller.explained and not event.target.owners
    named, pieces = teller.named, list(event.pieces or ())
    words = {str(each) for each in named}
    if not pieces or actor is None:
        return False
    is_placed = look.is_token(look.members[pieces[0]][0]) or event.source.name == BOX
    is_own_token = event.source.name == BOX and look.thing(pieces[0], DRAWN) == look.token(actor)
    if is_placed and event.target.owners and (event.target.owners[-1] in words or (is_own_token and teller.move)):
        return True
    short = pieces[0].rstrip(")").partition("(")[2]
    is_named = pieces in named or (len(pieces) == 1 and bool({pieces[0], short} & words))
    is_own = all(teller.phrase.owner(zone) in (None, actor) for zone in (event.source, event.target))
    return is_named and is_own and (event.source.name != BOX and bool(event.source.owners or event.target.owners))


def _together(teller: Teller, run: list[Event]) -> None:
    """From one zone to many, or from many to one."""
    phrase, source, target = teller.phrase, run[0].source, run[0].target
    assert source and target
    targets, counts = {each.target for each in run}, [each.count or 0 for each in run]
    seen = [piece for each in run for piece in each.pieces or ()] if all(each.pieces for each in run) else None
    if len(targets) == 1:
        what = phrase.what(seen if seen and len(set(seen)) <= _MOST_FACES else None, sum(counts), source)
        if (seat := phrase.owner(target)) is not None:
            teller.does(seat, trc_ink("clause", "takes {what}", what=what))
        else:
            teller.say(tr_ink("Back to {zone}: {what}.", zone=phrase.zone(target), what=what))
    elif all(phrase.owner(each) is not None and len(each.owners) == 1 for each in targets if each):
        what = phrase.what(seen[: counts[0]] if seen and len(set(seen)) == 1 else None, max(counts), source)
        if len(set(counts)) > 1:
            teller.say(tr_ink("Dealt from {zone}: up to {what} each.", zone=phrase.zone(source), what=what))
        else:
            teller.say(tr_ink("Dealt from {zone}: {what} each.", zone=phrase.zone(source), what=what))
    else:
        what, zones = phrase.what(seen, sum(counts), source), phrase.zones(each.target for each in run)
        teller.say(tr_ink("{what} from {source} to {target}.", what=what, source=phrase.zone(source), target=zones))


def _one(teller: Teller, event: Event) -> None:
    source, target, look, phrase = event.source, event.target, teller.look, teller.phrase
    assert source and target
    what, named = phrase.what(event.pieces, event.count, source), [str(each) for each in teller.named]
    giver, taker, actor = phrase.owner(source), phrase.owner(target), teller.actor
    verb = look.fill(told, {}) if (told := look.display.get("zone", target.name, "told")) else Ink()
    deed = trc_ink("clause, with a verb from the rules", "{verb} {what}", verb=verb, what=what) if verb else Ink()
    if source.name == target.name and source.owners[-1] in named and teller.is_open and taker is None:
        sentence, place = teller.sentences[-1], look.thing(target.owners[-1])
        if not sentence.clauses[-1]:
            sentence.clauses[-1] = trc_ink("where a move would lead", "to {place}", place=place)
        elif sentence.has_verb:
            sentence.clauses[-1] = trc_ink("clause", "{clause} to {place}", clause=sentence.clauses[-1], place=place)
        else:
            sentence.clauses[-1] += " → " + place
    elif taker is not None and giver is not None and giver != taker:
        teller.does(giver, trc_ink("clause", "gives {what} to {whom}", what=what, whom=as_object(look.player(taker))))
    elif taker is not None and len(target.owners) == 1 and (verb or giver is None or phrase.is_face_down(source)):
        deed = deed or _taking(teller, event, what)
        if source.owners and giver is None and source.owners[-1] not in named:
            deed = trc_ink("clause", "{clause} from {zone}", clause=deed, zone=phrase.zone(source))
        teller.does(taker, deed)
    elif giver is not None and target.name == BOX:
        teller.does(giver, trc_ink("clause", "returns {what} to {zone}", what=what, zone=phrase.zone(target)))
    elif giver is not None:
        teller.does(
            giver, deed or trc_ink("clause", "moves {what} to {zone}", what=what, zone=phrase.zone(target, giver))
        )
    elif deed:
        teller.say(joined([look.thing(target.owners[-1]) if target.owners else "", deed]) + ".")
    elif teller.move and actor is not None and not event.cause and teller.is_open and target.owners:
        origin, goal = phrase.zone(source), phrase.zone(target, actor)
        if source.name == BOX:
            teller.does(actor, trc_ink("clause", "moves {what} to {zone}", what=what, zone=goal))
        else:
            teller.does(
                actor, trc_ink("clause", "moves {what} from {source} to {zone}", what=what, source=origin, zone=goal)
            )
    else:
        _plainly(teller, event)


def _taking(teller: Teller, event: Event, what: Ink) -> Ink:
    assert event.source
    if teller.phrase.is_face_down(event.source):
        return trc_ink("clause", "draws {what}", what=what)
    if _is_given_back(teller, event):
        return trc_ink("clause", "takes back {what}", what=what)
    return trc_ink("clause", "takes {what}", what=what)


def _is_given_back(teller: Teller, event: Event) -> bool:
    """Whether another player's move returns just what was last put there."""
    assert event.source and event.target
    if teller.move is None or teller.phrase.owner(event.target) == teller.actor or event.source.name == BOX:
        return False
    arrival, sight = teller.arrivals.get(event.source), teller.sight
    if arrival is None:
        earlier = sight.latest(sight.recent + 1)[: -len(sight.events)]
        arrival = next((each for each in reversed(earlier) if each.target == event.source), None)
    return arrival is not None and (arrival.source, arrival.pieces) == (event.target, event.pieces)


def _plainly(teller: Teller, event: Event) -> None:
    assert event.source and event.target
    phrase = teller.phrase
    what, source = phrase.what(event.pieces, event.count, event.source), phrase.zone(event.source)
    teller.say(tr_ink("{what} from {source} to {target}.", what=what, source=source, target=phrase.zone(event.target)))
