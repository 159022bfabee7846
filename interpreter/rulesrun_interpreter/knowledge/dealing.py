"""Deal the pieces that a seat cannot see again, keeping all that it sees and remembers."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import define

from rulesrun_dsl.model.pieces import Family, PieceType
from rulesrun_dsl.model.program import Program
from rulesrun_dsl.model.statements import NAMING, Audience, MovePieces, Restate
from rulesrun_dsl.model.stores import Zone
from rulesrun_interpreter.knowledge.assignment import Assignment, Uniform
from rulesrun_interpreter.knowledge.memory import Known, Memory, only_piece, placed
from rulesrun_interpreter.knowledge.origins import any_of, any_origin, pieces_of
from rulesrun_interpreter.runtime.layout import Layout, Slots


def secretly_changing(program: Program) -> set[PieceType]:
    """The piece types whose state can be changed, or chosen, out of sight. An unseen one may be in any state."""
    zones = []
    for statement in program.statements():
        if isinstance(statement, Restate):
            zones.append(statement.zone.zone)
        elif (
            isinstance(statement, MovePieces)
            and statement.source.zone.is_box
            and statement.told is not Audience.EVERYONE
        ):
            zones += [statement.target.zone] if statement.how in NAMING else []
        elif (
            isinstance(statement, MovePieces)
            and statement.target.zone.is_box
            and statement.told is not Audience.EVERYONE
        ):
            # The box takes a piece's state away, so what is left behind no longer follows from what went in.
            zones.append(statement.source.zone)
    return {type for zone in zones if zone.viewers is not None for type in zone.holds.types if type.changing}


@define
class _Hidden:
    """One unseen zone: what it holds, what is known of that, and the holes that fill its open positions."""

    slot: int
    zone: Zone
    held: int
    known: Known
    # For each position, the piece that is known to be there.
    fixed: Sequence[int | None] = ()
    # Known pieces that may be at any of the open positions.
    loose: Sequence[int] = ()
    holes: slice = slice(0)
    # Its holes are by origin, and may be at any of the open positions.
    is_mixed: bool = False


def dealers_for(layout: Layout, slots: Slots, memory: Memory, rerolled: set[PieceType]) -> list[Dealer]:
    """One for each lot of zones that can be dealt in more than one way."""
    lots: dict[tuple[Family, int], list[_Hidden]] = {}
    for slot, known in memory.items():
        if known.origins or known.masks:
            zone = layout.zone_at(slot)[0]
            held = slots[slot] if zone.is_bag else zone.family.pack(zone.pieces(slots[slot]))
            lots.setdefault((zone.family, known.lot), []).append(_Hidden(slot, zone, held, known))
    # A box alone holds what is nowhere else.
    uncertain = [zones for zones in lots.values() if len(zones) > 1 or not zones[0].zone.is_box]
    return [dealer for zones in uncertain if (dealer := Dealer(zones, rerolled)).has_choices]


class Dealer:
    """The unseen pieces of one lot, and the holes that they go into, each with the mask of what it may be.

    It is built from nothing but what the seat knows: the pool is what conservation leaves. A known piece that must
    stay in its zone, at one of several unlike positions, is in the pool too, under a number past the family's own.
    """

    def __init__(self, zones: list[_Hidden], rerolled: set[PieceType]) -> None:
        family = self.family = zones[0].zone.family
        self.zones, self.rerolled = zones, rerolled.intersection(family.types)
        self.uncounted = [each for each in zones if each.zone.count_hidden]
        self.masks: list[int] = []
        self.pinned: list[int] = []
        accepted: list[int] = []
        for hidden in zones:
            masks = self._open_masks(hidden)
            hidden.holes = slice(len(self.masks), len(self.masks) + len(masks))
            self.masks += masks
            accepted += self._accepted(hidden, masks)
        unseen = family.unpack(sum(hidden.held - hidden.known.bag for hidden in zones))
        pool = sorted(map(self._face, unseen)) if self.rerolled else unseen
        pool += range(len(family.names), len(family.names) + len(self.pinned))
        self._assignment = Assignment(pool, accepted, self._can_be_spare if self.uncounted else None)

    @property
    def has_choices(self) -> bool:
        return bool(self.masks or self.uncounted or any(each.loose for each in self.zones))

    def _face(self, piece: int) -> int:
        return self.family.blanks[piece] if self.family.type_of[piece] in self.rerolled else piece

    def _faces(self, mask: int) -> int:
        return any_of(1 << self._face(piece) for piece in pieces_of(self.family, mask)) if self.rerolled else mask

    def _open_masks(self, hidden: _Hidden) -> list[int]:
        """One for each of the zone's holes. It also notes the known pieces, as `fixed` in place or `loose`."""
        zone, family, known = hidden.zone, self.family, hidden.known
        allowed = sum([type.bits for type in zone.holds.types])
        if zone.is_box and any(
            mask & ~type.bits and mask & type.bits for mask, _ in known.origins for type in family.types[1:]
        ):
            # How many of each type the box has is public.
            either = any_origin(known.origins)
            return sorted(family.type_of[piece].bits & either for piece in family.unpack(hidden.held - known.bag))
        if zone.is_bag:
            return [mask & allowed for mask, count in known.origins for _ in range(count)]
        if not known.bag and not known.origins:
            return [mask & allowed for mask in known.masks]
        hidden.fixed = [only_piece(mask) for mask in known.masks]
        hidden.loose = family.unpack(known.bag - placed(family, known.masks))
        masks = [mask & allowed for mask, piece in zip(known.masks, hidden.fixed, strict=True) if piece is None]
        if len(set(masks)) != 1:
            return masks
        by_origin = [mask & masks[0] for mask, count in known.origins for _ in range(count)]
        hidden.is_mixed = bool(by_origin) and len(by_origin) + len(hidden.loose) == len(masks)
        return by_origin if hidden.is_mixed else masks[len(hidden.loose) :]

    def _accepted(self, hidden: _Hidden, masks: list[int]) -> list[int]:
        """What each hole takes from the pool. Where the holes differ, the loose pieces are dealt among them too."""
        accepted = {mask: self._faces(mask) for mask in set(masks)}
        if len(accepted) > 1 and not hidden.is_mixed:
            for piece in hidden.loose:
                bit = 1 << len(self.family.names) + len(self.pinned)
                accepted = {mask: takes | bit if mask >> piece & 1 else takes for mask, takes in accepted.items()}
                self.pinned.append(piece)
            hidden.loose = ()
        return [accepted[mask] for mask in masks]

    def deal(self, slots: Slots, random: Uniform) -> bool:
        """Fill the unseen zones, unless there is no way to."""
        dealt = self._assignment.draw(random)
        if dealt is None:
            return False
        (filled, spare), family = dealt, self.family
        for hidden in self.zones:
            pieces = filled[hidden.holes]
            if (self.rerolled or self.pinned) and not hidden.zone.is_box:
                holes = zip(pieces, self.masks[hidden.holes], strict=True)
                pieces = [self._piece_for(piece, mask, random) for piece, mask in holes]
            if hidden.zone.is_bag:
                bag = family.pack(pieces)
                slots[hidden.slot] = hidden.known.bag + (family.blanked(bag) if hidden.zone.is_box else bag)
                continue
            if hidden.loose or hidden.is_mixed:
                pieces = sorted([*pieces, *hidden.loose], key=lambda _: random())
            if hidden.fixed:
                filling = iter(pieces)
                pieces = [next(filling) if piece is None else piece for piece in hidden.fixed]
            slots[hidden.slot] = hidden.zone.content(pieces)
        for piece in spare:
            homes = self._homes(piece)
            home = homes[int(random() * len(homes))]
            slots[home.slot] += family.pack([self._piece_for(piece, any_origin(home.known.origins), random)])
        return True

    def _can_be_spare(self, piece: int) -> bool:
        return piece < len(self.family.names) and bool(self._homes(piece))

    def _homes(self, piece: int) -> list[_Hidden]:
        """The bags with hidden counts that the piece may be in."""
        holding_it = [each for each in self.uncounted if self.family.type_of[piece] in each.zone.holds.types]
        return [each for each in holding_it if self._faces(any_origin(each.known.origins)) >> piece & 1]

    def _piece_for(self, dealt: int, mask: int, random: Uniform) -> int:
        if dealt >= len(self.family.names):
            return self.pinned[dealt - len(self.family.names)]
        type = self.family.type_of[dealt]
        states = [each for each in type.all_states(dealt) if mask >> each & 1] if type in self.rerolled else [dealt]
        return states[int(random() * len(states))]
