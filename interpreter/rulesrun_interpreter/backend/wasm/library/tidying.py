"""Taking memory back: what the live state no longer reaches, and the answers that memos have kept."""

from __future__ import annotations

from rulesrun_dsl.model.stores import Zone
from rulesrun_interpreter.backend.wasm.library.arena import ARENA
from rulesrun_interpreter.backend.wasm.library.primitives import (
    Facts,
    Fault,
    Row,
    Struct,
    Words,
    address,
    buffer,
    clear,
    inline,
    static,
    table,
)
from rulesrun_interpreter.backend.wasm.library.rules import SLOTS
from rulesrun_interpreter.backend.wasm.library.shapes import Shape, moved_up, shape_of

# Little enough to stay in the processor's cache.
_WORTH_TIDYING = 1 << 17
MEMO_TABLE_WORDS = 1 << 21
_ANSWER_BYTES = 32 << 20
MEMO_TABLES = buffer(lambda _: MEMO_TABLE_WORDS)
# Known only once every function is written.
MEMO_WORDS_USED = buffer(lambda _: 1)
_ANSWERS = buffer(lambda _: _ANSWER_BYTES // 8)


def _slots_with_parts(game: Facts) -> Row:
    """Each slot that may point into the arena, and then its shape."""
    stores = [each for each in game.layout.start if not (isinstance(each, Zone) and each.is_bag)]
    shapes = {each: shape_of(game.forms, each.type) for each in stores if not game.forms.is_plain(each.type)}
    return [(shape, game.layout.start[store], store.count) for store, shape in shapes.items()]


class _Store(Struct):
    shape: Shape
    first: int
    count: int


class _Use(Struct):
    """In bytes: what the state had in the arena when it was last tidied, and what the memos' answers take."""

    live: int
    answers: int


_STORES = table(_slots_with_parts)
_USE = static(_Use)


def reset() -> None:
    """Forget every value. There is no live state until one is started or loaded."""
    ARENA.top = ARENA.start
    _USE.live = 0
    if _USE.answers > _ANSWER_BYTES // 4:
        clear(MEMO_TABLES[: MEMO_WORDS_USED[0]])
        _USE.answers = 0


@inline
def tidy(marked: int) -> None:
    """Drop all above the mark that the live state does not reach, if there is much."""
    if ARENA.top - marked > _WORTH_TIDYING + 16 * _USE.live:
        compact(marked)


def compact(marked: int) -> None:
    before = ARENA.top
    ARENA.floor = marked
    _move_state_up()
    _USE.live = ARENA.top - before
    # Values that shared their parts no longer do, and so may not fit below their copies.
    if before - marked >= _USE.live:
        ARENA.top = marked
        _move_state_up()


def _move_state_up() -> None:
    for row in _STORES:
        store = _Store(row)
        slots: Words = SLOTS[store.first : store.first + store.count]
        for at, value in enumerate(slots):
            slots[at] = moved_up(store.shape, value)


def lasting(shape: Shape, value: int) -> int:
    """The same value, kept until the next `reset` at least. It is a fault if there is no room."""
    top, limit = ARENA.top, ARENA.limit
    ARENA.top = address(_ANSWERS) + _USE.answers
    ARENA.limit = address(_ANSWERS) + _ANSWER_BYTES
    ARENA.floor = ARENA.start
    fits = True
    try:
        value = moved_up(shape, value)
    except Fault:
        fits = False
    _USE.answers = ARENA.top - address(_ANSWERS) if fits else _ANSWER_BYTES
    ARENA.top, ARENA.limit = top, limit
    if not fits:
        raise Fault
    return value
