"""What happened, in sentences. It is made from one observer's events, and so tells nothing that they were not told."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from attrs import Factory, define

from rulesrun.presentation.ink import DIM, GLUE, Ink, in_a_list, ink, joined
from rulesrun.presentation.look import DRAWN, Look
from rulesrun.presentation.merging import merged
from rulesrun.presentation.phrases import Phrases
from rulesrun.presentation.second_person import YOU, as_object, capitalised, plural_verbs, without_repeats
from rulesrun_dsl.english import noun_for
from rulesrun_dsl.model.stores import BOX
from rulesrun_interpreter.knowledge.events import Event
from rulesrun_interpreter.text.spelling import BETWEEN_BAGS, LEFT_OUT

_MOVES = ("played", "chose", "revealed")
_MANY_ZONES, _MOST_CLAUSES = 3, 12
_CHOSEN = ink("has chosen")


def narration(events: Sequence[Event], look: Look, *, from_the_start: bool = False) -> list[Ink]:
    """With `from_the_start`, the pieces of the setup are left to the table to show."""
    if from_the_start:
        begun = next((at for at, event in enumerate(events) if event.kind in _MOVES), len(events))
        setup = [event for event in events[:begun] if event.kind not in ("moved", "shuffled", "rolled", "turned")]
        events = [*setup, *events[begun:]]
    narrator = _Narrator(look, Phrases(look))
    for _, run in groupby(merged(events), _alike):
        narrator.tell(list(run))
    return narrator.lines()


def _alike(event: Event) -> object:
    """Neighbours with the same key are told together."""
    if event.kind == "moved" and event.source and event.target:
        return event.cause, event.target.name, event.source.name if event.target.name != BOX else None
    if event.kind in ("turned", "rolled", "shuffled") and event.source:
        return event.kind, event.source.name
    return event.kind if event.kind in ("award", "phase") else object()


@define
class _Sentence:
    """With no seats, the one clause is the whole of it."""

    seats: list[int]
    clauses: list[Ink]
    has_verb: bool = True


@define
class _Narrator:
    look: Look
    phrase: Phrases
    sentences: list[_Sentence] = Factory(list)
    move: Event | None = None
    actor: int | None = None
    is_open: bool = False
    explained: str | None = None

    def lines(self) -> list[Ink]:
        kept: list[_Sentence] = []
        for each in self.sentences:
            last = kept[-1] if kept else None
            if (
                last
                and last.seats
                and each.seats
                and each.clauses[:1] == each.clauses == last.clauses
                and each.seats[0] not in last.seats
            ):
                last.seats += each.seats
            else:
                kept.append(each)
        return [self._line(each) for each in kept]

    def _line(self, sentence: _Sentence) -> Ink:
        if not sentence.seats:
            return capitalised(sentence.clauses[0])
        first, *others = map(self.look.player, sentence.seats)
        clauses = (
            without_repeats(sentence.clauses)
            if sentence.has_verb
            else [sentence.clauses[0], *without_repeats(sentence.clauses[1:])]
        )
        if others or first.text == YOU:
            clauses = [plural_verbs(each) if at or sentence.has_verb else each for at, each in enumerate(clauses)]
        who = in_a_list(each.glued() for each in (first, *map(as_object, others)))
        return who + (" " if sentence.has_verb else ": ") + joined(clauses, ", ") + "."

    def _say(self, line: Ink) -> None:
        self.sentences.append(_Sentence([], [line]))
        self.is_open = False

    def _does(self, seat: int, clause: Ink) -> None:
        if self.is_open and self.sentences[-1].seats == [seat]:
            self.sentences[-1].clauses.append(clause)
        else:
            self.sentences.append(_Sentence([seat], [clause]))
        self.is_open = True

    def tell(self, run: list[Event]) -> None:
        event = run[0]
        match event.kind:
            case "played" | "chose" | "revealed":
                self._played(event)
            case "moved":
                self._moved([each for each in run if not self._goes_without_saying(each)])
            case "turn":
                self.move, self.actor, self.is_open, self.explained = None, event.seat, False, None
            case "phase":
                self.move, self.actor, self.is_open, self.explained = None, None, False, None
                if names := [e.name for e in run if e.name and not self.look.display.get("phase", e.name, "quiet")]:
                    self._say(("Phase: " + self.look.heading("phase", names[-1]) + ".").styled(DIM))
            case "award":
                self._awards(run)
            case "lacks":
                self._lacks(run)
            case "shuffled" | "rolled" | "turned" | "shown" | "pointed":
                self._handled(run)
            case _:
                self._say(self.phrase.message(event.message))
                self.explained = event.cause

    def _played(self, event: Event) -> None:
        assert event.seat is not None
        goes_on = self.is_open and self.move is not None and self.actor == event.seat and event.kind == "played"
        self.move, self.actor, self.is_open, self.explained = event, event.seat, False, None
        if event.kind == "chose" or event.name is None:
            self._does(event.seat, _CHOSEN)
            return
        self.sentences = [each for each in self.sentences if each.clauses[0] is not _CHOSEN]
        template = self.look.display.get("action", event.name, "told")
        values = dict(zip(template.given, event.move.raw[1:], strict=True)) if template and event.move else {}
        told = self.look.fill(template, values, separator="and") if template else Ink()
        arguments = self._arguments(event)
        spelt = joined([self.look.heading("action", event.name), *arguments, "" if event.move else "(in secret)"])
        if (
            goes_on
            and told
            and self.sentences[-1].seats == [event.seat]
            and len(self.sentences[-1].clauses) < _MOST_CLAUSES
        ):
            self.sentences[-1].clauses.append(told)
        else:
            self.sentences.append(_Sentence([event.seat], [told or spelt], bool(told)))
        self.is_open = True

    def _arguments(self, event: Event) -> Iterator[Ink]:
        """With a `/` wherever the move's own text has one."""
        is_in_full = event.move is not None and event.move.is_spelt_in_full
        is_after_a_bag = False
        for at, value in enumerate((event.arguments or {}).values()):
            if at > 0 if is_in_full else is_after_a_bag and isinstance(value, list):
                yield ink(BETWEEN_BAGS)
            if isinstance(value, list):
                is_after_a_bag = True
                yield self.look.pieces(value, separator="and") or ink("nothing")
            elif value is not None:
                yield self.look.plain(value)
            elif is_in_full:
                yield ink(LEFT_OUT)

    def _named(self) -> list[Any]:
        """What the move itself names."""
        return [] if self.move is None else [self.move.name, *(self.move.arguments or {}).values()]

    def _goes_without_saying(self, event: Event) -> bool:
        assert event.source and event.target
        zone = event.source if event.target.name == BOX else event.target
        if event.source.of_some or event.target.of_some:
            return False
        if event.source == event.target or self.look.display.get("zone", zone.name, "quiet"):
            return True
        if event.cause:
            return event.cause == self.explained and not event.target.owners
        named, pieces = self._named(), list(event.pieces or ())
        words = {str(each) for each in named}
        if not pieces or self.actor is None:
            return False
        is_placed = self.look.is_token(self.look.members[pieces[0]][0]) or event.source.name == BOX
        is_own_token = event.source.name == BOX and self.look.thing(pieces[0], DRAWN) == self.look.token(self.actor)
        if is_placed and event.target.owners and (event.target.owners[-1] in words or (is_own_token and self.move)):
            return True
        short = pieces[0].rstrip(")").partition("(")[2]
        is_named = pieces in named or (len(pieces) == 1 and bool({pieces[0], short} & words))
        is_own = all(self.phrase.owner(zone) in (None, self.actor) for zone in (event.source, event.target))
        return is_named and is_own and (event.source.name != BOX and bool(event.source.owners or event.target.owners))

    def _moved(self, run: list[Event]) -> None:
        if any(zone and zone.of_some for each in run for zone in (each.source, each.target)):
            for event in run:
                self._plain_movement(event)
            return
        sources, targets = {each.source for each in run}, {each.target for each in run}
        is_deal = len(targets) > 1 and len(sources) == 1 and any(each.pieces is None for each in run)
        between_players = len(sources) > 1 and len(targets) > 1
        if not is_deal and (len(run) < _MANY_ZONES or between_players):
            for event in run:
                self._one_movement(event)
            return
        first = run[0]
        assert first.source and first.target
        counts = [each.count or 0 for each in run]
        seen = [piece for each in run for piece in each.pieces or ()] if all(each.pieces for each in run) else None
        if len(targets) == 1:
            what = self.phrase.what(seen if seen and len(set(seen)) <= 6 else None, sum(counts), first.source)
            if (seat := self.phrase.owner(first.target)) is not None:
                self._does(seat, "takes " + what)
            else:
                self._say("Back to " + self.phrase.zone(first.target) + ": " + what + ".")
        elif all(self.phrase.owner(each) is not None and len(each.owners) == 1 for each in targets if each):
            each = self.phrase.what(
                seen[: counts[0]] if seen and len(set(seen)) == 1 else None, max(counts), first.source
            )
            self._say(
                "Dealt from "
                + self.phrase.zone(first.source)
                + ": "
                + "up to " * (len(set(counts)) > 1)
                + each
                + " each."
            )
        else:
            what = self.phrase.what(seen, sum(counts), first.source)
            self._say(
                what
                + " from "
                + self.phrase.zone(first.source)
                + " to "
                + self.phrase.zones(each.target for each in run)
                + "."
            )

    def _one_movement(self, event: Event) -> None:
        source, target, look = event.source, event.target, self.look
        assert source and target
        what = self.phrase.what(event.pieces, event.count, source)
        giver, taker = self.phrase.owner(source), self.phrase.owner(target)
        told = look.display.get("zone", target.name, "told")
        verb = look.fill(told, {}) + " " if told else Ink()
        named = [str(each) for each in self._named()]
        if source.name == target.name and source.owners[-1] in named and self.is_open and taker is None:
            self.sentences[-1].clauses[-1] += (" to " if self.sentences[-1].has_verb else " → ") + look.thing(
                target.owners[-1]
            )
        elif taker is not None and giver is not None and giver != taker:
            self._does(giver, "gives " + what + " to " + as_object(look.player(taker)))
        elif (
            taker is not None
            and len(target.owners) == 1
            and (verb or giver is None or self.phrase.is_face_down(source))
        ):
            origin = (
                " from " + self.phrase.zone(source)
                if source.owners and giver is None and source.owners[-1] not in named
                else ""
            )
            self._does(taker, (verb or ink("draws " if self.phrase.is_face_down(source) else "takes ")) + what + origin)
        elif giver is not None:
            where = " to " + self.phrase.zone(target, giver)
            self._does(giver, verb + what if verb else ("returns " if target.name == BOX else "moves ") + what + where)
        elif verb:
            self._say((look.thing(target.owners[-1]) + " " if target.owners else "") + verb + what + ".")
        elif self.move and self.actor is not None and not event.cause and self.is_open and target.owners:
            origin = "" if source.name == BOX else " from " + self.phrase.zone(source)
            self._does(self.actor, "moves " + what + origin + " to " + self.phrase.zone(target, self.actor))
        else:
            self._plain_movement(event)

    def _plain_movement(self, event: Event) -> None:
        assert event.source and event.target
        what = self.phrase.what(event.pieces, event.count, event.source)
        self._say(what + " from " + self.phrase.zone(event.source) + " to " + self.phrase.zone(event.target) + ".")

    def _lacks(self, run: list[Event]) -> None:
        for event in run:
            assert event.source
            names = [event.name] if event.name else event.pieces or ()
            what = joined(map(self.look.thing, names), ", ")
            owner = self.phrase.owner(event.source)
            # A move that `display` has words for is told in those alone.
            if owner == self.actor and self.move and self.look.display.get("action", self.move.name or "", "told"):
                continue
            if names and owner is not None:
                self._does(owner, "has no " + what)
            elif names:
                self._say(self.phrase.zone(event.source) + " has no " + what + ".")

    def _handled(self, run: list[Event]) -> None:
        event, look = run[0], self.look
        assert event.source
        owner, where = self.phrase.owner(event.source), self.phrase.zones(each.source for each in run)
        what = self.phrase.what(event.pieces, event.count, event.source)
        if event.kind == "shuffled" and owner is not None and len(run) == 1:
            self._does(owner, "shuffles " + self.phrase.zone(event.source, owner))
        elif event.kind == "shuffled":
            self._say(where + (" is" if len(run) == 1 else " are") + " shuffled.")
        elif event.kind == "pointed":
            positions = in_a_list(map(str, event.positions or ()))
            which = f"{noun_for(len(event.positions or ()), 'position')} " + positions if positions else ink("nothing")
            if self.is_open and self.move and self.sentences[-1].seats == [self.actor]:
                self.sentences[-1].clauses[-1] += ": " + which
            else:
                self._say("Pointed out in " + where + ": " + which + ".")
        elif event.kind == "shown":
            unnamed = "somebody" if event.secret_viewers else "nobody"
            audience = (
                ""
                if event.viewers is None
                else " to " + (in_a_list(as_object(look.player(each)) for each in event.viewers) or unnamed)
            )
            if owner is None:
                self._say("Shown" + audience + " from " + where + ": " + what + ".")
            else:
                self._does(owner, "shows " + what + audience)
        elif event.kind == "turned" and event.source.owners and owner is None and self.actor is not None:
            self._does(self.actor, "turns over " + where)
        else:
            for each in run:
                self._restated(each)

    def _restated(self, event: Event) -> None:
        assert event.source
        seat = self.actor if (owner := self.phrase.owner(event.source)) is None else owner
        faces = in_a_list(self.look.thing(piece, DRAWN) for piece in event.pieces or ())
        what, verb = (
            faces or self.phrase.what(None, event.count, event.source),
            "rolls" if event.kind == "rolled" else "turns up",
        )
        if seat is None:
            self._say(f"{event.kind.capitalize()} in " + self.phrase.zone(event.source) + ": " + what + ".")
        else:
            self._does(seat, f"{verb} " + what)

    def _awards(self, run: list[Event]) -> None:
        for seat in dict.fromkeys(event.seat for event in run if event.seat is not None):
            points: Counter[str] = Counter()
            for event in run:
                if event.seat == seat and event.count and event.name:
                    points[event.name] += event.count
            lines = [(self.look.heading("line", name), count) for name, count in points.items()]
            if len(lines) > 1:
                parts = joined((name + f"{GLUE}{count}" for name, count in lines), ", ")
                self._does(seat, f"scores {sum(points.values())} (" + parts + ")")
            elif lines:
                several = len(self.look.game.program.scoring.lines) > 1
                self._does(seat, ink(f"scores {lines[0][1]}") + (" for " + lines[0][0] if several else ""))
