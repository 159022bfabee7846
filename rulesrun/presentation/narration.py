"""What happened, in sentences. It is made from one observer's events, and so tells nothing that they were not told."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import evolve

from rulesrun.presentation.changes import Change, Changes
from rulesrun.presentation.handling import tell_handling, tell_lack
from rulesrun.presentation.ink import BOLD, DIM, GLUE, Ink, ink, joined
from rulesrun.presentation.merging import MOVES, runs_of
from rulesrun.presentation.movements import tell_movements
from rulesrun.presentation.scene import ScoreLine, Scores, Told
from rulesrun.presentation.second_person import plural_verbs, uncapitalised, without_repeats
from rulesrun.presentation.sentences import tr_ink, trc_ink, trn_ink
from rulesrun.presentation.sight import Sight
from rulesrun.presentation.story import Sentence, in_a_row, lines_of, worded
from rulesrun.presentation.teller import Teller
from rulesrun_dsl import english
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.values import as_int
from rulesrun_interpreter.knowledge.events import Event
from rulesrun_interpreter.text.spelling import BETWEEN_BAGS, LEFT_OUT

_MOST_CLAUSES, _MOST_PLACES_CHANGED = 12, 3


def story_of(sight: Sight) -> tuple[Told, ...]:
    """The pieces and variables of the setup are left to the table to show."""
    events = sight.events
    narrator = _Narrator(sight, events)
    if sight.since is None:
        begun = next((at for at, event in enumerate(events) if event.kind in MOVES), len(events))
        for event in (each for each in events[:begun] if each.kind == "set"):
            narrator.changes.note(event, is_told=False)
        setup = [each for each in events[:begun] if each.kind not in ("moved", "shuffled", "rolled", "turned", "set")]
        events = [*setup, *events[begun:]]
    return tuple(lines_of(narrator.told(events), sight.look))


def effects(sight: Sight, events: Sequence[Event]) -> list[Ink]:
    """What the move at the start of the events does, as its player is told: not as sentences, and without the move."""
    found: list[Ink] = []
    for sentence in _Narrator(sight, events, names_moves=False).told(events):
        if sentence.seats == [sight.seat] and not found:
            clauses = without_repeats([clause for clause in sentence.clauses if clause])
            found += filter(None, [in_a_row([plural_verbs(clause) for clause in clauses])])
        else:
            found.append(uncapitalised(worded(sentence, sight.look).unstopped()))
    return found


class _Narrator(Teller):
    def __init__(self, sight: Sight, events: Sequence[Event], *, names_moves: bool = True) -> None:
        super().__init__(sight)
        self.changes, self._names_moves = Changes(sight), names_moves
        self._chosen = trc_ink("clause", "has chosen")
        begun = Counter(event.name for event in events if event.kind == "phase")
        self._numbers = {name: sight.times_begun(name) - begun[name] for name in self.look.numbered_phases}

    def told(self, events: Sequence[Event]) -> list[Sentence]:
        runs = runs_of(events)
        for at, run in enumerate(runs):
            if run[0].kind != "award":
                self._tell(run)
            elif not self._reckon(run, runs[at + 1 :]):
                self._awards(run)
        self._tell_changes(all_of_them=True)
        return self.sentences

    def _tell(self, run: list[Event]) -> None:
        event = run[0]
        if event.kind in (*MOVES, "turn", "phase", "say"):
            self._tell_changes(all_of_them=event.kind in ("turn", "phase") and self.sight.since is None)
        match event.kind:
            case "played" | "chose" | "revealed":
                self._played(event)
            case "moved":
                tell_movements(self, run)
            case "set":
                self._set(event)
            case "turn":
                self.begin(event.seat)
            case "phase":
                self._phases([each.name for each in run if each.name])
            case "lacks":
                tell_lack(self, event)
            case "shuffled" | "rolled" | "turned" | "shown" | "pointed":
                tell_handling(self, run)
            case _:
                # What a trigger says is no part of the move.
                self.is_listing = self.is_listing and not event.cause
                self.say(self.phrase.message(event.message), is_said=True)
                self.explained = event.cause

    def _phases(self, names: Sequence[str]) -> None:
        self.begin(None)
        for name in (each for each in names if each in self._numbers):
            self._numbers[name] += 1
        if told := [name for name in names if not self.look.display.get("phase", name, "quiet")]:
            self.say(tr_ink("Phase: {phase}.", phase=self._phase(told[-1])).styled(DIM))

    def _phase(self, name: str) -> Ink:
        return (
            self.look.numbered(name, self._numbers[name]) if name in self._numbers else self.look.heading("phase", name)
        )

    # Moves

    def _played(self, event: Event) -> None:
        assert event.seat is not None
        goes_on = self.is_open and self.move is not None and self.actor == event.seat and event.kind == "played"
        self.begin(event.seat, event)
        if event.kind == "chose" or event.name is None:
            self.does(event.seat, self._chosen)
            return
        self.sentences = [each for each in self.sentences if each.clauses[0] is not self._chosen]
        told, listed, last = self._worded(event, "told") or Ink(), self._worded(event, "listed"), self.sentences[-1:]
        if not self._names_moves:
            self.sentences.append(Sentence([event.seat], [Ink()]))
        elif (
            goes_on
            and told
            and listed is None
            and last[0].seats == [event.seat]
            and len(last[0].clauses) < _MOST_CLAUSES
        ):
            last[0].clauses.append(told)
        else:
            secret = "" if event.move else tr_ink("(in secret)")
            spelt = joined([self.look.heading("action", event.name), *self._arguments(event), secret])
            self.sentences.append(Sentence([event.seat], [told or spelt], bool(told), listed))
        self.is_open, self.is_listing = True, listed is not None
        self.own_words = told.text if self._names_moves else None

    def _worded(self, event: Event, property: str) -> Ink | None:
        if not (template := self.look.display.get("action", event.name or "", property)):
            return None
        values = dict(zip(template.given, event.move.raw[1:], strict=True)) if event.move else {}
        text = self.look.fill(template, values, separator="and")
        # A move whose words are a secret must not drop out of a run, as one with no words does.
        return text if text or event.move else None

    def _arguments(self, event: Event) -> Iterator[Ink]:
        """With a `/` wherever the move's own text has one."""
        is_in_full = event.move is not None and event.move.is_spelt_in_full
        is_after_a_bag = False
        for at, value in enumerate((event.arguments or {}).values()):
            if at > 0 if is_in_full else is_after_a_bag and isinstance(value, list):
                yield ink(BETWEEN_BAGS)
            if isinstance(value, list):
                if value or is_in_full or is_after_a_bag or at + 1 < len(event.arguments or {}) or not at:
                    yield self.look.pieces(value, separator="and") or tr_ink("nothing")
                is_after_a_bag = True
            elif value is not None:
                yield self.look.plain(value)
            elif is_in_full:
                yield ink(LEFT_OUT)

    # Variables

    def _set(self, event: Event) -> None:
        """What the move itself names goes without saying."""
        assert event.source
        said = event.message[0]
        assert not isinstance(said, str)
        named = {str(part) for each in self.named for part in (each if isinstance(each, list) else [each])}
        value, where = t.plain(said.type, said.value), event.source.owners[-1:]
        is_the_actor = self.actor is not None and value == f"p{self.actor + 1}"
        is_plain = (isinstance(value, str) and value in named) or (
            set(where) & named and (is_the_actor or value is True)
        )
        self.changes.note(event, is_told=bool(event.cause) or not is_plain)

    def _tell_changes(self, *, all_of_them: bool) -> None:
        """What players gain and lose is told with each move, and the rest at the end, or in a log once a turn."""
        for change in self.changes.taken(lambda each: each.is_a_count or each.is_a_journey):
            seat = self.phrase.owner(change.where)
            assert seat is not None
            self.does(seat, self._clause(change))
        rest = list(self.changes.taken(lambda _: True)) if all_of_them else []
        entries = []
        for variable, count in Counter(change.variable for change in rest).items():
            if count <= max(_MOST_PLACES_CHANGED, self.look.game.players):
                entries += [self._entry(change) for change in rest if change.variable is variable]
            else:
                name = self.look.heading("zone", variable.name)
                entries.append(trn_ink("{name}: {count} change", "{name}: {count} changes", count, name=name))
        if changes := joined(entries, "; "):
            self.say((tr_ink("Changed: {changes}.", changes=changes) if self._names_moves else changes).styled(DIM))

    def _clause(self, change: Change) -> Ink:
        if change.is_a_journey:
            return trc_ink("clause", "goes to {place}", place=self.look.value(change.variable.type, change.new))
        gain, name = as_int(change.new) - as_int(change.old), self.look.heading("zone", change.variable.name)
        if abs(gain) == 1 and english.plural(name.text[:-1]) == name.text:
            name = name.cut(name.width - 1)[0]
        if gain > 0:
            return trc_ink("clause", "gains {count} {name}", count=gain, name=name)
        return trc_ink("clause", "loses {count} {name}", count=-gain, name=name)

    def _entry(self, change: Change) -> Ink:
        old, new = (self.look.value(change.variable.type, each) for each in (change.old, change.new))
        return joined([self.phrase.variable(change.where), old, "→", new])

    # Points

    def _awards(self, run: list[Event]) -> None:
        for seat in dict.fromkeys(event.seat for event in run if event.seat is not None):
            points: Counter[str] = Counter()
            for event in run:
                if event.seat == seat and event.count and event.name:
                    points[event.name] += event.count
            lines = [(self.look.heading("line", name), count) for name, count in points.items()]
            total = sum(points.values())
            if len(lines) > 1:
                parts = joined((name + f"{GLUE}{count}" for name, count in lines), ", ")
                self.does(seat, trc_ink("clause", "scores {points} ({lines})", points=total, lines=parts))
            elif lines and len(self.look.game.program.scoring.lines) > 1:
                self.does(seat, trc_ink("clause", "scores {points} for {line}", points=total, line=lines[0][0]))
            elif lines:
                self.does(seat, trc_ink("clause", "scores {points}", points=total))

    def _reckon(self, run: list[Event], later: Sequence[list[Event]]) -> bool:
        """Tell the awards as a table, if they close a round: all are scored, and a phase begins or the game ends."""
        seats = range(self.look.game.players)
        if len(seats) < 2 or {event.seat for event in run} != set(seats):
            return False
        following = next((each[0].kind for each in later if each[0].kind in (*MOVES, "phase")), None)
        scores = self._round(run, [event for each in later for event in each if event.kind == "award"])
        is_the_last_of_several = following is None and self.sight.verdict and any(self._numbers.values())
        if following != "phase" and not is_the_last_of_several:
            return False
        self._tell_changes(all_of_them=True)
        ended = next((self._phase(name) for name, number in self._numbers.items() if number), None)
        heading = tr_ink("End of {round}", round=ended) if ended else tr_ink("Points scored")
        self.begin(None)
        self.sentences.append(Sentence([], [heading.styled(BOLD)], scores=scores))
        return True

    def _round(self, run: list[Event], later: list[Event]) -> Scores:
        seats, lines = range(self.look.game.players), self.look.game.program.scoring.lines

        def line(heading: Ink, events: Sequence[Event]) -> ScoreLine:
            return ScoreLine(heading, tuple(sum(e.count or 0 for e in events if e.seat == seat) for seat in seats))

        by_name = {name: [event for event in run if event.name == name] for name in (each.name for each in lines)}
        scored = [line(self.look.heading("line", name), events) for name, events in by_name.items() if events]
        totals = [line(tr_ink("scored"), run)] if len(scored) > 1 else []
        if all(each.awarded for each in lines):
            since = line(tr_ink("total"), later)
            pairs = zip(map(self.sight.score, seats), since.points, strict=True)
            totals.append(evolve(since, points=tuple(None if now is None else now - (new or 0) for now, new in pairs)))
        return Scores(tuple(map(self.look.player, seats)), tuple(scored), tuple(totals))
