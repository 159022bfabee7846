"""All that is done to zones but moving pieces."""

from __future__ import annotations

from functools import partial
from math import prod
from typing import assert_never

from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.statements import Pick, Point, Restate, Rotate, Show, ShowNone, Shuffle, Swap, named_zones
from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.generator.bags import pieces_of
from rulesrun_interpreter.backend.wasm.generator.context import Code
from rulesrun_interpreter.backend.wasm.generator.holding import bag, value
from rulesrun_interpreter.backend.wasm.generator.state import slot_of
from rulesrun_interpreter.backend.wasm.library import zones
from rulesrun_interpreter.backend.wasm.library.primitives import Row
from rulesrun_interpreter.backend.wasm.subset import table_of
from rulesrun_interpreter.backend.wasm.words import Word
from rulesrun_interpreter.ir.statements import Handling
from rulesrun_interpreter.runtime import raw_events


def _picked(code: Code, effect: Restate | Show, slot: Word) -> Word:
    match effect.pick:
        case Pick.ALL:
            return code.library(zones.all_positions, slot)
        case Pick.POSITION:
            return code.library(zones.one_position, slot, value(code, effect.which))
        case Pick.BAG:
            wanted = bag(code, effect.which, code.forms.packing(effect.zone.zone.family))
            return code.library(zones.positions_of, slot, pieces_of(code, wanted), 0)
        case _:
            assert_never(effect.pick)


def _changing(code: Code, type: PieceType, name: str | None) -> Row:
    """As `zones.Changing`. With no name, the part is the whole state."""
    for at, part in enumerate(type.changing):
        if part.name == name:
            stride = prod(len(each.values) for each in type.changing[at + 1 :])
            return type.first, stride, [code.constant(part.type, each) for each in part.values]
    return type.first, 1, range(type.states) if name is None else ()


def _parts_by_piece(code: Code, effect: Restate) -> Row:
    family = effect.zone.zone.family
    rows = {type: table_of(code.game.module, _changing(code, type, effect.part)) for type in family.types}
    return [rows[type] for type in family.type_of]


def _change(code: Code, effect: Restate) -> tuple[Word, Word, Word]:
    """The last arguments of `zones.restated`."""
    parts = code.game.table((effect.zone.zone.family, effect.part), partial(_parts_by_piece, code, effect))
    return parts, code.out.kept(value(code, effect.value)), int(effect.part is None)


def handle(code: Code, statement: Handling) -> None:
    effect, out = statement.effect, code.out
    slots = [out.kept(slot_of(code, each)) for each in named_zones(effect)]
    actor = 0 if isinstance(effect, Point | ShowNone) else out.kept(value(code, effect.actor))
    site = raw_events.Site(effect, code.layout, statement.span, statement.cause)

    def tell(kind: type, *values: Word) -> None:
        if code.narrates:
            code.tell(kind, site, *values)

    match effect:
        case Shuffle():
            code.library(zones.shuffle, *slots)
            tell(raw_events.Shuffled, *slots, actor)
        case Restate() if effect.zone.zone.is_slot and effect.pick is Pick.ALL and not code.narrates:
            place, change = w.item(code.forms.state, *slots), _change(code, effect)
            with out.when(w.at_most(0, place)):
                out.set(place, code.library(zones.restated, place, *change))
        case Restate():
            positions = _picked(code, effect, *slots)
            pieces = code.library(zones.restate, *slots, positions, *_change(code, effect))
            tell(raw_events.Restated, *slots, pieces, positions, actor)
        case Swap():
            code.library(zones.swap, *slots)
            if code.narrates:
                count = w.unequal(*slots) * 2
                tell(
                    raw_events.Exchanged, *(w.handle(code.record(each), count) for each in (slots, slots[::-1])), actor
                )
        case Rotate():
            ring = code.layout.slots(effect.zone)
            targets = code.library(zones.rotate, ring.start, len(ring), value(code, effect.distance))
            tell(raw_events.Exchanged, code.game.module.table(ring), targets, actor)
        case Show():
            positions, viewers = _picked(code, effect, *slots), out.kept(value(code, effect.viewers))
            if code.narrates:
                tell(
                    raw_events.Revealed,
                    *slots,
                    code.library(zones.pieces_at, *slots, positions),
                    positions,
                    viewers,
                    actor,
                )
        case Point():
            matching = out.kept(value(code, effect.matching))
            if code.narrates:
                tell(raw_events.Pointed, *slots, matching, code.library(zones.positions_among, *slots, matching))
        case ShowNone():
            matching = out.kept(value(code, effect.matching))
            out.fail(code.library(zones.holds_any, *slots, matching))
            tell(raw_events.Denied, *slots, matching)
        case _:
            assert_never(effect)
