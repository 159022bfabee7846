"""A few totals of a whole game, read straight from its raw events: making an Event of each costs more than the game."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple, assert_never

from rulesrun_dsl.model.expressions import Random
from rulesrun_dsl.model.pieces import Family
from rulesrun_dsl.model.statements import Point, Restate, Rotate, Show, ShowNone, Shuffle, Swap, changed_zones
from rulesrun_dsl.model.stores import Zone
from rulesrun_interpreter.ir.statements import Transfer
from rulesrun_interpreter.ir.topics import (
    Announcement,
    BranchTaken,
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
from rulesrun_interpreter.runtime.raw_events import Exchanged, Moved, RawEvent, Scored, Subject, site_of


class Digest(NamedTuple):
    """`gained` has, for each seat, the faces that came into a zone of theirs from anywhere else.

    `ran` counts the runs of each trigger, and `fired` those in which it moved, set, scored, showed or said something.
    """

    gained: list[set[str]]
    ran: Counter[str]
    fired: Counter[str]


class Digester:
    def __init__(self, game: CompiledGame) -> None:
        self._players = game.players
        self._holders: dict[int, int] = {}
        self._faces: dict[Family, list[str]] = {}
        holdable: dict[str, None] = {}
        for zone in game.program.zones:
            at = next((at for at, owner in enumerate(zone.owners) if owner.is_player), None)
            if at is None:
                continue
            for slot, names in zip(game.layout.slots(zone), zone.owner_names(), strict=True):
                self._holders[slot] = zone.owners[at].names.index(names[at])
            self._faces[zone.family] = _face_names(zone)
            holdable |= dict.fromkeys(self._faces[zone.family])
        self.faces = list(holdable)

    def digest(self, state: State) -> Digest:
        digest = Digest([set() for _ in range(self._players)], Counter(), Counter())
        idle: set[str] = set()
        for events, _ in chapters(state.history, None):
            for event in events:
                site = site_of(event)
                if isinstance(site.subject, TriggerRuns):
                    digest.ran[site.subject.name] += 1
                    idle.add(site.subject.name)
                elif self._does_something(event, site.subject, digest) and site.cause and site.cause in idle:
                    idle.remove(site.cause)
                    digest.fired[site.cause] += 1
        return digest

    def _does_something(self, event: RawEvent, subject: Subject, digest: Digest) -> bool:
        """It also notes what the seats gain by the event."""
        match subject:
            case Transfer():
                moved = Moved._make(event)
                if (seat := self._gainer(moved.source, moved.target)) is not None:
                    digest.gained[seat].update(map(self._faces[subject.source.zone.family].__getitem__, moved.pieces()))
                return bool(moved.cargo or moved.pieces())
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
        seat = self._holders.get(target)
        return None if seat == self._holders.get(source) else seat


def _face_names(zone: Zone) -> list[str]:
    return [type.faces[type.face_of(piece)].name for piece, type in enumerate(zone.family.type_of)]
