"""Tell of pieces that are shuffled, rolled, turned, shown, pointed out or missing."""

from __future__ import annotations

from rulesrun.presentation.ink import Ink, joined
from rulesrun.presentation.look import DRAWN
from rulesrun.presentation.second_person import as_object
from rulesrun.presentation.sentences import in_a_list, tr_ink, trc_ink, trn_ink
from rulesrun.presentation.teller import Teller
from rulesrun_interpreter.knowledge.events import Event


def tell_lack(teller: Teller, event: Event) -> None:
    assert event.source
    look, owner = teller.look, teller.phrase.owner(event.source)
    what = joined(map(look.thing, [event.name] if event.name else event.pieces or ()), ", ")
    # A move that `display` has words for is told in those alone.
    if not what or (
        owner == teller.actor and teller.move and look.display.get("action", teller.move.name or "", "told")
    ):
        return
    if owner is not None:
        teller.does(owner, trc_ink("clause", "has no {what}", what=what))
    else:
        teller.say(tr_ink("{zone} has no {what}.", zone=teller.phrase.zone(event.source), what=what))


def tell_handling(teller: Teller, run: list[Event]) -> None:
    event, phrase = run[0], teller.phrase
    assert event.source
    owner, where = phrase.owner(event.source), phrase.zones(each.source for each in run)
    if event.kind == "shuffled" and owner is not None and len(run) == 1:
        teller.does(owner, trc_ink("clause", "shuffles {zone}", zone=phrase.zone(event.source, owner)))
    elif event.kind == "shuffled":
        teller.say(trn_ink("{zones} is shuffled.", "{zones} are shuffled.", len(run), zones=where))
    elif event.kind == "pointed":
        _pointed(teller, event, where)
    elif event.kind == "shown":
        _shown(teller, event, where)
    elif event.kind == "turned" and event.source.owners and owner is None and teller.actor is not None:
        teller.does(teller.actor, trc_ink("clause", "turns over {zones}", zones=where))
    else:
        for each in run:
            _restated(teller, each)


def _pointed(teller: Teller, event: Event, where: Ink) -> None:
    numbers = [str(each) for each in event.positions or ()]
    which = trn_ink("position {numbers}", "positions {numbers}", len(numbers), numbers=in_a_list(numbers))
    which = which if numbers else tr_ink("nothing")
    if teller.is_open and teller.move and teller.sentences[-1].seats == [teller.actor]:
        teller.sentences[-1].clauses[-1] += ": " + which
    else:
        teller.say(tr_ink("Pointed out in {zone}: {which}.", zone=where, which=which))


def _shown(teller: Teller, event: Event, where: Ink) -> None:
    assert event.source
    owner, what = teller.phrase.owner(event.source), teller.phrase.what(event.pieces, event.count, event.source)
    whom = in_a_list(as_object(teller.look.player(each)) for each in event.viewers or ())
    whom = whom or (tr_ink("somebody") if event.secret_viewers else tr_ink("nobody"))
    if owner is None and event.viewers is None:
        teller.say(tr_ink("Shown from {zone}: {what}.", zone=where, what=what))
    elif owner is None:
        teller.say(tr_ink("Shown to {whom} from {zone}: {what}.", whom=whom, zone=where, what=what))
    elif event.viewers is None:
        teller.does(owner, trc_ink("clause", "shows {what}", what=what))
    else:
        teller.does(owner, trc_ink("clause", "shows {what} to {whom}", what=what, whom=whom))


def _restated(teller: Teller, event: Event) -> None:
    assert event.source
    phrase, is_rolled = teller.phrase, event.kind == "rolled"
    seat = teller.actor if (owner := phrase.owner(event.source)) is None else owner
    faces = in_a_list(teller.look.thing(piece, DRAWN) for piece in event.pieces or ())
    what, zone = faces or phrase.what(None, event.count, event.source), phrase.zone(event.source)
    if seat is None and is_rolled:
        teller.say(tr_ink("Rolled in {zone}: {what}.", zone=zone, what=what))
    elif seat is None:
        teller.say(tr_ink("Turned in {zone}: {what}.", zone=zone, what=what))
    elif is_rolled:
        teller.does(seat, trc_ink("clause", "rolls {what}", what=what))
    else:
        teller.does(seat, trc_ink("clause", "turns up {what}", what=what))
