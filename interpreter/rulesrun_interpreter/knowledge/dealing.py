"""Deal the pieces that a seat cannot see again, keeping all that it sees and remembers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import groupby
from math import comb

from attrs import define

from rulesrun_dsl.model.pieces import Family, PieceType
from rulesrun_dsl.model.program import Program
from rulesrun_dsl.model.statements import NAMING, Audience, MovePieces, Restate
from rulesrun_dsl.model.stores import Zone
from rulesrun_interpreter.knowledge.memory import ANYTHING, Memory, only_piece, placed
from rulesrun_interpreter.runtime.layout import Layout, Slots

Uniform = Callable[[], float]
_FAIR_TRIES = 300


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
    known: int
    masks: tuple[int, ...]
    fixed: Sequence[int | None] = ()
    loose: Sequence[int] = ()
    holes: slice = slice(0)


def uncertain_zones(layout: Layout, slots: Slots, memory: Memory) -> dict[Family, list[_Hidden]]:
    """The zones of which something is unknown, by family. A box alone is not: it holds what is nowhere else."""
    found: dict[Family, list[_Hidden]] = {}
    for slot, (known, masks) in memory.items():
        zone = layout.zone_at(slot)[0]
        held = slots[slot] if zone.is_bag else zone.family.pack(zone.pieces(slots[slot]))
        if held != known or masks or zone.count_hidden:
            found.setdefault(zone.family, []).append(_Hidden(slot, zone, held, known, masks))
    return {
        family: zones
        for family, zones in found.items()
        if len(zones) > 1 or not zones[0].zone.is_box or zones[0].zone.count_hidden
    }


class Dealer:
    """The unseen pieces of one family, and the holes that they go into, each with the mask of what it may be.

    It is built from nothing but what the seat knows: the pool is what conservation leaves.
    """

    def __init__(self, family: Family, zones: list[_Hidden], rerolled: set[PieceType]) -> None:
        self.family, self.zones, self.rerolled = family, zones, rerolled.intersection(family.types)
        self.masks: list[int] = []
        unseen = 0
        for hidden in zones:
            unseen += hidden.held - hidden.known
            start = len(self.masks)
            self.masks += self._open_masks(hidden)
            hidden.holes = slice(start, len(self.masks))
        self.pool = sorted(map(self._face, family.unpack(unseen))) if self.rerolled else family.unpack(unseen)
        present = self._present = sum(1 << piece for piece in set(self.pool))
        self.groups: dict[int, list[int]] = {}
        start = 0
        for mask, run in groupby(self.masks):
            end = start + len(list(run))
            self.groups.setdefault(self._faces(mask) & present, []).extend(range(start, end))
            start = end
        self.groups = dict(sorted(self.groups.items(), key=lambda group: (group[0].bit_count(), group[0])))
        # The most pieces that can be left for a group, once the groups that must take from its pieces are served.
        self.most = {
            mask: (len(self.pool) if mask == present else sum(mask >> piece & 1 for piece in self.pool))
            - sum(len(holes) for other, holes in self.groups.items() if other != mask and not other & ~mask)
            for mask in self.groups
        }
        self.uncounted = [each for each in self.zones if each.zone.count_hidden]

    @property
    def has_choices(self) -> bool:
        """Whether there is more than one way to deal: there is none to make if all that is unseen is in the box."""
        return any(
            each.loose or each.zone.count_hidden or (self.masks[each.holes] and not each.zone.is_box)
            for each in self.zones
        )

    def _face(self, piece: int) -> int:
        return self.family.blanks[piece] if self.family.type_of[piece] in self.rerolled else piece

    def _faces(self, mask: int) -> int:
        return (
            sum({1 << self._face(piece) for piece in range(len(self.family.names)) if mask >> piece & 1})
            if self.rerolled
            else mask
        )

    def _open_masks(self, hidden: _Hidden) -> list[int]:
        """One for each of the zone's holes. It also notes the known pieces, as `fixed` in place or `loose`."""
        zone, family, masks = hidden.zone, self.family, hidden.masks
        if zone.is_box and len(family.types) > 1:
            return sorted(family.type_of[piece].bits for piece in family.unpack(hidden.held - hidden.known))
        allowed = sum([type.bits for type in zone.holds.types])
        if zone.is_bag:
            return [] if zone.count_hidden and not zone.is_box else [allowed] * family.size(hidden.held - hidden.known)
        if not hidden.known and masks.count(ANYTHING) == len(masks):
            return [allowed] * len(masks)
        hidden.fixed = [only_piece(mask) for mask in masks]
        hidden.loose = family.unpack(hidden.known - placed(family, masks))
        hints = [mask for mask, piece in zip(masks, hidden.fixed, strict=True) if piece is None]
        if hidden.loose and any(mask != ANYTHING for mask in hints):
            raise LooseUnderHints(hidden.slot)
        return [mask & allowed for mask in hints[len(hidden.loose) :]]

    def deal(self, slots: Slots, random: Uniform) -> bool:
        """Fill the unseen zones. It fails only if positions that were guessed for known pieces leave no way."""
        dealt = next(filter(None, (self._fair_deal(random) for _ in range(_FAIR_TRIES))), None) or self._any_deal(
            random
        )
        if dealt is None:
            return False
        filled, spare = dealt
        family = self.family
        for hidden in self.zones:
            pieces = filled[hidden.holes]
            if self.rerolled and not hidden.zone.is_box:
                holes = zip(pieces, self.masks[hidden.holes], strict=True)
                pieces = [self._in_any_state(piece, mask, random) for piece, mask in holes]
            if hidden.zone.is_bag:
                bag = family.pack(pieces)
                slots[hidden.slot] = hidden.known + (family.blanked(bag) if hidden.zone.is_box else bag)
                continue
            if hidden.loose:
                pieces = sorted([*pieces, *hidden.loose], key=lambda _: random())
            if hidden.fixed:
                filling = iter(pieces)
                pieces = [next(filling) if piece is None else piece for piece in hidden.fixed]
            slots[hidden.slot] = hidden.zone.content(pieces)
        for piece in spare:
            homes = self._homes(piece)
            slots[homes[int(random() * len(homes))].slot] += family.pack([self._in_any_state(piece, ANYTHING, random)])
        return True

    def _homes(self, piece: int) -> list[_Hidden]:
        return [each for each in self.uncounted if self.family.type_of[piece] in each.zone.holds.types]

    def _in_any_state(self, piece: int, mask: int, random: Uniform) -> int:
        type = self.family.type_of[piece]
        states = [each for each in type.all_states(piece) if mask >> each & 1] if type in self.rerolled else [piece]
        return states[int(random() * len(states))]

    def _fair_deal(self, random: Uniform) -> tuple[list[int], list[int]] | None:
        """Serve each group in turn. Giving up in proportion to the choices it lost makes every deal as likely."""
        pool, filled = self.pool, [0] * len(self.masks)
        for mask, holes in self.groups.items():
            fitting = pool[:] if mask == self._present else [piece for piece in pool if mask >> piece & 1]
            if len(fitting) < self.most[mask] and random() >= comb(len(fitting), len(holes)) / comb(
                self.most[mask], len(holes)
            ):
                return None
            pool = [piece for piece in pool if not mask >> piece & 1] if len(fitting) < len(pool) else []
            fitting.sort(key=lambda _: random())
            for hole, piece in zip(holes, fitting, strict=False):
                filled[hole] = piece
            if len(fitting) < len(holes):
                return None
            pool += fitting[len(holes) :]
        return (filled, pool) if all(map(self._homes, pool)) else None

    def _any_deal(self, random: Uniform) -> tuple[list[int], list[int]] | None:
        """Some deal that fits, by augmenting paths, for hints so tangled that fair tries keep failing."""
        members: dict[int, list[int]] = {mask: [] for mask in self.groups}

        def place(piece: int, tried: set[int]) -> bool:
            for mask, held in members.items():
                if mask >> piece & 1 and mask not in tried:
                    tried.add(mask)
                    if len(held) < len(self.groups[mask]):
                        held.append(piece)
                        return True
                    for at, other in enumerate(held):
                        if place(other, tried):
                            held[at] = piece
                            return True
            return False

        order = sorted(self.pool, key=lambda piece: (bool(self._homes(piece)), random()))
        spare = [piece for piece in order if not place(piece, set())]
        if len(order) - len(spare) < len(self.masks) or not all(map(self._homes, spare)):
            return None
        filled = {
            hole: piece for mask, holes in self.groups.items() for hole, piece in zip(holes, members[mask], strict=True)
        }
        return [filled[hole] for hole in range(len(self.masks))], spare


class LooseUnderHints(Exception):
    """A zone has pieces known to be somewhere in it, and also hints on its positions. Its slot is the argument."""


def with_positions_guessed(memory: Memory, layout: Layout, random: Uniform) -> Memory:
    """The memory with each such piece put at some position that its hints allow."""
    guessed = dict(memory)
    for slot, known in memory.items():
        family, masks = layout.zone_at(slot)[0].family, list(known.masks)
        open_positions: dict[int, list[int]] = {}
        for at, mask in enumerate(masks):
            if only_piece(mask) is None:
                open_positions.setdefault(mask, []).append(at)
        for piece in family.unpack(known.bag - placed(family, masks)) if masks else ():
            fitting = [positions for mask, positions in open_positions.items() if mask >> piece & 1]
            chosen = int(random() * sum(map(len, fitting)))
            for positions in fitting:
                if chosen < len(positions):
                    masks[positions.pop(chosen)] = 1 << piece
                    break
                chosen -= len(positions)
        guessed[slot] = known._replace(masks=tuple(masks))
    return guessed
