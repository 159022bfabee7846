"""A few totals of a whole game, read straight from its raw events: making an Event of each costs more than the game."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from rulesrun_dsl.model.pieces import Family
from rulesrun_dsl.model.stores import Zone
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.knowledge.history import Moved, chapters
from rulesrun_interpreter.play.state import State


class Digest(NamedTuple):
    """`gained` has, for each seat, the faces that came into a zone of theirs from anywhere else.

    `ran` counts the runs of each trigger, and `fired` those in which it moved, set, scored, showed or said something.
    """

    gained: list[set[str]]
    ran: Counter[str]
    fired: Counter[str]


class Digester:
    def __init__(self, game: Game) -> None:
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
        holders, idle = self._holders, set()
        for events, _ in chapters(state.history, None):
            for event in events:
                site = event[0]
                kind = site.kind
                if kind == "moved":
                    if not event[3] and not Moved.of(event).pieces:
                        continue
                    seat = holders.get(event[2])
                    if seat is not None and seat != holders.get(event[1]):
                        faces = self._faces[site.statement.source.data.family]
                        digest.gained[seat].update(map(faces.__getitem__, Moved.of(event).pieces))
                elif kind == "trigger":
                    digest.ran[site.statement.data] += 1
                    idle.add(site.statement.data)
                    continue
                elif kind in ("swap", "rotate"):
                    for source, target, content in event[1]:
                        if (seat := holders.get(target)) is not None and seat != holders.get(source):
                            zone = site.layout.zone_at(source)[0]
                            digest.gained[seat].update(map(self._faces[zone.family].__getitem__, zone.pieces(content)))
                elif kind in ("line", "branch") or (kind == "award" and not event[1][1]):
                    continue
                if idle and (cause := getattr(site.statement, "cause", "")) in idle:
                    idle.remove(cause)
                    digest.fired[cause] += 1
        return digest


def _face_names(zone: Zone) -> list[str]:
    return [type.faces[type.face_of(piece)].name for piece, type in enumerate(zone.family.type_of)]
