"""Where a zone's pieces can have come from, by what one seat was told. It owes nothing to the seat's memory.

It errs on the side of allowing: whatever it rules out, no play of the rules could have brought about.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from rulesrun_dsl.model.pieces import Family
from rulesrun_interpreter.knowledge.events import Event, store_name
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.text.words import PLAIN, ZoneName

# A face is its piece in its starting state: nothing here follows the states of pieces.
Faces = frozenset[int]
# How many pieces came into a zone that may each be any of these faces. Some may have left since.
Arrivals = Counter[Faces]


class Origins:
    """Follows one game for one seat, reading each decision once."""

    def __init__(self, state: State, seat: int) -> None:
        self.seat, self.layout, self.decisions = seat, state.game.layout, -1
        zones = state.game.program.zones
        self.zones = {slot: zone for zone in zones for slot in self.layout.slots(zone)}
        self.named: dict[str, dict[ZoneName, int]] = {}
        for slot, zone in self.zones.items():
            if not zone.is_box:
                self.named.setdefault(zone.name, {})[store_name(*self.layout.zone_at(slot))] = slot
        self.faces = {
            zone.family: dict(zip(zone.family.names, zone.family.blanks, strict=True)) for zone in zones if zone.is_box
        }
        self.arrivals = {slot: _seen(zone.pieces(self.layout.initial[slot])) for slot, zone in self.zones.items()}
        # None where the seat cannot keep count.
        self.sizes: dict[int, int | None] = {
            slot: None if zone.count_hidden or zone.is_box else 0 for slot, zone in self.zones.items()
        }

    def read_up_to(self, state: State) -> None:
        for event in state.events(self.seat, state.decisions - self.decisions):
            if event.kind == "moved":
                self._moved(event)
        self.decisions = state.decisions

    def impossible(self, state: State) -> Iterator[tuple[str, str]]:
        """Each zone that holds what cannot have got there, with the piece that is too many."""
        for slot, zone in self.zones.items():
            if not self.layout.is_seen(slot, self.seat) and not zone.is_box:
                arrivals = self.arrivals[slot]
                if zone.count_hidden:
                    # Samples keep no count of what went into such a zone.
                    arrivals = Counter({frozenset[int]().union(*arrivals): zone.family.total})
                piece = _unplaced(zone.family, zone.pieces(state.slots[slot]), arrivals)
                if piece is not None:
                    yield PLAIN.zone(store_name(*self.layout.zone_at(slot))), zone.family.names[piece]

    def _moved(self, event: Event) -> None:
        assert event.source and event.target
        sources, targets = self._slots(event.source), self._slots(event.target)
        if not sources and not targets:
            return
        family = self.zones[(sources or targets)[0]].family
        box = [self.layout.start[self.layout.program.boxes[family]]]
        sources, targets = sources or box, targets or box
        if event.pieces is not None:
            carried = _seen(self.faces[family][name] for name in event.pieces)
            if len(sources) == 1:
                self.arrivals[sources[0]] -= carried
        else:
            count = family.total if event.count is None else event.count
            carried = Counter({frozenset[int]().union(*map(self._blur, sources)): count})
        self._count(sources, None if event.count is None else -event.count)
        for slot in targets:
            self.arrivals[slot] += carried
        self._count(targets, event.count)

    def _slots(self, name: ZoneName) -> list[int]:
        """All of that name, if the seat is not told whose it is; and none for the box."""
        slots = self.named.get(name.name, {})
        return [slots[name]] if name in slots else list(slots.values())

    def _blur(self, slot: int) -> Faces:
        """Once a piece has left unseen, each that is left may be any that was there."""
        faces = frozenset[int]().union(*self.arrivals[slot])
        self.arrivals[slot] = Counter({faces: self.arrivals[slot].total()})
        return faces

    def _count(self, slots: list[int], change: int | None) -> None:
        for slot in slots:
            size = self.sizes[slot]
            self.sizes[slot] = None if size is None or change is None or len(slots) > 1 else size + change
            if self.sizes[slot] == 0:
                self.arrivals[slot] = Counter()


def _seen(faces: Iterable[int]) -> Arrivals:
    return Counter(frozenset([face]) for face in faces)


def _unplaced(family: Family, pieces: list[int], arrivals: Arrivals) -> int | None:
    """A piece that is left over when each is matched with an arrival of its own, by augmenting paths."""
    matched: dict[Faces, list[int]] = {faces: [] for faces in arrivals}

    def place(face: int, tried: set[Faces]) -> bool:
        for faces, held in matched.items():
            if face in faces and faces not in tried:
                tried.add(faces)
                if len(held) < arrivals[faces]:
                    held.append(face)
                    return True
                for at, other in enumerate(held):
                    if place(other, tried):
                        held[at] = face
                        return True
        return False

    return next((piece for piece in pieces if not place(family.blanks[piece], set())), None)
