"""Bring a memory up to date with what has happened since."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, assert_never

from rulesrun_dsl.model.expressions import Const, Random
from rulesrun_dsl.model.pieces import Family
from rulesrun_dsl.model.statements import (
    NAMING,
    NO_VEILS,
    Pick,
    Point,
    Restate,
    Rotate,
    Show,
    ShowNone,
    Shuffle,
    Swap,
    Take,
    changed_zones,
)
from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.model.values import Value, as_int
from rulesrun_interpreter.ir.statements import Transfer
from rulesrun_interpreter.ir.topics import Topic
from rulesrun_interpreter.knowledge.memory import (
    COMMON_LOT,
    Known,
    Memory,
    exactly,
    has_unknowns,
    holding,
    may_hold,
    only_piece,
    placed,
    unknown,
    with_masks,
    with_top,
)
from rulesrun_interpreter.knowledge.origins import (
    ANYTHING,
    Origins,
    any_of,
    any_origin,
    in_any_state,
    mask_of,
    origins_of,
    pieces_of,
    uncounted,
    without_piece,
    without_unseen,
)
from rulesrun_interpreter.knowledge.sight import Watcher, is_counted_by, is_seen_by, is_shown_to, knows_the_ways
from rulesrun_interpreter.runtime.raw_events import (
    Denied,
    Exchanged,
    Moved,
    Pointed,
    RawEvent,
    Restated,
    Revealed,
    Shuffled,
    site_of,
)


class Carried(NamedTuple):
    """What is known of pieces on their way. They have `masks` if they were in an order, and may have `origins`."""

    bag: int
    masks: tuple[int, ...] | None
    origins: Origins = ()


def remember(memory: Memory, events: Iterable[RawEvent], watcher: Watcher) -> None:
    """The events are all those between two decisions."""
    reader = _Reader(memory, watcher)
    for event in events:
        reader.read(event)
    reader.look_again()


class _Reader:
    __slots__ = ("dealt_out", "layout", "memory", "tops", "unordered", "watcher")

    def __init__(self, memory: Memory, watcher: Watcher) -> None:
        self.memory, self.watcher, self.layout = memory, watcher, watcher.layout
        # Zones in sight that have been given pieces in an order which nobody has seen yet.
        self.unordered: set[int] = set()
        # The top of each pile that lies face down, and will show it again.
        self.tops: dict[int, Value] = {}
        # For each bag in sight that is being dealt out, the mask of all that it was seen to hold.
        self.dealt_out: dict[int, int] = {}

    def read(self, event: RawEvent) -> None:
        match subject := site_of(event).subject:
            case Topic() | Random():
                # These change no zone, and show nothing of one.
                pass
            case Transfer():
                self._moved(Moved._make(event))
            case Swap() | Rotate():
                self._exchanged(Exchanged._make(event))
            case Shuffle():
                self._shuffled(Shuffled._make(event))
            case Restate():
                self._restated(Restated._make(event))
            case Show():
                self._revealed(Revealed._make(event))
            case Point():
                self._pointed(Pointed._make(event))
            case ShowNone():
                self._denied(Denied._make(event))
            case _:
                assert_never(subject)

    def look_again(self) -> None:
        """At a decision, all that lay face down is seen as it is declared."""
        face_down, self.watcher.face_down = self.watcher.face_down, {}
        for slot in face_down:
            if self.watcher.sees(slot):
                self.memory.pop(slot, None)
            else:
                self._see_top(slot, self.tops.get(slot))

    def _zone(self, slot: int) -> Zone:
        return self.layout.zone_at(slot)[0]

    def _see_top(self, slot: int, content: Value) -> None:
        if slot in self.watcher.face_down:
            self.tops[slot] = content
        elif slot in self.memory and (zone := self._zone(slot)).top_shown:
            self.memory[slot] = with_top(zone, self.memory[slot], content)

    def _candidates(self, slot: int, is_known: bool) -> list[int]:
        """The remembered zones that this may be, as far as the observer can tell."""
        return [each for each in ([slot] if is_known else self.layout.slots(self._zone(slot))) if each in self.memory]

    def _mix(self, slots: Sequence[int], with_unseen_source: bool = False) -> None:
        """Pieces are about to go among these zones unseen, which makes one lot of them."""
        memory, family = self.memory, self._zone(slots[0]).family
        lots = {memory[slot].lot for slot in slots if has_unknowns(family, memory[slot])}
        lots |= {COMMON_LOT} if with_unseen_source else set()
        lot = min(lots) if lots else 1 + max(known.lot for known in memory.values())
        for slot in [*slots, *(slot for slot in (memory if len(lots) > 1 else ()) if memory[slot].lot in lots)]:
            if memory[slot].lot != lot:
                memory[slot] = memory[slot]._replace(lot=lot)

    def _moved(self, event: Moved) -> None:
        memory, watcher, move = self.memory, self.watcher, event.site.subject
        if move.veils is not NO_VEILS and move.veils != NO_VEILS:
            knows_source = watcher.can_tell(event.source, move.veils.first, event.actor)
            knows_target = watcher.can_tell(event.target, move.veils.second, event.actor)
        elif event.source in memory or event.target in memory or move.target.zone.is_ordered:
            knows_source = knows_target = True
        else:
            return
        pieces, seen = event.pieces(), is_seen_by(event, watcher)
        counted = seen or is_counted_by(event, watcher)
        if counted and not pieces and not move.source.zone.count_hidden:
            # Nobody is told of a move of nothing, so no memory may hang on it.
            watcher.follow(event)
            return
        if not (seen and knows_source and knows_target):
            ends = self._candidates(event.source, knows_source) + self._candidates(event.target, knows_target)
            self._mix(ends, with_unseen_source=knows_source and event.source not in memory and not seen)
        is_in_sight = event.source not in memory and event.source not in self.unordered and not move.source.zone.is_bag
        if not knows_source:
            carried = self._take_from_one_of(
                self._candidates(event.source, False), pieces if seen else None, len(pieces) * counted
            )
        elif event.source in memory:
            carried = self._take(event, pieces, seen, counted)
        else:
            may_be = self._dealt_out(event, pieces) if move.shared and move.source.zone.is_bag else ANYTHING
            carried = Carried(0, None, ((may_be, len(pieces)),) if pieces else ())
        if seen:
            is_named = watcher.is_among(move.told, event.actor) and event.source not in watcher.face_down
            in_order = len(pieces) == 1 or is_named or (is_in_sight and move.how is not Take.LIST)
            carried = _seen(move.source.zone.family, pieces, carried.masks, in_order, move.target.zone)
        self._see_top(event.source, event.left)
        if not knows_target:
            self._put_in_one_of(self._candidates(event.target, False), carried)
        elif event.target in memory:
            self._put(event, carried, len(pieces))
        elif move.target.zone.is_ordered and not (carried.masks and None not in map(only_piece, carried.masks)):
            self.unordered.add(event.target)
        if watcher.face_down:
            watcher.follow(event)

    def _dealt_out(self, event: Moved, pieces: list[int]) -> int:
        """It only grows, since what is left of the bag would tell which pieces went before these."""
        zone = event.site.subject.source.zone
        held = mask_of(zone.family, [*zone.pieces(event.left), *pieces])
        self.dealt_out[event.source] = self.dealt_out.get(event.source, 0) | held
        return self.dealt_out[event.source]

    def _take(self, event: Moved, pieces: list[int], seen: bool, counted: bool) -> Carried:
        """Keep of the source what is still certain, and give what is known of the pieces that left."""
        move, known = event.site.subject, self.memory[event.source]
        zone, family = move.source.zone, move.source.zone.family
        # A move that names its pieces takes them from the box in whatever state it says.
        is_restated = zone.is_box and family.has_state and move.how in NAMING
        if move.how is Take.ALL or (not zone.count_hidden and not zone.size(event.left)):
            left = Known(0, lot=known.lot)
            if zone.is_bag and not is_restated:
                others = len(pieces) - family.size(known.bag) if counted else 0
                carried = Carried(
                    known.bag,
                    None,
                    ((any_origin(known.origins), others),) if zone.count_hidden and known.origins else known.origins,
                )
            elif move.how in NAMING and not zone.is_slot:
                carried = Carried(
                    0 if is_restated else known.bag, (in_any_state(family, may_hold(family, known)),) * len(pieces)
                )
            else:
                carried = Carried(known.bag, known.masks, known.origins)
        elif not zone.is_bag:
            left, carried = _take_in_order(event, known, pieces, seen)
        elif seen:
            gone = family.blanked(family.pack(pieces)) if zone.is_box else family.pack(pieces)
            left = holding(family, known, gone)
            left, carried = Known(left.bag - gone, (), left.origins, left.lot), Carried(0, None)
        else:
            among = move.fixed_mask
            left, mask = _take_unseen(zone, known, len(pieces) if counted else None, among)
            carried = Carried(
                0,
                None,
                ((in_any_state(family, mask) if is_restated else mask, len(pieces) * counted),)
                if pieces or not counted
                else (),
            )
        self.memory[event.source] = left
        return carried

    def _take_from_one_of(self, slots: list[int], pieces: list[int] | None, count: int) -> Carried:
        """Each is a bag whose count is hidden, and any of them may have lost these pieces."""
        may_be = 0
        for slot in slots:
            zone, known = self._zone(slot), self.memory[slot]
            family = zone.family
            may_be |= may_hold(family, known)
            bag = 0 if pieces is None else family.without(known.bag, family.pack(pieces))
            doubtful = mask_of(family, family.faces(known.bag - bag))
            self.memory[slot] = Known(bag, (), uncounted(any_origin(known.origins) | doubtful), known.lot)
        return Carried(0, None, ((may_be, count),))

    def _put_in_one_of(self, slots: list[int], carried: Carried) -> None:
        for slot in slots:
            known = self.memory[slot]
            may_be = may_hold(self._zone(slot).family, Known(carried.bag, carried.masks or (), carried.origins))
            self.memory[slot] = known._replace(origins=uncounted(any_origin(known.origins) | may_be))

    def _put(self, event: Moved, carried: Carried, count: int) -> None:
        move, there = event.site.subject, self.memory[event.target]
        goal, family = move.target.zone, move.target.zone.family
        # What may be anything in a zone for one type of piece is still of that type elsewhere.
        held = move.source.zone.holds.types
        allowed = ANYTHING if len(held) == len(family.types) else sum(type.bits for type in held)
        if not goal.is_bag:
            masks = carried.masks
            if masks is None:
                masks = (may_hold(family, Known(carried.bag, (), carried.origins)),) * count
            masks = tuple(mask & allowed for mask in masks)
            if goal.is_pile and not move.bottom:
                masks = (masks[::-1] if move.how is Take.DEAL else masks) + there.masks
            else:
                masks = there.masks + masks
            mixed: Origins = ()
            if there.origins or len(carried.origins) > 1:
                mixed = origins_of(_origins_of(family, there) + _origins_of(family, carried))
            self.memory[event.target] = with_masks(family, Known(there.bag + carried.bag, (), mixed, there.lot), masks)
            self._see_top(event.target, event.arrived)
            return
        bag, origins = carried.bag, there.origins
        if arriving := _origins_of(family, carried):
            arriving = tuple((mask & allowed, number) for mask, number in arriving)
            if goal.is_box:
                arriving = tuple((in_any_state(family, mask), number) for mask, number in arriving)
            origins = uncounted(any_origin(origins + arriving)) if goal.count_hidden else origins_of(origins + arriving)
        self.memory[event.target] = Known(
            there.bag + (family.blanked(bag) if goal.is_box else bag), (), origins, there.lot
        )

    def _exchanged(self, event: Exchanged) -> None:
        memory, watcher = self.memory, self.watcher
        if knows_the_ways(event, watcher):
            before = {
                source: memory.get(source) or self._in_sight(source, content) for source, _, content in event.ways
            }
            was_unordered = self.unordered & set(before)
            self.unordered -= was_unordered
            watcher.follow(event)
            for source, target, content in event.ways:
                if not watcher.sees(target) or target in watcher.face_down:
                    memory[target] = _as_kept_in(self._zone(target), before[source], content)
                    self._see_top(target, content)
                else:
                    memory.pop(target, None)
                    self.unordered |= (
                        {target} if source in was_unordered or None in map(only_piece, before[source].masks) else set()
                    )
            return
        zones = changed_zones(event.site.subject)
        slots = [slot for zone in dict.fromkeys(zones) for slot in self.layout.slots(zone) if slot in memory]
        family, sizes = zones[0].family, {target: zones[0].size(content) for _, target, content in event.ways}
        may_be = any_of(may_hold(family, memory[slot]) for slot in slots)
        may_be |= any_of(
            mask_of(family, zones[0].pieces(content)) for source, _, content in event.ways if source not in memory
        )
        self._mix(slots)
        for slot in slots:
            size = sizes.get(slot, len(memory[slot].masks))
            memory[slot] = unknown(self._zone(slot), size, may_be)._replace(lot=memory[slot].lot)

    def _in_sight(self, slot: int, content: Value) -> Known:
        zone = self._zone(slot)
        known = exactly(zone, zone.pieces(content))
        return _in_no_order(zone.family, known) if slot in self.unordered else known

    def _shuffled(self, event: Shuffled) -> None:
        watcher, zone = self.watcher, event.site.subject.zone.zone
        watcher.follow(event)
        if event.slot in watcher.face_down and event.slot not in self.memory:
            self.memory[event.slot] = exactly(zone, event.pieces)
        for slot in self._candidates(
            event.slot, watcher.can_tell(event.slot, event.site.subject.veils.first, event.actor)
        ):
            self.memory[slot] = _in_no_order(zone.family, self.memory[slot])
        self._see_top(event.slot, event.pieces[:1])

    def _restated(self, event: Restated) -> None:
        subject = event.site.subject
        zone, family = subject.zone.zone, subject.zone.zone.family
        for slot in self._candidates(event.slot, self.watcher.can_tell(event.slot, subject.veils.first, event.actor)):
            known = self.memory[slot]
            if zone.is_bag:
                counts = [*known.origins, *((1 << piece, count) for piece, count in family.counts(known.bag))]
                counts = [(in_any_state(family, mask), count) for mask, count in counts]
                origins = uncounted(any_origin(tuple(counts))) if zone.count_hidden else origins_of(counts)
                changed = Known(0, (), origins, known.lot)
            else:
                keeps = [subject.pick is Pick.POSITION and at not in event.positions for at in range(len(known.masks))]
                masks = tuple(
                    mask if kept else in_any_state(family, mask) for mask, kept in zip(known.masks, keeps, strict=True)
                )
                changed = with_masks(family, Known(0, lot=known.lot), masks)
            self._mix([slot])
            self.memory[slot] = changed._replace(lot=self.memory[slot].lot)
        self._see_top(event.slot, event.top)

    def _revealed(self, event: Revealed) -> None:
        if event.slot in self.memory and is_shown_to(event, self.watcher):
            family = self._zone(event.slot).family
            known = holding(family, self.memory[event.slot], family.pack(event.pieces))
            if event.site.subject.pick is not Pick.BAG:
                shown = dict(zip(event.positions, event.pieces, strict=True))
                masks = tuple(1 << shown[at] if at in shown else mask for at, mask in enumerate(known.masks))
                known = with_masks(family, known, masks)
            self.memory[event.slot] = known._replace(origins=()) if event.site.subject.pick is Pick.ALL else known

    def _pointed(self, event: Pointed) -> None:
        if known := self.memory.get(event.slot):
            family, pointed = self._zone(event.slot).family, set(event.positions)
            matching, others = _split(family, event.matching)
            masks = tuple(mask & (matching if at in pointed else others) for at, mask in enumerate(known.masks))
            self.memory[event.slot] = with_masks(family, known, masks)

    def _denied(self, event: Denied) -> None:
        if known := self.memory.get(event.slot):
            zone = self._zone(event.slot)
            others = _split(zone.family, event.matching)[1]
            origins = tuple((mask & others, count) for mask, count in known.origins)
            origins = uncounted(any_origin(origins)) if zone.count_hidden else origins_of(origins)
            self.memory[event.slot] = with_masks(
                zone.family, known._replace(origins=origins), tuple(mask & others for mask in known.masks)
            )


def _split(family: Family, pieces: Sequence[int]) -> tuple[int, int]:
    """The masks of these pieces, and of all the others."""
    these = any_of(1 << piece for piece in pieces)
    return these, (1 << len(family.names)) - 1 - these


def _in_no_order(family: Family, known: Known) -> Known:
    origins = _origins_of(family, known)
    masks = (any_of(_narrowed(family, known)),) * len(known.masks)
    return Known(known.bag, masks, origins if any(mask != masks[0] for mask, _ in origins) else (), known.lot)


def _narrowed(family: Family, known: Known) -> tuple[int, ...]:
    """The masks of a zone, none wider than its pieces if all of those are known."""
    if not known.bag or family.size(known.bag) < len(known.masks):
        return known.masks
    faces = mask_of(family, family.faces(known.bag))
    return known.masks if faces == ANYTHING else tuple(mask & faces for mask in known.masks)


def _seen(family: Family, pieces: list[int], masks: tuple[int, ...] | None, in_order: bool, goal: Zone) -> Carried:
    bag = family.pack(pieces)
    if goal.is_bag:
        return Carried(bag, None)
    if in_order:
        return Carried(bag, tuple(1 << piece for piece in pieces))
    return Carried(bag, _narrowed(family, Known(bag, masks or (ANYTHING,) * len(pieces))))


def _origins_of(family: Family, carried: Carried | Known) -> Origins:
    if carried.origins or not carried.masks:
        return carried.origins
    origins = origins_of((mask, 1) for mask in carried.masks if only_piece(mask) is None)
    for piece in family.unpack(carried.bag - placed(family, carried.masks)):
        origins = without_piece(origins, piece)
    return origins


def _as_kept_in(zone: Zone, known: Known, content: Value) -> Known:
    """Two bags that swap may differ in whether their counts are hidden."""
    if not known.origins:
        return known
    if zone.count_hidden:
        return known._replace(origins=uncounted(any_origin(known.origins)))
    if known.origins[0][1]:
        return known
    return known._replace(
        origins=origins_of([(any_origin(known.origins), zone.size(content) - zone.family.size(known.bag))])
    )


def _take_in_order(event: Moved, known: Known, pieces: list[int], seen: bool) -> tuple[Known, Carried]:
    move, family, count = event.site.subject, event.site.subject.source.zone.family, len(pieces)
    if not count:
        return known, Carried(0, ())
    masks = known.masks if seen else _narrowed(family, known)
    if event.positions and move.how in (Take.DEAL, Take.POSITION):
        # These take pieces that lie next to each other.
        start = event.positions[0]
        gone, masks = masks[start : start + count], masks[:start] + masks[start + count :]
    else:
        # Where in a hidden zone a named piece was found is not seen.
        either = any_of(masks)
        gone, masks = (either,) * count, (either,) * (len(masks) - count)
    certain = family.pack(pieces) if seen else placed(family, gone)
    bag = family.without(known.bag, certain)
    if bag and not seen and (unsure := [mask for mask in gone if only_piece(mask) is None]):
        either = any_of(unsure)
        doubtful = family.ones if either == ANYTHING else family.pack(pieces_of(family, either))
        bag = family.without(bag, len(unsure) * doubtful)
    origins = holding(family, known, certain).origins if seen and known.origins else ()
    return with_masks(family, Known(bag, (), origins, known.lot), masks), Carried(certain, gone)


def _take_unseen(zone: Zone, known: Known, count: int | None, among: Const | None) -> tuple[Known, int]:
    """What is still known of a bag, and the mask of the pieces that left it. `count` is None if that is not seen."""
    family = zone.family
    kept_by = as_int(among.value) if among else -1
    allowed = mask_of(family, family.faces(kept_by)) if among else ANYTHING
    bag = known.bag and family.without(known.bag, (family.capacity if count is None else count) * family.ones & kept_by)
    lost = known.bag - bag
    doubtful = mask_of(family, family.faces(lost)) if lost else 0
    if count is None or zone.count_hidden:
        either = any_origin(known.origins) | doubtful
        return Known(bag, (), uncounted(either), known.lot), either & allowed
    # No face loses more than `count`, so none of those that are in doubt is sure to be left.
    origins, gone = without_unseen((*known.origins, *[(doubtful, 1)] * family.size(lost)), count, allowed)
    return Known(bag, (), origins, known.lot), gone
