"""A few totals of a whole game, read straight from its raw events: making an Event of each costs more than the game."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple, assert_never

from rulesrun_dsl.model.expressions import Random
from rulesrun_dsl.model.pieces import Family
from rulesrun_dsl.model.program import Program
from rulesrun_dsl.model.statements import Point, Restate, Rotate, Show, ShowNone, Shuffle, Swap, changed_zones
from rulesrun_interpreter.ir.statements import Transfer
from rulesrun_interpreter.ir.topics import (
    Announcement,
    BranchTaken,
    EffectRuns,
    LineRuns,
    MoveMade,
    PhaseBegins,
    PointsAwarded,
    TriggerRuns,
    TurnBegins,
    VariableSet,
)
from rulesrun_interpreter.knowledge.history import chapters
from rulesrun_interpreter.play.compiled import CompiledGame
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.runtime.layout import Layout
from rulesrun_interpreter.runtime.raw_events import (
    EffectRan,
    Exchanged,
    Moved,
    RawEvent,
    Scored,
    Subject,
    TurnBegan,
    site_of,
)

# The scores of a game are noted after each of so many equal parts of it, but the last.
COURSE_PARTS = 10


class Digest(NamedTuple):
    """`gained` has, for each seat, the faces that came into a zone of theirs from anywhere else.

    `ran` counts the runs of each trigger, and `fired` those in which it moved, set, scored, showed or said something.
    `turns`, and the runs of each face's effect, are by seat. `rounds` has the number of decisions that came before
    each turn of the seat that had the first.
    """

    gained: list[set[str]]
    ran: Counter[str]
    fired: Counter[str]
    turns: list[int]
    effects: dict[str, list[int]]
    rounds: list[int]


class Digester:
    def __init__(self, game: CompiledGame) -> None:
        self._players = game.players
        self._holders = holders(game.layout)
        self._faces = {zone.family: face_names(zone.family) for zone in game.program.zones}
        self.faces = holdable_faces(game.program)

    def digest(self, state: State) -> Digest:
        digest = Digest([set() for _ in range(self._players)], Counter(), Counter(), [0] * self._players, {}, [])
        idle: set[str] = set()
        opener = None
        for decisions, (events, _) in enumerate(chapters(state.history, None)):
            for event in events:
                site = site_of(event)
                if isinstance(site.subject, TurnBegins):
                    digest.turns[seat := TurnBegan._make(event).seat] += 1
                    opener = seat if opener is None else opener
                    if seat == opener:
                        digest.rounds.append(decisions)
                elif isinstance(site.subject, TriggerRuns):
                    digest.ran[site.subject.name] += 1
                    idle.add(site.subject.name)
                elif self._does_something(event, site.subject, digest) and site.cause and site.cause in idle:
                    idle.remove(site.cause)
                    digest.fired[site.cause] += 1
        return digest

    def _does_something(self, event: RawEvent, subject: Subject, digest: Digest) -> bool:
        """It also adds the event to the digest."""
        match subject:
            case Transfer():
                moved = Moved._make(event)
                if (seat := self._gainer(moved.source, moved.target)) is not None:
                    digest.gained[seat].update(map(self._faces[subject.source.zone.family].__getitem__, moved.pieces()))
                return bool(moved.cargo or moved.pieces())
            case EffectRuns(face):
                digest.effects.setdefault(face, [0] * self._players)[EffectRan._make(event).seat] += 1
                return False
            case MoveMade() | TurnBegins() | PhaseBegins() | TriggerRuns() | LineRuns() | BranchTaken():
                return False
            case VariableSet() | Announcement() | Random() | Shuffle() | Restate() | Show() | Point() | ShowNone():
                return True
            case PointsAwarded():
                return Scored._make(event).points != 0
            case Swap() | Rotate():
                zone = changed_zones(subject)[0]
                for source, target, content in Exchanged._make(event).ways:
                    if (seat := self._gainer(source, target)) is not None:
                        faces = self._faces[zone.family]
                        digest.gained[seat].update(faces[piece] for piece in zone.pieces(content))
                return True
            case _:
                assert_never(subject)

    def _gainer(self, source: int, target: int) -> int | None:
        seat = self._holders[target]
        return None if seat == self._holders[source] else seat


def course_points(decisions: int, rounds: list[int]) -> list[int]:
    """After how many decisions the scores are noted: at the start of the round, unless that was long before."""
    points = []
    for part in range(1, COURSE_PARTS):
        point = decisions * part // COURSE_PARTS
        recent = [start for start in rounds if 0 <= point - start <= decisions // COURSE_PARTS]
        points.append(max(recent, default=point))
    return points


def holders(layout: Layout) -> list[int | None]:
    """By slot, the seat whose zone it is."""
    seats: list[int | None] = [None] * len(layout.owner)
    for zone in layout.program.zones:
        if (at := next((at for at, owner in enumerate(zone.owners) if owner.is_player), None)) is not None:
            for slot, names in zip(layout.slots(zone), zone.owner_names(), strict=True):
                seats[slot] = zone.owners[at].names.index(names[at])
    return seats


def holdable_faces(program: Program) -> list[str]:
    families = [zone.family for zone in program.zones if any(owner.is_player for owner in zone.owners)]
    return list(dict.fromkeys(name for family in dict.fromkeys(families) for name in face_names(family)))


def face_names(family: Family) -> list[str]:
    return [type.faces[type.face_of(piece)].name for piece, type in enumerate(family.type_of)]
