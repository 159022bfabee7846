"""A key for all that the seat to move can see of the live state."""

from __future__ import annotations

from rulesrun_dsl.model.stores import Zone
from rulesrun_interpreter.backend.wasm.library.chance import GAMMA
from rulesrun_interpreter.backend.wasm.library.primitives import (
    Facts,
    Row,
    Words,
    table,
)
from rulesrun_interpreter.backend.wasm.library.rules import SLOTS, to_move
from rulesrun_interpreter.backend.wasm.library.shapes import Shape, shape_of, with_value, with_word


def _seen_slots(game: Facts, seat: int, plain: bool) -> list[int]:
    program, layout = game.program, game.layout
    # Choices made together are in no key, so a game may count as open though it has them.
    unseen = {layout.chance, layout.steps, layout.trail, layout.pending}
    public = {*program.stores.values(), *program.awards.values()}

    def sees(slot: int) -> bool:
        store, index = layout.owner[slot]
        if not program.secrets.in_the_position:
            return slot not in unseen and not (isinstance(store, Zone) and store.is_box)
        return store.seen_by(seat, index) if isinstance(store, Zone) else store in public or slot == layout.decision

    return [
        slot for slot, (store, _) in enumerate(layout.owner) if sees(slot) and game.forms.is_plain(store.type) == plain
    ]


def _shapes(game: Facts) -> Row:
    shapes = {each: shape_of(game.forms, each.type) for each in game.layout.start if not game.forms.is_plain(each.type)}
    return [shapes.get(store, 0) for store, _ in game.layout.owner]


_PLAIN_SLOTS = table(lambda game: [_seen_slots(game, at, True) for at in range(len(game.program.players.names))])
_OTHER_SLOTS = table(lambda game: [_seen_slots(game, at, False) for at in range(len(game.program.players.names))])
_SHAPES = table(_shapes)


def sight_key() -> int:
    seat = to_move()
    key = GAMMA + seat
    for slot in Words(_PLAIN_SLOTS[seat]):
        key = with_word(key, SLOTS[slot])
    for slot in Words(_OTHER_SLOTS[seat]):
        key = with_value(key, Shape(_SHAPES[slot]), SLOTS[slot])
    return key
