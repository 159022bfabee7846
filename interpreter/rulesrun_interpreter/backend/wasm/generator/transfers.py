"""Moving pieces. One piece, or a bag between bags, is written out; all else goes as a list through the library."""

from __future__ import annotations

from typing import NamedTuple, assert_never

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import known_int
from rulesrun_dsl.model.statements import Take
from rulesrun_dsl.model.stores import Zone
from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.forms import NONE
from rulesrun_interpreter.backend.wasm.generator.bags import (
    check_types,
    is_within,
    only,
    pieces_of,
    size_of,
    so_many,
    tally,
)
from rulesrun_interpreter.backend.wasm.generator.context import Bag, Code, Held
from rulesrun_interpreter.backend.wasm.generator.holding import (
    as_bag,
    as_word,
    bag,
    indexed,
    kept,
    kept_bag,
    value,
    words_of,
)
from rulesrun_interpreter.backend.wasm.generator.lists import without_first
from rulesrun_interpreter.backend.wasm.generator.queries import change_bag
from rulesrun_interpreter.backend.wasm.generator.state import zone_bag
from rulesrun_interpreter.backend.wasm.library import bags, lists, zones
from rulesrun_interpreter.backend.wasm.words import BYTES, Kind, Load, Word
from rulesrun_interpreter.ir.statements import Transfer
from rulesrun_interpreter.runtime import raw_events


class _End(NamedTuple):
    zone: Zone
    number: Word
    slot: Word
    place: Load


def _end(code: Code, zone: Zone, index: Word) -> _End:
    index, first = code.out.kept(index), code.layout.start[zone]
    return _End(zone, index, index + first, indexed(code.forms.state + first * BYTES, index))


class _Move:
    def __init__(self, code: Code, move: Transfer) -> None:
        self.code, self.out, self.move = code, code.out, move
        self.packing = code.forms.packing(move.source.zone.family)
        self.amount: Held = kept(code, code.held(move.amount), lasting=True)
        self.among = kept_bag(code, bag(code, move.among, self.packing), lasting=True) if move.among else None
        self.source = _end(code, move.source.zone, value(code, move.source.index))
        self.target = _end(code, move.target.zone, value(code, move.target.index))
        self.actor = self.out.kept(value(code, move.actor)) if code.narrates else 0
        self.left: Word = 0

    def write(self) -> None:
        move, origin, goal = self.move, self.source.zone, self.target.zone
        carried = t.pieces_in((move.amount if move.how in (Take.PIECE, Take.BAG, Take.MATCHING) else move.source).type)
        is_allowed = len(goal.holds.types) == len(origin.family.types) or (
            carried is not None and set(carried.types) <= set(goal.holds.types)
        )
        is_boxed = origin.family.has_state and (origin.is_box or goal.is_box)
        is_simple = is_allowed and not is_boxed and not move.result and not move.up_to
        is_one_dealt = move.how is Take.DEAL and known_int(move.amount) == 1 and not move.among
        if is_simple and origin.is_bag and goal.is_bag and move.how in (Take.BAG, Take.ALL, Take.MATCHING):
            self._move_bag()
        elif is_simple and origin.is_slot and move.how is Take.ALL and not self.code.narrates:
            with self.out.when(w.at_most(0, self.source.place)):
                self._move_piece()
        elif is_simple and (is_one_dealt or (move.how is Take.PIECE and not origin.is_ordered)):
            self._move_piece()
        else:
            self._move_list(is_allowed)

    def _bag(self, end: _End) -> Bag:
        return zone_bag(self.code, end.zone, end.number)

    def _take_bag(self) -> Bag:
        code, how, held = self.code, self.move.how, self._bag(self.source)
        taken = held if how is Take.ALL else as_bag(code, self.packing, self.amount)
        taken = kept_bag(code, only(held, taken) if how is Take.MATCHING else taken, lasting=True)
        if how is Take.BAG:
            self.out.fail(w.negated(is_within(code, taken, held)))
        change_bag(code, held, taken, Kind.SUBTRACT)
        return taken

    def _move_bag(self) -> None:
        taken = self._take_bag()
        self._note_what_is_left()
        change_bag(self.code, self._bag(self.target), taken, Kind.ADD)
        if self.code.narrates:
            self._tell(pieces_of(self.code, taken), 0)

    def _take_piece(self) -> Word:
        code, out, source, is_named = self.code, self.out, self.source, self.move.how is Take.PIECE
        if source.zone.is_bag:
            held = self._bag(source)
            if not is_named:
                out.fail(w.equal(size := out.kept(size_of(code, held)), 0))
                return code.library(bags.take_at_random, code.game.fields(self.packing), words_of(code, held), size)
            piece = as_word(code, self.amount)
            out.fail(w.equal(tally(code, held, piece), 0))
            change_bag(code, held, so_many(code, self.packing, 1, piece), Kind.SUBTRACT)
            return piece
        content = out.local(source.place)
        if source.zone.is_slot:
            out.fail(w.unequal(content, as_word(code, self.amount)) if is_named else w.less(content, 0))
            out.set(source.place, NONE)
            return content
        out.fail(w.equal(w.length_of(content), 0))
        out.set(source.place, without_first(content))
        return out.local(Load(content))

    def _move_piece(self) -> None:
        code, out, target, piece = self.code, self.out, self.target, self._take_piece()
        self._note_what_is_left()
        if target.zone.is_bag:
            change_bag(code, self._bag(target), so_many(code, self.packing, 1, piece), Kind.ADD)
        elif target.zone.is_slot:
            out.fail(w.at_most(0, target.place))
            out.set(target.place, piece)
        else:
            on_top = int(target.zone.is_pile and not self.move.bottom)
            out.set(target.place, code.library(zones.put_one, target.place, piece, on_top))
        if code.narrates:
            self._tell(w.handle(code.record([piece]), 1), 0 if self.source.zone.is_bag else code.game.module.table([0]))

    def _named(self) -> Word:
        if self.move.how is Take.BAG:
            return pieces_of(self.code, as_bag(self.code, self.packing, self.amount))
        amount = as_word(self.code, self.amount)
        return amount if self.move.how is Take.LIST else w.handle(self.code.record([amount]), 1)

    def _take_list_from_bag(self) -> Word:
        code, move, slot = self.code, self.move, self.source.slot
        if move.how is Take.DEAL:
            among = words_of(code, self.among) if self.among else 0
            return code.library(zones.deal_from_bag, slot, as_word(code, self.amount), int(move.up_to), among)
        if move.how in (Take.ALL, Take.MATCHING):
            return pieces_of(code, self._take_bag())
        return code.library(zones.take_from_bag, slot, self._named(), int(move.up_to))

    def _take_in_order(self) -> tuple[Word, Word]:
        """The pieces, and the positions that they had."""
        code, slot, up_to = self.code, self.source.slot, int(self.move.up_to)
        match how := self.move.how:
            case Take.DEAL | Take.ALL:
                count = as_word(code, self.amount) if how is Take.DEAL else w.LOW_HALF
                moved = code.library(zones.take_first, slot, count, up_to or int(how is Take.ALL))
                return moved, code.library(lists.counting, 0, w.length_of(moved)) if code.narrates else 0
            case Take.POSITION:
                positions = code.library(zones.one_position, slot, as_word(code, self.amount))
            case Take.MATCHING:
                mask = words_of(code, as_bag(code, self.packing, self.amount))
                positions = code.library(zones.positions_matching, slot, mask)
            case Take.PIECE | Take.BAG | Take.LIST:
                positions = code.library(zones.positions_of, slot, self._named(), up_to)
            case _:
                assert_never(how)
        return code.library(zones.take_at, slot, positions), positions

    def _move_list(self, is_allowed: bool) -> None:
        code, move = self.code, self.move
        moved, positions = (self._take_list_from_bag(), 0) if self.source.zone.is_bag else self._take_in_order()
        if not is_allowed:
            with self.out.each(moved) as piece:
                check_types(code, self.target.zone.holds, piece)
        self._note_what_is_left()
        code.library(zones.put, self.target.slot, moved, int(move.bottom), int(move.how is Take.DEAL))
        if move.result:
            code.locals[move.result] = moved
        if code.narrates:
            self._tell(moved, positions)

    def _note_what_is_left(self) -> None:
        if self.code.narrates:
            self.left = self.code.library(zones.glimpse, self.source.slot)

    def _tell(self, pieces: Word, positions: Word) -> None:
        site = raw_events.Site(self.move, self.code.layout, self.move.span, self.move.cause)
        self.code.tell(
            raw_events.Moved, site, self.source.slot, self.target.slot, pieces, self.actor, self.left, positions
        )


def transfer(code: Code, move: Transfer) -> None:
    _Move(code, move).write()
